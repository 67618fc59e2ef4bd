"""Starts and cancels passes, on command and on save."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from workdoc_grammar.plan import Plan
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.lifecycle import announce
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json

if TYPE_CHECKING:
    from workdoc_lsp.passes.open_plans import OpenPlans


class _Passes:
    """Connects documents to `OpenPlans`, which is loaded at the first save to keep start-up fast."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.plans: OpenPlans | None = None
        self._held: dict[Document, list[Callable[[], None]]] = {}
        """Saves that wait for an edit of ours. They keep their order, since the last one counts."""

    def follow(self, document: Document) -> "OpenPlans":
        from workdoc_lsp.passes.open_plans import OpenPlans
        from workdoc_lsp.server.editor.host import EditorHost
        from workdoc_lsp.server.editor.target import EditorTarget

        self.plans = self.plans or OpenPlans()
        target, host = EditorTarget(self._session, document), EditorHost(self._session, document)
        self.plans.follow(document_key(document.uri), document.opened, target, host)
        return self.plans

    def saved(self, document: Document, *, explicit: bool = True) -> None:
        self.start_for(document, document.plan, explicit=explicit)

    def start_for(self, document: Document, saved: Plan, *, explicit: bool) -> None:
        """It waits for an action that came before the save, and for a question that is about to be asked again."""
        start = partial(self.follow(document).saved, document_key(document.uri), saved, explicit=explicit)
        if document in self._held:
            self._held[document].append(start)
        elif document.acting.locked() or (document.disk and document.disk.writes.may_ask_again):
            self._held[document] = [start]
            self._session.start(self._edit_first(document))
        else:
            start()

    async def _edit_first(self, document: Document) -> None:
        from workdoc_lsp.server.editor.following import follow

        held = self._held[document]
        try:
            while held:
                starts, held[:] = held[:], []
                async with document.acting:
                    pass
                if document.disk:
                    await follow(self._session, document, document.disk)
                for start in starts if self._session.document(document.uri) is document else ():
                    start()
        finally:
            del self._held[document]

    def forget_if_closed(self, document: Document) -> None:
        key = document_key(document.uri)
        if self.plans and key not in self._session.documents:
            self._session.start(self._forget(self.plans, key))

    async def _forget(self, plans: "OpenPlans", key: str) -> None:
        if await plans.forget(key, lambda: key not in self._session.documents):
            self._session.last_passes.pop(key, None)


def register(session: Session) -> None:
    passes = _Passes(session)
    session.on_change.append(passes.forget_if_closed)
    session.on_request.append(passes.saved)

    @session.feature(types.SHUTDOWN)
    async def cancel_all(_: None) -> None:
        """Cancels the passes at shutdown, while they can still report to the editor."""
        if passes.plans:
            await passes.plans.cancel_all()

    @session.feature(types.TEXT_DOCUMENT_WILL_SAVE)
    def will_save(params: types.WillSaveTextDocumentParams) -> None:
        if document := session.document(params.text_document.uri):
            document.save_is_explicit = params.reason == types.TextDocumentSaveReason.Manual
            if document.disk:
                document.disk.will_save(document.plan)

    @session.feature("workdoc/savedEarly")
    def saved_early(params: Any) -> None:
        if document := session.document(str(getattr(params, "uri", ""))):
            document.save_is_explicit = False

    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        document = session.document(params.text_document.uri)
        if not document:
            return
        base, overtaken = (document.disk.base, document.disk.retract_reload()) if document.disk else (None, None)
        ours = document.saved()
        if base and document.disk and document.disk.moved_to and document.disk.moved_to.exists():
            from workdoc_lsp.server.editor.moves import carry_over

            session.start(carry_over(session, document, document.disk, base))
            return
        if base and document.disk and document.is_plan:
            key = document_key(document.uri)
            passes.follow(document).note_save(key, document.disk.base, edited_from=base, overtaken=overtaken)
        if (project := session.project_of(document.path)) != document.project:
            document.join(project)
            announce(session, document)
        if document.is_plan and not ours:
            # Use the latest `willSave` reason, since two autosaves may both be announced before either is reported.
            passes.saved(document, explicit=document.save_is_explicit)
        elif document.is_plan and ours and ours[1]:
            passes.start_for(document, ours[0], explicit=True)

    @session.command("workdoc.agentPass")
    async def agent_pass(*values: Any) -> Json | None:
        return await run_now(values, is_review=False)

    @session.command("workdoc.review")
    async def review(*values: Any) -> Json | None:
        return await run_now(values, is_review=True)

    async def run_now(values: tuple[Any, ...], *, is_review: bool) -> Json | None:
        arguments = Arguments(session, values)
        if not (document := arguments.document):
            session.say("This file is not a plan, so there is no pass to run.", types.MessageType.Warning)
            return None
        result = await passes.follow(document).run_now(
            document_key(document.uri), is_review=is_review, again=bool(arguments.values.get("again"))
        )
        if result is None or isinstance(result, Exception):
            return {"ok": False, "changed": False, "message": str(result)}
        return {"ok": not result.refusals, "changed": result.changed, "message": result.summary}

    @session.command("workdoc.consent")
    async def ask_again(*values: Any) -> None:
        from workdoc_lsp.server.editor import consent

        document = Arguments(session, values).document
        if document and (question := session.open_question(document)):
            session.start(consent.put(session, question))

    @session.command("workdoc.lastPass")
    def last_pass(*values: Any) -> Json | None:
        plans = session.last_passes.get(document_key(Arguments(session, values).uri))
        return {"before": plans[0].text, "after": plans[1].text} if plans else None

    @session.command("workdoc.cancelPass")
    def cancel_pass(*values: Any) -> bool:
        key = document_key(Arguments(session, values).uri)
        return bool(passes.plans and passes.plans.cancel(key))
