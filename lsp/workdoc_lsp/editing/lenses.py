"""Code lenses: the buttons above unsettled threads, steps and gates, and the plan's summary line."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.layout.passages import as_runs, reread
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.approval import needs_approval, skipped_unseen
from workdoc_grammar.queries.terms import is_accepted
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.decisions import Decision
from workdoc_grammar.work.step import Step
from workdoc_lsp.editing.actions.threads import thread_actions
from workdoc_lsp.editing.actions.work import verdicts_due
from workdoc_lsp.gate.progress import GateView, counts_line, progress_line, verdict_in_words, verdict_of

_LONGEST = 40
_NO_PLAN = parse("")


class Button(NamedTuple):
    """One code lens, and the name of the action that it runs."""

    line: int
    title: str
    action: str
    ref: str | None = None
    """The ref of its thread, where the line does not say which, or what it asks."""

    def moved(self, by: int) -> "Button":
        return self._replace(line=self.line + by)


def headline(plan: Plan, gate: GateView | None = None) -> str:
    threads: list[Thread] = [*plan.forks, *(each for _, run in plan.work.question_runs for each in run)]
    threads += [each for _, run in plan.comment_runs for each in run]
    parts = [counts_line(threads)] if threads else []
    parts += [progress_line(plan)] if plan.work.step_runs else []
    parts += [verdict] if (verdict := verdict_in_words(plan)) and verdict_of(plan) != "approved" else []
    if gate and (gate.verdict == "stop" or (gate.is_at_end and gate.verdict == "ask")):
        parts.append(f"the gate says {gate.verdict}")
    return " · ".join(parts) or counts_line([])


def buttons(plan: Plan, gate: GateView | None = None) -> dict[int, tuple[Button, ...]]:
    """The lenses by the index of their part, with that part's positions."""
    work = plan.work
    # Another tool has its own way to approve and to start, so its plan gets these only with a gate or verdict.
    is_ours = not plan.dialect.is_foreign or bool(work.gate_wordings or work.approvals or plan.dialect.needs_approval)
    runs = reread(work.question_runs, _on_threads) + reread(plan.comment_runs, _on_threads)
    runs += as_runs(_verdicts(plan, gate)) if is_ours else []
    runs += reread(work.decision_runs, _on_decisions)
    if is_ours and not is_accepted(plan):
        runs += as_runs([*_start(plan, gate), *_on_steps(work.checks)]) + reread(work.step_runs, _on_steps)
    found = plan.by_part(runs)
    for index, part in enumerate(plan.parts):
        if part.fork and (own := _on_fork(part.fork)):
            found[index] = own + found[index] if index in found else own
    return found


@remembered
def _on_fork(fork: Fork) -> tuple[Button, ...]:
    return tuple(_on_thread(fork, 0)) if fork.state != "settled" else ()


def _on_threads(threads: Sequence[Question | Comment]) -> list[Button]:
    unsettled = [thread for thread in threads if thread.state != "settled"]
    on_line = Counter(thread.line for thread in unsettled)
    return [button for each in unsettled for button in _on_thread(each, each.line, is_alone=on_line[each.line] == 1)]


def _on_thread(thread: Thread, line: int, *, is_alone: bool = True) -> list[Button]:
    actions = thread_actions(thread, _NO_PLAN)  # What is on offer depends on the thread alone.
    if is_alone:
        own = [Button(line, each.brief or shorten(each.title, _LONGEST), name) for name, each in actions.items()]
        return [Button(line, "Accept the amendment", "accept", thread.ref), *own] if is_proposed(thread) else own
    verb, name = ("Use the answer to", "resolve") if thread.answer.text and "resolve" in actions else ("Answer", "go")
    return [Button(line, f"{verb} “{shorten(thread.title, _LONGEST)}”", name, thread.ref)]


def _on_decisions(decisions: Sequence[Decision]) -> list[Button]:
    assumed = [each.line for each in decisions if each.is_assumed]
    return [Button(line, *each) for line in assumed for each in (("Confirm", "confirm"), ("Push back", "push-back"))]


def _verdicts(plan: Plan, gate: GateView | None) -> list[Button]:
    is_done = gate and gate.is_at_end and gate.verdict == "continue"
    if is_accepted(plan) or (verdict_of(plan) == "approved" and not skipped_unseen(plan) and not is_done):
        return []
    places = [
        *sorted(each.line for each in plan.work.gate_wordings),
        *(opener.line for opener in plan.work.openers("steps")),
        0,
    ]
    titles = {"close": "Accept the work"} if is_done else verdicts_due(plan)
    return [Button(places[0], title, name) for name, title in titles.items()]


def _start(plan: Plan, gate: GateView | None) -> list[Button]:
    step = plan.work.first_due
    can_start = step and step.state != "in_progress" and not needs_approval(plan, step)
    return (
        [Button(step.line, "Start", "start")]
        if step and can_start and not (gate and gate.verdict != "continue")
        else []
    )


def _on_steps(steps: Sequence[Step]) -> list[Button]:
    found = []
    for step in steps:
        if step.state == "in_progress":
            found.append(Button(step.line, "Mark done", "done"))
        if step.runnable and step.state != "skipped":
            found.append(Button(step.line, "Verify", "verify"))
        is_due = step.is_plan_check or step.state in ("in_progress", "done")
        if is_due and any(each.text and step.state_of(each) != "passed" for each in step.by_hand):
            found.append(Button(step.line, "Check by hand", "check"))
    return found
