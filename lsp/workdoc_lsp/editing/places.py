"""Describes each unsettled thread's position and options, so that an editor's keys need not wait for the server."""

from collections.abc import Callable
from typing import Any, Literal

from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import bare
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.editing.actions.threads import thread_actions

Lack = Literal["space", "line", "gap", "place"]


def lacks(plan: Plan, thread: Thread) -> Lack | None:
    """What must be inserted before typing at the thread's cursor: a space, a line below, a gap, or a whole slot."""
    line, column, is_in_slot = thread.cursor(plan)
    slot = thread.live_input if isinstance(thread, Fork) else None
    is_below_reply = isinstance(thread, Comment) and thread.said and thread.said[-1].by_agent
    if not is_in_slot or is_below_reply or (slot and slot.level and column and not slot.text):
        return "place"
    if thread.answer.text:
        return None
    if column:
        return None if plan.line(line)[column - 1] == " " else "space"
    if isinstance(thread, Fork) and thread.is_below_comment(plan, line):
        return "gap"
    return "line" if bare(plan.line(line + 1)).strip() else None


def describe_places(plan: Plan, position: Callable[[int, int], object]) -> list[dict[str, Any]]:
    """`position` gives the editor's form of a line and a column."""
    return [
        {
            "asked": name,
            "title": thread.label,
            "lines": _lines(plan, thread),
            "isOpen": thread.state == "open",
            "cursor": position(*thread.cursor(plan)[:2]),
            "lacks": lacks(plan, thread),
            "canAccept": "accept" in actions or is_proposed(thread),
            "options": [
                {"letter": option.letter, "label": option.label, "text": plain(option.text), "isBlank": option.is_blank}
                for action in actions.values()
                if (option := action.option)
            ],
        }
        for thread, name in asked_in(plan).items()
        if thread.state != "settled" or (isinstance(thread, Question) and thread.takes_many)
        for actions in [thread_actions(thread, plan)]
    ]


def _lines(plan: Plan, thread: Thread) -> tuple[int, int]:
    """The thread's first and last line."""
    first = plan.line_of(thread)
    if isinstance(thread, Fork):
        return first, first + thread.notes_start - 1
    assert isinstance(thread, Question | Comment)
    return first, thread.end - 1
