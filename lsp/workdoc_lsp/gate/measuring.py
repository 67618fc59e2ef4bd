"""Measures what a plan's work has changed, by comparing the project with where that work began."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.approval import step_names
from workdoc_grammar.queries.screening import plan_in
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.globs import is_planned_as
from workdoc_grammar.work.start import Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.beginning import begun_steps, files_at, unlike_record, unrecorded_start, usable_start
from workdoc_lsp.gate.drift import Changes
from workdoc_lsp.gate.ignored_files import compare_ignored
from workdoc_lsp.gate.other_plans import other_plans, work_of
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.state import identity
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout, CommittedCheckout
from workdoc_lsp.vcs.ownership import Baseline, Us, copied_from_trunk, without_our_work

OnlyInstalled = Callable[[Path, Callable[[Path], str | None]], list[Path]]
"""Given a root and its files' earlier texts, the files that only `workdoc init` has changed."""
_MOST_NAMED = 10
_SHALLOW = "This is a shallow clone, which lacks the commit at which the work began. Run `git fetch --unshallow`"


def measure(found: Found, checkout: Checkout, installed: OnlyInstalled, base: str | None = None) -> Changes:
    """`base` names a commit to compare with, in place of the work's start."""
    plan, project, root = found.plan, checkout.project, checkout.root
    start, since, doubts = _start(found, checkout, base)
    now, own = checkout.now, names_of(found)
    us, first = _us(plan, own, root), files_at(start, checkout) or {}
    baseline = without_our_work(checkout, start.commit, us) if start.commit and not base else Baseline(first, {})
    before = baseline.files
    differs = [name for name in baseline.changed_in(now.files) if name not in own]
    changed = unlike_record(differs, start.changed, before, checkout)
    protection = Protection(terms_of(plan), root)
    strays = [name for name in changed if protection.forbids(name) or protection.outside_scope([name])]
    if strays and not base:
        others = other_plans(checkout, own, found.path)
        theirs = {name for other in others for name in work_of(other, strays, start, before, checkout)}
        theirs |= copied_from_trunk(checkout, strays, us)
        changed = [name for name in changed if name not in theirs]

    def at_start(file: Path) -> str | None:
        return git.git(root, "show", f"{start.commit}:./{project.name_of(file)}") if start.commit else None

    in_git = (
        [now.staged, checkout.at(checkout.head)] if start.commit and checkout.head and terms_of(plan).protected else []
    )
    only_in_git = {
        name for files in in_git for name in baseline.changed_in(files) if files.get(name) != first.get(name)
    }
    only_in_git -= {*differs, *own}
    gone = [root / name for name in changed if name not in now.files and name.lower().endswith(MARKDOWN_SUFFIXES)]
    exempt = set(filter(checkout.is_plan, changed))
    exempt |= {project.name_of(file) for file in gone if plan_in(at_start(file) or "", project.place_of(file))}
    if any(name.startswith(".") for name in changed):
        exempt |= {project.name_of(file) for file in installed(root, at_start) if project.holds(file)}
    done = set(start.done)
    if base and own and (earlier := at_start(root / own[0])):
        done = {
            name for name, step in step_names(parse(earlier).in_dialect(plan.dialect)).items() if step.state == "done"
        }
    targets = [target for step in plan.work.steps if step.state == "done" for target in step.targets]
    unseen = {each for each in targets if any(is_planned_as(each, name) for name in [*own, *baseline.landed])}
    unseen |= git.ignored(root, targets) if targets and checkout.is_repository else set()
    ignored = compare_ignored(identity(found.path), plan, checkout, is_copy=root != found.project.root)
    return Changes(
        root,
        since,
        sorted({*changed, *ignored.changed, *_through_links(changed, protection, root)}),
        now.files.keys(),
        {*before, *ignored.names, *own},
        sorted(only_in_git),
        exempt,
        unseen,
        [step for name, step in step_names(plan).items() if name in done],
        [*doubts, *([] if isinstance(checkout, CommittedCheckout) else ignored.doubts)],
        before,
    )


def _through_links(changed: list[str], protection: Protection, root: Path) -> Iterator[str]:
    """A link that is listed as unchanged has changed if what it leads to has, unless the plan names that."""
    for name in (name.strip("/") for entry in protection.entries for name in entry.names) if changed else ():
        if os.path.islink(root / name):  # noqa: PTH114 - It takes any words for a name, and never raises.
            target = real_path(root / name)
            if any((real_path(root) / each).is_relative_to(target) for each in protection.outside_scope(changed)):
                yield name


def _us(plan: Plan, names: list[str], root: Path) -> Us:
    def progress_in(text: str) -> object:
        steps = parse(text).in_dialect(plan.dialect).work.steps
        return [(step.state, [each.record for each in step.evidence]) for step in steps if step.state != "pending"]

    signers = {each.signer for each in plan.work.approvals if each.signer}
    return Us(signers or {git.configured_name(root)}, names, progress_in)


def names_of(found: Found) -> list[str]:
    """The plan's names in its project, which are also those of its copy in another worktree."""
    project = found.project
    return [project.name_of(each) for each in (found.path, real_path(found.path)) if project.holds(each.parent)]


def _start(found: Found, checkout: Checkout, base: str | None) -> tuple[Start, str, list[str]]:
    """With that in words, and any doubt about it."""
    if base:
        if not (commit := git.commit_named(checkout.root, base)):
            raise WorkspaceError(f"--base {base}: git knows no such commit")
        return Start(commit), base, []
    if recorded := found.plan.work.start:
        if not (start := usable_start(recorded, found.plan, found.path, checkout)):
            raise WorkspaceError(_why_lost(recorded, checkout))
        return start, "the work began" + (f" (at {start.commit})" if start.commit else ""), []
    if not checkout.head:
        lacks = "has no commit" if checkout.is_repository else "is not in a git repository"
        raise WorkspaceError(
            f"{checkout.root} {lacks}, and the plan has no record of where its work began. Ask the human to run "
            "`workdoc approve`, which makes one"
        )
    if git.is_shallow(checkout.root):
        raise WorkspaceError(_SHALLOW)
    commit, unsure = unrecorded_start(found.path, found.plan, begun_steps(found.plan), checkout)
    doubt = (
        f"A recent commit changed {listed(unsure[:_MOST_NAMED])}, listed as unchanged, and nothing records whether "
        "this work had begun. If it was for this plan, restore it. If not, ask the human to run `workdoc approve`."
    )
    return Start(commit), "HEAD" if commit == checkout.head else str(commit), [doubt] if unsure else []


def _why_lost(start: Start, checkout: Checkout) -> str:
    if start.commit and git.is_shallow(checkout.root):
        return _SHALLOW
    what = f"commit {start.commit}, which is not in this repository. Fetch it, or ask"
    what = what if start.commit else "a snapshot that is not in .workdoc/. Ask"
    return f"The work began at {what} the human to approve the plan again"
