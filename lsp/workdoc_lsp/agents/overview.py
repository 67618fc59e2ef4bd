"""Describes plans for a listing, with all that is not in their text: their life, their agent and the gate's verdict."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.gate.asking import GateViewer
from workdoc_lsp.gate.progress import GateView, Life
from workdoc_lsp.handover.holder import holder_of, is_presented
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.survey import Surveyed, described
from workdoc_lsp.review.overview import describe, with_life


class Overview:
    """One look at the projects of some plans."""

    def __init__(self) -> None:
        self._viewer = GateViewer(only_installed)

    def life(self, found: Found | Surveyed) -> Life:
        return self._viewer.life(found, has_agent=found.stage != "closed" and holder_of(found.path) is not None)

    def gate(self, found: Found) -> GateView | None:
        return self._viewer.view(found)

    def as_json(self, plans: Sequence[Surveyed], named: Collection[Path]) -> list[dict[str, Any]]:
        """A plan that is not live asks for nothing, unless it was asked about by name."""
        lives = {each: self.life(each) for each in plans}
        quiet = [each for each in plans if lives[each] != "live" and each.path not in named]
        known = described(quiet, lambda each: describe(each.plan, each.path.name, 1))

        def entry(each: Surveyed) -> dict[str, Any]:
            if each in known:
                return with_life(known[each], lives[each], is_quiet=True) | {"unread": 0, "agent": None}
            found, holder = each.found.as_last_worked_on(), holder_of(each.path)
            text = describe(
                found.plan, found.path.name, 1, gate=self.gate(found), is_presented=is_presented(found.path)
            )
            return with_life(text, lives[each], is_quiet=False) | {
                "unread": found.unread_edits,
                "agent": holder and holder.as_json,
            }

        return [{"path": str(each.path), **entry(each)} for each in plans]
