"""Tells a piece of work's changes from those that the trunk brought in, by a merge, a rebase or a pull.

It works out what each file would hold if only the others had been at work. A file that holds anything else is ours.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.git import git, reflog, run, split
from workdoc_lsp.vcs.merging import Merger, State
from workdoc_lsp.vcs.snapshots import Files, differing
from workdoc_lsp.vcs.trunk import Trunk, is_ancestor, stacked_on

# How the reflog names a commit that was made in this clone, under whatever name.
_MADE_HERE = re.compile(r"(?:commit|cherry-pick|revert|am)\b|[^:]*\((?:pick|squash|fixup|reword|edit|continue)\):")
_MERGED_HERE = ": Merge made by"
_COMMIT = "\x01"
_MOST_VERSIONS = 20


class Us(NamedTuple):
    """How to know our own commits, where the clone cannot tell."""

    authors: Collection[str]
    plans: Collection[str]
    """The plan's names. A commit that changes it is the plan's work."""
    progress_in: Callable[[str], object]
    """What a text of the plan records of the work."""


class Baseline(NamedTuple):
    """The project without the work."""

    files: Files
    also: Files
    """For some files, another state that is no change of ours."""
    landed: Collection[str] = ()
    """The files of our own that have come back through the trunk."""

    def changed_in(self, files: Files) -> list[str]:
        return [name for name in differing(self.files, files) if self.also.get(name, "") != files.get(name, "gone")]


class _Commit(NamedTuple):
    id: str
    parents: list[str]
    author: str
    names: set[str]


def without_our_work(checkout: Checkout, base: str, us: Us) -> Baseline:
    """`base` is the commit at which the work began. It may have been rebased, amended or squashed since."""
    root, before = checkout.root, checkout.at(base)
    meeting = checkout.trunk and (stacked_on(root, checkout.trunk, str(checkout.head), base) or checkout.trunk.meeting)
    fork = meeting and git(root, "merge-base", base, meeting)
    if not checkout.trunk or not meeting or not fork:
        return Baseline(before, {})
    commits, merger = list(_commits(root, f"{fork}..{meeting}")), Merger(root)
    own = _own_commits(root, checkout.trunk, commits, us) if commits else set()
    old, trunk = checkout.at(fork), dict(checkout.at(meeting))
    theirs = {name for each in commits if each.id not in own for name in each.names}
    for commit in (each for each in commits if each.id in own):  # Newest first, each taken back.
        for name, was in _before(checkout, commit, merger):
            is_shared = name in theirs or any(name.startswith(f"{each}/") for each in theirs & commit.names)
            undone = (
                merger.merge(checkout.at(commit.id).get(name), trunk.get(name), was) if is_shared else old.get(name)
            )
            _put(trunk, name, undone)
    files = dict(before)
    for name in differing(old, trunk):
        _put(files, name, merger.merge(old.get(name), before.get(name), trunk.get(name)))
    # A worktree may have been made from the trunk, without the commits that the base had beyond that.
    lacking = [] if is_ancestor(root, base, checkout.head) else differing(old, before)
    landed = {name for each in commits if _looks_ours(each, us) for name in each.names}
    return Baseline(files, {name: trunk.get(name, "gone") for name in lacking}, landed)


def copied_from_trunk(checkout: Checkout, names: Sequence[str], us: Us) -> set[str]:
    """Those of `names` that hold what others gave them on the trunk after the checkout left it, as by a cherry-pick."""
    root, trunk, now = checkout.root, checkout.trunk, checkout.now.files
    if not names or not trunk or not trunk.meeting or not trunk.tips:
        return set()
    ahead = [each for each in _commits(root, f"^{trunk.meeting}", *trunk.tips) if not each.names.isdisjoint(names)]
    made = _made(reflog(root, "--all")) if ahead else set()
    ours = {name for each in ahead if each.id in made or _looks_ours(each, us) for name in each.names}
    return {
        name
        for each in ahead
        for name in each.names.intersection(names) - ours
        if checkout.at(each.id).get(name) == now.get(name)
    }


def on_earlier_trunks(checkout: Checkout, name: str, baseline: Mapping[str, str]) -> Iterator[State]:
    """What the file would hold with our change to it, had the trunk's later changes not come in. Newest first."""
    root, meeting, now = checkout.root, checkout.trunk and checkout.trunk.meeting, checkout.now.files.get(name)
    if not meeting or not now or name not in baseline:
        return
    merger = Merger(root)
    merger.learn(now, root / name)
    options = (f"-{_MOST_VERSIONS}", "--first-parent", "--diff-merges=first-parent", "--raw", "--no-abbrev")
    log = git(root, "log", *options, "--no-show-signature", "--format=", meeting, "--", f":(literal){name}") or ""
    for mode, blob in re.findall(r"^:(100\d+) \d+ (\w+)", log, re.M):
        yield merger.merge(baseline[name], now, f"{mode} {blob}")


