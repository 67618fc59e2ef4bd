"""Runs one pass: takes a snapshot, asks the backend, applies its operations, and reports."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from workdoc_grammar.edits.asking_again import ask_again, why_asked_again
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.changes import unread_edits
from workdoc_grammar.queries.conflicts import conflict_lines
from workdoc_grammar.queries.on_work import is_over
from workdoc_grammar.queries.terms import is_accepted
from workdoc_lsp.errors import PassError
from workdoc_lsp.gate.terms_shown import missing_from
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.handover.mailbox import Mailbox
from workdoc_lsp.handover.news import said_key
from workdoc_lsp.memory.deciders import with_deciders
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.passes.applying import Outcome, apply_for, apply_operations
from workdoc_lsp.passes.backends.backend import Backend, Proposal
from workdoc_lsp.passes.backends.selection import how_to_get_a_model
from workdoc_lsp.passes.operations.operation import Effect
from workdoc_lsp.passes.prompts.build import earlier_decisions
from workdoc_lsp.passes.report import Report, report_on
from workdoc_lsp.passes.request import Purpose, Request
from workdoc_lsp.passes.seen_answers import SeenAnswers, request_key
from workdoc_lsp.passes.upkeep import ask_about_lapses
from workdoc_lsp.store.files import after_writing, real_path
from workdoc_lsp.store.project import Project, is_in_agents_folder
from workdoc_lsp.store.state import try_lock
from workdoc_lsp.store.target import Target

_NEEDS_MODEL = {"review": "A review", "audit": "Without --prompt, an audit"}
_LABEL = "workdoc pass"
_LOCK_POLL_SECONDS = 0.05
_PAUSE_SECONDS = 0.3
_FORGOTTEN = "the pass is not on record"
_APPLY_WAIT_SECONDS = 30
_HEED_THEM = "Ask none of these again. If the plan goes against one of the person's, add a `contradiction`."


@asynccontextmanager
async def pass_lock(target: Target, wait_seconds: float) -> AsyncIterator[None]:
    """One pass runs on a plan at a time, whichever process starts it."""
    deadline = time.monotonic() + wait_seconds
    while not (lock := try_lock(target.key, "pass")):
        if time.monotonic() >= deadline:
            raise PassError(f"Another pass is running on {target.name}. Try again when it ends.")
        await asyncio.sleep(_LOCK_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


async def _commit(target: Target, apply: Callable[[Plan], Outcome]) -> tuple[Plan, Outcome]:
    """Commits what `apply` does. Returns the text that it was finally applied to, and the outcome."""
    outcomes = []

    def change(current: Plan) -> Plan:
        refuse_conflict(target, current)
        outcomes.append(outcome := apply(current))
        outcome.plan = with_deciders(current, outcome.plan, target.path)
        return outcome.plan

    while True:
        before, after = await target.commit(change, _LABEL)
        if after is not before or not outcomes[-1].overtaken:
            return before, outcomes[-1]
        # What overtook it may be a letter that is meant for the next fork, and moves there at a pause in the typing.
        await asyncio.sleep(_PAUSE_SECONDS)
        if (await target.read()).text == before.text:
            return before, outcomes[-1]


async def run_pass(
    target: Target,
    backend: Backend,
    request: Request,
    *,
    again: bool = False,
    is_last_resort: bool = True,
    awaits_consent: bool = False,
) -> Report:
    """Runs a pass, under the `pass_lock` that the caller holds.

    Unless `again`, a model is not paid to read the same text twice. If `is_last_resort`, a pass by rules reports what
    needs a model.
    """
    snapshot, by_model = request.plan, bool(backend.destination)
    if request.purpose in _NEEDS_MODEL and not by_model:
        raise PassError(f"{_NEEDS_MODEL[request.purpose]} needs a model: {how_to_get_a_model()}.")
    require_ready(target, backend, snapshot)
    asked_again, why = await _ask_moved_again(target, snapshot)
    if why:
        # The rest of the save still gets its pass, on the text as it is now.
        unsaved = {each for each in asked_again.threads if said_key(each) in set(map(said_key, request.unsaved))}
        request = request._replace(plan=asked_again, unsaved=unsaved)
        if not whose_turn(asked_again).of(Task.WRITE_UP, Task.REVISE) and request.purpose == "pass":
            return Report(why, snapshot, asked_again)
        report = await run_pass(
            target, backend, request, again=again, is_last_resort=is_last_resort, awaits_consent=awaits_consent
        )
        return report._replace(summary=f"{why} {report.summary}", before=snapshot)
    memory = SeenAnswers(target.key, by_model=by_model)
    if by_model and not again and await asyncio.to_thread(memory.is_last_result, backend, snapshot, request.purpose):
        report = report_on(snapshot, Outcome(snapshot), by_rules=False, by_model=request.purpose == "pass")
        why = " The model has read this very text; Retry, or --again, sends it anyway." if report.is_stalled else ""
        return report._replace(summary=report.summary + why)
    request = await asyncio.to_thread(with_history, target, request)
    if request.purpose == "pass":
        # Before the call, so that a pass that fails or crashes is retried on command only.
        in_hand = [thread for thread in snapshot.threads if thread not in request.unsaved]
        await asyncio.to_thread(memory.see, in_hand, request_key(snapshot))
    proposal = await _propose(target, backend, request)
    before, outcome = await _commit(target, lambda current: apply_for(request, current, proposal.operations))

    def remember() -> None:
        is_undisturbed = before.text == snapshot.text
        as_read = outcome.plan if is_undisturbed else apply_for(request, snapshot, proposal.operations).plan
        _remember(target, before, outcome, as_read, request.purpose, by_model=by_model)
        memory.forget(outcome.overtaken)
        if by_model and is_undisturbed and not outcome.refused and not request.unsaved:
            memory.note_result(backend, outcome.plan, request.purpose)

    with after_writing(target.name, _FORGOTTEN, is_written=outcome.plan is not before):
        await asyncio.to_thread(remember)
    # What was typed meanwhile is not this pass's to deal with.
    in_snapshot = set(map(said_key, snapshot.threads)) - set(map(said_key, request.unsaved))
    newer = [thread for thread in before.threads if said_key(thread) not in in_snapshot]
    by_rules, is_pass = is_last_resort and not by_model, request.purpose == "pass"
    return report_on(
        before,
        outcome,
        by_rules=by_rules,
        by_model=by_model and is_pass,
        usage=proposal.usage.sentence,
        unsaved=newer,
        awaits_consent=awaits_consent,
    )


async def preview_pass(target: Target, backend: Backend, request: Request) -> Report:
    """What a pass would do. Nothing is written or remembered."""
    refuse_conflict(target, request.plan)
    request = with_history(target, request)
    proposal = await _propose(target, backend, request)
    outcome = apply_for(request, request.plan, proposal.operations)
    return report_on(request.plan, outcome, by_rules=not backend.destination, usage=proposal.usage.sentence)


async def apply_given(target: Target, operations: list[object], request: Request) -> Report:
    """Applies operations that a coding agent made. The forks that they change count as seen by a model."""

    def apply(current: Plan) -> Outcome:
        outcome = apply_operations(
            current,
            current,
            operations,
            read=_last_read(target, current),
            diff_lines=request.diff_lines,
            find_earlier=request.find_earlier,
        )
        outcome.plan = ask_about_lapses(outcome.plan, outcome.done)
        Mailbox(target.key).note_own(current, outcome.plan)
        return outcome

    async with pass_lock(target, _APPLY_WAIT_SECONDS):
        await _ask_moved_again(target, await target.read())
        before, outcome = await _commit(target, apply)
        # After a refusal its author may try again, and must still find the person's remarks new.
        with after_writing(target.name, _FORGOTTEN, is_written=outcome.plan is not before):
            _remember(target, before, outcome, None if outcome.refused else outcome.plan, "pass", by_model=True)
    is_wider = Effect.OPENED in outcome.done or Effect.PLANNED in outcome.done
    earlier = await asyncio.to_thread(earlier_decisions, request._replace(plan=outcome.plan)) if is_wider else ""
    advice = "\n".join(filter(None, [earlier and f"{earlier}\n{_HEED_THEM}", _what_next(outcome.plan)]))
    return report_on(before, outcome, by_rules=False)._replace(
        refusals=tuple(outcome.refusals), warnings=tuple(outcome.warnings), advice=advice
    )


def _what_next(plan: Plan) -> str:
    """So that the agent asks for approval once, knowing what the terms lack, and checks the work that it has redone."""
    if is_over(plan) and not is_accepted(plan) and plan.is_settled:
        return "If you changed the code, run `workdoc next` on this plan again."
    if not (plan.work.steps and whose_turn(plan).of(Task.APPROVE)):
        return ""
    missing = " ".join(missing_from(plan))
    return (
        f"The user will be told: {missing} Mend what matters, then ask for approval."
        if missing
        else "Ask for approval."
    )


def with_history(target: Target, request: Request) -> Request:
    """Sets the plan's path, and the plan as a model last saw it. If no model has, the caller's value stays."""
    return request._replace(read=_last_read(target, request.plan) or request.read, path=request.path or target.path)


def _last_read(target: Target, plan: Plan) -> Plan | None:
    history = History(target.key, plan)
    return history.at("read-by-model") or history.judged


def _remember(
    target: Target, before: Plan, outcome: Outcome, as_read: Plan | None, purpose: Purpose, *, by_model: bool
) -> None:
    """Records a pass in local state. `as_read` is its result without whatever the person typed while it ran."""
    # A new option or title is our doing, and must not make an answer that was seen look new.
    reworded = [new for old, new in zip(before.forks, outcome.plan.forks, strict=False) if new.ref != old.ref]
    SeenAnswers(target.key, by_model=by_model).see(reworded)
    SavedAnswers(target.key).note(outcome.plan, edited_from=before)
    history = History(target.key, outcome.plan)
    history.keep_askers(outcome.asked)
    history.note_pass(before, outcome.plan)
    if as_read:
        history.keep("after-pass", as_read)
        # Rules read no remark, and a review answers none, so those stay new for the next model's pass.
        read = history.at("read-by-model")
        if (by_model and purpose == "pass") or not read or not unread_edits(read, before):
            history.keep("read-by-model", as_read)


def require_ready(target: Target, backend: Backend, plan: Plan) -> None:
    """Raises if the result could not be written, before a model is paid for it."""
    refuse_conflict(target, plan)
    if backend.destination:
        target.require_writable()


def refuse_conflict(target: Target, plan: Plan) -> None:
    if lines := conflict_lines(plan):
        raise PassError(f"{target.name} has a merge conflict at line {lines[0] + 1}. Resolve it first.")


def require_sendable(target: Target, project: Project) -> None:
    """Refuses a plan that links out of the project or to another kind of file, as a cloned one could."""
    if not target.path:
        return
    real = real_path(target.path)
    is_at_home = project.holds(real) or (
        is_in_agents_folder(target.path) and real.parent == real_path(target.path.parent)
    )
    if not is_at_home or real.suffix != target.path.suffix:
        raise PassError(
            f"{target.name} links to a file outside the project or to one that is no plan, so it is not sent."
        )


async def _propose(target: Target, backend: Backend, request: Request) -> Proposal:
    if backend.destination:
        require_sendable(target, request.project)
    return await backend.propose(request)


async def _ask_moved_again(target: Target, plan: Plan) -> tuple[Plan, str]:
    """Asks again each question that changed under its answer.

    Call it before settling any answer. Returns the new plan, and what to tell the person.
    """
    answers = SavedAnswers(target.key)
    if moved := answers.moved_in(plan):
        plan = (await target.commit(lambda now: ask_again(now, answers.moved_in(now)), "Ask again")).after
    answers.note(plan)
    return plan, why_asked_again(moved)
