"""The buttons that stand above lines: the actions of unsettled threads, of steps and of gates."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.analysis.actions.threads import thread_actions
from workdoc_lsp.analysis.actions.work import verdicts_due
from workdoc_lsp.analysis.turn import needs_approval
from workdoc_lsp.analysis.views.counts import counts_line, progress_line, verdict_in_words

_LONGEST = 40


class Button(NamedTuple):
    line: int
    title: str
    action: str
    ref: str | None = None
    """Of its thread, where the line has several."""


def headline(plan: Plan) -> str:
    parts = [counts_line(plan.threads)] if plan.threads else []
    parts += [progress_line(plan)] if plan.work.steps else []
    parts += [verdict] if (verdict := verdict_in_words(plan)) and standing(plan) != "approved" else []
    return " · ".join(parts) or counts_line([])


def buttons(plan: Plan) -> Iterator[Button]:
    unsettled = [thread for thread in plan.threads if thread.state != "settled"]
    on_line = Counter(map(plan.line_of, unsettled))
    for thread in unsettled:
        line, actions = plan.line_of(thread), thread_actions(thread, plan)
        if on_line[line] == 1:
            yield from (
                Button(line, each.brief or shorten(each.title, _LONGEST), name) for name, each in actions.items()
            )
        else:
            verb, name = (
                ("Use the answer to", "resolve") if thread.answer.text and "resolve" in actions else ("Answer", "go")
            )
            yield Button(line, f"{verb} “{shorten(thread.title, _LONGEST)}”", name, thread.ref)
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
