"""Keeps local state: locks and small records, whose deletion loses no work.

A plan's state is in `.workdoc/`, which a sandbox or a container can reach. A cloned repository can contain that folder,
so consent and spending stay in the user's cache folder.
"""

import json
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import give_to_owner, is_there, read_text, real_path, replace_bytes
from workdoc_lsp.store.project import STATE_FOLDER, find_root, is_in_agents_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

LockPurpose = Literal["write", "pass", "record", "open", "wait"]
Topic = Literal["", "allowance", "answers", "lines", "mail", "next", "round", "seat", "steps", "ties", "workplace"]
"""Each has files of its own in a plan's state."""

_IGNORE_ALL = b"# Local state of workdoc. Safe to delete.\n*\n"
_RECORD_WAIT_SECONDS = 10


class Store(NamedTuple):
    """The JSON record, texts and locks that are kept for one subject, such as a plan."""

    folder: Path
    subject: str
    is_private: bool = False

    def recall(self) -> dict[str, Any]:
        """Reads the record. Its values are not validated."""
        try:
            record = json.loads(self.text("json") or "{}")
        except (ValueError, RecursionError):
            return {}
        return record if isinstance(record, dict) else {}

    @property
    def exists(self) -> bool:
        return is_there(self.folder)

    def text(self, suffix: str) -> str | None:
        with suppress(OSError, WorkspaceError):
            if self.folder.is_dir() and not self.folder.is_symlink() and not self._path(suffix).is_symlink():
                return read_text(self._path(suffix))
        return None

    def keep_text(self, suffix: str, text: str, like: Path) -> None:
        """Saves a text, readable only by those who may read the file `like`."""
        path = self._writable(suffix)
        with suppress(OSError):
            status = like.stat()
            path.touch(0o600)
            give_to_owner(path, status)
            path.chmod(stat.S_IMODE(status.st_mode) & 0o666 | 0o600)
        replace_bytes(path, text.encode(errors="replace"))

    def drop_text(self, suffix: str) -> None:
        if not self.folder.is_symlink():
            self._path(suffix).unlink(missing_ok=True)

    def copy_to(self, other: "Store") -> None:
        """Copies its record and its texts. A lock belongs to a process, and stays."""
        for path in self.folder.glob(self._path("*").name):
            suffix = path.name.partition(".")[2]
            if not suffix.endswith("lock") and (text := self.text(suffix)) is not None:
                other.keep_text(suffix, text, like=path)

    def made_folder(self) -> Path:
        return self._writable("json").parent

    def subfolder(self, name: str) -> Path:
        """A folder among its files, made if need be. Only its owner may look inside: it may hold private files."""
        path = self._writable("json").with_name(name)
        try:
            if path.is_symlink():
                path.unlink()
            path.mkdir(exist_ok=True)
        except OSError as error:
            raise WorkspaceError(f"{path}: {error.strerror}") from error
        with suppress(OSError):
            give_to_owner(path, path.parent.stat())
            path.chmod(0o700)
        return path

    def update(self, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """Merges the keys that `change` returns into the record, under a lock."""
        lock = self.try_lock("record", _RECORD_WAIT_SECONDS)
        if not lock:
            raise WorkspaceError(f"{self.folder}: another workdoc command is writing there; try again")
        try:
            record, path = self.recall(), self._writable("json")
            replace_bytes(path, json.dumps(record | change(record)).encode())
            _inherit_owner_and_mode(path)
        finally:
            lock.release()

    def try_lock(self, purpose: LockPurpose, wait_seconds: float = 0) -> "BaseFileLock | None":
        """A held lock, or None if another holder has it. The system releases it when its process dies."""
        from filelock import FileLock, Timeout  # Slow to load, and a reader needs no lock.

        path = self._writable(f"{purpose}.lock")
        lock = FileLock(path, thread_local=False)
        try:
            lock.acquire(timeout=wait_seconds)
            _inherit_owner_and_mode(path)
        except Timeout:
            return None
        except FileNotFoundError:  # The folder was deleted while we waited, as by `git clean`.
            return self.try_lock(purpose, wait_seconds)
        except OSError as error:
            raise WorkspaceError(f"{path}: {error.strerror}; delete {self.folder}, which loses no work") from error
        return lock

    def is_locked(self, purpose: LockPurpose) -> bool:
        """Whether the lock is held. It creates no folder, and a lock that cannot be inspected counts as free."""
        with suppress(WorkspaceError, OSError):
            if self._path(f"{purpose}.lock").exists():
                if not (lock := self.try_lock(purpose)):
                    return True
                lock.release()
        return False

    def _path(self, suffix: str) -> Path:
        import hashlib

        name = hashlib.sha256(self.subject.encode("utf-8", "surrogatepass")).hexdigest()[:24]
        return self.folder / f"{name}.{suffix}"

    def _writable(self, suffix: str) -> Path:
        """Makes the folder if need be, and follows no link."""
        folder, path = self.folder, self._path(suffix)
        try:
            if folder.is_symlink() or folder.is_file():
                raise WorkspaceError(f"{folder}: a link or a file, where workdoc keeps a folder of its own; delete it")
            if not is_there(folder / ".gitignore"):
                self._make_folder()
            if path.is_symlink():
                path.unlink(missing_ok=True)
        except OSError as error:
            raise WorkspaceError(f"{folder}: {error.strerror}; workdoc keeps its locks there") from error
        return path

    def _make_folder(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not self.is_private:
            _inherit_owner_and_mode(self.folder)
        replace_bytes(self.folder / ".gitignore", _IGNORE_ALL)
        _inherit_owner_and_mode(self.folder / ".gitignore")


def texts_in(record: dict[str, Any], key: str) -> list[str]:
    found = record.get(key)
    return [each for each in found if isinstance(each, str)] if isinstance(found, list) else []


def _inherit_owner_and_mode(path: Path) -> None:
    """Copies the folder's owner and mode, so that the user can take locks that root made in a container."""
    with suppress(OSError):
        status = path.parent.stat()
        give_to_owner(path, status)
        path.chmod(stat.S_IMODE(status.st_mode) & (0o7777 if path.is_dir() else 0o666))


def identity(path: Path) -> str:
    """A key that is the same for every path to one file."""
    return os.path.normcase(real_path(path))


def user_store(subject: str) -> Store:
    from platformdirs import user_cache_path

    return Store(real_path(user_cache_path("workdoc", appauthor=False)), subject, is_private=True)


def plan_store(key: str, topic: Topic = "") -> Store:
    """`key` is a file's `identity`, or the URI of a document that has no file."""
    path, suffix = Path(key), topic and f"\n{topic}"
    if not path.is_absolute():
        return user_store(key + suffix)
    # Every process must agree, wherever it runs and wherever the project is mounted. Once one of them has had to keep
    # the state beside the plan, so do the rest.
    root = find_root(path.parent)
    may_use_root = os.access(root / STATE_FOLDER if is_there(root / STATE_FOLDER) else root, os.W_OK)
    is_beside = is_there(path.parent / STATE_FOLDER) or is_in_agents_folder(path) or not may_use_root
    home = path.parent if is_beside else root
    return Store(home / STATE_FOLDER, path.relative_to(home).as_posix() + suffix)


def copy_state(old_key: str, new_key: str) -> None:
    for topic in get_args(Topic):
        plan_store(old_key, topic).copy_to(plan_store(new_key, topic))


def try_lock(key: str, purpose: LockPurpose, wait_seconds: float = 0) -> "BaseFileLock | None":
    return plan_store(key).try_lock(purpose, wait_seconds)


def is_locked(key: str, purpose: LockPurpose) -> bool:
    """Opening a plan creates no `.workdoc/`, so an editor's lock may be in the user's folder only."""
    return plan_store(key).is_locked(purpose) or user_store(key).is_locked(purpose)
