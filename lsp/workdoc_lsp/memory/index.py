"""Indexes the plans under one folder, and updates the index as files change."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.screening import plan_in
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_text
from workdoc_lsp.store.project import Project, Projects, find_root
from workdoc_lsp.store.watching import FolderWatcher

_log = logging.getLogger(__name__)


class IndexedPlan(NamedTuple):
    """A plan in the index, with its project."""

    plan: Plan
    project: Project


class PlanIndex:
    """The parsed plans under a folder, kept current by a watcher thread."""

    def __init__(self, top: Path, on_change: Callable[[], None], working: Path | None = None) -> None:
        self.plans: dict[Path, IndexedPlan] = {}
        """Replaced whole, so that other threads can read it without a lock."""
        self.top = top
        self._on_change = on_change
        self._read_as: dict[Path, object] = {}
        self._fresh_projects = partial(Projects, [top], working)
        self._projects = self._fresh_projects()
        self.watcher = FolderWatcher(find_root(top), top, self._refresh)

    def _refresh(self, paths: set[Path], complete: bool) -> None:
        plans = {path: entry for path, entry in self.plans.items() if path in paths or not complete}
        if complete:
            self._projects = self._fresh_projects()
            self._read_as = {path: stamp for path, stamp in self._read_as.items() if path in paths}
        for path in paths:
            try:
                self._update(plans, path, trust_stamp=complete)
            except (OSError, WorkspaceError):
                plans.pop(path, None)
                self._read_as.pop(path, None)
            except Exception:
                _log.exception("%s could not be indexed.", path)
        if plans != self.plans:
            self.plans = plans
            self._on_change()

    def _update(self, plans: dict[Path, IndexedPlan], path: Path, *, trust_stamp: bool) -> None:
        status, project = path.stat(), self._projects.of(path)
        stamp = (status.st_mtime_ns, status.st_size, status.st_ino, project)
        if trust_stamp and self._read_as.get(path) == stamp:
            return
        self._read_as[path] = stamp
        old = plans.pop(path, None)
        if plan := plan_in(read_text(path), project.place_of(path)):
            is_same = old and old.project == project and old.plan.text == plan.text
            plans[path] = old if old and is_same else IndexedPlan(plan, project)
