"""The user's cache folder: locks, and what passes remember. Deleting it loses no work."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_cache_path

from workdoc_grammar.dialects.tools import Dialect
from workdoc_grammar.plan import Plan
from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.files import read_plan, replace_bytes, replace_plan

_WRITE_ATTEMPTS = 5
_WRITE_WAIT_SECONDS = 30


def identity(path: Path) -> str:
    """The same for every name of one file."""
    return os.path.normcase(path.resolve())


def cache_file(key: str, suffix: str) -> Path:
    folder = user_cache_path("workdoc", appauthor=False)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise WorkspaceError(f"{folder}: {error.strerror}; workdoc keeps its locks there") from error
    return folder / f"{hashlib.sha256(key.encode('utf-8', 'surrogatepass')).hexdigest()[:24]}.{suffix}"


def try_lock(key: str, purpose: str, wait_seconds: float = 0) -> BaseFileLock | None:
    """A held lock, or None if another holder has it. The system releases it when its process dies."""
    lock = FileLock(cache_file(key, f"{purpose}.lock"), thread_local=False)
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        return None
    except OSError as error:
        raise WorkspaceError(f"{lock.lock_file}: {error.strerror}") from error
    return lock


def is_locked(key: str, purpose: str) -> bool:
    if lock := try_lock(key, purpose):
        lock.release()
    return not lock


def recall(key: str) -> dict[str, Any]:
    try:
        record = json.loads(cache_file(key, "json").read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def remember(key: str, **values: Any) -> None:
    replace_bytes(cache_file(key, "json"), json.dumps(recall(key) | values).encode())


def edit_file(path: Path, dialect: Dialect, change: Callable[[Plan], Plan]) -> Plan:
    """Applies `change` to the file as it is now. Our own writers take turns; an outside write means a new try."""
    lock = try_lock(identity(path), "write", _WRITE_WAIT_SECONDS)
    if not lock:
        raise WorkspaceError(f"{path}: another workdoc command is writing it; try again")
    try:
        for _ in range(_WRITE_ATTEMPTS):
            file = read_plan(path)
            before = file.plan.in_dialect(dialect)
            after = change(before)
            if after is before or replace_plan(file, after):
                return after
    finally:
        lock.release()
    raise WorkspaceError(f"{path}: it keeps changing; nothing was written")
