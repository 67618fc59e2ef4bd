"""`workdoc.comment`."""

from typing import Any

from lsprotocol import types

from workdoc_grammar.errors import RefusedError
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json


def register(session: Session) -> None:
    @session.command("workdoc.comment")
    async def comment(*values: Any) -> Json | None:
        """The result is where to type, as that of `workdoc.nextInput` is."""
        from workdoc_lsp.service.commenting import comment_at  # Slow to load, and seldom needed.

        arguments = Arguments(session, values)
        document = arguments.document
        try:
            if not document:
                raise RefusedError("this file is not a plan")
            after, thread = comment_at(
                document.plan, arguments.selection(document), str(arguments.values.get("text") or "")
            )
            if after is not document.plan and not await session.apply_edit(document, after, "Comment"):
                raise RefusedError("the text changed meanwhile; try again")
        except RefusedError as refusal:
            session.say(f"Not done: {refusal}.", types.MessageType.Warning)
            return None
        return session.point_to(document.uri, after, thread.cursor(after), reveal=bool(arguments.values.get("reveal")))
