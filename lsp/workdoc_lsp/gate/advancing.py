"""`workdoc next`: proves and ticks the step in progress, asks the gate, and starts the next step."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.text import bare, listed, sentence_case
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import holding, next_free_step
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.proof import unproved
from workdoc_grammar.queries.terms import is_accepted
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.asking import ask_gate
from workdoc_lsp.gate.measuring import OnlyInstalled
from workdoc_lsp.gate.ruling import Ruling
from workdoc_lsp.gate.steps import Word, move_step
from workdoc_lsp.gate.trusted_commands import Cover, cover_of
from workdoc_lsp.gate.verifying import DEFAULT_SECONDS, Verification, steps_to_verify
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.state import plan_store
from workdoc_lsp.store.target import Target

RunCommands = Callable[[Verification, Cover], Awaitable[None]]
"""Runs those of a verification's commands that the user allows."""

_AGAIN = "run `workdoc next FILE` again"


class Advance(NamedTuple):
    """What one `next` did."""

    ruling: Ruling
    finished: str | None = None
    """The name of the step that it ticked."""
    started: str | None = None
    """The text of the step that it started, with its details and checks."""
    is_proved: bool = False
    """False also for a ticked step that rests on the plan's own checks."""

    @property
    def summary(self) -> str | None:
        if not self.finished:
            return None
        rests = "is ticked. It has no check, so only the plan's own checks prove it, once every step is finished"
        return f"{sentence_case(self.finished)} {'is done' if self.is_proved else rests}."


async def advance(
    found: Found,
    target: Target,
    installed: OnlyInstalled,
    run: RunCommands,
    word: Word | None = None,
    seconds: float = DEFAULT_SECONDS,
) -> Advance:
    """`word` is for the checks by hand of the step in progress."""
    done = await _Advancer(found, target, installed, run, seconds).advance(word)
    return done._replace(ruling=done.ruling.about(found.path))


class _Advancer:
    """Takes one plan a step further. It reads the plan afresh after each write, since the person may be typing."""

    def __init__(
        self, found: Found, target: Target, installed: OnlyInstalled, run: RunCommands, seconds: float
    ) -> None:
        self._found, self._target, self._installed, self._run, self._seconds = found, target, installed, run, seconds
        self._store = plan_store(target.key, "next")

    async def advance(self, word: Word | None) -> Advance:
        plan = await self._target.read()
        if is_accepted(plan) or standing(plan) == "rejected":
            return Advance(await self._ask())
        step = self._in_progress(plan)
        if step and (why := _why_set_aside(plan, step)):
            require(not word, f"{step.name} {why}, so nothing was recorded; {_AGAIN}, with no word on a check")
            if next_free_step(plan) == step:
                return await self._go_on()
            await self._move(plan.work.steps.name_of(step), "pending")
            return _with_reason(await self._go_on(), f"{sentence_case(step.name)} {why}, and is pending again.")
        require(step or not word, "no step is in progress; record a check by hand with `workdoc step`")
        if word and step:
            await move_step(self._found, self._target, plan.work.steps.name_of(step), step.state, word)
        # A test that is written first must be seen to fail before any command that needs the change itself.
        failing = _failure_due(step) if step else None
        begun = [step._replace(state="in_progress", verifies=(failing,) if failing else step.verifies)] if step else []
        # A done step whose check has failed holds all that follow, so it is tried again too.
        disproved = (each for each in plan.work.steps if each.is_disproved and each != step)
        tree = await self._verify(plan, [*disproved, *begun])
        plan = await self._target.read()
        if not step or not (step := self._in_progress(plan)):
            return await self._go_on()
        name = plan.work.steps.name_of(step)
        has_more_to_run = any(each.command for each, _ in unproved(plan, step, tree))
        if failing and step.state_of(failing) == "passed" and has_more_to_run:
            recorded = f"{as_code(failing.name)} failed, as it must. Do the rest of {step.name}, then {_AGAIN}."
            return _with_reason(Advance(await self._ask(name)), recorded)
        if lacking := _what_it_lacks(plan, step, tree):
            verdict, reasons = await self._ask(name)
            return Advance(Ruling("ask", [lacking]) if verdict == "continue" else Ruling(verdict, [lacking, *reasons]))
        await self._move(name, "done")
        return (await self._go_on())._replace(finished=step.name, is_proved=bool(step.verifies or not plan.work.checks))

    def _in_progress(self, plan: Plan) -> Step | None:
        """Or else the step that was started, if it has been ticked without proof."""
        steps, key = plan.work.steps, self._store.recall().get("started")
        started = [step for step in steps if _key(step) == key]
        begun = [step for step in steps if step.state == "in_progress"]
        begun += [step for step in started if step.is_due and "in_progress" not in plan.dialect.marks]
        ticked = (step for step in started if step.state == "done" and any(unproved(plan, step)))
        return min(begun, key=lambda step: (bool(holding(plan, step)), step.line), default=next(ticked, None))

    async def _verify(self, plan: Plan, steps: Sequence[Step]) -> str | None:
        """Runs what has not passed on the code as it is, and gives the code's tree."""
        if not any(step.runnable for step in steps):
            return None
        project = self._found.workplace
        verification = await asyncio.to_thread(Verification, self._target, project, steps, self._seconds, stale=True)
        await self._run(verification, cover_of(plan, project))
        return verification.tree

    async def _go_on(self) -> Advance:
        plan = await self._target.read()
        if not (step := next_free_step(plan)):
            await self._verify(plan, steps_to_verify(plan, (), stale=True)[0])
            return Advance(await self._ask(done=True))
        if (ruling := await self._ask(name := plan.work.steps.name_of(step))).verdict != "continue":
            return Advance(ruling)
        await self._move(name, "in_progress")
        lines = (bare(plan.line(line)) for line in range(step.line, step.end) if not plan.comment_at(line))
        advance = Advance(ruling, started=re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).rstrip())
        if failing := _failure_due(step):
            first = f"{as_code(failing.name)} must fail first, so {_AGAIN} before you make it pass."
            return _with_reason(advance, first)
        return advance

    async def _move(self, name: str, state: StepState) -> None:
        """Some tools have no mark for a step in progress, so it is kept in local state too."""
        plan = await self._target.read()
        step = find_step(plan, name)
        self._store.update(lambda _: {"started": _key(step) if state == "in_progress" else None})
        if state in plan.dialect.marks or (step.status and state in plan.dialect.statuses):
            await move_step(self._found, self._target, name, state)

    async def _ask(self, name: str | None = None, *, done: bool = False) -> Ruling:
        found = self._found._replace(plan=await self._target.read())
        return await asyncio.to_thread(ask_gate, found, self._installed, name, done=done)


