"""Finds drift: the difference between the files that git says changed and those that the plan lists."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.work.approvals import Approval
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.protection import Protection, is_planned_as
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.project import Project
from workdoc_lsp.vcs import git

OnlyInstalled = Callable[[Path, Callable[[Path], str | None]], list[Path]]
"""Given a root and its files' earlier texts, the files that only `workdoc init` has changed."""


class Drift(NamedTuple):
    since: str
    changed: list[str]
    unplanned: list[str]
    untouched: list[str]
    """The targets of steps that are done, where nothing changed."""
    forbidden: list[str]
    doubts: tuple[str, ...] = ()
    """Why the lists above may be short of something, each with the next thing to do."""

    @property
    def is_any(self) -> bool:
        return bool(self.forbidden or self.unplanned or self.untouched or self.doubts)


class Unseen(NamedTuple):
    """What is known of the protected files that git ignores."""

    names: Sequence[str] = ()
    changed: Sequence[str] = ()
    doubts: Sequence[str] = ()


def find_drift(
    plan: Plan, path: Path, project: Project, ignored: Unseen, installed: OnlyInstalled, base: str | None = None
) -> Drift | None:
    """None outside a repository."""
    root, work = project.root, plan.work
    if not git.is_repository(root):
        return None
    commit, since, done_before = _base(plan, root, base)

    def at_base(file: Path) -> str | None:
        return git.git(root, "show", f"{commit}:./{project.name_of(file)}") if commit else None

    own_names = {project.name_of(each) for each in (path, real_path(path)) if project.holds(each.parent)}
    changed = [name for name in git.changed_files(root, commit) if name not in own_names]
    if project.holds(path.parent) and (earlier := at_base(path)):
        done_before |= {
            step.number or step.text
            for step in parse(earlier).in_dialect(plan.dialect).work.steps
            if step.state == "done"
        }

    protection = Protection(work, project)
    # Before the first commit every file is new to git, which cannot say that one was touched.
    forbidden = [name for name in changed if commit and protection.forbids(name)]
    unplanned = [name for name in changed if name not in forbidden and not protection.expects(name)]
    if unplanned:
        ours = [project.name_of(file) for file in installed(root, at_base) if project.holds(file)]
        unplanned = [name for name in unplanned if name not in ours]
    untouched = [
        target
        for step in work.steps
        if step.state == "done" and (step.number or step.text) not in done_before
        for target in step.targets
        if not any(is_planned_as(target, name) for name in [*changed, *own_names])
    ]
    unseen = git.ignored(root, untouched) if untouched else set()
    doubts = [*protection.doubts(path, changed, ignored.names), *ignored.doubts]
    if commit:
        doubts += [
            f"{name} is listed as unchanged, and a change to it is staged or committed. Commit the restored file."
            for name in git.changed_in_git(root, commit)
            if name not in changed and protection.forbids(name)
        ]
    if work.file_entries and not base:
        doubts += _doubts_of_base(plan, path, project, protection, commit)
    untouched = [name for name in dict.fromkeys(untouched) if name not in unseen]
    changed, forbidden = (sorted({*names, *ignored.changed}) for names in (changed, forbidden))
    return Drift(since, changed, unplanned, untouched, forbidden, tuple(doubts))


def last_approval(plan: Plan) -> Approval | None:
    return next((entry for entry in reversed(plan.work.approvals) if entry.verdict == "approved"), None)


def _doubts_of_base(
    plan: Plan, path: Path, project: Project, protection: Protection, commit: str | None
) -> Iterator[str]:
    """Whatever may hide a change that was committed."""
    root, approval = project.root, last_approval(plan)
    if git.is_shallow(root):
        yield "This is a shallow clone, which may hide what has changed. Run `git fetch --unshallow`."
    elif approval and approval.commit:
        if not git.commit_named(root, approval.commit):
            yield (
                f"The approval's commit, {approval.commit}, is not in this repository, so what has changed since is "
                "not known. Fetch it, or ask the human to approve the plan again."
            )
    elif not commit:
        if protection.entries:
            yield "Git finds no commit to compare the unchanged files with. Make one, and have the plan approved on it."
    elif approval:
        yield (
            "The approval names no base commit, so what was committed since is not known. Ask the human to run "
            "`workdoc approve`."
        )
    elif protection.entries and project.holds(path.parent):
        names = [project.name_of(path), *_former_names(plan, root)]
        committed = dict.fromkeys(file for name in names for file in git.committed_since_added(root, name))
        for name in filter(protection.forbids, committed):
            yield (
                f"{name} is listed as unchanged, and a commit has changed it since the plan was added. Undo that, or "
                "ask the human to approve the plan."
            )


def _former_names(plan: Plan, root: Path) -> Iterator[str]:
    """Git follows a rename only once it is committed. Until then, a deleted file with its title may be the plan."""
    for name in git.deleted_markdown(root):
        if parse(git.git(root, "show", f"HEAD:./{name}") or "").title == plan.title:
            yield name


def _base(plan: Plan, root: Path, named: str | None) -> tuple[str | None, str, set[str]]:
    """The commit to compare with, how to say so, and the steps known to be done by then."""
    if named:
        if not (commit := git.commit_named(root, named)):
            raise WorkspaceError(f"--base {named}: git knows no such commit")
        return commit, named, set()
    approval = last_approval(plan)
    if approval and approval.commit and (commit := git.commit_named(root, approval.commit)):
        return commit, f"the approval (at {commit})", set(approval.done_before)
    lost = (
        f" (the approval's commit, {approval.commit}, is not in this repository)"
        if approval and approval.commit
        else ""
    )
    commit = git.commit_named(root)
    return commit, ("HEAD" if commit else "the start (there is no commit yet)") + lost, set()
