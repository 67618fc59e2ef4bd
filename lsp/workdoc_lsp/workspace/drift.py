"""What git says changed, against what the plan said would."""

from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.work.files import covers
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace import git
from workdoc_lsp.workspace.files import real_path
from workdoc_lsp.workspace.project import Project


class Drift(NamedTuple):
    since: str
    changed: list[str]
    unplanned: list[str]
    untouched: list[str]
    """The targets of steps that are done, where nothing changed."""
    forbidden: list[str]

    @property
    def is_any(self) -> bool:
        return bool(self.forbidden or self.unplanned or self.untouched)


def find_drift(plan: Plan, path: Path, project: Project, base: str | None = None) -> Drift | None:
    """None outside a repository."""
    root, work = project.root, plan.work
    if not git.is_repository(root):
        return None
    commit, since, done_before = _base(plan, root, base)
    own_names = {project.name_of(each) for each in (path, real_path(path)) if project.holds(each.parent)}
    changed = [name for name in git.changed_files(root, commit) if name not in own_names]
    if (
        commit
        and project.holds(path.parent)
        and (earlier := git.git(root, "show", f"{commit}:./{project.name_of(path)}"))
    ):
        done_before |= {
            step.number or step.text
            for step in parse(earlier).in_dialect(plan.dialect).work.steps
            if step.state == "done"
        }

    planned = {file.name for file in work.files if file.changes}
    planned |= {named.name for step in work.unskipped_steps for named in paths_in(step.text)}
    # A file that is listed to change is an exception to a folder that is listed to stay.
    exceptions = {file.name for file in work.files if file.changes} - {f.name for f in work.files if not f.changes}
    # Before the first commit every file is new to git, which cannot say that one was touched.
    staying = [file for file in work.files if not file.changes] if commit else []
    forbidden = [name for name in changed if name not in exceptions and any(file.covers(name) for file in staying)]
    unplanned = [name for name in changed if name not in forbidden and not any(_is(p, name) for p in planned)]
    untouched = [
        target
        for step in work.steps
        if step.state == "done" and (step.number or step.text) not in done_before
        for target in step.targets
        if not any(_is(target, name) for name in [*changed, *own_names])
    ]
    unseen = git.ignored(root, untouched) if untouched else set()
    return Drift(
        since, changed, unplanned, [name for name in dict.fromkeys(untouched) if name not in unseen], forbidden
    )


def _is(planned: str, name: str) -> bool:
    return covers(planned, name) or ("/" not in planned and name.endswith(f"/{planned}"))


def _base(plan: Plan, root: Path, named: str | None) -> tuple[str | None, str, set[str]]:
    """The commit to compare with, how to say so, and the steps known to be done by then."""
    if named:
        if not (commit := git.commit_named(root, named)):
            raise WorkspaceError(f"--base {named}: git knows no such commit")
        return commit, named, set()
    approval = next((entry for entry in reversed(plan.work.approvals) if entry.verdict == "approved"), None)
    if approval and approval.commit and (commit := git.commit_named(root, approval.commit)):
        return commit, f"the approval (at {commit})", set(approval.done_before)
    lost = (
        f" (the approval's commit, {approval.commit}, is not in this repository)"
        if approval and approval.commit
        else ""
    )
    commit = git.commit_named(root)
    return commit, ("HEAD" if commit else "the start (there is no commit yet)") + lost, set()
