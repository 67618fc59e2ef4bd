"""The project's index: one SQLite file with what has been read from its Markdown and its history.

All of it can be worked out again, so an index that is corrupt is replaced, and one that cannot be used is done without.
"""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import DRAFT_NAMES, give_to_owner, is_there
from workdoc_lsp.store.index_file import index_path, mark_of, open_index
from workdoc_lsp.store.project import STATE_FOLDER
from workdoc_lsp.store.state import Store

T = TypeVar("T")
Index = sqlite3.Connection

_MANY_FILES = 50
_TABLES = """
CREATE TABLE facts (topic TEXT PRIMARY KEY, value TEXT);
CREATE TABLE markdown (name TEXT PRIMARY KEY, stamp TEXT, content TEXT, is_plan INTEGER);
CREATE TABLE plans (name TEXT PRIMARY KEY, content TEXT, stage TEXT, summary TEXT, description TEXT);
CREATE TABLE decisions (id INTEGER PRIMARY KEY, plan TEXT, decision TEXT);
CREATE INDEX decisions_by_plan ON decisions (plan);
CREATE VIRTUAL TABLE words USING fts5 (own, around, tokenize = 'porter unicode61');
CREATE TABLE commits (place INTEGER PRIMARY KEY, id TEXT UNIQUE, size INTEGER, is_root INTEGER);
CREATE TABLE changes (place INTEGER, status TEXT, name TEXT, old_name TEXT);
CREATE INDEX changes_by_place ON changes (place);
CREATE INDEX changes_by_name ON changes (name);
CREATE TABLE shaped (name TEXT, plan TEXT, weight INTEGER, is_binding INTEGER, PRIMARY KEY (name, plan));
"""


def with_index(root: Path, work: Callable[[Index], T]) -> T:
    """Runs `work`, which may be run again."""
    if index := open_index(str(root)):
        try:
            with closing(index):
                index.execute("PRAGMA synchronous = OFF")
                return work(index)
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            is_busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    else:
        is_busy = False
    with closing(sqlite3.connect(":memory:")) as index:
        index.executescript(_TABLES)
        result = work(index)
        if not is_busy and _is_worth_keeping(root, index):
            with suppress(WorkspaceError, OSError, sqlite3.DatabaseError):
                _keep(root, index)
        return result


def fact(index: Index, topic: str) -> str | None:
    return next((value for (value,) in index.execute("SELECT value FROM facts WHERE topic = ?", (topic,))), None)


def note_fact(index: Index, topic: str, value: str | None) -> None:
    index.execute("REPLACE INTO facts VALUES (?, ?)", (topic, value))


def is_storable(name: str) -> bool:
    """SQLite takes no name that is not valid Unicode."""
    return name.isascii() or name == name.encode(errors="replace").decode()


def _is_worth_keeping(root: Path, index: Index) -> bool:
    """A small project gets no `.workdoc/` for it, unless it has decisions that an agent is to hear."""
    is_large = index.execute("SELECT count(*) FROM markdown").fetchone()[0] >= _MANY_FILES
    has_news = index.execute("SELECT 1 FROM shaped WHERE is_binding").fetchone()
    return not Path.home().is_relative_to(root) and bool(is_large or has_news or is_there(root / STATE_FOLDER))


def _keep(root: Path, index: Index) -> None:
    """It appears whole. Only its owner may read it, since it quotes plans."""
    folder = Store(root / STATE_FOLDER, "").made_folder()
    draft = folder / DRAFT_NAMES.replace("*", os.urandom(6).hex())
    try:
        draft.touch(0o600, exist_ok=False)
        give_to_owner(draft, folder.stat())
        with closing(sqlite3.connect(draft)) as copy:
            index.backup(copy)
            copy.execute(f"PRAGMA user_version = {mark_of(str(draft))}")
        for leftover in ("-journal", "-wal", "-shm"):
            Path(index_path(str(root)) + leftover).unlink(missing_ok=True)
        draft.replace(index_path(str(root)))
    finally:
        draft.unlink(missing_ok=True)
