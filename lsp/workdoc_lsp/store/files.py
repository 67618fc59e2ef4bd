"""Reads plans from disk, and writes files atomically."""

import codecs
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from workdoc_grammar.plan import Plan, parse
from workdoc_lsp.errors import NotTextError, WorkspaceError
from workdoc_lsp.store import system

T = TypeVar("T")

MAX_FILE_BYTES = 10_000_000
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB; split it"
_NOTHING_WRITTEN = "; nothing was written"
DRAFT_NAMES = ".workdoc-*.tmp"
_SAVE_SECONDS = 0.05
_PAUSES_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


class PlanFile(NamedTuple):
    """A plan, with the bytes that it was read from."""

    path: Path
    raw: bytes
    plan: Plan


def real_path(path: Path) -> Path:
    """Resolves links, and spells each name as the disk has it, so that two paths to one file are equal.

    Unlike `Path.resolve` before Python 3.13, it leaves a loop for the read to report.
    """
    real = Path(os.path.realpath(path))
    return _as_on_disk(real) if system.NAME == "darwin" else real  # On Windows, `realpath` has done that.


def _as_on_disk(path: Path) -> Path:
    for known in (path, *path.parents):
        with suppress(OSError):
            spelled = _path_by_system(known)
            # For a file with several hard links, the system may name another of them.
            return (spelled if folded(spelled) == folded(known) else known) / path.relative_to(known)
    return path


def _path_by_system(path: Path) -> Path:
    if sys.platform == "darwin":
        import fcntl

        descriptor = os.open(path, os.O_EVTONLY | os.O_NONBLOCK)
        try:
            return Path(os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")))
        finally:
            os.close(descriptor)
    return path


def folded(path: Path) -> Path:
    """For comparing paths that may not exist yet."""
    return Path(system.folded_name(str(path)))


def _patiently(act: Callable[[], T]) -> T:
    """Windows refuses to replace a file that another program has open, or to open one that is being replaced.

    A waiting agent, an editor or a virus scanner has it only for a moment.
    """
    for pause in _PAUSES_SECONDS if system.NAME == "win32" else ():
        with suppress(PermissionError):
            return act()
        time.sleep(pause)
    return act()


def working_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise WorkspaceError(f"the working folder: {error.strerror}; change to one that exists") from error


def is_there(path: Path) -> bool:
    """Whether `path` exists. Also true for a broken link or a denied look, so that reading it reports the cause."""
    try:
        path.lstat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise WorkspaceError(f"{path}: {'a folder' if path.is_dir() else 'a device or pipe'}, not a file")
        with _patiently(lambda: path.open("rb")) as file:
            return file.read(min(status.st_size + 65536, MAX_FILE_BYTES + 1))
    except OSError as error:
        raise WorkspaceError(f"{path}: {error.strerror}") from error


def decode(path: Path, raw: bytes) -> str:
    if len(raw) > MAX_FILE_BYTES:
        raise WorkspaceError(f"{path}: {TOO_LARGE}")
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise NotTextError(f"{path}: not UTF-8 (line {line}); save it as UTF-8") from error
    if "\0" in text:
        raise NotTextError(f"{path}: not UTF-8 text (it holds NUL bytes); save it as UTF-8")
    return text


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def read_plan(path: Path) -> PlanFile:
    raw = read_bytes(path)
    return PlanFile(path, raw, parse(decode(path, raw)))


def replace_plan(file: PlanFile, plan: Plan, when_ready: Callable[[], object] = lambda: None) -> bool:
    """Writes `plan` over the file, unless the file is no longer what was read."""
    bom = codecs.BOM_UTF8 if file.raw.startswith(codecs.BOM_UTF8) else b""
    return replace_bytes(file.path, bom + _encode(file.path, plan.text), expected=file.raw, when_ready=when_ready)


def _encode(path: Path, text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise WorkspaceError(f"{path}: the new text is not valid Unicode; nothing was written") from error


def replace_bytes(
    path: Path, content: bytes, *, expected: bytes | None = None, when_ready: Callable[[], object] = lambda: None
) -> bool:
    """Renames a finished copy into place, so that a crash leaves the old file or the new one.

    `when_ready` is called once the copy is whole, just before the file is compared with `expected`.
    """
    target = real_path(path)
    with _draft_for(path, target) as draft:
        old = target.stat() if expected is not None or is_there(target) else None
        refuse_read_only(path)
        _fill(draft, content, old)
        when_ready()
        if expected is None:
            _patiently(lambda: draft.replace(target))
            return True
        return _patiently(lambda: _swap(draft, target, expected))


@contextmanager
def after_writing(name: object, loss: str, *, is_written: bool = True) -> Iterator[None]:
    """For what is kept once a plan has been written. A failure there must not say that nothing was."""
    try:
        yield
    except WorkspaceError as error:
        if not is_written:
            raise
        why = str(error).removesuffix(_NOTHING_WRITTEN)
        raise WorkspaceError(f"{name} was written, but {loss}: {why}") from error


@contextmanager
def _draft_for(path: Path, target: Path) -> Iterator[Path]:
    """A temporary path beside `target`. Errors name `path`, which is what the user called it."""
    draft = target.parent / DRAFT_NAMES.replace("*", os.urandom(6).hex())
    try:
        yield draft
    except OSError as error:
        raise WorkspaceError(f"{path}: {error.strerror}{_NOTHING_WRITTEN}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _fill(draft: Path, content: bytes, old: os.stat_result | None = None) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if old:
            _copy_owner_and_mode(draft, old)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _swap(draft: Path, target: Path, expected: bytes) -> bool:
    with target.open("rb") as old:
        if old.read(len(expected) + 1) != expected:
            return False
        if sys.platform == "win32":
            old.close()  # An open file cannot be replaced there.
            draft.replace(target)
            return True
        draft.replace(target)
        if os.pread(old.fileno(), len(expected) + 1, 0) == expected:
            return True
        # An editor wrote to the old file between our check and our rename. Its text wins.
        time.sleep(_SAVE_SECONDS)
        old.seek(0)
        replace_bytes(target, old.read())
        return False


def give_to_owner(path: Path, of: os.stat_result) -> None:
    """Gives `path` the owner in `of`, so that what root writes, as in a container, stays the user's."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(path, of.st_uid, of.st_gid, follow_symlinks=False)


def _copy_owner_and_mode(draft: Path, old: os.stat_result) -> None:
    give_to_owner(draft, old)
    draft.chmod(stat.S_IMODE(old.st_mode))


def refuse_read_only(path: Path) -> None:
    """Raises if the file or its folder is read-only. The folder counts because files are written by renaming."""
    target = real_path(path)
    with suppress(OSError):  # What is not there is not read-only.
        if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise WorkspaceError(f"{path}: read-only; nothing was written")
    if not os.access(next(filter(is_there, target.parents)), os.W_OK):
        raise WorkspaceError(f"{path}: its folder is read-only; nothing was written")


def refuse_existing(path: Path) -> None:
    if is_there(path):
        raise WorkspaceError(f"{path}: it exists already; choose another name")


def create_file(path: Path, text: str) -> None:
    """The file appears whole or not at all. Unlike a rename, a link never replaces another file."""
    with _draft_for(path, path) as draft:
        _fill(draft, _encode(path, text))
        try:
            os.link(draft, path)
        except OSError:  # The name is taken, or this file system has no links.
            refuse_existing(path)
            draft.rename(path)
