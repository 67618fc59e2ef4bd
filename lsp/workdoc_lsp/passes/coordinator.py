"""Decides when a pass runs on one plan. The server and the watcher each keep one for every plan they follow."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from workdoc_grammar.fork import Fork
from workdoc_grammar.plan import Plan
from workdoc_lsp.agent.backend import Backend, PassError
from workdoc_lsp.agent.selection import choose_backend
from workdoc_lsp.passes.memory import Memory, baseline_of, form
from workdoc_lsp.passes.report import Report
from workdoc_lsp.passes.run import pass_lock, run_pass
from workdoc_lsp.passes.target import Target
from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.project import Project
from workdoc_lsp.workspace.settings import AgentSettings

_log = logging.getLogger(__name__)

Result = Report | PassError | None
"""None where there was no reason to run."""


class Host(Protocol):
    """The side that faces the user."""

    def configuration(self) -> tuple[AgentSettings, Project]: ...

    def working(self, forks: list[Fork], backend: Backend) -> AbstractAsyncContextManager[Callable[[str], None]]:
        """Shows that a pass has these forks in hand, and gives a way to show its progress."""

    def finished(self, result: Report | PassError) -> None: ...


class Coordinator:
    def __init__(self, target: Target, host: Host, opened: Plan) -> None:
        self._target = target
        self._host = host
        self._opened = opened
        self._saved: tuple[Plan, bool] | None = None
        self._task: asyncio.Task[Result] | None = None

    @property
    def is_running(self) -> bool:
        return self._task is not None

    def saved(self, plan: Plan, *, explicit: bool) -> None:
        """However many saves come during a pass, at most one more pass follows it."""
        if explicit or not self._saved or not self._saved[1] or self._allows_autosave():
            self._saved = plan, explicit
        if not self._task:
            self._start(self._after_save())

    async def run_now(self) -> Result:
        """A pass on command. Asked for during another, it is that one."""
        while task := self._task:
            if (result := await self._result_of(task)) is not None:
                return result
        return await self._result_of(self._start(self._on_command()))

    def cancel(self) -> bool:
        self._saved = None
        return bool(self._task and self._task.cancel())

    async def idle(self) -> None:
        while self._task:
            await asyncio.wait([self._task])

    def _allows_autosave(self) -> bool:
        try:
            return self._host.configuration()[0].on_save == "always"
        except WorkspaceError:
            return False

    def _start(self, work: Coroutine[None, None, Report | None]) -> asyncio.Task[Result]:
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(self._ended)
        return self._task

    async def _result_of(self, task: asyncio.Task[Result]) -> Result:
        await asyncio.wait([task])
        return _result(task)

    def _ended(self, task: asyncio.Task[Result]) -> None:
        self._task = None
        if (result := _result(task)) is not None:
            self._host.finished(result)
        if self._saved:
            self._start(self._after_save())

    async def _on_command(self) -> Report:
        settings, project = self._host.configuration()
        snapshot = await self._target.read()
        backend = await asyncio.to_thread(choose_backend, settings)
        async with pass_lock(self._target, wait=False):
            return await self._run(snapshot, backend, project, set())

    async def _after_save(self) -> Report | None:
        if not self._saved:
            return None
        (saved, explicit), self._saved = self._saved, None
        settings, project = self._host.configuration()
        if settings.on_save == "off" or (settings.on_save != "always" and not explicit):
            return None
        backend = await asyncio.to_thread(choose_backend, settings)
        async with pass_lock(self._target, wait=True):
            snapshot = await self._target.read()
            unsaved, unseen = await asyncio.to_thread(self._triage, snapshot, saved, backend)
            return await self._run(snapshot, backend, project, unsaved) if unseen else None

    def _triage(self, snapshot: Plan, saved: Plan, backend: Backend) -> tuple[set[Fork], list[Fork]]:
        """The forks typed in since the save, and those among the rest that no pass has seen."""
        saved_forms = set(map(form, saved.forks))
        unsaved = {fork for fork in snapshot.forks if form(fork) not in saved_forms}
        unseen = Memory(self._target.key, backend).unseen(snapshot, baseline_of(self._opened))
        return unsaved, [fork for fork in unseen if fork not in unsaved]

    async def _run(self, snapshot: Plan, backend: Backend, project: Project, unsaved: set[Fork]) -> Report:
        in_hand = [fork for fork in snapshot.forks if fork.state == "answered" and fork not in unsaved]
        async with self._host.working(in_hand, backend) as on_progress:
            return await run_pass(self._target, snapshot, backend, project, on_progress, unsaved)


class CancelledPassError(PassError):
    pass


def _result(task: asyncio.Task[Result]) -> Result:
    if task.cancelled():
        return CancelledPassError("The pass was cancelled.")
    error = task.exception()
    if error is None:
        return task.result()
    if isinstance(error, PassError | WorkspaceError):
        return PassError(str(error))
    _log.error("A pass failed.", exc_info=error)
    return PassError(f"The pass failed unexpectedly ({type(error).__name__}). The log has the details.")
