"""What a buffer knows of its file."""

import codecs
import os
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.server.state.outside_writes import OutsideWrites, Write, is_same, same_text
from workdoc_lsp.store.files import read_text, replace_bytes
from workdoc_lsp.store.last_base import LastBase, recall_base

_SAVE_SECONDS = 3
_OVERTAKING_SECONDS = 1
_MOST_SAVING = 500
_MOST_UNSAVED = 50


class Stamp(NamedTuple):
    modified: int
    size: int
    inode: int


_EARLIER = Stamp(0, 0, 0)
"""Stands for a stamp that the file no longer has."""


class _Reload(NamedTuple):
    """A change that left the buffer with the file's new text."""

    write: Write
    base: Plan
    time: float


class Disk:
    def __init__(self, path: Path, opened: Plan) -> None:
        self._path = path
        self.base = opened
        """The file's text when the buffer last had all of it."""
        self.writes = OutsideWrites()
        self.known: Stamp | None = None
        """That of `base`."""
        self.moved_to: Path | None = None
        self.incoming: tuple[Write, Stamp | None] | None = None
        """A merge that the editor has been sent, with the stamp of the file's new text if it brings any."""
        self.editors_time: int | None = None
        """The time that the editor has for the file, where it has said or we can tell."""
        self._announced: list[Plan] = []
        """The buffer as each save began that has yet to be reported. Saves may overlap, and take any time."""
        self._saving: list[Plan] = []
        """The texts that those may write."""
        self._saving_until = 0.0
        self._unsaved: deque[Plan] = deque(maxlen=_MOST_UNSAVED)
        """The buffer's last texts. VS Code announces no save while another extension is slow, and it may write any."""
        self._reload: _Reload | None = None
        self._guess: Plan | None = None
        """The file's text, where that has been taken for `base` for want of any record."""
        # A buffer differs from its file from the start if it has unsaved changes, or the file has just been written.
        if (read := self.read()) and not self._agrees(*read, [opened]):
            recalled = recall_base(path)
            text, self.editors_time = recalled or (read[1], None)
            self.known, self.base = read[0] if same_text(text, read[1]) else _EARLIER, opened.with_text(text)
            self._guess = None if recalled else self.base

    def began_at(self, base: LastBase) -> None:
        """The editor says what it read. That only counts in place of a guess."""
        if self.base is self._guess:
            self._guess, self.editors_time = None, base.editors_time
            if not same_text(base.text, self.base.text):
                self.known, self.base = _EARLIER, self.base.with_text(base.text)

    def stamp(self) -> Stamp | None:
        with suppress(OSError):
            status = self._path.stat()
            return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)
        return None

    def read(self) -> tuple[Stamp, str] | None:
        """None while the file is missing, unreadable or being written."""
        with suppress(WorkspaceError):
            stamp, text = self.stamp(), read_text(self._path)
            return (stamp, text) if stamp and stamp.size and stamp == self.stamp() else None
        return None

    @property
    def is_saving(self) -> bool:
        return time.monotonic() <= self._saving_until

    @property
    def has_moved_on(self) -> bool:
        return self.stamp() not in (None, self.known)

    @property
    def is_gone(self) -> bool:
        """It was there, and has been deleted or renamed."""
        return self.known is not None and self.stamp() is None

    def news(self) -> tuple[Stamp, str] | None:
        """What another program has written. A save that is under way is nothing new."""
        read = self.read() if self.has_moved_on else None
        return None if not read or self._agrees(*read, self._saving) else read

    def is_ahead_of(self, plan: Plan) -> bool:
        """It says something that the buffer has yet to be given."""
        read = self.news()
        is_new = read is not None and not any(same_text(read[1], each.text) for each in (self.base, plan))
        return is_new or bool(self.writes.undone)

    def holds(self, plan: Plan) -> bool:
        return (self.is_saving or not self.has_moved_on) and self.has_held(plan)

    def has_held(self, plan: Plan) -> bool:
        """Another program may have written since. A save takes that in first."""
        return not self.is_gone and same_text(self.base.text, plan.text)

    def is_about_to_hold(self, plan: Plan) -> bool:
        return self.is_saving and bool(self._announced) and is_same(self._announced[-1], plan)

    def will_save(self, plan: Plan) -> None:
        self._announced = [*self._announced[-_MOST_SAVING:], plan]
        self.goes_on_saving(plan)

    def goes_on_saving(self, plan: Plan) -> None:
        self._announced[-1:] = [plan]
        self._may_write(plan)
        self._saving_until = time.monotonic() + _SAVE_SECONDS

    def _may_write(self, plan: Plan) -> None:
        self._saving = [*self._saving[-_MOST_SAVING:], plan]

    def changed(self, before: Plan, plan: Plan) -> None:
        """For each single change, which may be our merge or the editor's own reloading."""
        base, was_merging = self.base, self.incoming
        if self.incoming and is_same(plan, self.incoming[0].after):
            self.merged()
        else:
            self.writes.follow(plan)
        self._unsaved.append(before)
        if self._announced:
            self._may_write(plan)
        may_be_reload = not self.is_saving and not was_merging and (self.has_moved_on or self.writes.undone)
        if may_be_reload and self._is_on_disk(plan):
            self._reload = _Reload(self._take_reload(before, plan, base), base, time.monotonic())

    def _take_reload(self, before: Plan, plan: Plan, base: Plan) -> Write:
        self.writes.take(write := Write(before, plan, base if self.writes.undone else before, plan))
        return write

    def retract_reload(self) -> Plan | None:
        """As a save is reported. If its last keys were taken for a reload, gives the file's text before it.

        An editor may write the file before we have read those keys. A save after a true reload writes it again.
        """
        reload, self._reload = self._reload, None
        is_recent = reload and time.monotonic() - reload.time < _OVERTAKING_SECONDS
        if not reload or not is_recent or self.base is not reload.write.after or self.has_moved_on:
            return None
        self.writes.retract(reload.write)
        return reload.base

    def merged(self) -> None:
        if self.incoming:
            (write, stamp), self.incoming = self.incoming, None
            self.writes.typed_over, self.writes.must_ask = None, False
            if stamp:  # Otherwise a save that has come meanwhile stands.
                self.known, self.base = stamp, write.theirs
            if write.after is not write.before or self.writes.undone:
                self.writes.take(write)

    def _is_on_disk(self, plan: Plan) -> bool:
        read = self.read()
        return read is not None and self._agrees(*read, [plan])

    def reopened(self, before: Plan, opened: Plan) -> None:
        """Neovim closes a buffer and opens it again to reload it, and also to undo that."""
        base, is_reload = self.base, (self.has_moved_on or self.writes.undone) and not is_same(before, opened)
        if not self._is_on_disk(opened) and is_reload:  # It has been written again since.
            self.base, self.editors_time = opened, None
        if is_reload:
            self._take_reload(before, opened, base)

    def saved(self, plan: Plan) -> None:
        """The person may have typed on, and another program may have written since."""
        texts = [*(self._saving if self._announced else self._unsaved), plan]
        begun_at = self._announced[-1] if self._announced else plan
        self._unsaved.clear()
        self._announced, self._saving_until = self._announced[1:], 0.0
        self.writes.saved()
        if self.has_moved_on and (read := self.read()) and not self._agrees(*read, texts):
            self.base = begun_at  # `editors_time` stays: VS Code takes any time up to that of its save.
        written = max((index for index, each in enumerate(texts) if each is self.base), default=0)
        self._saving = texts[written:] if self._announced else []

    def put_back(self, plan: Plan) -> None:
        """Writes `plan` over `base`, behind the editor's back. `admit_save` keeps it from asking about that."""
        with suppress(WorkspaceError, OSError, UnicodeError):
            raw = self._path.read_bytes()
            bom = codecs.BOM_UTF8 if raw.startswith(codecs.BOM_UTF8) else b""
            is_ours = not self.has_moved_on and replace_bytes(self._path, bom + plan.text.encode(), expected=raw)
            if is_ours and (read := self.read()) and same_text(read[1], plan.text):
                self.known, self.base = read[0], plan

    def _agrees(self, stamp: Stamp, text: str, plans: list[Plan]) -> bool:
        if same := next((plan for plan in reversed(plans) if same_text(text, plan.text)), None):
            self.known, self.base, self.editors_time = stamp, same, stamp.modified
        return same is not None

    def admit_save(self) -> Stamp | None:
        """For the instant of a save, by a buffer that has all that the file holds.

        The editor would ask which side to discard, going by the file's time. So that is put back, and given.
        """
        known, wanted = self.known, None if self.base is self._guess else self.editors_time
        if known and wanted and wanted != known.modified and self.stamp() == known and not self.writes.undone:
            self._set_time(known, wanted)
            return self.known
        return None

    def rearm(self, admitted: Stamp) -> None:
        """After `admit_save`. Where no save came of it, the editor must again see that the file is newer."""
        if self.stamp() == self.known == admitted and not self.is_saving:
            self._set_time(admitted, time.time_ns())

    def _set_time(self, known: Stamp, modified: int) -> None:
        with suppress(OSError):
            os.utime(self._path, ns=(time.time_ns(), modified))
            self.known = known._replace(modified=self._path.stat().st_mtime_ns)
