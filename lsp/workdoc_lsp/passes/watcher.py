"""Runs passes for `workdoc watch`, once a plan with new answers has stopped changing for a while."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from workdoc_grammar.markdown.text import counted, listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.errors import CancelledPassError, PassError, WorkspaceError
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.memory.watched_plans import ParsedPlan, WatchedPlans
from workdoc_lsp.passes.backends.selection import choose_backend
from workdoc_lsp.passes.coordinator import Coordinator
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.watcher_consent import Consent
from workdoc_lsp.store.files import real_path, working_folder
from workdoc_lsp.store.project import Project, Projects, load_project
from workdoc_lsp.store.settings import AgentSettings
from workdoc_lsp.store.state import is_locked
from workdoc_lsp.store.target import FileTarget

_TICK_SECONDS = 0.1
_MOST_CALLS_UNASKED = 5

OnResult = Callable[[Path, Report | PassError], None]


class WatchedPlan:
    """One watched plan, and the `Host` of its coordinator."""

    def __init__(self, path: Path, entry: ParsedPlan, settings: AgentSettings, on_result: OnResult) -> None:
        self.path, self.entry = path, entry
        self.changed_at: float | None = time.monotonic()
        """None once the change has been handed to the coordinator."""
        self.activity = ""
        self.has_failed = False
        self.written: str | None = None
        self.is_in_editor = False
        self.lacks_consent = False
        self.target = FileTarget(path, entry.plan.dialect)
        self.coordinator = Coordinator(self.target, self, entry.plan)
        self._settings, self._on_result = settings, on_result

    def may_have_news(self, plan: Plan) -> bool:
        return bool(whose_turn(plan).of(Task.WRITE_UP, Task.REVISE)) and plan.text != self.written

    async def pass_now(self) -> None:
        if not self.coordinator.is_running:
            await self.coordinator.run_now()
            return
        # A command would only join the running pass, which has not seen this text.
        with suppress(WorkspaceError):
            self.coordinator.saved(await self.target.read(), explicit=True, by_watcher=True)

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
    """The backend's name, and where it sends a plan."""
    backend = choose_backend(settings)
    return backend.name, backend.destination


