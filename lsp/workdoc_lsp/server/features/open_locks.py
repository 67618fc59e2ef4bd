"""Holds a lock for each open plan, so that `workdoc watch` leaves it to this editor."""

import asyncio
from importlib import import_module
from pathlib import Path

from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session

_FIRST_TRY_SECONDS = 0.1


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
    await asyncio.sleep(_FIRST_TRY_SECONDS)  # The outline comes first.
    presence = await asyncio.to_thread(import_module, "workdoc_lsp.store.open_locks")
    await presence.hold_open(path)
