"""Holds the parsed plans under one folder, and follows them as files change."""

import logging
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.screening import plan_in
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.indexing import with_memory
from workdoc_lsp.store.files import read_text
from workdoc_lsp.store.index import with_index
from workdoc_lsp.store.index_file import index_path
from workdoc_lsp.store.markdown_files import MarkdownFiles
from workdoc_lsp.store.project import Project, Projects, find_root
from workdoc_lsp.store.watching import FolderWatcher

_log = logging.getLogger(__name__)


class ParsedPlan(NamedTuple):
    """A plan, with its project."""

    plan: Plan
    project: Project


class WatchedPlans:
    """The parsed plans under a folder, kept current by a watcher thread."""

    def __init__(self, top: Path, on_change: Callable[[], None], working: Path | None = None) -> None:
        self.plans: dict[Path, ParsedPlan] = {}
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
        for path in paths - (self._known_as_other(paths) if complete else set()):
            try:
                self._update(plans, path, trust_stamp=complete)
            except (OSError, WorkspaceError):
                plans.pop(path, None)
                self._read_as.pop(path, None)
            except Exception:
                _log.exception("%s could not be indexed.", path)
        earlier, self.plans = self.plans, plans
        if plans != earlier:
            self._on_change()
        judged = [
            new
            for path, new in plans.items()
            if earlier.get(path, new) is not new and _verdicts(earlier[path]) != _verdicts(new)
        ]
        if judged:  # So that the conversations which are going on hear of its decisions.
            with_memory(judged[0].project, lambda _: None, may_use_git=False)

    def _known_as_other(self, paths: set[Path]) -> set[Path]:
        """Those that the index knows to be no plans. To open an editor makes no index."""
        project = self._projects.at(self.top)
        if not os.path.exists(index_path(str(project.root))):  # noqa: PTH110 - It never raises.
            return set()
        own = {project.name_of(path): path for path in sorted(paths) if self._projects.of(path) is project}
        plans = with_index(project.root, lambda index: MarkdownFiles(index, project).plans_among(list(own)))
        others = {own[name] for name in own.keys() - plans}
        return others - self.plans.keys()

    def _update(self, plans: dict[Path, ParsedPlan], path: Path, *, trust_stamp: bool) -> None:
        status, project = path.stat(), self._projects.of(path)
        stamp = (status.st_mtime_ns, status.st_size, status.st_ino, project)
        if trust_stamp and self._read_as.get(path) == stamp:
            return
        self._read_as[path] = stamp
        old = plans.pop(path, None)
        if plan := plan_in(read_text(path), project.place_of(path)):
            is_same = old and old.project == project and old.plan.text == plan.text
            plans[path] = old if old and is_same else ParsedPlan(plan, project)


def _verdicts(entry: ParsedPlan) -> object:
    return len(entry.plan.work.approvals), standing(entry.plan), entry.plan.work.record.acceptance
