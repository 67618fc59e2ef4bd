"""Protects the files that a plan lists as unchanged and git ignores, by a record that is made at its approval.

The record is in `.workdoc/`, which git ignores. Its digests are salted, and as private as the most private file.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.globs import matches, spellings
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.drift import Unseen, last_approval
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.store.project import STATE_FOLDER, Project
from workdoc_lsp.store.secrets import is_secret
from workdoc_lsp.store.state import plan_store
from workdoc_lsp.vcs import git

_SUFFIX = "ignored.json"
_MOST_NAMED = 5
_WRITTEN_BY_READING = frozenset({STATE_FOLDER, ".git", "__pycache__"})


class _State(NamedTuple):
    stamp: str
    """While this is the same, the file need not be read again."""
    digest: str


class _Record(NamedTuple):
    approval: str = ""
    salt: str = ""
    entries: Sequence[str] = ()
    files: Mapping[str, _State] = {}


def record_ignored(key: str, plan: Plan, project: Project) -> None:
    """The approval is written by now, so a failure here is left for the gate to find."""
    protection, root, salt = Protection(plan.work, project), project.root, os.urandom(16).hex()
    with suppress(WorkspaceError, OSError):
        if protection.entries and Path(key).is_absolute() and git.is_repository(root):
            files = {name: state for name in _present(protection, root) if (state := _state(root / name, salt))}
            record = _Record(_approval(plan), salt, _entries(protection), files)
            paths = [Path(key), *(root / name for name in files if (root / name).exists())]
            most_private = min(paths, key=lambda path: path.stat().st_mode & 0o044)
            plan_store(key).keep_text(_SUFFIX, json.dumps(record), like=most_private)


def compare_ignored(key: str, plan: Plan, project: Project) -> Unseen:
    protection, root = Protection(plan.work, project), project.root
    if not protection.entries or not git.is_repository(root):
        return Unseen()
    record, present = _recall(key, plan), _present(protection, root)
    # A name that git would ignore is no slip, even while there is no such file.
    spelled = [each + end for name in _entries(protection) for each in spellings(name) if each for end in ("", "/")]
    names = {*present, *record.files, *(name.rstrip("/") for name in git.ignored(root, spelled))}
    recorded = {name for name in names if any(matches(entry, name) for entry in record.entries)}
    changed = [
        name
        for name in sorted({*present, *record.files} & recorded)
        if protection.forbids(name) and _has_changed(root / name, record.salt, record.files.get(name))
    ]
    doubts = []
    if unknown := sorted(filter(protection.forbids, names - recorded)):
        doubts.append(
            f"Git ignores {listed(unknown[:_MOST_NAMED])}, and no approval in this checkout has recorded what must "
            "stay unchanged there. Ask the human to run `workdoc approve` here. Keep it out of git."
        )
    return Unseen(sorted(names), changed, doubts)


def _entries(protection: Protection) -> list[str]:
    return [name for entry in protection.entries for name in entry.names]


def _approval(plan: Plan) -> str:
    approval = last_approval(plan)
    return f"{approval.digest} {approval.commit}" if approval else ""


def _recall(key: str, plan: Plan) -> _Record:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        approval, salt, entries, files = json.loads(plan_store(key).text(_SUFFIX) or "")
        if approval and approval == _approval(plan):
            states = {name: _State(*state) for name, state in files.items()}
            return _Record(approval, str(salt), list(map(str, entries)), states)
    return _Record()


def _present(protection: Protection, root: Path) -> set[str]:
    """A folder that git sees protects its ignored secrets, but not what a build leaves in it."""
    spelled = [each.removesuffix("/**").removesuffix("/*") for n in _entries(protection) for each in spellings(n)]

    def is_meant(name: str) -> bool:
        path = PurePosixPath(name)
        return is_secret(path) or any(
            each.startswith(f"{name}/") or (matches(each, name) and not matches(each, str(path.parent)))
            for each in spelled
        )

    tops = filter(is_meant, git.ignored_entries(root))
    return {name for top in tops for name in _files(root, top) if protection.forbids(name)}


def _files(root: Path, name: str) -> Iterator[str]:
    path = root / name
    if path.name in _WRITTEN_BY_READING:
        return
    try:
        inside = [] if path.is_symlink() else [entry.name for entry in path.iterdir()]
    except OSError:
        inside = []
    for each in inside:
        yield from _files(root, f"{name}/{each}")
    if not inside and (path.is_symlink() or not path.is_dir()):
        yield name


def _has_changed(path: Path, salt: str, before: _State | None) -> bool:
    now = _state(path, salt, before)
    return (now and now.digest) != (before and before.digest)


def _state(path: Path, salt: str, before: _State | None = None) -> _State | None:
    """None if there is no file. A link counts with what it leads to, and what cannot be read counts by its stamp."""
    try:
        link = os.fsencode(path.readlink()) if path.is_symlink() else b""
        status = path.stat() if path.exists() else path.lstat()
    except (OSError, ValueError):
        return None
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if before and before.stamp == stamp:
        return before
    digest = hashlib.sha256(salt.encode(errors="replace") + link + b"\0")
    try:
        if path.is_file():  # To open a pipe would wait for ever.
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    except OSError:
        digest.update(stamp.encode())
    return _State(stamp, digest.hexdigest())
