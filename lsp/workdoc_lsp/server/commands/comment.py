"""`workdoc.comment`: adds a comment at the cursor or on the selection."""

import asyncio
from typing import Any

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import Span
from workdoc_lsp.lint.action import Action
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.own_edits import perform
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import TYPING_PAUSE_SECONDS, Session
from workdoc_lsp.server.wire.positions import Json


def register(session: Session) -> None:
    @session.command("workdoc.comment")
    async def comment(*values: Any) -> Json | None:
        """Returns where to type, as `workdoc.nextInput` does."""
        arguments = Arguments(session, values)
        try:
            return await _add_at_a_pause(session, arguments)
        except RefusedError as refusal:
            return arguments.refuse(refusal)


async def _add_at_a_pause(session: Session, arguments: Arguments) -> Json:
    """A comment that names its line can wait out typing, as the person may have gone on to a fork."""
    while document := arguments.document:
        try:
            async with document.acting:
                before = document.plan
                return await _add(session, document, arguments)
        except RefusedError:
            if "lineText" not in arguments.values:
                raise
            await asyncio.sleep(TYPING_PAUSE_SECONDS)
            if document.plan is before:
                raise
    raise RefusedError("this file is no longer open, or is not a plan")


async def _add(session: Session, document: Document, arguments: Arguments) -> Json:
    from workdoc_lsp.editing.commenting import comment_at, comment_on  # Slow to load, and seldom needed.

    aim = arguments.aim(document)
    if "block" in arguments.values or ("on" in arguments.values and not document.plan.comment_at(aim.line)):
        after, thread = comment_on(document.plan, aim.line, aim.text, str(arguments.values.get("on") or ""))
    elif "on" in arguments.values:
        after, thread = comment_at(document.plan, Span(aim.line, 0, aim.line, 0), aim.text)
    else:
        after, thread = comment_at(document.plan, arguments.selection(document), aim.text)
    await perform(session, document, Action("Comment", lambda: after, is_unfinished=not aim.text.strip()))
    return session.point_to(document.uri, after, thread.cursor(after), reveal=bool(arguments.values.get("reveal")))
