"""Summarises a plan's state, for `workdoc status` and for editors' lists and status lines."""

from collections.abc import Callable, Sequence
from typing import Any

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import counted, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.queries.proof import is_proved_here, proof_of
from workdoc_grammar.queries.terms import is_accepted
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.step import Step
from workdoc_lsp.editing.places import lacks
from workdoc_lsp.gate.progress import (
    GateView,
    Life,
    counts_line,
    progress_line,
    thread_counts,
    verdict_in_words,
    verdict_of,
)
from workdoc_lsp.gate.turn import Duty, Task, turn_shown, whose_turn

_Json = dict[str, Any]
_TO_DO = {
    Task.WRITE_UP: "write up",
    Task.ANSWER: "answer",
    Task.HELD: "settle",
    Task.REVISE: "revise",
    Task.UNSTICK: "a check keeps failing",
    Task.APPROVE: "approve",
    Task.STEP: "work",
    Task.PROVE: "verify",
    Task.SHOW: "show evidence",
    Task.CHECKPOINT: "checkpoint",
    Task.CONFIRM: "confirm",
}


def describe(
    plan: Plan,
    file_name: str,
    first_line: int,
    position: Callable[[int, int], _Json] | None = None,
    *,
    gate: GateView | None = None,
    is_presented: bool = False,
) -> _Json:
    """The plan as JSON, with lines counted from `first_line`. Given an editor's `position`, it has cursors too."""
    asked = [thread for thread in plan.threads if thread.kind != "comment"]
    threads: list[_Json] = [
        {
            "number": thread.number,
            "ref": thread.ref,
            "title": thread.title,
            "line": plan.line_of(thread) + first_line,
            "state": thread.state,
            "choice": thread.choice and thread.choice.letter,
        }
        for thread in asked
    ]
    comments: list[_Json] = [
        {"ref": comment.ref, "line": comment.line + first_line, "state": comment.state, "text": comment.text}
        | ({"amendment": [change.as_item for change in comment.changes]} if comment.changes else {})
        for comment in plan.comments
    ]
    if position:
        names = asked_in(plan)
        for entry, thread in zip(threads + comments, [*asked, *plan.comments], strict=True):
            entry["cursor"] = position(*thread.cursor(plan)[:2])
            entry |= {"asked": names[thread], "lacks": lacks(plan, thread) if thread.state == "open" else None}
    tree, tally = gate.tree if gate else None, plan.work.tally
    turn = turn_shown(plan, is_presented=is_presented)
    return {
        "title": plan.title or file_name,
        "dialect": plan.dialect.name,
        "forks": threads,
        "comments": comments,
        "steps": [_describe_step(plan, step, tree, first_line) for step in plan.work.steps],
        "checks": [_describe_step(plan, check, tree, first_line) for check in plan.work.checks],
        "gate": gate and gate.as_json,
        "standing": standing_line(plan, gate, is_presented=is_presented),
        "verdict": verdict_of(plan),
        "progress": {"done": tally.done, "total": tally.total, "skipped": tally.skipped},
        "waiting": [_describe_duty(duty, first_line) for duty in turn.for_person],
        "turn": turn.next and _describe_duty(turn.next, first_line),
    }


def with_life(described: _Json, life: Life, *, is_quiet: bool) -> _Json:
    standing = "Rejected" if described["verdict"] == "rejected" else sentence_case(life)
    quiet: _Json = {"waiting": [], "turn": None, "gate": None, "standing": standing} if is_quiet else {}
    return described | {"life": life} | quiet


def _describe_step(plan: Plan, step: Step, tree: str | None, first_line: int) -> _Json:
    return {
        "number": step.number,
        "title": step.title,
        "line": step.line + first_line,
        "state": step.state,
        "optional": step.is_optional,
        "proof": proof_of(plan, step, tree) if is_proved_here(plan) else None,
        "evidence": [
            {"line": each.line + first_line, "text": each.text, "passed": bool(each.record.passed)}
            for each in step.evidence
        ],
    }


def _describe_duty(duty: Duty, first_line: int) -> _Json:
    return {
        "line": duty.line + first_line,
        "text": duty.text,
        "who": duty.actor,
        "task": duty.task.value,
        "ref": duty.thread and duty.thread.ref,
    }


def editor_state(plan: Plan, gate: GateView | None = None, *, is_presented: bool = False) -> _Json:
    """What an editor needs for its status bar, highlights and folds."""
    duty = turn_shown(plan, is_presented=is_presented).next
    turn = {"turn": duty and _describe_duty(duty, 0), "standing": standing_line(plan, gate, is_presented=is_presented)}
    return _state_of_text(plan) | turn | {"gate": gate and gate.as_json}


@remembered
def _state_of_text(plan: Plan) -> _Json:
    cursors = [duty.thread.cursor(plan) for duty in whose_turn(plan).of(Task.ANSWER) if duty.thread]
    return {
        "counts": thread_counts(plan.threads),
        "summary": counts_line(plan.threads),
        "unsettled": "" if plan.is_settled else counts_line(plan.threads, ("open", "answered", "working")),
        "verdict": verdict_of(plan),
        "emptySlots": [cursor.line for cursor in cursors if cursor.is_in_slot],
        "settledForks": [plan.line_of(fork) for fork in plan.forks if fork.state == "settled"],
    }


def standing_line(plan: Plan, gate: GateView | None = None, *, is_presented: bool = False) -> str:
    """Whose turn it is, in a few words. Only the gate can say that the work is finished."""
    if standing(plan) == "rejected" and not is_presented:
        return "Rejected"
    if is_accepted(plan):
        return "Accepted"
    duty = turn_shown(plan, is_presented=is_presented).next
    if gate and gate.verdict == "stop" and not (duty and duty.task in (Task.UNSTICK, Task.ANSWER)):
        return "Stopped by the gate"
    if gate and gate.verdict == "ask" and duty and duty.task is Task.STEP:
        return "Held by the gate"
    if duty:
        return turn_in_words(duty)
    if not plan.work.steps:
        return sentence_case(verdict_in_words(plan)) or "Nothing waits"
    if gate and gate.is_at_end:
        return "Finished" if gate.verdict == "continue" else "Not done: the gate asks"
    return "Checking the work" if is_proved_here(plan) else "All ticked, not checked"


def turn_in_words(duty: Duty) -> str:
    task = Task.CONFIRM if duty.thread and duty.thread.state == "settled" else duty.task
    return f"{'Your' if duty.actor == 'person' else 'The agent’s'} turn: {_TO_DO[task]}"


def facts_about(plan: Plan, gate: GateView | None = None) -> list[str]:
    """A few words each on its threads, its steps and its approval."""
    facts = []
    groups: dict[str, Sequence[Thread]] = {
        "fork" if plan.forks else "question": [*plan.forks, *plan.work.questions],
        "comment": plan.comments,
    }
    for noun, threads in groups.items():
        if threads:
            facts.append(f"{sum(each.state == 'settled' for each in threads)} of {counted(len(threads), noun)} settled")
    if plan.work.steps:
        facts.append(progress_line(plan))
    if verdict := verdict_in_words(plan):
        facts.append(verdict)
    if gate and gate.is_at_end and gate.verdict == "continue":
        facts.append("proved")
    return facts
