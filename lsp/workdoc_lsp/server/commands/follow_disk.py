"""Keeps each open plan in step with its file: through outside writes, undo, renames and saves."""

import asyncio
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from lsprotocol import types

from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.save_locks import SaveLocks
from workdoc_lsp.server.state.disk import Disk
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.last_base import LastBase, as_time

_POLL_SECONDS = 0.1
_UNDO_PAUSE_ROUNDS = 4
"""What was undone comes back only at a pause, so that the person can go on undoing."""
_RETRY_ROUNDS = 30
_REARM_SECONDS = 3.5


def register(session: Session) -> None:
    session.every(_POLL_SECONDS, partial(_follow, session, {}))
    locks = SaveLocks(session)

    @session.feature(types.TEXT_DOCUMENT_WILL_SAVE_WAIT_UNTIL)
    async def before_save(params: types.WillSaveTextDocumentParams) -> None:
        """The merge is an edit of its own and not the result, since an editor may drop that and still save."""
        document = session.plan_document(params.text_document.uri)
        if not document or not (disk := document.disk):
            return
        if document.path:
            await locks.take(document.path, disk)
        if disk.is_gone:
            await (await _load("moves")).look_for(document, disk)
        elif disk.has_moved_on or disk.writes.needs_edit:
            await (await _load("following")).take_in(session, document, disk)
        disk.goes_on_saving(document.plan)
        if admitted := disk.admit_save():
            asyncio.get_running_loop().call_later(_REARM_SECONDS, disk.rearm, admitted)

    @session.feature("workdoc/fileTime")
    def file_time(params: Any) -> None:
        document, modified = session.document(str(getattr(params, "uri", ""))), str(getattr(params, "modified", ""))
        if document and document.disk and (time := as_time(modified)) is not None:
            document.disk.editors_time = time

    @session.feature("workdoc/base")
    def base(params: Any) -> None:
        document = session.document(str(getattr(getattr(params, "textDocument", None), "uri", "")))
        if document and document.disk and isinstance(text := getattr(params, "text", None), str):
            document.disk.began_at(LastBase(text, as_time(str(getattr(params, "modified", "")))))

    @session.command("workdoc.undone")
    def undone(*values: Any) -> bool:
        """Whether the editor should undo once more, to reach the person's own last step."""
        arguments = Arguments(session, values)
        if not (document := arguments.document) or not document.disk:
            return False
        is_one_step = arguments.values.get("isOneStep") is True
        is_stop = not is_one_step or arguments.values.get("stopsAt") == document.version
        writes = document.disk.writes
        if not writes.was_undo(document.plan, is_one_step=is_one_step, is_stop=is_stop):
            return False
        from workdoc_lsp.server.editor.following import keep_words_of_undone  # Slow to load, and seldom needed.

        return not keep_words_of_undone(writes)

    @session.command("workdoc.redo")
    async def redo(*values: Any) -> bool | str | None:
        document = (arguments := Arguments(session, values)).document
        target = document.disk.writes.redo_from(document.plan) if document and document.disk else None
        if arguments.values.get("edit") is False:
            return target.text if target else None
        return bool(document and target and await session.apply_edit(document, target, "Redo"))


async def _load(name: str) -> ModuleType:
    return await asyncio.to_thread(import_module, f"workdoc_lsp.server.editor.{name}")


async def _follow(session: Session, rounds: dict[Disk, tuple[object, int]]) -> None:
    """A file must stay the same for one round, in which an editor's own save comes to be known."""
    earlier = rounds.copy()
    rounds.clear()
    for document in list(session.documents.values()):
        if not (disk := document.disk) or not document.is_plan:
            continue
        while disk.writes.unchecked:
            write = disk.writes.unchecked.pop(0)
            session.start((await _load("following")).offer_lost_words(session, document, write))
        if state := _pending(document, disk):
            was, count = earlier.get(disk, (None, 0))
            count = count + 1 if state == was else 0
            rounds[disk] = state, count
            if count == 1 and disk.is_gone:
                await (await _load("moves")).look_for(document, disk)
            elif count % _RETRY_ROUNDS == (_UNDO_PAUSE_ROUNDS if disk.writes.undone else 1) and not disk.is_gone:
                await (await _load("following")).follow(session, document, disk)


def _pending(document: Document, disk: Disk) -> object:
    """What is to be dealt with once it has stopped changing, if anything is."""
    if disk.is_saving:
        return None
    if disk.is_gone:
        return "gone"
    if disk.writes.needs_edit:
        return disk.stamp(), document.version
    return disk.stamp() if disk.has_moved_on else None
