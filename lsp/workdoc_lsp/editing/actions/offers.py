"""Collects the code actions at a place: quick fixes, the actions of the thread or step there, and dismissals."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from workdoc_grammar.edits.new_forks import BLANK, add_fork
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.diff import edits_between
from workdoc_grammar.threads.thread import Cursor, Thread
from workdoc_lsp.editing.actions.threads import thread_actions
from workdoc_lsp.editing.actions.work import work_actions
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.engine import dismissal, fixes
from workdoc_lsp.lint.finding import Finding

_MOST_FINDINGS = 20


class Offer(NamedTuple):
    """An action that has been tried, with the plan that results and any finding that it fixes."""

    title: str
    result: Plan
    fixes: Finding | None
    action: Action


def offers(plan: Plan, findings: Sequence[Finding], first: int, last: int, thread: Thread | None = None) -> list[Offer]:
    """For lines `first` to `last`: fixes, then actions, then dismissals. One whose edit is refused is left out."""
    fork = plan.fork_at(first)
    near = [
        finding
        for finding in findings
        if any(first <= line <= last or (fork and plan.fork_at(line) is fork) for line in finding.lines)
    ][:_MOST_FINDINGS]
    candidates: list[tuple[Action, Finding | None]] = []
    candidates += [(action, finding) for finding in near for action in fixes(plan, finding)]
    candidates += [(action, None) for action in named_actions(plan, first, thread).values()]
    candidates += [(action, finding) for finding in near if (action := dismissal(plan, finding))]
    offered: dict[object, Offer] = {}
    for action, finding in candidates:
        with suppress(RefusedError):
            result = action.run()
            # One entry for what a fix and an action both offer.
            key = action.title, *edits_between(plan, result)
            offered.setdefault(key, Offer(action.title, result, finding, action))
    return list(offered.values())


def named_actions(plan: Plan, line: int, thread: Thread | None = None) -> dict[str, Action]:
    """The actions at `line`, by name. A line may hold several threads, so a caller can say which it means."""
    thread = thread or plan.thread_at(line)
    actions = thread_actions(thread, plan) if thread else work_actions(plan, line)
    return actions | {"new": Action("New fork", partial(add_fork, plan, BLANK), scope="anywhere", cursor=_in_title)}


def _in_title(plan: Plan) -> Cursor:
    line = plan.line_of(plan.forks[-1])
    return Cursor(line, plan.line(line).index(BLANK.title))
