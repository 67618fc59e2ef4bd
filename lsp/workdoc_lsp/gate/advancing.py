"""`workdoc next`: proves and ticks the step in progress, asks the gate, and starts the next step."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import bare, sentence_case
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import holding, next_free_step
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.proof import unproved
from workdoc_grammar.queries.terms import is_accepted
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


class Advance(NamedTuple):
    """What one `next` did."""

    ruling: Ruling
    finished: str | None = None
    """The name of the step that it ticked."""
    started: str | None = None
    """The text of the step that it started, with its details and checks."""


async def advance(
    found: Found,
    target: Target,
    installed: OnlyInstalled,
    run: RunCommands,
    word: Word | None = None,
    seconds: float = DEFAULT_SECONDS,
) -> Advance:
    """`word` is for the checks by hand of the step in progress."""
    return await _Advancer(found, target, installed, run, seconds).advance(word)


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
        if step and holding(plan, step):
            if next_free_step(plan) != step:  # It is started again once the amendment is settled.
                await self._move(plan.work.steps.name_of(step), "pending")
            step = None
        require(step or not word, "no step is in progress; record a check by hand with `workdoc step`")
        if word and step:
            await move_step(self._found, self._target, plan.work.steps.name_of(step), step.state, word)
        # A done step whose check has failed holds all that follow, so it is tried again too.
        begun = [step._replace(state="in_progress")] if step else []
        tree = await self._verify(plan, [*(each for each in plan.work.steps if each.is_disproved), *begun])
        plan = await self._target.read()
        if not step or not (step := self._in_progress(plan)):
            return await self._go_on()
        name = plan.work.steps.name_of(step)
        if lacking := _what_it_lacks(plan, step, tree):
            verdict, reasons = await self._ask(name)
            return Advance(Ruling("ask", [lacking]) if verdict == "continue" else Ruling(verdict, [lacking, *reasons]))
        await self._move(name, "done")
        return (await self._go_on())._replace(finished=step.name)

    def _in_progress(self, plan: Plan) -> Step | None:
        started = self._store.recall().get("started")
        begun = [
            step for step in plan.work.steps if step.state == "in_progress" or (step.is_due and _key(step) == started)
        ]
        return min(begun, key=lambda step: bool(holding(plan, step)), default=None)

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
        return Advance(ruling, started=re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).rstrip())

    async def _move(self, name: str, state: StepState) -> None:
        """Some tools have no mark for a step in progress, so there it is kept in local state."""
        plan = await self._target.read()
        if "in_progress" not in plan.dialect.marks:
            self._store.update(lambda _: {"started": _key(find_step(plan, name)) if state == "in_progress" else None})
        if state in plan.dialect.marks:
            await move_step(self._found, self._target, name, state)

    async def _ask(self, name: str | None = None, *, done: bool = False) -> Ruling:
        found = self._found._replace(plan=await self._target.read())
        return await asyncio.to_thread(ask_gate, found, self._installed, name, done=done)


def _what_it_lacks(plan: Plan, step: Step, tree: str | None) -> str | None:
    lacking, name = [verify for verify, _ in unproved(plan, step, tree)], sentence_case(step.name)
    if any(verify.command for verify in lacking):
        return f"{name} is not done: its command has not passed. Fix that, then run `workdoc next FILE` again."
    if lacking:
        what = "; ".join(verify.text.rstrip(".") for verify in lacking if verify.text)
        how = "`workdoc next FILE --evidence TEXT --passed`"
        return f"{name} is not done until you have checked it by hand{what and f' ({what})'}. Then run {how}."
    return None


def _key(step: Step) -> str:
    return f"{step.number} {wording(step.text)}"
