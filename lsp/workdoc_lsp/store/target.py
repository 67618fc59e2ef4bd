"""`Target`, the interface for reading and editing a plan, and its implementation for a file on disk."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from filelock import BaseFileLock

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.plan import Plan, parse
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import PlanFile, decode, read_bytes, refuse_read_only, replace_plan
from workdoc_lsp.store.state import identity, try_lock

Change = Callable[[Plan], Plan]

_STABLE_SECONDS = 0.05
_STABLE_TRIES = 40
_WRITE_ATTEMPTS = 5
_WRITE_WAIT_SECONDS = 30


class Committed(NamedTuple):
    """A plan before and after an edit."""

    before: Plan
    after: Plan


class Target(Protocol):
    """Where a plan is read and its edits go: a file, or an editor's buffer."""

    @property
    def key(self) -> str:
        """The same in every process that works on this plan."""

    @property
    def name(self) -> str: ...

    @property
    def path(self) -> Path | None: ...

    def require_writable(self) -> None:
        """Raises if it is already clear that an edit would fail."""

    async def read(self) -> Plan: ...

    async def commit(self, change: Change, label: str) -> Committed:
        """Applies `change` to the current text, retrying if the text changes first. `label` names the undo step."""

    async def is_saved(self) -> bool:
        """Whether the disk holds the current text, after a short wait for a pending save."""

    async def save(self) -> bool:
        """Asks for the text to be saved, and returns whether it was."""


class FileTarget:
    """A plan in a file on disk."""

    def __init__(self, path: Path, dialect: Dialect, known: Plan | None = None) -> None:
        self.path, self.dialect = path, dialect
        self.key = identity(path)
        self.name = path.name
        self._last = known
        """What was last read or written. The next reading parses only what differs."""

    def require_writable(self) -> None:
        refuse_read_only(self.path)

    async def read(self) -> Plan:
        await self._wait_out_save()
        return (await asyncio.to_thread(self._read)).plan

    def _read(self) -> PlanFile:
        raw = read_bytes(self.path)
        text = decode(self.path, raw)
        self._last = (self._last.with_text(text) if self._last else parse(text)).in_dialect(self.dialect)
        return PlanFile(self.path, raw, self._last)

    async def commit(self, change: Change, label: str) -> Committed:
        await self._wait_out_save()
        abandoned = threading.Event()
        try:
            return await asyncio.to_thread(self._edit, change, abandoned)
        finally:
            abandoned.set()  # A thread outlives the cancelling of its task.

    async def is_saved(self) -> bool:
        return True

    async def save(self) -> bool:
        return True

    def _edit(self, change: Change, abandoned: threading.Event) -> Committed:
        """Edits under the write lock, and retries if another program writes the file meanwhile."""
        held: list[BaseFileLock] = []

        # Lock only once there is something to write, so that a refusal or a failure leaves nothing behind.
        def take_turn() -> None:
            if not held:
                lock = try_lock(self.key, "write", _WRITE_WAIT_SECONDS)
                if not lock:
                    raise WorkspaceError(f"{self.path}: another workdoc command is writing it; try again")
                held.append(lock)
            if abandoned.is_set():
                raise WorkspaceError(f"{self.path}: cancelled; nothing was written")

        try:
            for _ in range(_WRITE_ATTEMPTS):
                file = self._read()
                after = change(file.plan)
                if after is file.plan or replace_plan(file, after, take_turn):
                    self._last = after
                    return Committed(file.plan, after)
        finally:
            for lock in held:
                lock.release()
        raise WorkspaceError(f"{self.path}: it keeps changing; nothing was written")

    async def _wait_out_save(self) -> None:
        """Waits out a save in progress, during which the file may be missing or half written."""
        for _ in range(_STABLE_TRIES):
            with suppress(OSError):
                status = self.path.stat()
                if status.st_size and abs(time.time() - status.st_mtime) > _STABLE_SECONDS:
                    return
            await asyncio.sleep(_STABLE_SECONDS)


class MemoryTarget:
    """A plan whose edits are kept nowhere."""

    path = None

    def __init__(self, plan: Plan, name: str) -> None:
        self._plan, self.key, self.name = plan, name, name

    def require_writable(self) -> None:
        pass

    async def read(self) -> Plan:
        return self._plan

    async def commit(self, change: Change, label: str) -> Committed:
        before, self._plan = self._plan, change(self._plan)
        return Committed(before, self._plan)

    async def is_saved(self) -> bool:
        return False

    async def save(self) -> bool:
        return False