def _with_reason(advance: Advance, reason: str) -> Advance:
    return advance._replace(ruling=advance.ruling._replace(reasons=[*advance.ruling.reasons, reason]))


def _why_set_aside(plan: Plan, step: Step) -> str | None:
    """Only the step that the gate goes on with is proved, so that the two never mean different steps."""
    if step.state == "done":
        return None
    if holding(plan, step):
        return "waits for an amendment"
    first = next_free_step(plan)
    comes_first = first and first.is_due and first.line < step.line and first.row.indent >= step.row.indent
    return f"comes after {first.name}" if first and comes_first else None


def _failure_due(step: Step) -> Verify | None:
    return next((each for each in step.runnable if each.must_fail and step.state_of(each) != "passed"), None)


def _what_it_lacks(plan: Plan, step: Step, tree: str | None) -> str | None:
    lacking, name = [verify for verify, _ in unproved(plan, step, tree)], sentence_case(step.name)
    if (failing := _failure_due(step)) and step.state_of(failing) == "failed":
        return (
            f"{name} is not done: {as_code(failing.name)} must fail before the change is made, and it did not. "
            f"Keep the test, set the change aside, and {_AGAIN}. If it cannot fail, tell the human."
        )
    if any(verify.command for verify in lacking):
        return f"{name} is not done: its command has not passed. Fix that, then {_AGAIN}."
    how = "run `workdoc next FILE --evidence TEXT --passed`" if lacking else _AGAIN
    if lines := [str(row.line + 1) for row in plan.work.unticked_in(step)]:
        which = f"line {lines[0]} is" if len(lines) == 1 else f"lines {listed(lines)} are"
        return f"{name} is not done: {which} unticked. Do that work and tick it, then {how}."
    if lacking:
        what = "; ".join(verify.text.rstrip(".") for verify in lacking if verify.text)
        return f"{name} is not done until you have checked it by hand{what and f' ({what})'}. Then {how}."
    return None


def _key(step: Step) -> str:
    return f"{step.number} {wording(step.text)}"
