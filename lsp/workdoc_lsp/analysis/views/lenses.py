"""The buttons that stand above lines: the actions of unsettled threads, of steps and of gates."""

from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.analysis.actions.threads import thread_actions
from workdoc_lsp.analysis.actions.work import verdicts_due
from workdoc_lsp.analysis.turn import needs_approval
from workdoc_lsp.analysis.views.counts import counts_line, progress_line

_LONGEST = 40


class Button(NamedTuple):
    line: int
    title: str
    action: str


def headline(plan: Plan) -> str:
    if not plan.work.steps:
        return counts_line(plan.threads)
    return f"{counts_line(plan.threads)} · {progress_line(plan)}" if plan.threads else progress_line(plan)


def buttons(plan: Plan) -> Iterator[Button]:
    for thread in plan.threads:
        if thread.state != "settled":
            for name, action in thread_actions(thread, plan).items():
                yield Button(plan.line_of(thread), action.brief or shorten(action.title, _LONGEST), name)
    # Another tool has its own way to approve and to start, so its plan gets these only with a gate or verdict.
    is_ours = not plan.dialect.is_foreign or bool(plan.work.gates or plan.work.approvals or plan.dialect.needs_approval)
    if is_ours:
        yield from _verdicts(plan)
    for item, is_assumed in plan.work.decisions:
        if is_assumed:
            yield Button(item.line, "Confirm", "confirm")
            yield Button(item.line, "Push back", "push-back")
    if is_ours:
        yield from _on_steps(plan)


def _verdicts(plan: Plan) -> list[Button]:
    if standing(plan) == "approved":
        return []
    places = [*(gate.line for gate in plan.work.gates), *(opener.line for opener in plan.work.openers("steps")), 0]
    return [Button(places[0], title, name) for name, title in verdicts_due(plan).items()]


def _on_steps(plan: Plan) -> Iterator[Button]:
    upcoming = plan.work.next_step
    for step in plan.work.unskipped_steps:
        if step.state == "in_progress":
            yield Button(step.line, "Mark done", "done")
        elif step is upcoming and not needs_approval(plan, step):
            yield Button(step.line, "Start", "start")
        if step.runnable:
            yield Button(step.line, "Verify", "verify")
