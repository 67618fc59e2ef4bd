"""Runs git commands. Opening or saving a plan leads only to `list_files`, for which git runs no other program."""

import getpass
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from workdoc_grammar.edits.approvals import Signature
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.processes import find_program

_DIFF = ("diff", "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules=none", "--relative", "-z")
SUBMODULE = "160000"
_UNDER_WAY = ("rebase-merge", "rebase-apply", "sequencer", "CHERRY_PICK_HEAD", "REVERT_HEAD")
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
# A partial clone fetches what it lacks, by a program that its settings name.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str | None:
    """Its output, or None if it failed or is not installed."""
    output = _run(folder, arguments, stdin)
    return None if output is None else output.decode(errors="replace").removesuffix("\n")


def _run(
    folder: Path, arguments: Sequence[str], stdin: bytes = b"", environment: Mapping[str, str] | None = None
) -> bytes | None:
    program = find_program("git")
    if not program:
        return None
    command = [program, "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=stdin, capture_output=True, timeout=120, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def list_files(folder: Path, top: Path, repository: Path, *options: str) -> list[str]:
    """`git ls-files` in `folder`, for the working tree `top`. Nothing but these arguments chooses the repository."""
    arguments = [f"--git-dir={repository}", f"--work-tree={top}", "ls-files", "-z", "--exclude-standard", *options]
    environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS} | _NO_FETCHING
    if (output := _run(folder, arguments, environment=environment)) is None:
        raise WorkspaceError(f"{folder}: git could not list the files; try `git status` there")
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def is_repository(folder: Path) -> bool:
    return git(folder, "rev-parse", "--is-inside-work-tree") == "true"


def commit_named(folder: Path, name: str = "HEAD") -> str | None:
    return git(folder, "rev-parse", "--verify", "--quiet", "--short", "--end-of-options", f"{name}^{{commit}}")


def signature(folder: Path) -> Signature:
    today = datetime.now(UTC).astimezone().date().isoformat()
    return Signature(_user_name(folder), today, commit_named(folder))


def _user_name(folder: Path) -> str:
    try:
        return (git(folder, "config", "user.name") or "").strip() or getpass.getuser()
    except (KeyError, OSError, ImportError) as error:  # Which of them depends on the system and on Python's version.
        raise WorkspaceError("there is no name to sign with; set one with `git config user.name NAME`") from error


def ignored(folder: Path, names: list[str]) -> set[str]:
    """Those of `names` whose changes git does not see."""
    inside = "\0".join(name for name in names if ".." not in name.split("/"))
    return set((git(folder, "check-ignore", "-z", "--stdin", stdin=inside.encode()) or "").split("\0")) - {""}


def ignored_entries(folder: Path) -> list[str]:
    """The ignored files and folders that are there, without what those folders hold."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
    return [
        lead + name.rstrip("/") for lead in _checkouts(folder) for name in _names(folder / lead, "ls-files", *options)
    ]


def changed_files(folder: Path, base: str | None) -> list[str]:
    """The files under `folder` that differ from `base`, or from nothing, with the untracked ones.

    A submodule is named only where none of its files can be.
    """
    base = base or git(folder, "hash-object", "-t", "tree", "--stdin")
    tracked = _names(folder, *_DIFF, str(base), "--")
    changed = {*tracked, *_names(folder, "ls-files", "--others", "--exclude-standard", "-z")}
    for name in _submodules(folder):
        module = folder / name
        if _is_checked_out(module):
            inside = changed_files(module, git(folder, "rev-parse", "--verify", "--quiet", f"{base}:./{name}"))
        else:  # Git looks at nothing that is put in its empty folder.
            inside = [path.relative_to(module).as_posix() for path in module.rglob("*") if path.is_file()]
        if inside:
            changed = changed - {name} | {f"{name}/{file}" for file in inside}
    return sorted(changed)


def changed_in_git(folder: Path, base: str) -> list[str]:
    """The files that differ from `base` in the index or in HEAD, whatever the disk holds."""
    return sorted({*_names(folder, *_DIFF, "--cached", base, "--"), *_names(folder, *_DIFF, base, "HEAD", "--")})


def committed_since_added(folder: Path, name: str) -> list[str]:
    """The files that were changed by the commit that first added `name`, unless it is the first of all, or since."""
    added = _answer(folder, "log", "--follow", "--diff-filter=A", "--format=%H", "--", f":(literal){name}").split()
    if not added:
        return []
    return _names(folder, *_DIFF, commit_named(folder, f"{added[-1]}^") or added[-1], "HEAD", "--")


def deleted_markdown(folder: Path) -> list[str]:
    return _names(folder, *_DIFF, "--diff-filter=D", "HEAD", "--", ":(icase)*.md")


def unmerged_files(folder: Path) -> list[str]:
    """Anywhere in the repository, even above `folder`. Outside a repository there are none."""
    return sorted(
        {
            lead + entry.partition("\t")[2]
            for lead in _checkouts(folder)
            for entry in (git(folder / lead, "ls-files", "--unmerged", "-z", ":/") or "").split("\0")
            if entry
        }
    )


def has_commits_to_apply(folder: Path) -> bool:
    """Whether a rebase, a cherry-pick or their like has stopped part of the way."""
    asked = [word for name in _UNDER_WAY for word in ("--git-path", name)]
    return any(
        is_there(folder / lead / name)
        for lead in _checkouts(folder)
        for name in (git(folder / lead, "rev-parse", *asked) or "").splitlines()
    )


def tracked_files(folder: Path) -> dict[str, bool]:
    """Each with whether git looks at it for changes. What a sparse checkout leaves out cannot have any."""
    return {
        lead + line[2:]: line[0].isupper() and not (line[0] == "S" and is_there(folder / lead / line[2:]))
        for lead in _checkouts(folder)
        for line in _names(folder / lead, "ls-files", "-v", "-z")
    }


def _checkouts(folder: Path) -> Iterator[str]:
    """What leads from `folder` to the names of its own files, and to those of each submodule at any depth."""
    yield ""
    for name in _submodules(folder):
        if _is_checked_out(folder / name):
            yield from (f"{name}/{lead}" for lead in _checkouts(folder / name))


def _submodules(folder: Path) -> set[str]:
    entries = (git(folder, "ls-files", "--stage", "-z") or "").split("\0")
    return {entry.partition("\t")[2] for entry in entries if entry.startswith(SUBMODULE)}


def _is_checked_out(submodule: Path) -> bool:
    return is_there(submodule / ".git")


def is_shallow(folder: Path) -> bool:
    return _answer(folder, "rev-parse", "--is-shallow-repository") == "true"


def _names(folder: Path, *arguments: str) -> list[str]:
    return [name for name in _answer(folder, *arguments).split("\0") if name]


def _answer(folder: Path, *arguments: str) -> str:
    if (output := git(folder, *arguments)) is None:
        raise WorkspaceError(f"{folder}: git could not list the changes; try `git status` there")
    return output
