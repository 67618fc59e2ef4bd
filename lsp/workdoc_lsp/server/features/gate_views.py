"""Keeps the gate's verdict on each plan up to date, off the event loop, as the plan and the code change."""

import asyncio
import time
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from workdoc_grammar.plan import Plan
from workdoc_lsp.gate.progress import GateView
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.memory.finding_plans import Found, findings_while_typing
from workdoc_lsp.server.features.plan_state import refresh_states
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.project import Projects

if TYPE_CHECKING:
    from workdoc_lsp.gate.asking import GateViewer

_POLL_SECONDS = 0.25
_LEAST_SECONDS_BETWEEN_LOOKS = 2
_REST_PER_SECOND_OF_WORK = 20
"""So a large repository is looked at less often."""


class GateViews:
    """Fills in `session.gates`, for the open plans and for those that the editor has listed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.unopened: dict[str, tuple[Path, Plan]] = {}
        self._viewer: GateViewer | None = None
        self._next_look = 0.0
        self._judged: dict[str, Plan] = {}
        self._last_seen: dict[str, Plan] = {}
        self._findings: WeakKeyDictionary[Plan, list[Finding]] = WeakKeyDictionary()
        self._turn = asyncio.Lock()

    async def follow(self) -> None:
        """One round. A plan in which the person is typing waits for their pause."""
        earlier, self._last_seen = self._last_seen, {key: each.plan for key, each in self._open.items()}
        typing = {key for key, plan in self._last_seen.items() if earlier.get(key) is not plan}
        if not typing:
            await self._update()

    async def complete(self) -> None:
        """For a request that shows verdicts: judges the plans that have none yet, or whose file has changed."""
        has_changed = any(self._judged.get(key) is not plan for key, (_, plan) in self.unopened.items())
        if has_changed or self._open.keys() - self._judged.keys():
            await self._update()

    async def look_afresh(self) -> None:
        """For a view that is drawn once, and so cannot be corrected by a later round."""
        self._session.has_code_changed = True
        await self._update()

    async def _update(self) -> None:
        if await self._judge():
            refresh_states(self._session)
            self._session.tell("workdoc/plansChanged", {})

    @property
    def _open(self) -> dict[str, Document]:
        return {key: each for key, each in self._session.documents.items() if each.is_plan and each.path}

    async def _judge(self) -> bool:
        """Returns whether any verdict has changed."""
        async with self._turn:
            documents, before, started = self._open, self._session.gates, time.monotonic()
            plans = {key: plan for key, (_, plan) in self.unopened.items()}
            plans |= {key: each.plan for key, each in documents.items()}
            is_look_due = started > self._next_look or self._session.has_code_changed
            due = [key for key, plan in plans.items() if is_look_due or self._judged.get(key) is not plan]
            gates = {key: view for key, view in before.items() if key in plans}
            self._judged = {key: plan for key, plan in self._judged.items() if key in plans}
            if is_look_due:
                self._viewer, self._session.has_code_changed = None, False
            for key in due:
                if (views := await self._view(key, plans[key], documents.get(key))) is not None:
                    gates[key], self._judged[key] = views[0], plans[key]
            if is_look_due:
                rest = (time.monotonic() - started) * _REST_PER_SECOND_OF_WORK
                self._next_look = time.monotonic() + max(rest, _LEAST_SECONDS_BETWEEN_LOOKS)
            self._session.gates = gates
            return any(gates[key] != before.get(key) for key in gates)

    async def _view(self, key: str, plan: Plan, document: Document | None) -> list[GateView | None] | None:
        """The view in a list, or None if the text has changed meanwhile."""
        if document and not plan.work.step_runs:
            return [None]
        viewer = self._viewer = self._viewer or await asyncio.to_thread(new_viewer, self._session)
        if document and document.path:
            found = Found(document.path, plan, document.project)
            return await document.analysis.use(lambda findings: [viewer.view(found.as_last_worked_on(), findings)])
        return (
            await asyncio.to_thread(self._view_unopened, viewer, *self.unopened[key]) if key in self.unopened else None
        )

    def _view_unopened(self, viewer: "GateViewer", path: Path, plan: Plan) -> list[GateView | None]:
        if not plan.work.step_runs:
            return [None]
        folders = self._session.folders
        project = Projects(folders, folders[0] if folders else None).of(path)
        if plan not in self._findings:
            self._findings[plan] = findings_while_typing(plan, project, None, {}, lambda: None)
        return [viewer.view(Found(path, plan, project).as_last_worked_on(), self._findings[plan])]


def new_viewer(session: Session) -> "GateViewer":
    """Opening a plan must start no program that a repository names."""
    from workdoc_lsp.agents.setup import only_installed  # Slow to load.
    from workdoc_lsp.gate.asking import GateViewer

    return GateViewer(only_installed, runs_filters=False, may_use_git=session.client.allows_git)


_VIEWS: WeakKeyDictionary[Session, GateViews] = WeakKeyDictionary()


def gate_views(session: Session) -> GateViews:
    return _VIEWS[session]


def register(session: Session) -> None:
    _VIEWS[session] = GateViews(session)
    session.every(_POLL_SECONDS, _VIEWS[session].follow)
