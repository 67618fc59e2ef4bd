"""Runs a plan's commands and records the results. Nothing else runs one, and every caller asks the user first."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from workdoc_grammar.edits.records import record_run
from workdoc_grammar.edits.steps import find_step, restamp
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import listed, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.proof import unproved
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.evidence import CHANGING_TREE, UNKNOWN_TREE, Record
from workdoc_grammar.work.step import Step
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.gate.ruling import how_to_prove
from workdoc_lsp.gate.running import LoggedRun, Verified, log_run, run_check
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.snapshots import Files, differing

DEFAULT_SECONDS = 600
_MOST_NAMED = 3


class _Seen(NamedTuple):
    """The code on one side of a run."""

    tree: str = UNKNOWN_TREE
    files: Files = {}  # noqa: RUF012
    tracked: Files = {}  # noqa: RUF012
    commit: str | None = None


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
        self.tree = self._look().tree if stale else UNKNOWN_TREE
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
        state = step.state_of(verify, self.tree)
        if step in self.failed or step in self._declined or (verify.must_fail and state == "passed"):
            return False
        is_begun = step.is_plan_check or step.state in ("in_progress", "done")
        return not self._only_stale or state == "outdated" or (is_begun and state != "passed")

    def decline(self, step: Step) -> None:
        self._declined.add(step)

    async def run(self, step: Step, verify: Verify, on_result: Callable[[Verified], None] = lambda _: None) -> Verified:
        """Runs one and records it. `on_result` hears of it first, in case it cannot be recorded."""
        before = await asyncio.to_thread(self._look)
        result = await run_check(verify, self._project.root, self._seconds)
        after = await asyncio.to_thread(self._look)
        changed = differing(before.files, after.files)
        self.tree = tree = after.tree if before.tree != UNKNOWN_TREE else UNKNOWN_TREE
        shown = result
        if tree != UNKNOWN_TREE and (own := await self._code_among(changed, before)):
            tree, how = CHANGING_TREE, f"proves nothing, since {listed(own[:_MOST_NAMED])} changed while it ran"
            shown = Verified(False, how, []) if result.passed else result
        on_result(shown)
        if not shown.passed:
            self.failed.add(step)
        time = datetime.now(UTC).strftime("%Y-%m-%d %H:%M")
        # A check that only adds a file of its own, such as a report, does not outdate those that ran just before it.
        only_added = changed and tree != CHANGING_TREE and not before.files.keys() & changed

        def record(plan: Plan) -> Plan:
            plan = self._restamped(plan, before.tree) if only_added else plan
            if not (now := _as_it_is_now(plan, step, verify)):
                raise RefusedError(f"{step.name} changed while its command ran, so nothing was recorded")
            return record_run(plan, now, verify, Record("run", result.passed, tree=tree, time=time), after.commit)

        logged = LoggedRun(step.name, verify.name, time, shown.how, "\n".join(result.output))
        await self._target.commit(record, "Verify")
        await asyncio.to_thread(log_run, self._target.key, logged)
        self._recorded.append((step, verify))
        return shown

    def _look(self) -> _Seen:
        with suppress(WorkspaceError):  # The result is still worth keeping. The gate will ask, and say why.
            checkout = Checkout(self._project)
            return _Seen(checkout.tree, checkout.code, checkout.now.staged, checkout.head)
        return _Seen()

    async def _code_among(self, changed: Sequence[str], before: _Seen) -> list[str]:
        """Those that were there, and that git tracks or the plan names. Any other is a check's own output."""
        if not (old := [name for name in changed if name in before.files or name in before.tracked]):
            return []
        outside = Protection(terms_of(await self._target.read()), self._project.root).outside_scope(old)
        return [name for name in old if name in before.tracked or name not in outside]

    def _restamped(self, plan: Plan, before: str) -> Plan:
        for step, verify in self._recorded:
            now = _as_it_is_now(plan, step, verify)
            if now and (run := now.latest(verify)) and run.record.tree == before:
                plan = restamp(plan, now, run, self.tree)
        return plan


def steps_to_verify(plan: Plan, names: Sequence[str], *, stale: bool = False) -> tuple[list[Step], list[str]]:
    """The named steps, or else all and the plan's own checks; and what to do about those that have no command."""
    work = plan.work
    is_early = stale and any(step.is_due for step in work.steps)
    steps = [find_step(plan, name) for name in names] or [*work.unskipped_steps, *([] if is_early else work.checks)]

    def needs_word(step: Step) -> bool:
        is_over = step.state == "done" or step.is_plan_check
        return bool(names) or (any(unproved(plan, step)) and (is_over or bool(step.verifies and not stale)))

    by_hand = [step for step in steps if not step.runnable and needs_word(step)]
    return steps, [f"{sentence_case(step.name)} has no command. {how_to_prove(step)}" for step in by_hand]


def _as_it_is_now(plan: Plan, step: Step, verify: Verify) -> Step | None:
    """The step may have moved while a command ran."""
    numbered = (each for each in [*plan.work.steps, *plan.work.checks] if each.number == step.number)
    same = [each for each in numbered if any(map(verify.is_same_command, each.verifies))]
    same = same if len(same) < 2 else [each for each in same if each.text == step.text]
    return same[0] if len(same) == 1 else None
