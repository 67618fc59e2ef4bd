"""Runs steps' Verify commands. Nothing else runs a command from a plan, and every caller asks the user first."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from workdoc_grammar.edits.steps import add_evidence, find_step, restamp
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.evidence import UNKNOWN_TREE, of_run
from workdoc_grammar.work.step import Step, Verify
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.ruling import how_to_prove
from workdoc_lsp.store.processes import run_process
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.git import commit_named
from workdoc_lsp.vcs.tree import tree_of

DEFAULT_SECONDS = 600
_TAIL_LINES = 20


class Verified(NamedTuple):
    passed: bool
    how: str
    tail: list[str]


class Verification:
    """One round of checks. The front end asks the user about each of `commands()`, and runs those that they allow."""

    def __init__(
        self,
        target: Target,
        project: Project,
        steps: Sequence[Step],
        seconds: float = DEFAULT_SECONDS,
        *,
        stale: bool = False,
    ) -> None:
        self._target, self._project, self._seconds, self._only_stale = target, project, seconds, stale
        self._steps = list(dict.fromkeys(steps))
        self._tree = tree_of(project, target.path) if stale else UNKNOWN_TREE
        self.failed: set[Step] = set()
        self._declined: set[Step] = set()
        self._recorded: list[tuple[Step, Verify]] = []

    def commands(self) -> Iterator[tuple[Step, Verify]]:
        """Each at most once. A command that writes files may make others stale, which then follow."""
        waiting = [(step, verify) for step in self._steps for verify in step.runnable]
        while due := next((each for each in waiting if self._is_due(*each)), None):
            waiting.remove(due)
            yield due

    def _is_due(self, step: Step, verify: Verify) -> bool:
        if step in self.failed or step in self._declined:
            return False
        if not self._only_stale or verify in step.outdated(self._tree):
            return True
        return step.state in ("in_progress", "done") and verify in step.commands_due

    def decline(self, step: Step) -> None:
        self._declined.add(step)

    async def run(self, step: Step, verify: Verify, on_result: Callable[[Verified], None] = lambda _: None) -> Verified:
        """Runs one and records the evidence. `on_result` hears of it first, in case it cannot be recorded."""
        result = await _run(str(verify.command), self._project, self._seconds)
        on_result(result)
        if not result.passed:
            self.failed.add(step)
        time = datetime.now(UTC).strftime("%Y-%m-%d %H:%M")
        commit = await asyncio.to_thread(commit_named, self._project.root)
        before, self._tree = self._tree, UNKNOWN_TREE
        with suppress(WorkspaceError):  # The result is still worth keeping. The gate will ask, and say why.
            self._tree = await asyncio.to_thread(tree_of, self._project, self._target.path)
        evidence = of_run(verify.full_text.removesuffix("."), time, commit, self._tree, passed=result.passed)

        def record(plan: Plan) -> Plan:
            plan = plan if self._tree == before else self._restamped(plan, before)
            if not (now := _as_it_is_now(plan, step, verify)):
                raise RefusedError(f"{step.name} changed while its command ran, so nothing was recorded")
            return add_evidence(plan, now, evidence)

        await self._target.commit(record, "Verify")
        self._recorded.append((step, verify))
        return result

    def _restamped(self, plan: Plan, before: str) -> Plan:
        """All of a round is about the tree that it leaves, or a check that writes a file would outdate the others."""
        for step, verify in self._recorded:
            now = _as_it_is_now(plan, step, verify)
            if now and (run := now.last_run(verify)) and run.reading.tree == before:
                plan = restamp(plan, now, run, self._tree)
        return plan


def steps_to_verify(plan: Plan, names: Sequence[str], *, stale: bool = False) -> tuple[list[Step], list[str]]:
    """The named steps, or else all that are not skipped; and what to do about those that have no command."""
    steps = [find_step(plan, name) for name in names] or plan.work.unskipped_steps
    by_hand = [
        step for step in steps if not step.runnable and (step.lacks_evidence if stale else names or step.verifies)
    ]
    return steps, [f"{sentence_case(step.name)} has no command. {how_to_prove(step)}" for step in by_hand]


async def _run(command: str, project: Project, seconds: float) -> Verified:
    # As a list, its quotes would be escaped in a way that cmd.exe does not read.
    finished = await run_process(command if sys.platform == "win32" else f"exec 2>&1\n{command}", project.root, seconds)
    passed = finished.status == 0
    failure = (
        f"timed out after {seconds:g} seconds" if finished.status is None else f"failed with status {finished.status}"
    )
    tail = [line[:500] for line in (finished.output + finished.errors).rstrip().splitlines()[-_TAIL_LINES:]]
    return Verified(passed, "passed" if passed else failure, tail)


def _as_it_is_now(plan: Plan, step: Step, verify: Verify) -> Step | None:
    """The step may have moved while a command ran."""
    same = [s for s in plan.work.steps if s.number == step.number and verify.command in (v.command for v in s.verifies)]
    same = same if len(same) < 2 else [candidate for candidate in same if candidate.text == step.text]
    return same[0] if len(same) == 1 else None
