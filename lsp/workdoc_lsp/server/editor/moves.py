"""Follows a plan that another program has renamed while it is open, so that a save does not split it in two."""

import asyncio
from contextlib import suppress

from lsprotocol import types

from workdoc_grammar.plan import Plan
from workdoc_lsp.editing.merging import merge_with_disk
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.disk import Disk
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.outside_writes import same_text
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.project import kept_as
from workdoc_lsp.store.renames import find_renamed, remove_duplicate
from workdoc_lsp.store.target import FileTarget


async def look_for(document: Document, disk: Disk) -> None:
    """Searches for the new name of a document whose file has gone."""
    if disk.known and document.path and not (disk.moved_to and disk.moved_to.exists()):
        inode = disk.known.inode
        disk.moved_to = kept_as(document.path) or await asyncio.to_thread(
            find_renamed, document.project, disk.base, inode
        )


async def carry_over(session: Session, document: Document, disk: Disk, base: Plan) -> None:
    """Moves a save that recreated the old name into the renamed file. `base` is what the file held when it moved."""
    path, saved = disk.moved_to, disk.base
    if not path or not document.path:
        return

    def join(theirs: Plan) -> Plan:
        plan, _ = merge_with_disk(base, saved, theirs)
        return theirs if same_text(plan.text, theirs.text) else theirs.with_text(plan.text)

    opened = session.document(path.as_uri())
    target = EditorTarget(session, opened) if opened else FileTarget(path, saved.dialect)
    with suppress(PassError, WorkspaceError):  # Then both files stay.
        await target.commit(join, "Moved")
        if await target.save() and await asyncio.to_thread(remove_duplicate, document.path, saved):
            moved = f"{document.path.name} has moved to {document.project.name_of(path)}"
            session.say(f"{moved}, and your words are saved there. Save again for a pass.", types.MessageType.Warning)
            if same_text(document.plan.text, saved.text):
                session.tell("workdoc/moved", {**session.identify(document), "to": path.as_uri()})
