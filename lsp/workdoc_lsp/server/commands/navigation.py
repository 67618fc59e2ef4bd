"""`workdoc.nextInput` and `workdoc.previousInput`: jump between the places that wait for an answer."""

from contextlib import suppress
from typing import Any

from pygls.exceptions import JsonRpcException

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.queries.navigation import neighbouring_stop
from workdoc_lsp.editing.actions.requests import making_room
from workdoc_lsp.editing.places import lacks
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.own_edits import perform
from workdoc_lsp.server.features.plan_state import send_state_now
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json


def register(session: Session) -> None:
    @session.command("workdoc.nextInput")
    async def next_input(*values: Any) -> Json | None:
        return await _jump(session, Arguments(session, values), backwards=False)

    @session.command("workdoc.previousInput")
    async def previous_input(*values: Any) -> Json | None:
        return await _jump(session, Arguments(session, values), backwards=True)


async def _jump(session: Session, arguments: Arguments, *, backwards: bool) -> Json | None:
    document, values = arguments.document, arguments.values
    if not document:
        return None
    plan, line = document.plan, -1 if arguments.line is None else arguments.line
    if not (found := neighbouring_stop(plan, line, backwards=backwards, every_slot=bool(values.get("all")))):
        await send_state_now(session, document)
        return None
    (cursor, _, _), thread = found
    lacking = lacks(plan, thread) if thread.state == "open" and cursor == thread.cursor(plan) else None
    about = {"asked": asked_in(plan)[thread], "lacks": lacking}
    if lacking and values.get("edit") is not False:
        with suppress(RefusedError, JsonRpcException):  # The buffer may be read-only. Then jump without editing.
            action = making_room(plan, thread)
            plan = await perform(session, document, action, may_reveal=False)
            cursor, about["lacks"] = action.cursor(plan) if action.cursor else cursor, None
    return session.point_to(document.uri, plan, cursor, reveal=bool(values.get("reveal"))) | about
