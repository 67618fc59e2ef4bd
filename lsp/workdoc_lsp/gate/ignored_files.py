"""Protects the files that a plan lists as unchanged and git ignores, by a record that is made at its approval.

The record is in `.workdoc/`, which git ignores. Its digests are salted, and as private as the most private file.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from workdoc_grammar.markdown.paths import folders_above
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.globs import matches, spellings
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.store.project import STATE_FOLDER
from workdoc_lsp.store.secrets import is_secret
from workdoc_lsp.store.state import identity, plan_store
from workdoc_lsp.store.worktrees import in_main_checkout
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout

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

    def covers(self, name: str) -> bool:
        return any(matches(entry, name) for entry in self.entries)


class IgnoredFiles(NamedTuple):
    """What is known of the protected files that git ignores."""

    names: Sequence[str] = ()
    changed: Sequence[str] = ()
    doubts: Sequence[str] = ()


def record_ignored(key: str, plan: Plan, checkout: Checkout) -> None:
    """What is recorded already stays, so approving again forgives nothing. A failure is left for the gate to find."""
    protection, root = Protection(terms_of(plan), checkout.root), checkout.root
    with suppress(WorkspaceError, OSError):
        old = _recall(key, plan)
        if (protection.entries or old.entries) and Path(key).is_absolute() and checkout.is_repository:
            salt = old.salt or os.urandom(16).hex()
            new = (name for name in _present(protection, checkout) if not old.covers(name))
            files = {name: state for name in new if (state := _state(root / name, salt))}
            files |= {name: state for name, state in old.files.items() if protection.forbids(name)}
            record = _Record(_first_approval(plan), salt, _entries(protection), files)
            paths = [Path(key), *(root / name for name in files if (root / name).exists())]
            most_private = min(paths, key=lambda path: path.stat().st_mode & 0o044)
            plan_store(key).keep_text(_SUFFIX, json.dumps(record), like=most_private)


def compare_ignored(key: str, plan: Plan, checkout: Checkout, *, is_copy: bool = False) -> IgnoredFiles:
    """`is_copy` is for another worktree than the plan's, which need not have such a file at all."""
    protection, root = Protection(terms_of(plan), checkout.root), checkout.root
    if not protection.entries or not checkout.is_repository:
        return IgnoredFiles()
    record, present = _recall(key, plan), _present(protection, checkout)
    # A name that git would ignore is no slip, even while there is no such file.
    spelled = [each + end for name in _entries(protection) for each in spellings(name) if each for end in ("", "/")]
    names = {*present, *record.files, *(name.rstrip("/") for name in git.ignored(root, spelled))}
    changed = [
        name
        for name in sorted(filter(record.covers, present if is_copy else {*present, *record.files}))
        if protection.forbids(name) and _has_changed(root / name, record.salt, record.files.get(name))
    ]
    doubts = []
    unknown = sorted(name for name in names if protection.forbids(name) and not record.covers(name))
    if unknown and (original := in_main_checkout(Path(key))):
        # A worktree's copy of the plan goes by the approval in the main checkout, if it has no other such file.
        main = _recall(identity(original), plan)
        differing = {name for name in present if _has_changed(root / name, main.salt, main.files.get(name))}
        unknown = [name for name in unknown if not main.covers(name) or name in differing]
    if unknown:
        doubts.append(
            f"Git ignores {listed(unknown[:_MOST_NAMED])}, and no approval in this checkout has recorded what must "
            "stay unchanged there. Ask the human to run `workdoc approve` here. Keep it out of git."
        )
    return IgnoredFiles(sorted(names), changed, doubts)


def _entries(protection: Protection) -> list[str]:
    return [name for entry in protection.entries for name in entry.names]


def _first_approval(plan: Plan) -> str:
    """Tells this plan from an earlier one of the same name."""
    first = next((each for each in plan.work.approvals if each.terms), None)
    return f"{first.digest} {first.terms}" if first else ""


def _recall(key: str, plan: Plan) -> _Record:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        approval, salt, entries, files = json.loads(plan_store(key).text(_SUFFIX) or "")
        if approval and approval == _first_approval(plan):
            states = {name: _State(*state) for name, state in files.items()}
            return _Record(approval, str(salt), list(map(str, entries)), states)
    return _Record()


def _present(protection: Protection, checkout: Checkout) -> set[str]:
    """A folder that git sees protects its ignored secrets, but not what a build leaves in it."""
    spelled = [each.removesuffix("/**").removesuffix("/*") for n in _entries(protection) for each in spellings(n)]

    def is_meant(name: str) -> bool:
        path = PurePosixPath(name)
        return is_secret(path) or any(
            each.startswith(f"{name}/") or (matches(each, name) and not matches(each, str(path.parent)))
            for each in spelled
        )

    root, places = checkout.root, {_tracked_above(each, checkout) for each in spelled}
    within = [] if "" in places or checkout.now.submodules else sorted(places)
    ignored = (lead + name for lead in checkout.repositories for name in git.ignored_entries(root / lead, within))
    tops = filter(is_meant, ignored)
    return {name for top in tops for name in _files(root, top) if protection.forbids(name)}


def _tracked_above(spelled: str, checkout: Checkout) -> str:
    """The nearest folder around a name that git has files in, or "". Nothing outside it need be searched."""
    folders = reversed(folders_above(re.split(r"[*?[]", spelled)[0]))
    return next((each for each in folders if any(name.startswith(each) for name in checkout.now.staged)), "")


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
