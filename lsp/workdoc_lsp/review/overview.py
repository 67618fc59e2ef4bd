"""Summarises a plan's state, for `workdoc status` and for editors' lists and status lines."""

from collections.abc import Callable, Sequence
from typing import Any

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import counted, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.editing.places import lacks
from workdoc_lsp.gate.progress import (
    counts_line,
    progress_line,
    step_counts,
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
        for comment in plan.comments
    ]
    if position:
        names = asked_in(plan)
        for entry, thread in zip(threads + comments, [*asked, *plan.comments], strict=True):
            entry["cursor"] = position(*thread.cursor(plan)[:2])
            entry |= {"asked": names[thread], "lacks": lacks(plan, thread) if thread.state == "open" else None}
    steps = [
        {
            "number": step.number,
            "title": step.title,
            "line": step.line + first_line,
            "state": step.state,
            "optional": step.is_optional,
            "proof": step.proof(),
            "evidence": [
                {"line": each.line + first_line, "text": each.text, "passed": not each.failed} for each in step.evidence
            ],
        }
        for step in plan.work.steps
    ]
    turn, (done, total) = turn_shown(plan, is_presented=is_presented), step_counts(plan)
    return {
        "title": plan.title or file_name,
        "dialect": plan.dialect.name,
        "forks": threads,
        "comments": comments,
        "steps": steps,
        "verdict": verdict_of(plan),
        "progress": {"done": done, "total": total},
        "waiting": [_describe_duty(duty, first_line) for duty in turn.for_person],
        "turn": turn.next and _describe_duty(turn.next, first_line),
    }


def _describe_duty(duty: Duty, first_line: int) -> _Json:
    return {
        "line": duty.line + first_line,
        "text": duty.text,
        "who": duty.actor,
        "task": duty.task.value,
        "ref": duty.thread and duty.thread.ref,
    }


def editor_state(plan: Plan, *, is_presented: bool = False) -> _Json:
    """What an editor needs for its status bar, highlights and folds."""
    duty = turn_shown(plan, is_presented=is_presented).next
    turn = {"turn": duty and _describe_duty(duty, 0), "standing": standing_line(plan, is_presented=is_presented)}
    return _state_of_text(plan) | turn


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


def standing_line(plan: Plan, *, is_presented: bool = False) -> str:
    """Whose turn it is, in a few words."""
    if duty := turn_shown(plan, is_presented=is_presented).next:
        task = Task.CONFIRM if duty.thread and duty.thread.state == "settled" else duty.task
        return f"{'Your' if duty.actor == 'person' else 'The agent’s'} turn: {_TO_DO[task]}"
    if standing(plan) == "rejected":
        return "Rejected"
    return "Finished" if plan.work.steps else sentence_case(verdict_in_words(plan)) or "Nothing waits"


def facts_about(plan: Plan) -> list[str]:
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
    return facts
