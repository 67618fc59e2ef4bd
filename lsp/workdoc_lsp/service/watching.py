"""Passes for editors with no language client: one runs once a plan with new answers has been quiet for a while."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.agent.backends.selection import choose_backend
from workdoc_lsp.analysis.turn import Task, whose_turn
from workdoc_lsp.errors import CancelledPassError, PassError, WorkspaceError
from workdoc_lsp.passes.coordinator import Coordinator
from workdoc_lsp.passes.report import Report
from workdoc_lsp.workspace.files import real_path
from workdoc_lsp.workspace.index import Entry, PlanIndex
from workdoc_lsp.workspace.project import Project, load_project
from workdoc_lsp.workspace.settings import AgentSettings
from workdoc_lsp.workspace.state import is_locked
from workdoc_lsp.workspace.target import FileTarget

_TICK_SECONDS = 0.1

OnResult = Callable[[Path, Report | PassError], None]


class Watched:
    """One plan. It is also its coordinator's host."""

    def __init__(self, path: Path, entry: Entry, settings: AgentSettings, on_result: OnResult) -> None:
        self.path, self.entry = path, entry
        self.changed_at: float | None = time.monotonic()
        """None once the change has been handed to the coordinator."""
        self.activity = ""
        self.has_failed = False
        self.written: str | None = None
        self.is_in_editor = False
        self.target = FileTarget(path, entry.plan.dialect)
        self.coordinator = Coordinator(self.target, self, entry.plan)
        self._settings, self._on_result = settings, on_result

    def may_have_news(self, plan: Plan) -> bool:
        return bool(whose_turn(plan).of(Task.WRITE_UP, Task.REVISE)) and plan.text != self.written

    def configuration(self) -> tuple[AgentSettings, Project]:
        return self._settings, load_project(self.entry.project.root)

    async def consents(self, question: str, topic: str) -> bool:
        return True

    @asynccontextmanager
    async def working(
        self, forks: list[Fork], sends: bool, cancel: Callable[[], object]
    ) -> AsyncIterator[Callable[[str], None]]:
        self.activity = "Starting a pass"
        try:
            yield lambda message: setattr(self, "activity", message)
        finally:
            self.activity = ""

    def finished(self, result: Report | PassError) -> None:
        if isinstance(result, CancelledPassError):
            return  # Only the watcher's own end cancels one.
        self.has_failed = isinstance(result, PassError)
        self.written = None if isinstance(result, PassError) else result.after.text
        self._on_result(self.path, result)


def describe_backend(settings: AgentSettings) -> tuple[str, str | None]:
    """Its name, and where it sends a plan."""
    backend = choose_backend(settings)
    return backend.name, backend.destination


class Watcher:
    def __init__(
        self, paths: Sequence[Path], settings: AgentSettings, quiet_seconds: float, on_result: OnResult
    ) -> None:
        self._paths = [real_path(path) for path in paths]
        # Starting the watcher is the user's consent, and what it sees of a save is all there is to know.
        self._settings = replace(settings, on_save="always")
        self.quiet_seconds = quiet_seconds
        self._on_result = on_result
        folders = {path if path.is_dir() else path.parent for path in self._paths}
        self._indexes = [PlanIndex(folder, lambda: None, Path.cwd()) for folder in folders]
        self._known: dict[Path, Watched] = {}
        """A plan stays here when its file goes, since many editors save by removing it first."""
        self._is_hurried = False
        self._commands: set[asyncio.Task[object]] = set()
        self.plans: list[Watched] = []

    @property
    def is_ready(self) -> bool:
        return all(index.watcher.scanned.is_set() for index in self._indexes)

    def hurry(self) -> None:
        """Waits for no quiet, and tries again wherever an answer still waits, as after a failed or cancelled pass."""
        self._is_hurried = True

    async def run(self, on_tick: Callable[[], None]) -> None:
        for index in self._indexes:
            index.watcher.start()
        try:
            while True:
                if self.is_ready:
                    await self._tick()
                    on_tick()
                await asyncio.sleep(_TICK_SECONDS)
        finally:
            for index in self._indexes:
                index.watcher.stop()
            for watched in [watched for watched in self._known.values() if watched.coordinator.cancel()]:
                await watched.coordinator.idle()

    async def _tick(self) -> None:
        entries = {path: entry for index in self._indexes for path, entry in index.plans.items()}
        self.plans = [self._follow(path, entries[path]) for path in sorted(entries) if self._is_wanted(path)]
        is_hurried, self._is_hurried = self._is_hurried, False
        for watched in self.plans:
            is_due = watched.changed_at is not None and time.monotonic() - watched.changed_at >= self.quiet_seconds
            if is_due or is_hurried:
                with suppress(WorkspaceError):
                    await self._hand_over(watched, is_hurried=is_hurried)

    def _is_wanted(self, path: Path) -> bool:
        return any(path.is_relative_to(wanted) for wanted in self._paths)

    def _follow(self, path: Path, entry: Entry) -> Watched:
        if path not in self._known:
            self._known[path] = Watched(path, entry, self._settings, self._on_result)
        watched = self._known[path]
        if watched.entry is not entry:
            watched.entry, watched.changed_at = entry, time.monotonic()
            watched.target.dialect = entry.plan.dialect
        return watched

    async def _hand_over(self, watched: Watched, *, is_hurried: bool) -> None:
        watched.is_in_editor = is_locked(watched.target.key, "open")
        if watched.is_in_editor:
            return
        # The last event may still be on its way.
        plan = await watched.target.read() if is_hurried and watched.entry.plan.text else watched.entry.plan
        watched.changed_at = None
        # A command would only join a running pass, which has not seen this text.
        if is_hurried and not watched.coordinator.is_running and (watched.has_failed or watched.may_have_news(plan)):
            command = asyncio.create_task(watched.coordinator.run_now())
            self._commands.add(command)
            command.add_done_callback(self._commands.discard)
        else:
            watched.coordinator.saved(plan, explicit=True)
