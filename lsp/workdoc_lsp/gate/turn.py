"""Works out whose turn it is and what they have to do, for `status`, the gate, the hooks and the editors."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import holding, next_free_step
from workdoc_grammar.queries.approval import (
    Standing,
    is_revised,
    is_typed_yes,
    left_open,
    needs_approval,
    obstacle_to_approval,
    open_request,
    skipped_unseen,
    standing,
    was_given_on,
)
from workdoc_grammar.queries.proof import is_proved_here, unproved
from workdoc_grammar.queries.terms import first_held, is_accepted
from workdoc_grammar.threads.comments import is_on_code, is_proposed
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.items import Item
from workdoc_grammar.work.step import Step

MOST_FAILURES = 3

Actor = Literal["person", "agent"]


class Task(Enum):
    """In the order in which they hold up the plan."""

    WRITE_UP = "write_up"
    ANSWER = "answer"
    HELD = "held"
    REVISE = "revise"
    UNSTICK = "unstick"
    APPROVE = "approve"
    STEP = "step"
    PROVE = "prove"
    SHOW = "show"
    CHECKPOINT = "checkpoint"
    CONFIRM = "confirm"


_PERSONS = (Task.ANSWER, Task.UNSTICK, Task.APPROVE, Task.CHECKPOINT, Task.CONFIRM)
_RANKS = {task: rank for rank, task in enumerate(Task)}
_THREAD_TASKS = {"open": Task.ANSWER, "answered": Task.WRITE_UP, "working": Task.HELD}


class Duty(NamedTuple):
    """Something that somebody has yet to do."""

    task: Task
    line: int
    text: str
    thread: Thread | None = None
    step: Step | None = None
    item: Item | None = None
    can_wait: bool = False
    """Other work may go ahead of it."""

    @property
    def actor(self) -> Actor:
        return "person" if self.task in _PERSONS else "agent"


class Turn(NamedTuple):
    duties: list[Duty]
    next: Duty | None
    """None once the plan is finished or rejected."""

    @property
    def actor(self) -> Actor | None:
        return self.next.actor if self.next else None

    @property
    def headline(self) -> Duty | None:
        """For the review: it is the person's turn while a question waits, whatever the agent has to write up."""
        questions = [duty for duty in self.of(Task.ANSWER) if not duty.can_wait]
        return questions[0] if questions and self.next else self.next

    @property
    def for_person(self) -> list[Duty]:
        return [duty for duty in self.duties if duty.actor == "person"]

    def of(self, *tasks: Task) -> list[Duty]:
        return [duty for duty in self.duties if duty.task in tasks]


@remembered
def whose_turn(plan: Plan) -> Turn:
    if is_accepted(plan):
        return Turn([], None)
    status = standing(plan)
    duties = [*_in_threads(plan), *_in_decisions(plan, status), *_in_approval(plan, status), *_in_work(plan)]
    if _is_work_done(plan, duties):
        duties += checkpoints(plan)
    return Turn(duties, None if status == "rejected" else _first(duties))


def turn_shown(plan: Plan, *, is_presented: bool) -> Turn:
    """An agent that presents its plan does nothing until the person has judged it, whatever the text leaves to do."""
    turn = whose_turn(plan)
    if not is_presented or standing(plan) == "approved":
        return turn
    line = plan.work.gates[0].line if plan.work.gates else 0
    asked = next(iter(turn.of(Task.APPROVE)), Duty(Task.APPROVE, line, "Approve the plan"))._replace(can_wait=False)
    duties = [*(duty for duty in turn.duties if duty.task is not Task.APPROVE), asked]
    return Turn(duties, _first(duty for duty in duties if duty.actor == "person"))


def checkpoints(plan: Plan) -> list[Duty]:
    """Those that are not ticked, whether or not they are due."""
    unmet = (item for label, item in plan.work.unmet if label == "human_checkpoint")
    return [Duty(Task.CHECKPOINT, item.line, f"Checkpoint: {plain(item.text)}", item=item) for item in unmet]


def _first(duties: Iterable[Duty]) -> Duty | None:
    return min(duties, key=lambda duty: (duty.can_wait, _RANKS[duty.task]), default=None)


