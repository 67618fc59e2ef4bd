"""Lets other processes know that a plan is open in an editor, or being saved."""

import asyncio
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.state import Store, identity, plan_store, user_store

_RETRY_SECONDS = 1.0
_TURN_TRIES = 15
_TURN_POLL_SECONDS = 0.02


async def hold_open(path: Path) -> None:
    """Holds the plan's locks until it is cancelled. Another editor may have them, and may close the plan first."""
    held: dict[Store, BaseFileLock] = {}
    try:
        while not await asyncio.to_thread(_take, path, held):  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS)
        await asyncio.Event().wait()
    finally:
        for lock in list(held.values()):
            lock.release()


async def take_write_lock(path: Path) -> BaseFileLock | None:
    """None where no command has yet written, or one does not soon finish. A save must not wait for long."""
    with suppress(WorkspaceError):
        store = plan_store(identity(path))
        for _ in range(_TURN_TRIES if is_there(store.folder) else 0):
            if lock := store.try_lock("write"):
                return lock
            await asyncio.sleep(_TURN_POLL_SECONDS)
    return None


def _take(path: Path, held: dict[Store, BaseFileLock]) -> bool:
    """Takes the locks that are free, and returns whether all are held.

    It never creates `.workdoc/`, since opening a plan must write nothing in the project.
    """
    key = identity(path)
    own, shared = user_store(key), plan_store(key)
    for store in (own, shared):
        with suppress(WorkspaceError):
            if store not in held and (store is own or is_there(store.folder)) and (lock := store.try_lock("open")):
                held[store] = lock
    return own in held and shared in held
