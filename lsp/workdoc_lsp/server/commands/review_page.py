"""`workdoc.page` and `workdoc.judged`: supply the review page, and the text that the person last judged."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.gate_views import gate_views
from workdoc_lsp.server.state.document import Document, document_key, file_name
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json

if TYPE_CHECKING:
    from workdoc_lsp.review.reviewer import Reviewer


def register(session: Session) -> None:
    reviewers: WeakKeyDictionary[Document, Reviewer] = WeakKeyDictionary()

    async def reviewer_of(document: Document) -> "Reviewer":
        service = await asyncio.to_thread(import_module, "workdoc_lsp.review.reviewer")
        return reviewers.setdefault(document, service.Reviewer())

    @session.command("workdoc.page")
    async def page(*values: Any) -> Json | None:
        arguments = Arguments(session, values)
        if not (document := arguments.document):
            return None
        reviewer, key = await reviewer_of(document), document_key(document.uri)
        from workdoc_lsp.review.page.frame import Situation

        await gate_views(session).complete()
        holder = session.holders.get(key)
        situation = Situation(
            file_name(document.uri),
            document.version,
            gate=session.gates.get(key),
            agent=holder and f"{holder.name} is {holder.state}",
            is_presented=key in session.presented,
            is_running=key in session.in_hand,
            is_stalled=key in session.stalled,
            is_gone=bool(document.disk and document.disk.is_gone),
        )
        may_use_git = arguments.values.get("git") is not False
        plan, path = document.plan, document.path
        if may_use_git and (start := await asyncio.to_thread(reviewer.start_to_sign, plan, path, document.workplace)):
            document.start_shown, situation = (plan, start), situation._replace(start=start)
        built = await asyncio.to_thread(reviewer.page, plan, path, document.project, situation, may_use_git=may_use_git)
        return {"version": situation.version, **built._asdict()}

    @session.command("workdoc.judged")
    async def judged(*values: Any) -> Json | None:
        if not (document := Arguments(session, values).document):
            return None
        reviewer = await reviewer_of(document)
        return await asyncio.to_thread(reviewer.comparison, document.plan, document.path, document.project)