def _is_work_done(plan: Plan, duties: list[Duty]) -> bool:
    """A plan with no steps has none to show for it, so there all else comes first."""
    if plan.work.steps:
        return not any(duty.step or duty.task is Task.SHOW for duty in duties)
    return all(duty.can_wait or duty.task is Task.CONFIRM for duty in duties)


def _in_threads(plan: Plan) -> Iterator[Duty]:
    excused = left_open(plan)
    for thread in plan.threads:
        if task := _THREAD_TASKS.get(thread.state):
            line = thread.cursor(plan).line if task is Task.ANSWER else plan.line_of(thread)
            lets_work_go_on = task is Task.ANSWER and (is_proposed(thread) or is_on_code(thread))
            can_wait = thread in excused or (lets_work_go_on and _has_free_step(plan))
            yield Duty(task, line, thread.label, thread, can_wait=can_wait)


def _has_free_step(plan: Plan) -> bool:
    return (step := next_free_step(plan)) is not None and not holding(plan, step)


def _in_decisions(plan: Plan, status: Standing) -> Iterator[Duty]:
    is_covered = status == "approved" or (status == "stale" and not is_proved_here(plan))
    for fork in () if is_covered else plan.forks:  # An approval covers every Resolution.
        if fork.is_assumed:
            yield Duty(Task.ANSWER, plan.line_of(fork), f"Confirm: {fork.label}", fork)
    for item, is_assumed in plan.work.decisions:
        if is_assumed:
            yield Duty(Task.CONFIRM, item.line, f"Confirm: {plain(item.text)}", item=item)


def _in_approval(plan: Plan, status: Standing) -> Iterator[Duty]:
    work = plan.work
    if (request := open_request(plan)) and not is_revised(plan):
        yield Duty(Task.REVISE, request.line, f"Changes requested: {plain(request.why)}".rstrip(": "))
    elif status == "changes" and plan.is_settled:
        last = work.approvals[-1]
        is_same = last.response and last.digest and was_given_on(last, plan)
        why = f"or ask again. {plain(last.response or '')}" if is_same else "now that it is revised"
        yield Duty(Task.APPROVE, last.line, f"Approve the plan, {why}")
    elif not is_proved_here(plan):
        return
    elif status == "stale" and (plan.is_settled or not obstacle_to_approval(plan)):
        text = "Approve the plan again, as it has changed"
        if not work.approvals[-1].terms:
            text = (
                "Approve the plan, as what you typed was not signed" if is_typed_yes(plan) else "Approve the plan again"
            )
        yield Duty(Task.APPROVE, work.approvals[-1].line, text)
    elif skipped := skipped_unseen(plan):
        text = f"Approve skipping {listed([step.name for step in skipped])}"
        yield Duty(Task.APPROVE, skipped[0].line, text, can_wait=bool(work.next_step))
    elif status == "none" and first_held(plan) is not None and plan.is_settled:
        line = [*(gate.line for gate in work.gates), *(row.line for row in work.openers("steps")), 0][0]
        yield Duty(Task.APPROVE, line, "Approve the plan", can_wait=not needs_approval(plan, work.next_step))


def _in_work(plan: Plan) -> Iterator[Duty]:
    work, wants_proof = plan.work, is_proved_here(plan)
    checks = work.checks if wants_proof and work.steps and not work.next_step else []
    for step in [*work.unskipped_steps, *checks]:
        if step.failures_in_a_row >= MOST_FAILURES:
            yield Duty(Task.UNSTICK, step.line, f"Keeps failing: {step.label}", step=step)
        if step.is_due and not step.is_plan_check:
            yield Duty(Task.STEP, step.line, step.label, step=step, can_wait=bool(holding(plan, step)))
        elif wants_proof and (step.state == "done" or step.is_plan_check) and any(unproved(plan, step)):
            yield Duty(Task.PROVE, step.line, f"Verify: {step.label}", step=step)
    for label, item in work.unmet:
        if label != "human_checkpoint":
            yield Duty(Task.SHOW, item.line, f"Show: {plain(item.text)}", item=item)
