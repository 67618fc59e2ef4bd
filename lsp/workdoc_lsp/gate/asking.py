"""Asks the gate about a plan on disk: gathers the facts about the project, and measures drift."""

from collections.abc import Iterator

from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.work.globs import matches
from workdoc_lsp.errors import RequestError, WorkspaceError
from workdoc_lsp.gate.drift import Drift, OnlyInstalled, find_drift
from workdoc_lsp.gate.evidence import evidence_doubts
from workdoc_lsp.gate.ignored_files import compare_ignored
from workdoc_lsp.gate.ruling import Ruling, rule_on
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.state import identity
from workdoc_lsp.vcs.git import has_commits_to_apply, unmerged_files

_MOST_NAMED = 10


def ask_gate(found: Found, installed: OnlyInstalled, step_name: str | None = None, *, done: bool = False) -> Ruling:
    plan = found.plan
    try:
        step = find_step(plan, step_name) if step_name else None
    except RefusedError as refusal:
        raise RequestError(f"{refusal}.") from refusal
    forbidden, doubts = _about_files(found, installed, done=done)
    doubts += evidence_doubts(found, done=done)
    if done and (unmerged := unmerged_files(found.project.root)):
        doubts.append(f"Git has a merge conflict in {listed(unmerged[:_MOST_NAMED])}. Resolve it, then `git add` it.")
    elif done and has_commits_to_apply(found.project.root):
        doubts.append("Git has commits still to apply, so this is not the final code. `git status` says how to go on.")
    return rule_on(plan, found.findings, forbidden, step, done=done, earlier=found.earlier, doubts=doubts)


def _about_files(found: Found, installed: OnlyInstalled, *, done: bool) -> tuple[list[str], list[str]]:
    """The protected files that have changed, and the reasons to ask."""
    if not any(done or not entry.changes for entry in found.plan.work.file_entries):
        return [], []
    try:
        drift = _drift_of(found, installed)
    except WorkspaceError as error:
        return [], [f"The plan's files could not be checked. {error}."]
    if not drift:
        doubt = (
            f"The plan's files could not be checked: git finds no repository at {found.project.root}, or does not "
            "run. Run the gate in the project's repository, where `git status` works."
        )
        return [], [doubt]
    doubts = list(drift.doubts)
    if done:
        doubts += [
            f"{name} has changed, though the plan does not name it. Undo that, or have the human add it to the plan."
            for name in drift.unplanned[:_MOST_NAMED]
        ]
        if more := drift.unplanned[_MOST_NAMED:]:
            doubts.append(f"The same goes for {len(more)} more. `workdoc drift` lists them.")
        doubts += [
            f"{name} has not changed since {drift.since}, though its step is done. Change it, or ask the human."
            for name in drift.untouched
        ]
        doubts += _against_their_verbs(found, drift)
    return drift.forbidden, doubts


def _against_their_verbs(found: Found, drift: Drift) -> Iterator[str]:
    """The last step to name a file says whether it should be there."""
    last = {path.name: step for step in found.plan.work.unskipped_steps for path in paths_in(step.text)}
    for name, step in last.items():
        if (
            step.state == "done"
            and name in step.targets
            and name not in drift.untouched
            and not set(name) & set("*?{[")
        ):
            is_there = found.project.has_file(name)
            # A name that is not found may be meant from another folder, so only a change shows that it is gone.
            is_sure = is_there or any(matches(name, each) for each in drift.changed)
            if is_sure and is_there == (step.action == "delete"):
                yield f"{name} is {'still there' if is_there else 'gone'}, though {step.name} is done. Ask the human."


def _drift_of(found: Found, installed: OnlyInstalled, base: str | None = None) -> Drift | None:
    ignored = compare_ignored(identity(found.path), found.plan, found.project)
    return find_drift(found.plan, found.path, found.project, ignored, installed, base)


def measure_drift(found: Found, installed: OnlyInstalled, base: str | None = None) -> Drift:
    drift = _drift_of(found, installed, base)
    if not drift:
        raise WorkspaceError(
            f"{found.path}: not in a git repository (or git is missing), so there is nothing to compare"
        )
    return drift
