"""Takes snapshots of a project's files as git sees them, with a private index, so that `.git` is never written.

The files of a submodule are listed in its place. A snapshot has only names and ids, and copies no content.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import DRAFT_NAMES, is_there, real_path
from workdoc_lsp.store.project import STATE_FOLDER
from workdoc_lsp.store.walk import Ignores
from workdoc_lsp.store.worktrees import is_linked_worktree
from workdoc_lsp.vcs.git import empty_repository, git, is_checkout, joined, run, split

Files = dict[str, str]
"""For each file's name, its mode and the id of its content."""

_SUBMODULE = "160000 "
_MOST_WITHOUT_REPOSITORY = 20_000
_SHA256_DIGITS = 64
_SHA256_CONFIG = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
_RAW = ("-z", "--no-renames", "--relative", "--ignore-submodules=none", "--end-of-options")
_Git = Callable[..., bytes]


class Snapshot(NamedTuple):
    """A project's files at one moment."""

    files: Files
    """As they are on disk, tracked or not."""
    staged: Files
    """As they are in the user's index."""
    submodules: list[str]
    """Those that are checked out, at any depth."""
    at_head: Files | None = None
    """The entries of the commit that it was told is checked out, where the index shows them."""


def take_snapshot(folder: Path, head: str | None = None, *, runs_filters: bool = True) -> Snapshot:
    """In a repository. Without `runs_filters`, git starts no program that the repository's own settings name."""
    with empty_repository() as scratch:
        index = folder / run(folder, "rev-parse", "--git-path", "index").decode().rstrip("\n")
        if is_there(index):
            shutil.copy2(index, scratch / "index")  # With its time, by which git knows what it may skip.
        private = _with_private_index(folder, scratch, runs_filters=runs_filters)
        staged, changed, nested = _compare_with_disk(folder, private)
        # Much quicker than to list the commit. Without the dot, a conflict above the folder crashes git 2.39.
        index_against = partial(private, "diff-index", "--cached", "-R", *_RAW)
        at_head = _differing_by(index_against(head, "--", "."), staged) if head else None
        (scratch / "index").unlink(missing_ok=True)
        snapshot = Snapshot(_as_on_disk(folder, private, staged, changed), staged, [], at_head)
    for name in nested:
        if is_linked_worktree(folder / name) and name not in staged:  # Another agent's, as in .claude/worktrees.
            continue
        if is_checkout(folder / name):
            inner = take_snapshot(folder / name, runs_filters=runs_filters)
            snapshot.submodules.extend([name, *(f"{name}/{each}" for each in inner.submodules)])
            _put_in_place(snapshot.files, name, inner.files)
            _put_in_place(snapshot.staged, name, inner.staged)
        elif any((folder / name).iterdir()):  # Git looks at nothing in a submodule that is not checked out.
            _put_in_place(snapshot.files, name, take_loose_snapshot(folder / name).files)
    return snapshot


def _with_private_index(folder: Path, scratch: Path, objects: Path | None = None, *, runs_filters: bool) -> _Git:
    settings = ["core.splitIndex=false", "core.ignoreStat=false", "index.sparse=false", f"lfs.storage={scratch}"]
    settings += [] if runs_filters else _without_filters(folder)
    variables = {"GIT_INDEX_FILE": str(scratch / "index")} | ({"GIT_OBJECT_DIRECTORY": str(objects)} if objects else {})
    return partial(run, folder, *(word for each in settings for word in ("-c", each)), variables=variables)


def copy_contents(folder: Path, names: Iterable[str], objects: Path, *, runs_filters: bool) -> None:
    """Stores those files of a repository in `objects`, under the ids that a snapshot has for them."""
    with empty_repository() as scratch:
        private = _with_private_index(folder, scratch, objects, runs_filters=runs_filters)
        private("update-index", "--add", "--remove", "-z", "--stdin", stdin=joined(names))


