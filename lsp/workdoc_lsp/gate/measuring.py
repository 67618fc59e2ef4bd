"""Measures what a plan's work has changed, by comparing the project with where that work began."""

from collections.abc import Callable
from pathlib import Path

from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import step_names
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.start import Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.beginning import commit_before_work, files_at, without_earlier_changes
from workdoc_lsp.gate.drift import Changes
from workdoc_lsp.gate.ignored_files import compare_ignored
from workdoc_lsp.gate.protection import is_planned_as
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.state import identity
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.snapshots import differing

OnlyInstalled = Callable[[Path, Callable[[Path], str | None]], list[Path]]
"""Given a root and its files' earlier texts, the files that only `workdoc init` has changed."""
_SHALLOW = "This is a shallow clone, which lacks the commit at which the work began. Run `git fetch --unshallow`"


def measure(found: Found, checkout: Checkout, installed: OnlyInstalled, base: str | None = None) -> Changes:
    """`base` names a commit to compare with, in place of the work's start."""
    plan, project, root = found.plan, found.project, checkout.root
    start, since = _start(found, checkout, base)
    if (before := files_at(start, checkout)) is None:
        raise WorkspaceError(_why_lost(start, checkout))
    now = checkout.now
    own = {project.name_of(each) for each in (found.path, real_path(found.path)) if project.holds(each.parent)}
    differs = [name for name in differing(before, now.files) if name not in own]
    changed = without_earlier_changes(differs, start, now.files)

    def at_start(file: Path) -> str | None:
        return git.git(root, "show", f"{start.commit}:./{project.name_of(file)}") if start.commit else None

    in_git = (
        [now.staged, checkout.at(checkout.head)] if start.commit and checkout.head and terms_of(plan).protected else []
    )
    only_in_git = {name for files in in_git for name in differing(before, files)} - {*differs, *own}
    exempt = set(filter(checkout.is_plan, changed))
    if any(name.startswith(".") for name in changed):
        exempt |= {project.name_of(file) for file in installed(root, at_start) if project.holds(file)}
    done = set(start.done)
    if base and own and (earlier := at_start(found.path)):
        done = {
            name for name, step in step_names(parse(earlier).in_dialect(plan.dialect)).items() if step.state == "done"
        }
    targets = [target for step in plan.work.steps if step.state == "done" for target in step.targets]
    unseen = {each for each in targets if any(is_planned_as(each, name) for name in own)}
    unseen |= git.ignored(root, targets) if targets and checkout.is_repository else set()
    ignored = compare_ignored(identity(found.path), plan, checkout)
    return Changes(
        root,
        since,
        sorted({*changed, *ignored.changed}),
        now.files.keys(),
        {*before, *ignored.names, *own},
        sorted(only_in_git),
        exempt,
        unseen,
        [step for name, step in step_names(plan).items() if name in done],
        ignored.doubts,
    )


def _start(found: Found, checkout: Checkout, base: str | None) -> tuple[Start, str]:
    if base:
        if not (commit := git.commit_named(checkout.root, base)):
            raise WorkspaceError(f"--base {base}: git knows no such commit")
        return Start(commit), base
    if start := found.plan.work.start:
        return start, "the work began" + (f" (at {start.commit})" if start.commit else "")
    if not checkout.head:
        lacks = "has no commit" if checkout.is_repository else "is not in a git repository"
        raise WorkspaceError(
            f"{checkout.root} {lacks}, and the plan has no record of where its work began. Ask the human to run "
            "`workdoc approve`, which makes one"
        )
    if git.is_shallow(checkout.root):
        raise WorkspaceError(_SHALLOW)
    commit = commit_before_work(found.path, found.plan, checkout)
    return Start(commit), "HEAD" if commit == checkout.head else str(commit)


def _why_lost(start: Start, checkout: Checkout) -> str:
    if start.commit and git.is_shallow(checkout.root):
        return _SHALLOW
    what = f"commit {start.commit}, which is not in this repository. Fetch it, or ask"
    what = what if start.commit else "a snapshot that is not in .workdoc/. Ask"
    return f"The work began at {what} the human to approve the plan again"
