"""Runs steps' Verify commands. Nothing else runs a command from a plan, and every caller asks the user first."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.edits.steps import add_evidence, find_step
from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.step import Step, Verify
from workdoc_lsp.analysis.gate import how_to_prove
from workdoc_lsp.workspace.git import commit_named
from workdoc_lsp.workspace.processes import run_process
from workdoc_lsp.workspace.project import Project
from workdoc_lsp.workspace.target import Target

DEFAULT_SECONDS = 600
_TAIL_LINES = 20


class Verified(NamedTuple):
    passed: bool
    how: str
    evidence: str
    tail: list[str]


class Verification:
    """One round of checks. The front end asks the user about each of `commands()`, and runs those that they allow."""

    def __init__(
        self, target: Target, project: Project, steps: Sequence[Step], seconds: float = DEFAULT_SECONDS
    ) -> None:
        self._target, self._root, self._seconds = target, project.root, seconds
        self._steps = list(dict.fromkeys(steps))
        self.failed: set[Step] = set()
        self._declined: set[Step] = set()

    def commands(self) -> Iterator[tuple[Step, Verify]]:
        for step in self._steps:
            for verify in step.runnable:
                # A later pass must not vouch for a step whose earlier command failed or was not run.
                if step not in self.failed and step not in self._declined:
                    yield step, verify

    def decline(self, step: Step) -> None:
        self._declined.add(step)

    async def run(self, step: Step, verify: Verify, on_result: Callable[[Verified], None] = lambda _: None) -> Verified:
        """Runs one and records the evidence. `on_result` hears of it first, in case it cannot be recorded."""
        result = await run_verify(verify, self._root, self._seconds)
        on_result(result)
        if not result.passed:
            self.failed.add(step)
        await self._target.commit(lambda plan: record(plan, step, verify, result), "Verify")
        return result


def steps_to_verify(plan: Plan, names: Sequence[str]) -> tuple[list[Step], list[str]]:
    """The named steps, or else all that are not skipped; and what to do about those that have no command."""
    steps = [find_step(plan, name) for name in names] or plan.work.unskipped_steps
    by_hand = [step for step in steps if not step.runnable and (names or step.verifies)]
    return steps, [f"{sentence_case(step.name)} has no command. {how_to_prove(step)}" for step in by_hand]


async def run_verify(verify: Verify, root: Path, seconds: float) -> Verified:
    # As a list, its quotes would be escaped in a way that cmd.exe does not read.
    command = str(verify.command) if sys.platform == "win32" else f"exec 2>&1\n{verify.command}"
    finished = await run_process(command, root, seconds)
    passed = finished.status == 0
    facts = ["passed" if passed else "failed", verify.text, datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")]
    if commit := await asyncio.to_thread(commit_named, root):
        facts.append(f"at {commit}")
    failure = (
        f"timed out after {seconds:g} seconds" if finished.status is None else f"failed with status {finished.status}"
    )
    tail = [line[:500] for line in (finished.output + finished.errors).rstrip().splitlines()[-_TAIL_LINES:]]
    return Verified(passed, "passed" if passed else failure, ", ".join(facts), tail)


def record(plan: Plan, step: Step, verify: Verify, result: Verified) -> Plan:
    """Adds the evidence to the step as it is now, which may have moved while the command ran."""
    same = [s for s in plan.work.steps if s.number == step.number and verify.text in (v.text for v in s.verifies)]
    same = same if len(same) < 2 else [candidate for candidate in same if candidate.text == step.text]
    require(len(same) == 1, f"{step.name} changed while its command ran, so nothing was recorded")
    return add_evidence(plan, same[0], result.evidence)