def _compare_with_disk(folder: Path, private: _Git) -> tuple[Files, set[str], set[str]]:
    """What the index holds, the files that may differ from that, and the repositories inside this one."""
    differ = partial(private, "diff-files", "--name-only", "--relative", "--ignore-submodules=dirty", "-z")
    with ThreadPoolExecutor() as pool:  # Each of these looks at every file.
        modified, new = pool.submit(differ), pool.submit(private, "ls-files", "--others", "--exclude-standard", "-z")
        entries = split(private("ls-files", "--stage", "-v", "-z"))
        staged, found = _staged(entries), split(modified.result() + new.result())
    # These tags say that git was told not to look at a file. What a sparse checkout leaves out has not changed.
    tags = {entry.partition("\t")[2]: entry[0] for entry in entries if entry[0] in "hsS"}
    if overlooked := [name for name, tag in tags.items() if tag == "h" or is_there(folder / name)]:
        for flag in ("--no-assume-unchanged", "--no-skip-worktree"):
            private("update-index", flag, "-z", "--stdin", stdin=joined(overlooked))
        found += split(differ())
    found = [name for name in found if not _is_ours(name)]
    nested = {name for name in _submodules(staged) if (folder / name).is_dir()}
    nested |= {name.rstrip("/") for name in found if name.endswith("/")}
    return staged, {name.rstrip("/") for name in found} - nested, nested


def _as_on_disk(folder: Path, private: _Git, staged: Files, changed: set[str]) -> Files:
    """Hashes the changed files in an empty index. Git takes a file's mode and line ends from its earlier entry."""
    files = dict(staged)
    present = {name for name in changed if _is_file(folder, name)}
    if known := present & staged.keys():
        lead = os.fsdecode(private("rev-parse", "--show-prefix")).removesuffix("\n")
        private("update-index", "-z", "--index-info", stdin=joined(f"{staged[name]}\t{lead}{name}" for name in known))
    for name in changed:
        files.pop(name, None)
    return files | _hashed(private, present)


def _is_file(folder: Path, name: str) -> bool:
    path = folder / name
    return (path.is_symlink() or path.is_file()) and real_path(path.parent) == real_path(folder) / Path(name).parent


def _hashed(private: _Git, names: set[str]) -> Files:
    if not names:
        return {}
    private("update-index", "--add", "--replace", "--info-only", "-z", "--stdin", stdin=joined(names))
    return _staged(split(private("ls-files", "--stage", "-v", "-z")))


def _without_filters(folder: Path) -> Iterator[str]:
    for line in (git(folder, "config", "--show-scope", "--name-only", "--get-regexp", r"^filter\.") or "").splitlines():
        scope, _, key = line.partition("\t")
        if scope in ("local", "worktree"):
            if "=" in key:
                raise WorkspaceError(f"{folder}: git's setting {key} cannot be turned off")
            yield from (f"{key.rpartition('.')[0]}.{each}" for each in ("clean=", "process=", "required=false"))


def take_loose_snapshot(folder: Path) -> Snapshot:
    """Outside any repository."""

    def fail(error: WorkspaceError) -> None:
        raise WorkspaceError(f"{error}; make it readable, or list it in .gitignore")

    paths = list(islice(Ignores(folder, fail).files(folder), _MOST_WITHOUT_REPOSITORY + 1))
    if len(paths) > _MOST_WITHOUT_REPOSITORY:
        raise WorkspaceError(f"{folder}: too many files to read with no repository; run `git init` in the project")
    names = (path.relative_to(folder).as_posix() for path in paths)
    with empty_repository() as scratch:
        private = partial(run, folder, f"--git-dir={scratch}", f"--work-tree={folder}")
        files = _hashed(private, {name for name in names if _is_file(folder, name) and not _is_ours(name)})
    return Snapshot(files, files, [])


def entries_at(folder: Path, commit: str) -> Files:
    """A submodule is one entry."""
    return _in_tree(run(folder, "ls-tree", "-r", "-z", "--end-of-options", commit))


