"""Gathers what the review page needs from the project: the version that changes are counted from."""

import time
from contextlib import suppress
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import awaits_approval
from workdoc_grammar.work.start import Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.beginning import start_to_sign
from workdoc_lsp.gate.trusted_commands import is_trusted
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.revisions import revisions, text_without
from workdoc_lsp.review.changes import earlier_text
from workdoc_lsp.review.page.frame import Situation
from workdoc_lsp.review.page.page import Page, build_page
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.state import identity
from workdoc_lsp.vcs.checkout import Checkout

_CHECKOUT_SECONDS = 3


class Reviewer:
    """Builds one plan's review page, and caches the slow look-ups, since the page updates while typing."""

    def __init__(self) -> None:
        self._judged: tuple[object, str, Plan | None] | None = None
        self._checkout: tuple[float, Checkout] | None = None

    def page(self, plan: Plan, path: Path | None, project: Project, situation: Situation, *, may_use_git: bool) -> Page:
        since, earlier = self._earlier(plan, path, project, may_use_git=may_use_git)
        changes = revisions(earlier, plan) if earlier else []
        is_signed = plan.work.approvals and plan.work.approvals[-1].terms
        approved = earlier if is_signed and earlier and awaits_approval(plan) and is_trusted(earlier, project) else None
        return build_page(plan, changes, situation._replace(since=since if earlier else None, approved=approved))

    def start_to_sign(self, plan: Plan, path: Path | None, project: Project) -> Start | None:
        """Where the work would begin, for a plan that awaits its first approval in a repository."""
        if plan.work.start or not plan.work.step_runs or not awaits_approval(plan):
            return None
        if not self._checkout or time.monotonic() > self._checkout[0]:
            self._checkout = time.monotonic() + _CHECKOUT_SECONDS, Checkout(project, runs_filters=False)
        with suppress(WorkspaceError):
            return start_to_sign(plan, path, self._checkout[1]) if self._checkout[1].head else None
        return None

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