class Watcher:
    """Follows the plans under some paths, and starts their passes."""

    def __init__(
        self,
        paths: Sequence[Path],
        settings: AgentSettings,
        quiet_seconds: float,
        on_result: OnResult,
        say: Callable[[str], None] = lambda _: None,
    ) -> None:
        here = working_folder()
        self._paths = [real_path(path) for path in paths]
        # The watcher checks consent itself, and cannot tell an explicit save from an autosave.
        self._settings = replace(settings, on_save="always")
        self.quiet_seconds = quiet_seconds
        self._on_result, self._say = on_result, say
        folders = {path if path.is_dir() else path.parent for path in self._paths}
        self._indexes = [WatchedPlans(folder, lambda: None, here) for folder in folders]
        self._backend = choose_backend(settings)
        # Starting the watcher is consent for the projects that are there. The first scan adds any nested ones.
        self._consent = Consent(self._backend)
        self._consent.give(Projects([folder], here).of(folder / "any.md") for folder in folders)
        self._has_looked = False
        self._announced: set[Path] = set()
        self._offered: list[tuple[WatchedPlan, Project]] = []
        """The passes that the user was last asked about."""
        self._is_agreed = False
        self._known: dict[Path, WatchedPlan] = {}
        """A plan stays here when its file goes, since many editors save by removing it first."""
        self._is_hurried = False
        self._commands: set[asyncio.Task[object]] = set()
        self.plans: list[WatchedPlan] = []

    @property
    def is_ready(self) -> bool:
        return all(index.watcher.scanned.is_set() for index in self._indexes)

    def hurry(self) -> None:
        """Skips the quiet period, and retries wherever an answer still waits, as after a failed or cancelled pass."""
        self._is_hurried = True

    def agree(self) -> None:
        """Says yes to the question that `hurry` raised."""
        self._is_agreed = True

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
        if not self._has_looked:
            self._consent.give(watched.entry.project for watched in self.plans)
            self._has_looked = True
        self._consent.forget_replaced()
        if self._is_agreed:
            self._is_agreed = False
            self._take_offer()
        if self._is_hurried:
            self._is_hurried = False
            await self._hurry()
        for watched in self.plans:
            if watched.changed_at is not None and time.monotonic() - watched.changed_at >= self.quiet_seconds:
                self._hand_over(watched)

    def _is_wanted(self, path: Path) -> bool:
        return any(path.is_relative_to(wanted) for wanted in self._paths)

    def _follow(self, path: Path, entry: ParsedPlan) -> WatchedPlan:
        if path not in self._known:
            self._known[path] = WatchedPlan(path, entry, self._settings, self._on_result)
        watched = self._known[path]
        if watched.entry is not entry:
            before, watched.entry, watched.changed_at = watched.entry.plan, entry, time.monotonic()
            watched.target.dialect = entry.plan.dialect
            if not is_locked(watched.target.key, "open"):
                SavedAnswers(watched.target.key).note(entry.plan)
                watched.coordinator.typed_approval.saw(before, entry.plan, found_in=path)
        return watched

    def _hand_over(self, watched: WatchedPlan) -> None:
        watched.is_in_editor = is_locked(watched.target.key, "open")
        if watched.is_in_editor:
            return
        project = watched.entry.project
        watched.changed_at, watched.lacks_consent = None, not self._consent.covers(project)
        if not watched.lacks_consent:
            watched.coordinator.saved(watched.entry.plan, explicit=True, by_watcher=True)
        elif project.root not in self._announced:
            self._announced.add(project.root)
            self._say(f"{project.root} is a new project, so it is not sent without your consent. Enter asks for that.")

    async def _hurry(self) -> None:
        waiting = [watched for watched in self.plans if await self._waits(watched)]
        ready = [watched for watched in waiting if self._consent.covers(watched.entry.project)]
        new = sorted({str(watched.entry.project.root) for watched in waiting if watched not in ready})
        if self._backend.destination and len(ready) > _MOST_CALLS_UNASKED:
            ready = []
        self._offered = [(watched, watched.entry.project) for watched in waiting if watched not in ready]
        if ready or not waiting:
            self._start(ready)
        if self._offered:
            sends = (
                f" That lets {listed(new)} be sent to {self._backend.destination} until you end this." if new else ""
            )
            self._say(f"To make {counted(len(self._offered), 'model call')}, type y and Enter.{sends}")

    async def _waits(self, watched: WatchedPlan) -> bool:
        watched.is_in_editor = is_locked(watched.target.key, "open")
        if watched.is_in_editor:
            return False
        with suppress(WorkspaceError):
            # The last event may still be on its way.
            plan = await watched.target.read() if watched.entry.plan.text else watched.entry.plan
            if not watched.coordinator.is_running and (watched.has_failed or watched.may_have_news(plan)):
                return True
            return await watched.coordinator.has_news(plan, self._backend, watched.entry.project)
        return False

    def _take_offer(self) -> None:
        offered = [each for each, project in self._offered if each in self.plans and each.entry.project == project]
        self._offered = []
        self._consent.give(watched.entry.project for watched in offered)
        for watched in self.plans:
            watched.lacks_consent = watched.lacks_consent and not self._consent.covers(watched.entry.project)
        self._start(offered)

    def _start(self, plans: list[WatchedPlan]) -> None:
        calls = counted(len(plans) if self._backend.destination else 0, "model call")
        self._say(f"Making {calls}, for {counted(len(plans), 'waiting plan')}.")
        for watched in plans:
            watched.changed_at = None
            command = asyncio.create_task(watched.pass_now())
            self._commands.add(command)
            command.add_done_callback(self._commands.discard)
