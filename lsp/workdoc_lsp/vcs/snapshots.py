"""Takes snapshots of a project's files as git sees them, with a private index, so that `.git` is never written.

The files of a submodule are listed in its place. A snapshot has only names and ids, and copies no content.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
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

_SUBMODULE = "160000"
_MOST_WITHOUT_REPOSITORY = 20_000
_SHA256_DIGITS = 64
_SHA256_CONFIG = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
_Git = Callable[..., bytes]


class Snapshot(NamedTuple):
    """A project's files at one moment."""

    files: Files
    """As they are on disk, tracked or not."""
    staged: Files
    """As they are in the user's index."""
    submodules: list[str]
    """Those that are checked out, at any depth."""


def take_snapshot(folder: Path, *, runs_filters: bool = True) -> Snapshot:
    """In a repository. Without `runs_filters`, git starts no program that the repository's own settings name."""
    with empty_repository() as scratch:
        index = folder / run(folder, "rev-parse", "--git-path", "index").decode().rstrip("\n")
        if is_there(index):
            shutil.copy2(index, scratch / "index")  # With its time, by which git knows what it may skip.
        private = _with_private_index(folder, scratch, runs_filters=runs_filters)
        staged, nested = _update(folder, private)
        snapshot = Snapshot(_listing(private("ls-files", "--stage", "-z")), staged, [])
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
    settings = ["core.splitIndex=false", "index.sparse=false", f"lfs.storage={scratch}"]
    settings += [] if runs_filters else _without_filters(folder)
    variables = {"GIT_INDEX_FILE": str(scratch / "index")} | ({"GIT_OBJECT_DIRECTORY": str(objects)} if objects else {})
    return partial(run, folder, *(word for each in settings for word in ("-c", each)), variables=variables)


def copy_contents(folder: Path, names: Iterable[str], objects: Path, *, runs_filters: bool) -> None:
    """Stores those files of a repository in `objects`, under the ids that a snapshot has for them."""
    with empty_repository() as scratch:
        private = _with_private_index(folder, scratch, objects, runs_filters=runs_filters)
        private("update-index", "--add", "--remove", "-z", "--stdin", stdin=joined(names))


def _update(folder: Path, private: _Git) -> tuple[Files, set[str]]:
    """Brings the private index up to the disk. Gives what it held, and the repositories inside this one."""
    entries = split(private("ls-files", "--stage", "-v", "-z"))
    staged = _listing(joined(entry[2:] for entry in entries))
    # These tags say that git was told not to look at a file. What a sparse checkout leaves out has not changed.
    tags = {entry.partition("\t")[2]: entry[0] for entry in entries if entry[0] in "hsS"}
    overlooked = [name for name, tag in tags.items() if tag == "h" or is_there(folder / name)]
    for flag in ("--no-assume-unchanged", "--no-skip-worktree") if overlooked else ():
        private("update-index", flag, "-z", "--stdin", stdin=joined(overlooked))
    found = split(private("ls-files", "--modified", "--others", "--exclude-standard", "-z"))
    names = {name.rstrip("/") for name in found if not _is_ours(name)}
    nested = {name for name, state in staged.items() if state.startswith(_SUBMODULE) and (folder / name).is_dir()}
    nested |= {name.rstrip("/") for name in found if name.endswith("/") and not _is_ours(name)}
    present = {name for name in names - nested if _is_file(folder, name)}
    if gone := names - nested - present:
        private("update-index", "--force-remove", "-z", "--stdin", stdin=joined(gone))
    _add(private, present)
    return staged, nested


def _is_file(folder: Path, name: str) -> bool:
    path = folder / name
    return (path.is_symlink() or path.is_file()) and real_path(path.parent) == real_path(folder) / Path(name).parent


def _add(private: _Git, names: set[str]) -> None:
    if names:
        private("update-index", "--add", "--replace", "--info-only", "-z", "--stdin", stdin=joined(names))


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
        _add(private, {name for name in names if _is_file(folder, name) and not _is_ours(name)})
        files = _listing(private("ls-files", "--stage", "-z"))
    return Snapshot(files, files, [])


def files_at(folder: Path, commit: str) -> Files:
    files = _listing(run(folder, "ls-tree", "-r", "-z", "--end-of-options", commit))
    for name, state in list(files.items()):
        if state.startswith(_SUBMODULE) and is_checkout(folder / name):
            with suppress(WorkspaceError):  # It lacks that commit, so all its files count as changed.
                _put_in_place(files, name, files_at(folder / name, state.partition(" ")[2]))
    return files


def write_tree(files: Files, objects: Path | None = None, an_id: str = "") -> str:
    """The id of the git tree of those files. It is kept only if there is a folder of `objects` for it."""
    with empty_repository() as scratch:
        private = in_scratch(scratch, objects, an_id or next(iter(files.values()), "").partition(" ")[2])
        private("update-index", "-z", "--index-info", stdin=joined(f"{state}\t{name}" for name, state in files.items()))
        return private("write-tree", "--missing-ok").decode().strip()


def read_tree(tree: str, objects: Path) -> Files | None:
    """None if `objects` lacks it."""
    with suppress(WorkspaceError), empty_repository() as scratch:
        return _listing(in_scratch(scratch, objects, tree)("ls-tree", "-r", "-z", tree))
    return None


def in_scratch(scratch: Path, objects: Path | None, an_id: str) -> _Git:
    """Runs git in an empty repository whose ids are as long as that one."""
    if len(an_id) == _SHA256_DIGITS:
        (scratch / "config").write_text(_SHA256_CONFIG)
    variables = {"GIT_OBJECT_DIRECTORY": str(objects)} if objects else {}
    return partial(run, scratch, f"--git-dir={scratch}", "-c", "core.protectNTFS=false", variables=variables)


def differing(one: Files, other: Files) -> list[str]:
    return sorted({name for name, _ in one.items() ^ other.items()})


def _listing(output: bytes) -> Files:
    """From `ls-files --stage` or `ls-tree`."""
    files = {}
    for entry in split(output):
        facts, _, name = entry.partition("\t")
        mode, second, third = facts.split()
        if not _is_ours(name):
            files[name] = f"{mode} {max(second, third, key=len)}"
    return files


def _is_ours(name: str) -> bool:
    """Local state, or a half-written copy that a crash has left."""
    return STATE_FOLDER in name and (f"/{STATE_FOLDER}/" in f"/{name}" or fnmatchcase(Path(name).name, DRAFT_NAMES))


def _put_in_place(files: Files, folder: str, inner: Files) -> None:
    files.pop(folder, None)
    files.update({f"{folder}/{name}": state for name, state in inner.items()})
