"""Has the base of each buffer kept for as long as the buffer has unsaved changes."""

import asyncio
from weakref import WeakKeyDictionary

from workdoc_grammar.plan import Plan
from workdoc_lsp.server.state.disk import Disk
from workdoc_lsp.server.state.outside_writes import is_same
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.last_base import LastBase, keep_base

_POLL_SECONDS = 0.25


def register(session: Session) -> None:
    seen: WeakKeyDictionary[Disk, tuple[Plan, Plan, int | None]] = WeakKeyDictionary()
    kept: WeakKeyDictionary[Disk, LastBase | None] = WeakKeyDictionary()

    async def look() -> None:
        for document in list(session.documents.values()):
            if not (disk := document.disk) or not document.path or not disk.known:
                continue
            if seen.get(disk) != (now := (document.plan, disk.base, disk.editors_time)):
                seen[disk] = now
                base = None if is_same(document.plan, disk.base) else LastBase(disk.base.text, disk.editors_time)
                if disk not in kept or kept[disk] != base:
                    kept[disk] = base
                    await asyncio.to_thread(keep_base, document.path, base)

    session.every(_POLL_SECONDS, look)
