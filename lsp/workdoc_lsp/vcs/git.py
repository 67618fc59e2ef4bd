"""Runs git, and asks it small questions. Nothing here writes to the user's repository."""

import getpass
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from workdoc_grammar.edits.approvals import Signature
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.programs import find_program

_UNDER_WAY = ("rebase-merge", "rebase-apply", "sequencer", "CHERRY_PICK_HEAD", "REVERT_HEAD")
# Git sets these for its hooks. They would mislead a call in a submodule or another worktree.
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
# A partial clone fetches what it lacks, by a program that its settings name.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_NO_PROGRAMS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_SECONDS = 120


def run(folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] = {}) -> bytes:
    """Git's output. If it fails, raises WorkspaceError in git's own words."""
    if not (program := find_program("git")):
        raise WorkspaceError("git is not installed, or not on PATH")
    command = [program, "--no-optional-locks", *_NO_PROGRAMS, *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS}
    environment |= _NO_FETCHING | dict(variables)
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=stdin, capture_output=True, timeout=_SECONDS, check=False
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise WorkspaceError(f"{folder}: git did not run to its end: {error}") from error
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[:400]
        raise WorkspaceError(f"{folder}: git says: {said.rstrip('.') or f'exit status {done.returncode}'}")
    return done.stdout


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str | None:
    """For a question that git answers by failing: its output, or None."""
    with suppress(WorkspaceError):
        return run(folder, *arguments, stdin=stdin).decode(errors="replace").removesuffix("\n")
    return None


def split(output: bytes) -> list[str]:
    """The entries of output that was asked for with `-z`."""
    return list(filter(None, os.fsdecode(output).split("\0")))


def joined(entries: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(entry) + b"\0" for entry in entries)


@contextmanager
def empty_repository() -> Iterator[Path]:
    """A temporary repository, with which git can work in any folder."""
    try:
        with tempfile.TemporaryDirectory(prefix="workdoc-") as scratch:
            repository = Path(scratch)
            (repository / "HEAD").write_bytes(b"ref: refs/heads/main\n")
            for name in ("objects", "refs"):
                (repository / name).mkdir()
            yield repository
    except OSError as error:
        raise WorkspaceError(f"{error.filename or 'a temporary folder'}: {error.strerror or error}") from error


def is_checkout(folder: Path) -> bool:
    return is_there(folder / ".git" / "HEAD") or (is_there(folder / ".git") and (folder / ".git").is_file())


def commit_named(folder: Path, name: str = "HEAD") -> str | None:
    return git(folder, "rev-parse", "--verify", "--quiet", "--short", "--end-of-options", f"{name}^{{commit}}")


def signature(folder: Path) -> Signature:
    today = datetime.now(UTC).astimezone().date().isoformat()
    return Signature(_user_name(folder), today, commit_named(folder))


def configured_name(folder: Path) -> str:
    return (git(folder, "config", "user.name") or "").strip()


def _user_name(folder: Path) -> str:
    try:
        return configured_name(folder) or getpass.getuser()
    except (KeyError, OSError, ImportError) as error:  # Which of them depends on the system and on Python's version.
        raise WorkspaceError("there is no name to sign with; set one with `git config user.name NAME`") from error


def ignored(folder: Path, names: Sequence[str]) -> set[str]:
    """Those of `names` whose changes git does not see."""
    asked = joined(f"./{name}" for name in names if _is_plainly_inside(folder, name))
    said = git(folder, "check-ignore", "-z", "--stdin", stdin=asked) or ""
    return {name.removeprefix("./") for name in said.split("\0") if name}


def _is_plainly_inside(folder: Path, name: str) -> bool:
    """Git answers for no name at all if one leads out of the folder, through a link or into a submodule."""
    path = PurePosixPath(name)
    between = [folder / parent for parent in path.parents[:-1]]
    is_outside = path.is_absolute() or ".." in path.parts
    return not is_outside and not any(os.path.islink(each) or is_checkout(each) for each in between)  # noqa: PTH114


def ignored_entries(folder: Path, within: Iterable[str] = ()) -> list[str]:
    """The ignored files and folders that are there, without what those folders hold."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z", "--")
    return [
        name.rstrip("/")
        for name in split(run(folder, "ls-files", *options, *(f":(literal,icase){each}" for each in within)))
    ]


def unmerged_files(folder: Path) -> list[str]:
    """Anywhere in the repository, even above `folder`."""
    return sorted({entry.partition("\t")[2] for entry in split(run(folder, "ls-files", "--unmerged", "-z", ":/"))})


def has_commits_to_apply(folder: Path) -> bool:
    """Whether a rebase, a cherry-pick or their like has stopped part of the way."""
    asked = [word for name in _UNDER_WAY for word in ("--git-path", name)]
    return any(is_there(folder / name) for name in (git(folder, "rev-parse", *asked) or "").splitlines())


def reflog(folder: Path, of: str) -> list[tuple[str, str]]:
    """Each commit that a ref has had, with how it came to, newest first."""
    lines = (git(folder, "log", "-g", "--no-show-signature", "--format=%H %gs", of, "--") or "").splitlines()
    return [(commit, how) for commit, _, how in (line.partition(" ") for line in lines)]


def is_shallow(folder: Path) -> bool:
    return git(folder, "rev-parse", "--is-shallow-repository") == "true"


def shallow_edges(folder: Path) -> list[str]:
    """The commits at which a shallow clone's history is cut off."""
    with suppress(OSError):
        return (folder / (git(folder, "rev-parse", "--git-path", "shallow") or "")).read_text().split()
    return []


def is_known_content(path: Path) -> bool:
    """Whether git has stored this very text, as it has for one that a checkout, a merge or a stash wrote."""
    blob = git(path.parent, "hash-object", "--no-filters", "--", path.name)
    text = git(path.parent, "hash-object", "--", path.name)
    return any(each and git(path.parent, "cat-file", "-e", each) is not None for each in {blob, text})
