"""Accepts all remaining recommendations, except where the person has said anything."""

from collections.abc import Iterator
from contextlib import suppress

from workdoc_grammar.edits.asking_again import earlier_answer
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.on_work import is_over
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.editing.actions.threads import thread_actions
from workdoc_lsp.lint.earlier import Earlier, unread

_MOST_NAMED = 5


def acceptable(plan: Plan, earlier: Earlier | None = None) -> list[int]:
    """The indexes of the threads that have a recommendation, and in which the person has said nothing at all."""
    return [index for index, obstacle in _obstacles(plan, earlier) if not obstacle]


def accept_all(plan: Plan, earlier: Earlier | None = None) -> Plan:
    """Accepts each acceptable recommendation. A thread whose edit is refused stays open."""
    after = plan
    for index in acceptable(plan, earlier):
        with suppress(RefusedError):
            if accept := thread_actions(after.threads[index], after).get("accept"):
                after = accept.run()
    instead = "; to accept the work, use `workdoc close`" if is_over(plan) else ""
    nothing = f"no unanswered fork has a recommendation to accept{instead}"
    require(after is not plan, left_alone(plan, earlier) or nothing)
    return after


def left_alone(plan: Plan, earlier: Earlier | None = None) -> str:
    """Which open threads are passed over, and why."""
    reasons = [f"{plan.threads[index].name} {obstacle}" for index, obstacle in _obstacles(plan, earlier) if obstacle]
    others = [f"{len(reasons) - _MOST_NAMED} more are left"] if len(reasons) > _MOST_NAMED else []
    return listed(reasons[:_MOST_NAMED] + others) if reasons else ""


def _obstacles(plan: Plan, earlier: Earlier | None) -> Iterator[tuple[int, str]]:
    commented = {plan.fork_at(each.line) for each in plan.comments if each.words or each.state != "settled"}
    edits = unread(plan, earlier)
    added = {edit.line for edit in edits if edit.kind == "added"}
    # A wholly new fork is someone's question, and not the person's edit of one.
    edited = {fork for edit in edits if (fork := plan.fork_at(edit.line)) and plan.line_of(fork) not in added}

    def obstacle(thread: Thread) -> str:
        if isinstance(thread, Fork):
            if thread in commented:
                return "has a comment"
            if thread in edited or find_strays(thread):
                return "has words of yours outside its Input"
            if not thread.live_input:
                return "has no Input"
        if thread.answer.text or (isinstance(thread, Fork) and earlier_answer(thread)):
            return "has a remark of yours"
        return "" if "accept" in thread_actions(thread, plan) else "has no recommendation"

    for index, thread in enumerate(plan.threads):
        if thread.state == "open" and thread.kind != "comment":
            yield index, obstacle(thread)
