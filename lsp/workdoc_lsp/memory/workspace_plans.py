"""Lists every plan under an editor's workspace folders."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from workdoc_grammar.plan import Plan
from workdoc_lsp.store.files import real_path

if TYPE_CHECKING:
    from workdoc_lsp.memory.watched_plans import WatchedPlans


class WorkspacePlans:
    """Holds a `WatchedPlans` for each workspace folder, started on first use."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called from another thread."""
        self._on_change = on_change
        self._indexes: dict[Path, WatchedPlans] = {}
        self._starting = asyncio.Lock()

    async def under(self, folders: list[Path], leaving_out: Iterable[Path]) -> dict[Path, Plan]:
        """The plans by path. Each path starts with its folder as given, with links unresolved."""
        async with self._starting:
            await asyncio.to_thread(self._follow, folders)
        while not all(index.watcher.scanned.is_set() for index in self._indexes.values()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        left_out = set(map(real_path, leaving_out))
        return {
            folder / path.relative_to(index.top): entry.plan
            for folder, index in self._indexes.items()
            for path, entry in index.plans.items()
            if path not in left_out
        }

    def _follow(self, folders: list[Path]) -> None:
        from workdoc_lsp.memory.watched_plans import WatchedPlans  # It brings watchdog, which is slow to load.

        indexes = dict(self._indexes)
        for folder in indexes.keys() - folders:
            indexes.pop(folder).watcher.stop()
        for folder in folders - indexes.keys():
            indexes[folder] = WatchedPlans(real_path(folder), self._on_change, folders[0])
            indexes[folder].watcher.start()
        self._indexes = indexes
