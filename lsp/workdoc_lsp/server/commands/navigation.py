"""`workdoc.nextInput` and `workdoc.previousInput`."""

from typing import Any

from workdoc_grammar.queries.navigation import neighbouring_input
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json


def register(session: Session) -> None:
    @session.command("workdoc.nextInput")
    def next_input(*values: Any) -> Json | None:
        return _jump(session, Arguments(session, values), backwards=False)

    @session.command("workdoc.previousInput")
    def previous_input(*values: Any) -> Json | None:
        return _jump(session, Arguments(session, values), backwards=True)


def _jump(session: Session, arguments: Arguments, *, backwards: bool) -> Json | None:
    document = arguments.document
    if not document:
        return None
    line = -1 if arguments.line is None else arguments.line
    found = neighbouring_input(document.plan, line, backwards=backwards, every_slot=bool(arguments.values.get("all")))
    if not found:
        return None
    return session.point_to(document.uri, document.plan, found, reveal=bool(arguments.values.get("reveal")))
