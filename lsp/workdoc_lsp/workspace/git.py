"""What we ask git. Only a command that the user gave leads here, never opening or saving a plan."""

import getpass
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from workdoc_grammar.edits.approvals import Signature
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace.processes import find_program


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str | None:
    """Its output, or None if it failed or is not installed."""
    program = find_program("git")
    if not program:
        return None
    command = [program, "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, timeout=120, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode(errors="replace").removesuffix("\n")


def is_repository(folder: Path) -> bool:
    return git(folder, "rev-parse", "--is-inside-work-tree") == "true"


def commit_named(folder: Path, name: str = "HEAD") -> str | None:
    return git(folder, "rev-parse", "--verify", "--quiet", "--short", "--end-of-options", f"{name}^{{commit}}")


def signature(folder: Path) -> Signature:
    today = datetime.now(UTC).astimezone().date().isoformat()
    return Signature(git(folder, "config", "user.name") or getpass.getuser(), today, commit_named(folder))


def ignored(folder: Path, names: list[str]) -> set[str]:
    """Those of `names` whose changes git does not see."""
    inside = "\0".join(name for name in names if ".." not in name.split("/"))
    return set((git(folder, "check-ignore", "-z", "--stdin", stdin=inside.encode()) or "").split("\0")) - {""}


def changed_files(folder: Path, base: str | None) -> list[str]:
    """The files under `folder` that differ from `base`, or from nothing, with the untracked ones."""
    base = base or git(folder, "hash-object", "-t", "tree", "--stdin")
    tracked = git(folder, "diff", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "-z", str(base), "--")
    untracked = git(folder, "ls-files", "--others", "--exclude-standard", "-z")
    if tracked is None or untracked is None:
        raise WorkspaceError(f"{folder}: git could not list the changes; try `git status` there")
    return sorted({*tracked.split("\0"), *untracked.split("\0")} - {""})
