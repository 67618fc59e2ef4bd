"""Describes plans for a listing, with all that is not in their text: their life, their agent and the gate's verdict."""

from typing import Any

from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.gate.asking import GateViewer
from workdoc_lsp.gate.progress import GateView, Life
from workdoc_lsp.handover.holder import holder_of, is_presented
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.overview import describe, with_life


class Overview:
    """One look at the projects of some plans."""

    def __init__(self) -> None:
        self._viewer = GateViewer(only_installed)

    def life(self, found: Found) -> Life:
        return self._viewer.life(found, has_agent=holder_of(found.path) is not None)

    def gate(self, found: Found) -> GateView | None:
        return self._viewer.view(found)

    def as_json(self, found: Found, *, is_named: bool) -> dict[str, Any]:
        """A plan that is not live asks for nothing, unless it was asked about by name."""
        life = self.life(found)
        is_quiet = life != "live" and not is_named
        gate = None if is_quiet else self.gate(found)
        described = describe(found.plan, found.path.name, 1, gate=gate, is_presented=is_presented(found.path))
        return {"path": str(found.path), **with_life(described, life, is_quiet=is_quiet)}
