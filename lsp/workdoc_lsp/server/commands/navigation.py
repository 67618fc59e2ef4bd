"""`workdoc.nextInput` and `workdoc.previousInput`."""

from typing import Any

from pygls.exceptions import JsonRpcException

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.queries.navigation import neighbouring_input
from workdoc_lsp.analysis.action import Action
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.own_edits import perform
from workdoc_lsp.server.features.plan_state import send_state_now
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.service.actions import next_place


def register(session: Session) -> None:
    @session.command("workdoc.nextInput")
    async def next_input(*values: Any) -> Json | None:
        return await _jump(session, Arguments(session, values), backwards=False)

    @session.command("workdoc.previousInput")
    async def previous_input(*values: Any) -> Json | None:
        return await _jump(session, Arguments(session, values), backwards=True)


async def _jump(session: Session, arguments: Arguments, *, backwards: bool) -> Json | None:
    document = arguments.document
    if not document:
        return None
    line = -1 if arguments.line is None else arguments.line
    plan, every_slot = document.plan, bool(arguments.values.get("all"))
    if not (found := next_place(plan, line, backwards=backwards, every_slot=every_slot)):
        await send_state_now(session, document)
        return None
    after, cursor = found
    try:
        await perform(session, document, Action("Make room for the answer", lambda: after))
    except (RefusedError, JsonRpcException):  # The buffer may be read-only. The place as it is will do.
        after, cursor = plan, neighbouring_input(plan, line, backwards=backwards, every_slot=every_slot) or cursor
    return session.point_to(document.uri, after, cursor, reveal=bool(arguments.values.get("reveal")))
