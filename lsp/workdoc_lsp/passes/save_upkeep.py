"""Does a plan's upkeep straight after a save. It needs no backend, so no consent or failed pass delays it."""

import asyncio
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import conflict_lines
from workdoc_lsp.passes.applying import Outcome
from workdoc_lsp.passes.backends.rules import can_settle
from workdoc_lsp.passes.operations.operation import Effect
from workdoc_lsp.passes.report import Report, describe_effect, report_on
from workdoc_lsp.passes.untaken_words import about_untaken
from workdoc_lsp.passes.upkeep import do_upkeep, needs_upkeep
from workdoc_lsp.store.target import Target


class UpkeepResult(NamedTuple):
    """What the upkeep after one save did."""

    saved: Plan
    """What was saved, with our edit unless the person had typed on."""
    before: Plan
    outcome: Outcome
    untaken: str

    def then(self, report: Report | None) -> Report | None:
        """Combines this with the report of the pass that followed, if one did."""
        done = self.outcome.done
        if not report and done:
            report = report_on(self.before, self.outcome, by_rules=False)
        elif report and done:
            # The pass reports on the forks that the upkeep unsettled.
            sentences = [
                describe_effect(effect, names) for effect, names in done.items() if effect is not Effect.UNSETTLED
            ]
            report = report._replace(summary=" ".join([*sentences, report.summary]), before=self.before)
        if not self.untaken:
            return report
        report = report or Report("", self.saved, self.saved)
        return report._replace(summary=f"{report.summary} {self.untaken}".strip())


class SaveUpkeep:
    """Runs the upkeep after each save of one plan, and remembers enough to recognise an undo of it."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._opened: Plan | None = None
        self._last_saved: Plan | None = None
        self._edited: str | None = None

    def is_undone(self, saved: Plan) -> bool:
        """Whether the saved text is the text from before our last edit."""
        return saved.text == self._edited

    async def run(self, saved: Plan, opened: Plan, *, is_explicit: bool) -> UpkeepResult:
        earlier = self._last_saved if self._last_saved and self._opened is opened else opened
        untaken = await asyncio.to_thread(about_untaken, earlier, saved) if is_explicit else ""
        before, outcome = saved, Outcome(saved)
        if await asyncio.to_thread(_has_chores, saved):
            before, outcome = await self._commit(saved)
        saved = outcome.plan if before.text == saved.text else saved
        if is_explicit:
            self._opened, self._last_saved = opened, saved
        return UpkeepResult(saved, before, outcome, untaken)

    async def _commit(self, saved: Plan) -> tuple[Plan, Outcome]:
        outcomes = []
        # Skip plain answers: they are about to be settled, so their ✅ would only flicker.
        plain = {fork for fork in saved.forks if can_settle(saved, fork)}
        threads = [thread for thread in saved.threads if thread not in plain]

        def change(current: Plan) -> Plan:
            outcomes.append(outcome := Outcome(current))
            outcome.plan = do_upkeep(current, threads, outcome.done)
            return outcome.plan

        before, after = await self._target.commit(change, "workdoc pass")
        if after is not before:
            self._edited = before.text
            await self._target.is_saved()  # An agent reads the disk.
        return before, outcomes[-1]


def _has_chores(plan: Plan) -> bool:
    return needs_upkeep(plan) and not conflict_lines(plan)
