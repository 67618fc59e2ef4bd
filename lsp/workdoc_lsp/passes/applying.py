"""Applies a backend's operations to the current text, checking them against the snapshot they were made for."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from workdoc_grammar.edits.approvals import answer_request
from workdoc_grammar.edits.asking_again import ask_again
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.text import listed, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import open_request
from workdoc_grammar.queries.asked import SeenQuestions, unsettled_answers
from workdoc_grammar.queries.changes import Asker, differences
from workdoc_grammar.queries.terms import frees_steps
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.passes.operations.asking import MAX_NEW_FORKS, NoRoomError, list_unopened
from workdoc_lsp.passes.operations.operation import Effect, Operation, Requested
from workdoc_lsp.passes.operations.reading import MalformedError, read_operation
from workdoc_lsp.passes.operations.rebasing import REQUEST, DiffLines, FindEarlier, OvertakenError, Rebase
from workdoc_lsp.passes.operations.revising import ChangedMeanwhileError
from workdoc_lsp.passes.request import Purpose, Request
from workdoc_lsp.passes.upkeep import do_upkeep

_ONLY = {"review": "a review only asks and remarks", "audit": "an audit only reports departures"}
_AS_YOU = {"the human's": "your", "the human has": "you have", "the human": "you"}


class Refusal(NamedTuple):
    """An operation that was refused, and why."""

    position: int
    op: str
    reason: str
    intent: str | None
    """What the operation tried to do, or None if it was malformed."""

    @property
    def for_author(self) -> str:
        return f"Operation {self.position}{f' ({self.op})' if self.op else ''} was refused: {self.reason}."

    @property
    def for_person(self) -> str:
        if not self.intent:
            return "One of the model's changes was malformed, and was left out."
        reason = re.sub("|".join(_AS_YOU), lambda found: _AS_YOU[found[0]], self.reason)
        return f"The model tried to {self.intent}, which was refused: {reason}."


@dataclass
class Outcome:
    """The result of applying operations: the new plan, and what was done, refused or put off."""

    plan: Plan
    done: dict[Effect, list[str]] = field(default_factory=dict)
    """What each kind of change touched."""
    refused: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    overtaken: list[Thread] = field(default_factory=list)
    """The snapshot's threads that the human changed meanwhile. They wait for the next pass."""
    unopened: list[str] = field(default_factory=list)
    """The questions that there was no room to open as forks. A comment lists them."""
    asked: dict[str, Asker] = field(default_factory=dict)
    """Who asked for each changed block, by `Difference.key`."""
    changes_plan: bool = False

    @property
    def refusals(self) -> list[str]:
        return [refusal.for_author for refusal in self.refused]


def apply_operations(
    snapshot: Plan,
    current: Plan,
    operations: Sequence[object],
    off_limits: Collection[Thread] = (),
    *,
    purpose: Purpose = "pass",
    read: Plan | None = None,
    diff_lines: DiffLines = dict,
    find_earlier: FindEarlier = lambda *_: None,
) -> Outcome:
    """Each operation applies whole or not at all, and a refusal does not stop the others.

    `read` is the plan as a model last saw it.
    """
    rebase, outcome = Rebase(snapshot, current, off_limits, read, diff_lines, find_earlier), Outcome(current)
    unopened: dict[str, Refusal] = {}
    for refusal, operation in sorted(_read_all(operations, outcome), key=lambda pair: pair[1].comes_last):
        try:
            require(purpose not in _ONLY or purpose in operation.purposes, _ONLY.get(purpose, ""))
            _apply(operation, rebase, outcome)
        except RefusedError as error:
            outcome.refused.append(refusal._replace(reason=str(error)))
        except OvertakenError as overtaken:
            outcome.overtaken.append(overtaken.thread)
        except NoRoomError as error:
            unopened[error.question] = refusal
    _keep_unopened(unopened, outcome)
    _answer_request(rebase, outcome)
    outcome.overtaken += [
        thread for thread in snapshot.threads if any(thread.ref == each.ref for each in rebase.postponed)
    ]
    outcome.overtaken = list(dict.fromkeys(outcome.overtaken))
    outcome.refused.sort()
    return outcome


