"""Computes a text's findings off the event loop, and abandons the work once there is a newer text."""

import asyncio
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.memory.finding_plans import findings_while_typing
from workdoc_lsp.store.project import Project

T = TypeVar("T")


class _Outdated(BaseException):
    """Aborts an analysis. It is not an `Exception`, which the engine would take for a rule's failure."""


class Analysis:
    """The findings of one version of a document."""

    def __init__(self, plan: Plan, project: Project, path: Path | None) -> None:
        self.plan, self._project, self._path = plan, project, path
        self.is_outdated = False
        self.probed: dict[str, bool] = {}
        """The files that its findings depend on, and whether each was there."""
        self._findings: list[Finding] | None = None
        self._lock = threading.Lock()

    def checkpoint(self) -> None:
        if self.is_outdated:
            raise _Outdated

    async def use(self, view: Callable[[list[Finding]], T]) -> T | None:
        """What `view` makes of the findings, on a thread. None if they are out of date by then."""
        result = await asyncio.to_thread(self._use, view)
        return None if self.is_outdated else result

    def _use(self, view: Callable[[list[Finding]], T]) -> T | None:
        try:
            with self._lock:
                if self._findings is None:
                    self._findings = findings_while_typing(
                        self.plan, self._project, self._path, self.probed, self.checkpoint
                    )
            return view(self._findings)
        except _Outdated:
            return None
