"""The commands that show a plan's work and comment on its code. The plan need not be open."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import with_full_stop
from workdoc_lsp.errors import PassError, RequestError, WorkspaceError
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json

if TYPE_CHECKING:
    from workdoc_lsp.server.commands.work_review import WorkReview

_POLL_SECONDS = 0.5


def register(session: Session) -> None:
    reviews: list[WorkReview] = []

    async def review() -> "WorkReview":
        if not reviews:  # Slow to load, and many sessions need none of it.
            module = await asyncio.to_thread(import_module, "workdoc_lsp.server.commands.work_review")
            reviews.append(module.WorkReview(session))
        return reviews[0]

    @session.command("workdoc.work")
    async def work(*values: Any) -> Json | None:
        try:
            return await (await review()).describe(Arguments(session, values))
        except WorkspaceError as error:
            session.say(with_full_stop(f"The work cannot be shown: {error}"), types.MessageType.Warning)
            return None

    @session.command("workdoc.workPage")
    async def work_page(*values: Any) -> Json:
        return await (await review()).page(Arguments(session, values))

    @session.command("workdoc.workText")
    async def work_text(*values: Any) -> Json | None:
        return await (await review()).text(Arguments(session, values))

    @session.command("workdoc.workComments")
    async def work_comments(*values: Any) -> Json | None:
        return await (await review()).comments_in(Arguments(session, values))

    @session.command("workdoc.commentOnWork")
    async def comment_on_work(*values: Any) -> Json:
        try:
            return {"ok": True, "ref": await (await review()).comment(Arguments(session, values))}
        except (RefusedError, RequestError, PassError, WorkspaceError) as refusal:
            session.say(with_full_stop(f"Not done: {refusal}"), types.MessageType.Warning)
            return {"ok": False}

    async def follow_comments() -> None:
        commented = [each for each in session.documents.values() if each.is_plan and each.plan.comments]
        if commented := [each for each in commented if each.plan.work.start]:
            await (await review()).note_rounds(commented)

    session.every(_POLL_SECONDS, follow_comments)
