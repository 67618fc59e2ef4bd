"""Brings what another program writes to an open plan into its buffer, beside any unsaved typing."""

import asyncio
import time
from contextlib import suppress

from lsprotocol import types

from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.merge import merge
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.disk import Disk, same_text
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session

_RELOAD_SECONDS = 2.0
_POLL_SECONDS = 0.05
_MOST_NAMED = 5


async def take_in(session: Session, document: Document, disk: Disk) -> None:
    await _let_it_reload(session, document, disk)
    read = await asyncio.to_thread(disk.read)
    if not read or not disk.has_moved_on or session.document(document.uri) is not document:
        return
    (stamp, text), base, clashes = read, disk.base, list[int]()

    def join(plan: Plan) -> Plan:
        require(disk.base is base, "it was saved or reloaded meanwhile")
        merged = merge(base, plan.text, text)
        clashes[:] = merged.clashes
        return plan if same_text(merged.text, plan.text) else plan.with_text(merged.text)

    with suppress(PassError, WorkspaceError, RefusedError):  # Then the editor's own warning stands.
        await EditorTarget(session, document, may_save=False).commit(join, "Changed on disk")
        disk.taken_in(stamp, text)
        if clashes and document.path:
            where = f"line {listed([str(line + 1) for line in clashes[:_MOST_NAMED]])}"
            said = f"{document.path.name} changed on disk where you were typing. Both versions are kept, at {where}."
            session.say(said, types.MessageType.Warning)


async def _let_it_reload(session: Session, document: Document, disk: Disk) -> None:
    """An editor does that better for a clean buffer, which an edit of ours would mark as changed."""
    plan, deadline = document.plan, time.monotonic() + _RELOAD_SECONDS
    if same_text(plan.text, disk.base):
        session.tell("workdoc/reload", session.identify(document))
        while document.plan is plan and session.document(document.uri) is document and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
