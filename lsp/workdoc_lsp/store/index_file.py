"""Opens a project's index, `.workdoc/index.sqlite`. Every hook loads this, so it imports nothing slow."""

from __future__ import annotations

import os
import stat
import zlib

from workdoc_lsp import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

_FORMAT = 3
"""Raise it when the tables change, or what is read from a plan."""
_WAIT_SECONDS = 2


def index_path(root: str) -> str:
    return os.path.join(root, ".workdoc", "index.sqlite")


def mark_of(path: str) -> int:
    """What an index holds as its `user_version`. A copy, such as one that came with a clone, has another inode."""
    return zlib.crc32(f"{__version__} {_FORMAT} {os.lstat(path).st_ino}".encode()) >> 1


def open_index(root: str) -> Connection | None:
    """None unless this release made it, in this very place. Nothing in any other file is read."""
    path = index_path(root)
    try:
        if os.path.islink(os.path.dirname(path)) or not stat.S_ISREG(os.lstat(path).st_mode):
            return None
        import _sqlite3  # The wrapper around it takes a fifth of an idle hook to import.

        try:
            index = _sqlite3.connect(path, timeout=_WAIT_SECONDS)
            if index.execute("PRAGMA user_version").fetchone() == (mark_of(path),):
                return index
            index.close()
        except _sqlite3.DatabaseError:
            return None
    except OSError:
        return None
    return None