def entries_beside(folder: Path, commit: str, known_commit: str, known: Files) -> Files:
    """Like `entries_at`, at the cost of what differs from a commit whose entries are known."""
    return _differing_by(run(folder, "diff-tree", "-r", *_RAW, known_commit, commit, "--"), known) or {}


def _differing_by(raw_diff: bytes, known: Files) -> Files | None:
    """The other side of a diff. None if it has a merge conflict."""
    fields, entries = split(raw_diff), dict(known)
    for facts, name in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, content, status = facts.split()
        if status == "U":
            return None
        if status == "D" or _is_ours(name):
            entries.pop(name, None)
        else:
            entries[name] = f"{mode} {content}"
    return entries


def with_submodules(folder: Path, entries: Files) -> Files:
    """With the files of each submodule that is checked out, in its place."""
    files = dict(entries)
    for name in (name for name in _submodules(entries) if is_checkout(folder / name)):
        with suppress(WorkspaceError):  # It lacks that commit, so all its files count as changed.
            inner = entries_at(folder / name, entries[name].partition(" ")[2])
            _put_in_place(files, name, with_submodules(folder / name, inner))
    return files


def _submodules(files: Files) -> list[str]:
    has_any = _SUBMODULE in "".join(files.values())  # Much quicker, and most have none.
    return [name for name, state in files.items() if state.startswith(_SUBMODULE)] if has_any else []


def write_tree(files: Files, objects: Path | None = None, an_id: str = "") -> str:
    """The id of the git tree of those files. It is kept only if there is a folder of `objects` for it."""
    with empty_repository() as scratch:
        private = in_scratch(scratch, objects, an_id or next(iter(files.values()), "").partition(" ")[2])
        private("update-index", "-z", "--index-info", stdin=joined(f"{state}\t{name}" for name, state in files.items()))
        return private("write-tree", "--missing-ok").decode().strip()


def read_tree(tree: str, objects: Path) -> Files | None:
    """None if `objects` lacks it."""
    with suppress(WorkspaceError), empty_repository() as scratch:
        return _in_tree(in_scratch(scratch, objects, tree)("ls-tree", "-r", "-z", tree))
    return None


def in_scratch(scratch: Path, objects: Path | None, an_id: str) -> _Git:
    """Runs git in an empty repository whose ids are as long as that one."""
    if len(an_id) == _SHA256_DIGITS:
        (scratch / "config").write_text(_SHA256_CONFIG)
    variables = {"GIT_OBJECT_DIRECTORY": str(objects)} if objects else {}
    return partial(run, scratch, f"--git-dir={scratch}", "-c", "core.protectNTFS=false", variables=variables)


def differing(one: Files, other: Files) -> list[str]:
    return sorted({name for name, _ in one.items() ^ other.items()})


def _staged(entries: list[str]) -> Files:
    """From `ls-files --stage -v`, whose columns have fixed widths."""
    tab = entries[0].index("\t") if entries else 0
    return _without_ours({entry[tab + 1 :]: entry[2 : tab - 2] for entry in entries})


def _in_tree(output: bytes) -> Files:
    """From `ls-tree`."""
    entries = (entry.partition("\t") for entry in split(output))
    return _without_ours({name: facts[:6] + facts[facts.rindex(" ") :] for facts, _, name in entries})


def _without_ours(files: Files) -> Files:
    for name in [name for name in files if STATE_FOLDER in name and _is_ours(name)]:
        del files[name]
    return files


def _is_ours(name: str) -> bool:
    """Local state, or a half-written copy that a crash has left."""
    return STATE_FOLDER in name and (f"/{STATE_FOLDER}/" in f"/{name}" or fnmatchcase(Path(name).name, DRAFT_NAMES))


def _put_in_place(files: Files, folder: str, inner: Files) -> None:
    files.pop(folder, None)
    files.update({f"{folder}/{name}": state for name, state in inner.items()})
