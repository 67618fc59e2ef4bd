"""Holds a lock for each open plan, so that `workdoc watch` leaves it to this editor."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workdoc_lsp.server.document import Document, document_key
from workdoc_lsp.server.session import Session
from workdoc_lsp.workspace.errors import WorkspaceError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_FIRST_TRY_SECONDS = 0.1
_RETRY_SECONDS = 1.0


def register(session: Session) -> None:
    holders: dict[str, asyncio.Task[None]] = {}

    def follow(document: Document) -> None:
        key = document_key(document.uri)
        if document.is_plan and document.path and key not in holders:
            holders[key] = asyncio.create_task(_hold(document.path))
        elif not document.is_plan and key in holders:
            holders.pop(key).cancel()

    session.on_change.append(follow)


async def _hold(path: Path) -> None:
    """Another editor may have the lock, and may close the plan before this one does."""
    await asyncio.sleep(_FIRST_TRY_SECONDS)  # The outline comes first.
    with suppress(WorkspaceError):
        while not (lock := await asyncio.to_thread(_try, path)):  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS)
        try:
            await asyncio.Event().wait()
        finally:
            lock.release()


def _try(path: Path) -> "BaseFileLock | None":
    from workdoc_lsp.workspace.cache import identity, try_lock

    return try_lock(identity(path), "open")
