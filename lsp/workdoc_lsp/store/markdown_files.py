"""Says which of a project's Markdown files are plans, and reads only those that the index does not know."""

import hashlib
import os
import stat
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from workdoc_grammar.dialects.tools import TOOLS
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.screening import plan_in
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import decode, read_bytes
from workdoc_lsp.store.index import Index, fact, is_storable, note_fact
from workdoc_lsp.store.project import Project

OnProgress = Callable[[int, int], None]
"""Is told how many files have been read, and of how many. It may raise to stop the reading."""

_NEED_A_NEIGHBOUR = {name for tool in TOOLS if tool.beside for name in tool.beside}
_SAME_TICK_NANOSECONDS = 2 * 10**9


class MarkdownFiles:
    """One look at some files of a project. A file is known by its content, and unread while its size and times stay."""

    def __init__(self, index: Index, project: Project, on_progress: OnProgress = lambda *_: None) -> None:
        self._index, self._project, self._on_progress = index, project, on_progress
        self.contents: dict[str, str] = {}
        """A digest of each file that could be read, which also covers what its place says about it."""
        self.parsed: dict[str, Plan] = {}
        """The plans that had to be read."""
        self.unreadable: list[str] = []

    def plans_among(self, names: Sequence[str]) -> list[str]:
        index, settings = self._index, self._project.how_it_finds_plans
        is_as_set = fact(index, "settings") == settings
        known = {row[0]: row for row in index.execute("SELECT name, stamp, content, is_plan FROM markdown")}
        stamps = {name: self._stamp(name) for name in names}
        due = [
            name
            for name, stamp in stamps.items()
            if not (is_as_set and stamp and name in known and known[name][1] == stamp)
        ]
        read = []
        for count, name in enumerate(due):
            self._on_progress(count, len(due))
            try:
                read.append((name, stamps[name], *self._read(name, known.get(name))))
            except WorkspaceError:
                known.pop(name, None)
                self.unreadable.append(name)
        if changed := [row for row in read if (known.get(row[0]) != row or not is_as_set) and is_storable(row[0])]:
            with index:
                if not is_as_set:
                    index.execute("UPDATE markdown SET stamp = NULL")
                    note_fact(index, "settings", settings)
                index.executemany("REPLACE INTO markdown VALUES (?, ?, ?, ?)", changed)
        known |= {row[0]: row for row in read}
        self.contents = {name: known[name][2] for name in names if name in known}
        return [name for name in self.contents if known[name][3]]

    def _stamp(self, name: str) -> str | None:
        """None where it would not show every change: for a link, a file just written, or one that needs another."""
        with suppress(OSError):
            status = os.lstat(f"{self._project.root}/{name}")
            is_settled = time.time_ns() - status.st_ctime_ns > _SAME_TICK_NANOSECONDS
            if is_settled and stat.S_ISREG(status.st_mode) and name.rpartition("/")[2].lower() not in _NEED_A_NEIGHBOUR:
                return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return None

    def _read(self, name: str, known: tuple[str, str, str, bool] | None) -> tuple[str, bool]:
        path = self._project.root / name
        place = self._project.place_of(path)
        if place.is_excluded or (path.is_symlink() and not self._project.holds(path)):
            return "", False
        raw = read_bytes(path)
        tool = place.tool and (place.tool.name, place.tool.path)
        content = hashlib.sha256(repr((place._replace(tool=None), tool)).encode() + raw).hexdigest()[:32]
        if known and known[2] == content:
            return content, known[3]
        if plan := plan_in(decode(path, raw), place):
            self.parsed[name] = plan
        return content, plan is not None
