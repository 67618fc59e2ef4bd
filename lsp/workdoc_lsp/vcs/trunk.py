"""Finds a repository's trunk, and where the checked-out commit meets it."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_text
from workdoc_lsp.vcs.git import git, reflog

_USUAL_NAMES = ("main", "master", "trunk", "develop")


class Trunk(NamedTuple):
    """The branch into which work is merged, as seen from one commit."""

    name: str | None
    tips: list[str]
    """Its commits here and on each remote."""
    branch: str | None
    """The branch that is checked out."""
    is_current: bool
    """The work is done on the trunk itself."""
    meeting: str | None
    """The newest commit of the trunk that the checkout has."""


def find_trunk(root: Path, head: str) -> Trunk:
    """Where there are several, such as `main` and `develop`, it is the one that `head` has most of."""
    refs, branch = _refs(root), git(root, "symbolic-ref", "--quiet", "--short", "HEAD")
    name = branch if branch in _USUAL_NAMES else _name(root, refs) or branch
    trunk = _trunk_named(root, name, _tips(refs, name) + _last_fetched(root, name), head, branch)
    for other in _USUAL_NAMES if not trunk.is_current else ():
        if other != name and (tips := _tips(refs, other)):
            nearer = _trunk_named(root, other, tips, head, branch)
            trunk = nearer if _is_beyond(root, nearer.meeting, trunk.meeting) else trunk
    return trunk


def stacked_on(root: Path, trunk: Trunk, head: str, base: str) -> str | None:
    """The newest commit that `head` has of the branch from which its own was made, if that is beyond the trunk.

    If the work, which began at `base`, was begun on that branch, then that is the work's own.
    """
    log = reflog(root, f"refs/heads/{trunk.branch}") if trunk.branch and not trunk.is_current else []
    if not log or not (made := re.fullmatch(r"branch: Created from (\S+)", log[-1][1])):
        return None
    left = (old for old, new in _switches(root) if new == trunk.branch)
    source = next(left, "") if made[1] == "HEAD" else made[1]
    refs = _refs(root)
    names = {_branch_of(ref) for ref, _, _ in refs if f"/{ref}".endswith(f"/{source}")} - {trunk.branch, trunk.name}
    tips = [tip for name in names for tip in _tips(refs, name)]
    meeting = git(root, "merge-base", head, *tips) if tips and is_ancestor(root, log[-1][0], base) else None
    return meeting if _is_beyond(root, meeting, trunk.meeting) else None


def _trunk_named(root: Path, name: str | None, tips: list[str], head: str, branch: str | None) -> Trunk:
    merging = git(root, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
    if not tips or name == branch:
        return Trunk(name, tips, branch, True, merging or head)
    meeting = git(root, "merge-base", head, *tips)
    # A merge that is not committed yet has put its files on the disk.
    if merging and (further := git(root, "merge-base", merging, *tips)) and is_ancestor(root, meeting, further):
        meeting = further
    return Trunk(name, tips, branch, not branch and not merging and is_ancestor(root, head, meeting), meeting)


def trunk_at(root: Path, head: str, base: str) -> Trunk:
    """For a branch that is to be merged into `base`."""
    return Trunk(None, [base], None, False, git(root, "merge-base", head, base))


def is_ancestor(root: Path, commit: str | None, of: str | None) -> bool:
    return bool(commit and of) and git(root, "merge-base", "--is-ancestor", str(commit), str(of)) is not None


def _is_beyond(root: Path, commit: str | None, other: str | None) -> bool:
    return commit != other and is_ancestor(root, other, commit)


def _refs(root: Path) -> list[list[str]]:
    listed = git(root, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes")
    return [line.split(" ") for line in (listed or "").splitlines()]


def _tips(refs: list[list[str]], name: str | None) -> list[str]:
    return [commit for ref, commit, _ in refs if _branch_of(ref) == name]


def _last_fetched(root: Path, name: str | None) -> list[str]:
    """A pull from an address moves no remote's branch."""
    with suppress(WorkspaceError):
        fetched = read_text(root / (git(root, "rev-parse", "--git-path", "FETCH_HEAD") or ""))
        found = re.findall(rf"^(\w+)\t\tbranch '{re.escape(name or '')}' of ", fetched, re.M)
        return [commit for commit in found if git(root, "cat-file", "-e", commit) is not None]
    return []


def _switches(root: Path) -> list[tuple[str, str]]:
    """From which branch to which this checkout has moved, oldest first."""
    lines = (how for _, how in reversed(reflog(root, "HEAD")))
    return re.findall(r"^checkout: moving from (\S+) to (\S+)$", "\n".join(lines), re.M)


def _name(root: Path, refs: list[list[str]]) -> str | None:
    """What a remote calls its default branch, or a usual name, or else the first branch that this checkout had."""
    defaults = sorted((not ref.startswith("refs/remotes/origin/"), target) for ref, _, target in refs if target)
    if defaults:
        return _branch_of(defaults[0][1])
    names = {_branch_of(ref) for ref, _, _ in refs}
    if usual := next((name for name in _USUAL_NAMES if name in names), None):
        return usual
    left = [old for old, _ in _switches(root)]
    # In a linked worktree, the main checkout has it.
    main = git(root, "symbolic-ref", "--quiet", "--short", "main-worktree/HEAD")
    return next((name for name in [git(root, "config", "init.defaultBranch"), *left, main] if name in names), None)


def _branch_of(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
