"""Gathers what the review page needs from the project: the last judged version, and the digest of the code."""

import time
from contextlib import suppress
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.revisions import revisions, text_without
from workdoc_lsp.review.changes import earlier_text
from workdoc_lsp.review.page.frame import Situation
from workdoc_lsp.review.page.page import Page, build_page
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.state import identity
from workdoc_lsp.vcs.tree import tree_of

_TREE_SECONDS = 3


class Reviewer:
    """Builds one plan's review page, and caches the slow look-ups, since the page updates while typing."""

    def __init__(self) -> None:
        self._judged: tuple[object, str, Plan | None] | None = None
        self._tree: tuple[float, object, str | None] | None = None

    def page(self, plan: Plan, path: Path | None, project: Project, situation: Situation, *, may_use_git: bool) -> Page:
        since, earlier = self._earlier(plan, path, project, may_use_git=may_use_git)
        tree = self._tree_now(plan, path, project) if may_use_git else None
        changes = revisions(earlier, plan) if earlier else []
        return build_page(plan, changes, situation._replace(since=since if earlier else None, tree=tree))

    def comparison(self, plan: Plan, path: Path | None, project: Project) -> dict[str, object] | None:
        """For an editor that shows changes as a diff."""
        since, earlier = self._earlier(plan, path, project, may_use_git=True)
        if not earlier:
            return None
        return {
            "since": since,
            "text": earlier.text,
            "unrevised": text_without(revisions(earlier, plan), earlier, plan),
        }

    def _earlier(
        self, plan: Plan, path: Path | None, project: Project, *, may_use_git: bool
    ) -> tuple[str, Plan | None]:
        """A name for the version that `workdoc changes` compares with, and that version."""
        if not path:
            return "", None
        key = len(plan.work.approvals), [each.digest for each in plan.work.approvals[-1:]]
        if not plan.work.approvals or not self._judged or self._judged[0] != key or not self._judged[2]:
            is_new = not self._judged or self._judged[0] != key
            history = History(identity(path), plan, may_use_git=may_use_git and (is_new or not plan.work.approvals))
            self._judged = key, *earlier_text(Found(path, plan, project), history, None)
        return self._judged[1:]

    def _tree_now(self, plan: Plan, path: Path | None, project: Project) -> str | None:
        recorded = [each.reading.tree for step in plan.work.steps for each in step.evidence if each.reading.tree]
        if recorded and (not self._tree or time.monotonic() > self._tree[0] or self._tree[1] != recorded):
            tree = None
            with suppress(WorkspaceError):
                tree = tree_of(project, path)
            self._tree = time.monotonic() + _TREE_SECONDS, recorded, tree
        return self._tree[2] if recorded and self._tree else None
