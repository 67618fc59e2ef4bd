"""Computes a digest of a project's code as it is on disk, committed or not, without writing anything."""

import hashlib
import os
import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.queries.screening import plan_in
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_text, real_path
from workdoc_lsp.store.project import STATE_FOLDER, Project
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES, Ignores
from workdoc_lsp.vcs.git import SUBMODULE, git

_FILE, _PROGRAM, _LINK = "100644", "100755", "120000"
_DIGITS = 12
_NAMES_A_CALL = 100
_MOST_WITHOUT_GIT = 20_000


class _Entry(NamedTuple):
    """As git has it, so that a commit or a clone changes nothing, whatever it does to line ends."""

    path: Path
    mode: str
    content: str


def tree_of(project: Project, plan: Path | None) -> str:
    """Leaves out `plan`, all other plans, our local state and what git ignores. Raises WorkspaceError if in doubt."""
    root, own = project.root, plan and real_path(plan)
    try:
        has_git = any(os.path.lexists(folder / ".git") for folder in (root, *root.parents))
        # Git lists nothing for a project that a repository around it ignores.
        entries = (list(_from_git(root)) if has_git else []) or list(_from_disk(root))
    except OSError as error:
        raise WorkspaceError(f"{error.filename}: {error.strerror}; make it readable, or have git ignore it") from error
    code = sorted(
        os.fsencode(f"{mode} {content} {path.relative_to(root).as_posix()}\0")
        for path, mode, content in entries
        if path != own and STATE_FOLDER not in path.relative_to(root).parts and not _is_plan(project, path)
    )
    return hashlib.sha256(b"".join(code)).hexdigest()[:_DIGITS]


def _is_plan(project: Project, path: Path) -> bool:
    if not path.name.lower().endswith(MARKDOWN_SUFFIXES) or not project.holds(path):
        return False
    try:
        return plan_in(read_text(path), project.place_of(path)) is not None
    except WorkspaceError:
        return False


def _from_git(folder: Path) -> Iterator[_Entry]:
    changed = set(_ask(folder, "ls-files", "--modified", "--others", "--exclude-standard"))
    indexed: dict[Path, _Entry] = {}
    unchanged, sparse = set(), set()
    for row in _ask(folder, "ls-files", "--stage", "-v"):
        facts, _, name = row.partition("\t")
        tag, mode, content, _ = facts.split()
        path = folder / _unquoted(name)
        indexed[path] = _Entry(path, mode, content)
        # Under any other tag, git does not look at the file.
        if tag == "H" and name not in changed and mode in (_FILE, _PROGRAM):
            unchanged.add(path)
        elif tag in "Ss":
            sparse.add(path)
    yield from (indexed[path] for path in unchanged)

    trusts_modes = _ask(folder, "config", "--type=bool", "--default=true", "core.filemode") == ["true"]
    files = []
    for path in {*indexed, *(folder / _unquoted(name) for name in changed)} - unchanged:
        known = indexed.get(path, _Entry(path, _FILE, ""))
        if path.is_symlink():
            yield _link(path)
        elif path.is_file():
            files.append((path, _mode(path) if trusts_modes else known.mode))
        elif (path / ".git").exists():
            yield from _from_git(path)
        elif path in sparse or known.mode == SUBMODULE:
            yield known
            if path.is_dir():  # Git lists nothing that is put in a submodule which is not checked out.
                yield from _from_disk(path)
    for start in range(0, len(files), _NAMES_A_CALL):
        batch = files[start : start + _NAMES_A_CALL]
        contents = _ask(folder, "hash-object", "--", *(path.relative_to(folder).as_posix() for path, _ in batch))
        yield from (_Entry(*file, content) for file, content in zip(batch, contents, strict=True))


def _ask(folder: Path, *arguments: str) -> list[str]:
    """Names come quoted, since they may be in no encoding."""
    output = git(folder, "-c", "core.quotepath=true", *arguments)
    if output is None:
        raise WorkspaceError(f"{folder}: git could not read the files; try `git status` there")
    return output.splitlines()


def _unquoted(name: str) -> str:
    return os.fsdecode(name[1:-1].encode().decode("unicode_escape").encode("latin-1")) if name[0] == '"' else name


def _from_disk(root: Path) -> Iterator[_Entry]:
    def fail(error: WorkspaceError) -> None:
        raise WorkspaceError(f"{error}; make it readable, or list it in .gitignore")

    paths = list(islice(Ignores(root, fail).files(root), _MOST_WITHOUT_GIT + 1))
    if len(paths) > _MOST_WITHOUT_GIT:
        raise WorkspaceError(f"{root}: too many files to read without git; run `git init` in the project's folder")
    for path in paths:
        if path.is_symlink():
            yield _link(path)
        elif path.is_file():
            with path.open("rb") as file:
                blob = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
                while piece := file.read(1 << 20):
                    blob.update(piece)
            yield _Entry(path, _mode(path), blob.hexdigest())


def _link(path: Path) -> _Entry:
    return _Entry(path, _LINK, path.readlink().as_posix())


def _mode(path: Path) -> str:
    return _PROGRAM if path.stat().st_mode & stat.S_IXUSR else _FILE
