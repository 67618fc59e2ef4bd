"""Finds a repository's trunk, and where the checked-out commit meets it."""

import re
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.vcs.git import git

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
    listed = git(root, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes")
    refs = [line.split(" ") for line in (listed or "").splitlines()]
    branch = git(root, "symbolic-ref", "--quiet", "--short", "HEAD")
    name = _name(root, refs) or branch
    tips = [commit for ref, commit, _ in refs if _branch_of(ref) == name]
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


def _name(root: Path, refs: list[list[str]]) -> str | None:
    """What a remote calls its default branch, or a usual name, or else the first branch that this checkout had."""
    defaults = sorted((not ref.startswith("refs/remotes/origin/"), target) for ref, _, target in refs if target)
    if defaults:
        return _branch_of(defaults[0][1])
    names = {_branch_of(ref) for ref, _, _ in refs}
    if usual := next((name for name in _USUAL_NAMES if name in names), None):
        return usual
    left = re.findall(r"^checkout: moving from (\S+) to", git(root, "log", "-g", "--format=%gs", "HEAD") or "", re.M)
    # In a linked worktree, the main checkout has it.
    main = git(root, "symbolic-ref", "--quiet", "--short", "main-worktree/HEAD")
    return next(
        (name for name in [git(root, "config", "init.defaultBranch"), *left[::-1], main] if name in names), None
    )


def _branch_of(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]
