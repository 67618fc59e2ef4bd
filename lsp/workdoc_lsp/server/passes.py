"""Starts and cancels passes, on command and on save."""

import asyncio
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from workdoc_lsp.server.arguments import Arguments
from workdoc_lsp.server.document import Document, document_key
from workdoc_lsp.server.lifecycle import announce
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.session import Session

if TYPE_CHECKING:
    from workdoc_lsp.passes.coordinator import Coordinator


def register(session: Session) -> None:
    coordinators: dict[str, Coordinator] = {}
    chores: set[asyncio.Task[None]] = set()

    def coordinator_of(document: Document) -> "Coordinator":
        # Not needed until the first save, and start-up is quicker without them.
        from workdoc_lsp.passes.coordinator import Coordinator
        from workdoc_lsp.server.editor_host import EditorHost
        from workdoc_lsp.server.editor_target import EditorTarget

        key = document_key(document.uri)
        if key not in coordinators:
            target, host = EditorTarget(session, document), EditorHost(session, document)
            coordinators[key] = Coordinator(target, host, document.opened)
        coordinators[key].opened = document.opened
        return coordinators[key]

    def in_background(work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        chores.add(task)
        task.add_done_callback(chores.discard)

    @session.feature(types.SHUTDOWN)
    async def cancel_all(_: None) -> None:
        """A pass must end while it can still say so."""
        for coordinator in [coordinator for coordinator in coordinators.values() if coordinator.cancel()]:
            await coordinator.idle()

    def forget_if_closed(document: Document) -> None:
        key = document_key(document.uri)
        if key not in session.documents and key in coordinators:
            in_background(forget_when_idle(key, coordinators[key]))

    async def forget_when_idle(key: str, coordinator: "Coordinator") -> None:
        await coordinator.idle()
        if key not in session.documents and coordinators.get(key) is coordinator:
            del coordinators[key]
            session.last_passes.pop(key, None)

    session.on_change.append(forget_if_closed)

    @session.feature(types.TEXT_DOCUMENT_WILL_SAVE)
    def will_save(params: types.WillSaveTextDocumentParams) -> None:
        if document := session.document(params.text_document.uri):
            document.save_is_explicit = params.reason == types.TextDocumentSaveReason.Manual

    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        document = session.document(params.text_document.uri)
        if not document:
            return
        explicit, document.save_is_explicit = document.save_is_explicit, True
        is_ours, document.saved_for_pass = document.saved_for_pass is document.plan, None
        if (project := session.project_of(document.path)) != document.project:
            document.join(project)
            announce(session, document)
        if document.is_plan and document.plan.forks and not is_ours:
            coordinator_of(document).saved(document.plan, explicit=explicit)

    @session.command("workdoc.agentPass")
    async def agent_pass(*values: Any) -> Json | None:
        document = Arguments(session, values).document
        if not document:
            session.say("This file is not a plan, so there is no pass to run.", types.MessageType.Warning)
            return None
        result = await coordinator_of(document).run_now()
        if result is None or isinstance(result, Exception):
            return {"ok": False, "changed": False, "message": str(result)}
        return {"ok": not result.refusals, "changed": result.changed, "message": result.summary}

    @session.command("workdoc.lastPass")
    def last_pass(*values: Any) -> Json | None:
        plans = session.last_passes.get(document_key(Arguments(session, values).uri))
        return {"before": plans[0].text, "after": plans[1].text} if plans else None

    @session.command("workdoc.cancelPass")
    def cancel_pass(*values: Any) -> bool:
        coordinator = coordinators.get(document_key(Arguments(session, values).uri))
        return bool(coordinator and coordinator.cancel())
