"""Sees an action through: an edit of ours to a clean plan is saved, and the cursor goes where the words do."""

import asyncio

from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_lsp.analysis.action import Action
from workdoc_lsp.analysis.turn import Task, whose_turn
from workdoc_lsp.server.state.disk import same_text
from workdoc_lsp.server.state.document import Document, Expected, document_key
from workdoc_lsp.server.state.session import Session

_PIECES_SECONDS = 1
"""An editor may report one edit as several changes."""


def register(session: Session) -> None:
    def on_change(document: Document) -> None:
        expected, document.expected = document.expected, []
        # Every move of the cursor brings new offers, so a keystroke must not have to compare whole texts.
        likely = (each for each in expected if _is_alike(each.after, document.plan))
        if done := next((each for each in likely if same_text(each.after.text, document.plan.text)), None):
            _see_through(session, document, done)
        elif expected:
            document.expected = expected
            if expected[0].before is not document.plan:
                asyncio.get_running_loop().call_later(_PIECES_SECONDS, expected.clear)

    session.on_change.append(on_change)


def _is_alike(one: Plan, other: Plan) -> bool:
    is_as_long = len(one.parts) == len(other.parts) and abs(one.line_count - other.line_count) <= 1
    pairs = zip(one.parts[:-1], other.parts, strict=False)
    return is_as_long and all(a is b or a.section.lines == b.section.lines for a, b in pairs)


async def perform(session: Session, document: Document, action: Action, *, may_reveal: bool = True) -> Plan:
    before, after = document.plan, action.run()
    if after is not before:
        document.expected = [Expected(before, after, action._replace(cursor=None))]
        require(await session.apply_edit(document, after, action.title), "the text changed meanwhile; try again")
    if action.cursor and may_reveal:
        session.point_to(document.uri, after, action.cursor(after), reveal=True)
    return after


def _see_through(session: Session, document: Document, done: Expected) -> None:
    if done.action.cursor:
        session.point_to(document.uri, done.after, done.action.cursor(done.after), reveal=True)
    if done.action.is_unfinished or not document.is_clean_at(done.before):
        return
    # The person may have more to say. Only the action that leaves them nothing to do wakes a waiting agent at once.
    turn = whose_turn(done.after)
    is_last = whose_turn(done.before).actor == "person" and turn.actor != "person" and not turn.of(Task.WRITE_UP)
    session.ask_to_save(document, counts=is_last and bool(session.holders.get(document_key(document.uri))))
