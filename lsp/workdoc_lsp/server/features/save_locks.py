"""Has our commands wait while the editor saves. A write between its check and its own write would be lost."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from workdoc_lsp.server.state.disk import Disk
from workdoc_lsp.server.state.session import Session

_POLL_SECONDS = 0.02


class SaveLocks:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._held: set[Disk] = set()

    async def take(self, path: Path, disk: Disk) -> None:
        """Until the save is reported, or given up on."""
        from workdoc_lsp.store.open_locks import take_write_lock  # Slow to load at start-up.

        if disk not in self._held and (lock := await take_write_lock(path)):
            self._held.add(disk)
            self._session.start(self._release_after_save(disk, lock.release))

    async def _release_after_save(self, disk: Disk, release: Callable[[], None]) -> None:
        try:
            while disk.is_saving:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            self._held.discard(disk)
            release()