def apply_for(request: Request, current: Plan, operations: Sequence[object]) -> Outcome:
    snapshot, unsaved = request.plan, request.unsaved
    outcome = apply_operations(
        snapshot,
        current,
        operations,
        unsaved,
        purpose=request.purpose,
        read=request.read,
        diff_lines=request.diff_lines,
        find_earlier=request.find_earlier,
    )
    if request.purpose not in _ONLY:
        outcome.plan = do_upkeep(outcome.plan, [each for each in snapshot.threads if each not in unsaved], outcome.done)
    return outcome


def _read_all(operations: Sequence[object], outcome: Outcome) -> Iterator[tuple[Refusal, Operation]]:
    """Parses the operations. Each valid one comes with a `Refusal` that lacks only its reason."""
    for position, raw in enumerate(operations, 1):
        name = shorten(str(raw["op"]), 20) if isinstance(raw, dict) and "op" in raw else ""
        try:
            operation, unknown = read_operation(raw)
        except MalformedError as error:
            outcome.refused.append(Refusal(position, name, str(error), None))
            continue
        if unknown:
            outcome.warnings.append(f"Operation {position} ({name}) has no field {listed(unknown, 'or')}; ignored.")
        yield Refusal(position, name, "", operation.intent), operation


def _apply(operation: Operation, rebase: Rebase, outcome: Outcome) -> None:
    asked_by = operation.for_ if isinstance(operation, Requested) else None
    asker, before = None if asked_by is None else rebase.asker(asked_by), outcome.plan
    try:
        plan, effect, subject, changes_plan = operation.apply(before, rebase)
        _require_still_held(before, plan, may_free=bool(asker) or not rebase.snapshot.work.step_runs)
    except RefusedError as error:
        if asker:
            rebase.unmet.add(asker)
            if isinstance(error, ChangedMeanwhileError):
                rebase.postponed.add(asker)
        raise
    if plan is before:
        return
    if isinstance(operation, Requested):
        # An answer stays valid under a reworded question only if that answer asked for the rewording.
        answered = [each for each in unsettled_answers(before) if not asker or each.answer.text != asker.text]
        plan = ask_again(plan, SeenQuestions.of(before, answered).moved_in(plan, unsettled_answers(plan)))
    outcome.plan, subjects = plan, outcome.done.setdefault(effect, [])
    outcome.changes_plan |= changes_plan
    # A fork is settled only once, so there a name that repeats is another fork with the same number.
    if effect is Effect.SETTLED or subject not in subjects:
        subjects.append(subject)
    for difference in differences(before, plan) if asker or outcome.asked else ():
        if asked_for := asker or outcome.asked.get(difference.earlier_key or ""):
            outcome.asked[difference.key] = asked_for


def _require_still_held(before: Plan, after: Plan, *, may_free: bool) -> None:
    """A first draft, or a change that the person asked for, may put the gate later. No pass may waive it."""
    is_waived = after.work.waives_approval and not before.work.waives_approval
    require(not is_waived, "only the human can say that the plan needs no approval")
    require(may_free or not frees_steps(before, after), "every step needs approval, and that would let some go ahead")


def _keep_unopened(unopened: dict[str, Refusal], outcome: Outcome) -> None:
    if not unopened:
        return
    try:
        outcome.plan = list_unopened(outcome.plan, list(unopened))
        outcome.unopened = list(unopened)
    except RefusedError:
        reason = f"a pass opens at most {MAX_NEW_FORKS} forks"
        outcome.refused += [refusal._replace(reason=reason) for refusal in unopened.values()]


def _answer_request(rebase: Rebase, outcome: Outcome) -> None:
    """Hands the plan back once a request for changes has been dealt with. One with no reason points to the comments."""
    asked, waiting = open_request(rebase.snapshot), open_request(outcome.plan)
    if not asked or not waiting or asked.why != waiting.why or any(each.kind == REQUEST for each in rebase.unmet):
        return
    if outcome.changes_plan or (not asked.why and Effect.RESPONDED in outcome.done):
        with suppress(RefusedError):
            outcome.plan = answer_request(outcome.plan)
