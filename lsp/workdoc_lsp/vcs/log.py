"""Reads which files each commit changed."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.vcs.git import git, run, split

_COMMIT = "\x01"


class Change(NamedTuple):
    """What a commit did to one file."""

    status: str
    """`A`, `M` or `D`, or `R` for a rename that changed nothing else."""
    name: str
    old_name: str | None = None


class Commit(NamedTuple):
    id: str
    is_root: bool
    changes: list[Change]


def commits_between(root: Path, old: str | None, new: str, most: int) -> list[str] | None:
    """The newest that `new` has and `old` lacks, oldest first and without merges. None if git does not know either."""
    span = [new, *([f"^{old}"] if old else [])]
    listed = git(root, "rev-list", "--no-merges", "--topo-order", "--reverse", f"-{most}", *span, "--")
    return None if listed is None else listed.split()


def read_commits(root: Path, ids: list[str]) -> Iterator[Commit]:
    """A partial clone lacks the contents by which git knows a rename with changes, and gets only the exact ones."""
    options = ["--stdin", "--no-walk=unsorted", "--root", "--name-status", "--relative", "--no-show-signature", "-z"]
    command, given = ["log", *options, f"--format={_COMMIT}%H %P"], "\n".join([*ids, ""]).encode()
    try:
        output = run(root, *command, "-M", stdin=given)
    except WorkspaceError:
        output = run(root, *command, "-M100%", stdin=given)
    for entry in output.split(_COMMIT.encode())[1:]:
        head, *fields = split(entry)
        yield Commit(head.split()[0], len(head.split()) == 1, list(_changes(fields)))


def staged_renames(root: Path) -> list[Change]:
    options = ("--cached", "-M", "--name-status", "--diff-filter=R", "--relative", "-z")
    output = git(root, "diff-index", *options, "HEAD", "--", ".")
    return list(_changes(list(filter(None, (output or "").split("\0")))))


def uncommitted(root: Path, names: list[str]) -> set[str]:
    """Those that are not as HEAD has them."""
    paths = ["--", *(f":(literal){name}" for name in names)]
    changed = git(root, "diff", "--name-only", "--no-ext-diff", "--relative", "-z", "HEAD", *paths) or ""
    return {*changed.split("\0"), *(git(root, "ls-files", "--others", "-z", *paths) or "").split("\0")} & {*names}


def _changes(fields: list[str]) -> Iterator[Change]:
    remaining = iter(fields)
    for status in (each.strip() for each in remaining):
        old_name = next(remaining) if status[0] == "R" else None
        yield Change("R" if status == "R100" else status if status in "AD" else "M", next(remaining), old_name)