def our_latest_commits(checkout: Checkout, last: str, after: str | None, since: int) -> list[tuple[str, set[str]]]:
    """The parent and the files of each, newest first: the branch's, or on the trunk those made here `since` then."""
    root, trunk = checkout.root, checkout.trunk
    if not trunk or not trunk.meeting:
        return []
    span = f"{after}..{last}" if after else last
    if trunk.is_current:
        made = _made(reflog(root, "--all"))
        commits = [each for each in _commits(root, f"--since=@{since} +0000", span) if each.id in made]
    else:
        commits = list(_commits(root, f"^{trunk.meeting}", span))
    return [(each.parents[0], each.names) for each in commits if each.parents]


def changed_by_merge(checkout: Checkout, commit: str, parents: list[str]) -> dict[str, State]:
    """The files in which a merge commit differs from what git would make of its parents, with what that would be."""
    return dict(_before(checkout, _Commit(commit, parents, "", set()), Merger(checkout.root)))


def _before(checkout: Checkout, commit: _Commit, merger: Merger) -> Iterator[tuple[str, State]]:
    """Each file that the commit itself changed, with what it would hold otherwise."""
    was = dict(checkout.at(commit.parents[0])) if commit.parents else {}
    for parent in commit.parents[1:]:
        fork = git(checkout.root, "merge-base", commit.parents[0], parent)
        old, other = checkout.at(fork) if fork else {}, checkout.at(parent)
        for name in differing(old, other):
            _put(was, name, merger.merge(old.get(name), was.get(name), other.get(name)))
    return ((name, was.get(name)) for name in differing(was, checkout.at(commit.id)))


def _put(files: Files, name: str, state: State) -> None:
    if state:
        files[name] = state
    else:
        files.pop(name, None)


def _commits(root: Path, *which: str) -> Iterator[_Commit]:
    """Newest first."""
    options = ("--topo-order", "--name-only", "--no-renames", "--relative", "--no-show-signature", "-z")
    output = run(root, "log", *options, f"--format={_COMMIT}%H %P%x00%an", *which, "--")
    for entry in output.split(_COMMIT.encode())[1:]:
        ids, _, rest = entry.partition(b"\0")
        author, _, names = rest.partition(b"\0")
        commit, *parents = ids.decode().split()
        yield _Commit(commit, parents, author.decode(errors="replace"), set(split(names.removeprefix(b"\n"))))


def _own_commits(root: Path, trunk: Trunk, commits: list[_Commit], us: Us) -> set[str]:
    """Those of the trunk's commits that are the work's own."""
    if not trunk.name and not trunk.is_current:
        return set()
    # A pull request that was squashed elsewhere comes back as a new commit, with the plan's records in it.
    recording = {each.id for each in commits if _records_work(root, each, us)}
    log = reflog(root, f"refs/heads/{trunk.branch}" if trunk.branch else "HEAD")
    if not trunk.is_current:
        # What was made on this branch and pushed to the trunk, or made on the trunk before this branch left it.
        earlier = _reachable(root, log[-1][0], commits) if log else set()
        return recording | _made(log) | (earlier & _made(reflog(root, "--all")) if earlier else set())
    cloned = _reachable(root, log[-1][0], commits) if log else {each.id for each in commits}
    guessed = {each.id for each in commits if each.id in cloned and _looks_ours(each, us)}
    return recording | guessed | _made(reflog(root, "--all"))


def _records_work(root: Path, commit: _Commit, us: Us) -> bool:
    def progress_at(revision: str, name: str) -> object:
        return us.progress_in(git(root, "show", f"{revision}:./{name}") or "")

    names = commit.names.intersection(us.plans)
    return any(progress_at(commit.id, name) != progress_at(f"{commit.id}^", name) for name in names)


def _looks_ours(commit: _Commit, us: Us) -> bool:
    return commit.author in us.authors or not commit.names.isdisjoint(us.plans)


def _made(log: list[tuple[str, str]]) -> set[str]:
    return {commit for commit, how in log if _MADE_HERE.match(how) or _MERGED_HERE in how}


def _reachable(root: Path, tip: str, commits: list[_Commit]) -> set[str]:
    """Those of `commits` that `tip` has, and perhaps others."""
    ids = {each.id for each in commits}
    edges = {f"^{parent}" for each in commits for parent in each.parents if parent not in ids}
    return set((git(root, "rev-list", "--stdin", stdin="\n".join([tip, *edges, ""]).encode()) or "").split())
