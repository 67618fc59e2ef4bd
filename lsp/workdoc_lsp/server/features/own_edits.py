"""Applies an action's edit in the editor, then moves the cursor, and saves if the plan had no unsaved changes."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.lint.action import Action
from workdoc_lsp.server.features.user_names import as_users
from workdoc_lsp.server.state.document import Document, Expected, document_key
from workdoc_lsp.server.state.outside_writes import is_same
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.settings import load_settings

_REPORT_SECONDS = 5
_POLL_SECONDS = 0.005
_PIECES_SECONDS = 1
"""An editor may report one edit as several changes."""


def register(session: Session) -> None:
    def on_change(document: Document) -> None:
        expected, document.expected = document.expected, []
        if done := next((each for each in expected if is_same(each.after, document.plan)), None):
            _see_through(session, document, done)
        elif expected:
            document.expected = expected
            if expected[0].before is not document.plan:
                asyncio.get_running_loop().call_later(_PIECES_SECONDS, expected.clear)

    session.on_change.append(on_change)


class OutdatedEditError(RefusedError):
    """The text changed while the edit was on its way."""


async def perform(session: Session, document: Document, action: Action, *, may_reveal: bool = True) -> Plan:
    before = document.plan
    after = as_users(document, before, action.run())
    if after is not before:
        document.expected = [Expected(before, after, action._replace(cursor=None))]
        is_applied = await session.apply_edit(document, after, action.title)
        await _reported(document, before)
        if not is_applied:
            raise OutdatedEditError("the text changed meanwhile; try again")
    if action.cursor and may_reveal:
        session.point_to(document.uri, after, action.cursor(after), reveal=True)
    return after


async def _reported(document: Document, before: Plan) -> None:
    """The editor's reply may overtake its report of a change. The next try must not start from the old text."""
    deadline = time.monotonic() + _REPORT_SECONDS
    while document.plan is before and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(_POLL_SECONDS)


def _see_through(session: Session, document: Document, done: Expected) -> None:
    if done.action.cursor:
        session.point_to(document.uri, done.after, done.action.cursor(done.after), reveal=True)
    if not document.is_clean_at(done.before):
        return
    if done.action.is_unfinished:
        document.with_room = document.plan
        return
    # The person may have more to say. Only the action that leaves them nothing to do wakes a waiting agent at once.
    turn = whose_turn(done.after)
    is_last = whose_turn(done.before).actor == "person" and turn.actor != "person" and not turn.of(Task.WRITE_UP)
    counts = is_last and bool(session.holders.get(document_key(document.uri)))
    # The person's own save may take this edit in, and would then pass for ours.
    joins_a_save = bool(document.disk and document.disk.is_saving and document.save_is_explicit)
    session.ask_to_save(document, counts=counts or joins_a_save)
    if document.path and not counts:
        session.start(asyncio.to_thread(_note_pressed, session.editor_settings, document.path, done))


def _note_pressed(editor_settings: dict[str, Any], path: Path, done: Expected) -> None:
    from workdoc_lsp.handover.mailbox import note_pressed  # Slow to load.

    with suppress(WorkspaceError):
        if load_settings(editor_settings).agent.on_save != "off":
            note_pressed(path, done.before, done.after)
