"""Watches the file of each open plan."""

import asyncio
from importlib import import_module

from workdoc_lsp.server.state.disk import Disk, Stamp
from workdoc_lsp.server.state.session import Session

_POLL_SECONDS = 0.1


def register(session: Session) -> None:
    session.on_start.append(lambda: session.start(_follow(session)))


async def _follow(session: Session) -> None:
    """A file must stay the same for one round, in which an editor's own save comes to be known."""
    seen: dict[Disk, Stamp | None] = {}
    tried: dict[Disk, object] = {}
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        moved = {each.disk: each for each in session.documents.values() if each.disk and each.disk.has_moved_on}
        earlier, seen = seen, {disk: disk.stamp() for disk in moved}
        tried = {disk: state for disk, state in tried.items() if disk in moved}
        for disk, document in moved.items():
            state = seen[disk], document.version
            if document.is_plan and seen[disk] == earlier.get(disk) and tried.get(disk) != state:
                tried[disk] = state
                following = await asyncio.to_thread(import_module, "workdoc_lsp.server.editor.following")
                await following.take_in(session, document, disk)
