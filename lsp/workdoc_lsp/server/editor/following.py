"""Brings what another program writes to an open plan into its buffer, beside any unsaved typing."""

import asyncio
import time
from contextlib import suppress
from weakref import WeakKeyDictionary

from lsprotocol import types

from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.plan import Plan
from workdoc_lsp.editing.lost_words import describe_loss, lost_words, restored
from workdoc_lsp.editing.merging import merge_with_disk, with_moved_asked_again, with_unread_asked_again
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.disk import Disk, Stamp
from workdoc_lsp.server.state.document import Document, file_name
from workdoc_lsp.server.state.outside_writes import OutsideWrites, Write, is_same, same_text
from workdoc_lsp.server.state.session import Session

_RELOAD_SECONDS = 2.0
_POLL_SECONDS = 0.05
_RESTORE = "Put Them Back"
_TURNS: WeakKeyDictionary[Disk, asyncio.Lock] = WeakKeyDictionary()


async def follow(session: Session, document: Document, disk: Disk) -> None:
    """An editor reloads a clean buffer better than we can edit it, so it gets a moment for that."""
    plan, deadline = document.plan, time.monotonic() + _RELOAD_SECONDS
    if disk.has_moved_on and not disk.writes.undone and same_text(plan.text, disk.base.text):
        session.tell("workdoc/reload", session.identify(document))
        while document.plan is plan and session.document(document.uri) is document and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
    only_asks = disk.writes.may_ask_again and not disk.writes.undone
    if not disk.is_saving and await take_in(session, document, disk):
        session.tell("workdoc/merged", session.identify(document))
        last = disk.writes.taken[-1:] if only_asks else []
        is_all_ours = any(disk.holds(each.before) and is_same(each.after, document.plan) for each in last)
        if is_all_ours or disk.holds(document.plan):
            session.ask_to_save(document)  # Our edit has marked it as changed.


async def take_in(session: Session, document: Document, disk: Disk) -> bool:
    """Whether the buffer has changed. If it cannot be, the editor's own warning stands."""
    async with _TURNS.setdefault(disk, asyncio.Lock()):
        if session.document(document.uri) is document and ((news := disk.news()) or disk.writes.needs_edit):
            intake, target = _Intake(disk, news), EditorTarget(session, document, may_save=False)
            try:
                before, after = await target.commit(intake.join, "Changed on disk")
            except (PassError, WorkspaceError, RefusedError):
                disk.incoming = None
                return False
            disk.merged()
            for warning in intake.warnings:
                session.say(f"{target.name}: {warning}", types.MessageType.Warning)
            return after is not before
    return False


async def offer_lost_words(session: Session, document: Document, write: Write) -> None:
    """A program that wrote from an older copy has dropped them, or `git restore` has. Only the person knows which."""

    def put_back(plan: Plan) -> Plan:
        """Some may have come back by the time that the button is pressed, as with `git stash pop`."""
        offered = {each.words for each in lost}
        return restored(plan, [each for each in lost_words(write.before, plan) if each.words in offered])

    if lost := await asyncio.to_thread(lost_words, write.before, write.after):
        pressed = await session.ask(f"{file_name(document.uri)}: {describe_loss(lost)}", [_RESTORE])
        if pressed == _RESTORE and (now := session.plan_document(document.uri)):
            try:
                await EditorTarget(session, now).commit(put_back, "Restore")
            except (PassError, WorkspaceError, RefusedError) as error:
                session.say(f"Not done: {error}. {describe_loss(lost)}", types.MessageType.Warning)


def keep_words_of_undone(writes: OutsideWrites) -> bool:
    """Whether the write that has just been undone had dropped words of the person's. It then comes back with them."""
    write = writes.undone[-1]
    with suppress(RefusedError):
        if lost := lost_words(write.before, write.after):
            writes.undone[-1] = write._replace(theirs=restored(write.theirs, lost))
            return True
    return False


class _Intake:
    """Works out one edit: questions to ask again, the writes that were undone, and what is new in the file."""

    def __init__(self, disk: Disk, news: tuple[Stamp, str] | None) -> None:
        self._disk, self._news, self._base, self._undone = disk, news, disk.base, list(disk.writes.undone)
        self.warnings: list[str] = []

    def join(self, buffer: Plan) -> Plan:
        disk, plan, base = self._disk, buffer, self._base
        require(disk.base is base and disk.writes.undone == self._undone, "it was saved, reloaded or redone meanwhile")
        self.warnings = []
        if disk.writes.typed_over:
            plan, warning = with_unread_asked_again(plan, *disk.writes.typed_over[0][:2], disk.writes.typed_over[1])
            self.warnings += filter(None, [warning])
        for write in reversed(self._undone):
            plan = self._merged(write.base, plan, write.theirs)
        stamp, theirs = (self._news[0], base.with_text(self._news[1])) if self._news else (None, base)
        if self._news:
            for write in [] if self._undone else disk.writes.taken_back_by(theirs, base):
                plan, base = self._merged(write.after, plan, write.before), write.base
            plan = self._merged(base, plan, theirs)
        if disk.writes.must_ask or self._undone:
            plan, warning = with_moved_asked_again(plan, disk.writes.moved)
            self.warnings += filter(None, [warning])
        plan = buffer if same_text(plan.text, buffer.text) else plan
        disk.incoming = Write(buffer, plan, self._undone[-1].base if self._undone else self._base, theirs), stamp
        return plan

    def _merged(self, base: Plan, ours: Plan, theirs: Plan) -> Plan:
        plan, warning = merge_with_disk(base, ours, theirs)
        self.warnings += filter(None, [warning])
        return plan
