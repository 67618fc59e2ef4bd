"""What a buffer knows of its file."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace.files import read_text

_SAVE_SECONDS = 3


class Stamp(NamedTuple):
    modified: int
    size: int
    inode: int


def same_text(one: str, other: str) -> bool:
    """Editors add a final line end, and make all line ends alike."""
    return one.replace("\r\n", "\n").rstrip("\n") == other.replace("\r\n", "\n").rstrip("\n")


class Disk:
    def __init__(self, path: Path, opened: Plan) -> None:
        self._path = path
        self.base = opened.text
        """The file's text when the buffer last had all of it."""
        self._stamp: Stamp | None = None
        self._known_time: int | None = None
        """The time that the editor has for the file, where we can tell."""
        self._saving: list[Plan] = []
        self._saving_until = 0.0
        # A buffer that an editor restores with its unsaved changes differs from the file from the start.
        if (read := self.read()) and not self._agrees(*read, [opened]):
            self._stamp, self.base = read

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
    def has_moved_on(self) -> bool:
        return time.monotonic() > self._saving_until and self.stamp() not in (None, self._stamp)

    @property
    def is_gone(self) -> bool:
        """It was there, and has been deleted or renamed."""
        return self._stamp is not None and self.stamp() is None

    def is_ahead_of(self, plan: Plan) -> bool:
        """It says something that the buffer has yet to be given. A save that is not yet reported says nothing new."""
        read = self.read() if self.has_moved_on else None
        return read is not None and not any(same_text(read[1], text) for text in (self.base, plan.text))

    def holds(self, plan: Plan) -> bool:
        return not self.has_moved_on and not self.is_gone and same_text(self.base, plan.text)

    def will_save(self, plan: Plan) -> None:
        self._saving, self._saving_until = [plan], time.monotonic() + _SAVE_SECONDS

    def changed(self, plan: Plan) -> None:
        """The change may be the editor's own reloading."""
        if time.monotonic() <= self._saving_until:
            self._saving.append(plan)
        elif self.has_moved_on and (read := self.read()):
            self._agrees(*read, [plan])

    def saved(self, plan: Plan) -> None:
        """The person may have typed on, and another program may have written since."""
        texts, self._saving, self._saving_until = [*self._saving, plan], [], 0.0
        if self.has_moved_on and (read := self.read()) and not self._agrees(*read, texts):
            self.base, self._known_time = texts[0].text, None

    def _agrees(self, stamp: Stamp, text: str, plans: list[Plan]) -> bool:
        if agrees := any(same_text(text, plan.text) for plan in plans):
            self._stamp, self.base, self._known_time = stamp, text, stamp.modified
        return agrees

    def taken_in(self, stamp: Stamp, text: str) -> None:
        """The buffer has all of that text now, so a save over it loses nothing.

        An editor would still ask which side to discard, going by the file's time. So that is put back.
        """
        self._stamp, self.base = stamp, text
        with suppress(OSError):
            if self._known_time and self.stamp() == stamp:
                os.utime(self._path, ns=(time.time_ns(), self._known_time))
                self._stamp = stamp._replace(modified=self._known_time)
