"""Finds the other approved plans of a checkout, whose work is not this plan's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.screening import plan_in
from workdoc_grammar.queries.terms import is_accepted, terms_of
from workdoc_grammar.work.start import FileStates, Start
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.beginning import files_at, has_begun, state_of, unlike_record
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.store.files import read_text
from workdoc_lsp.store.project import Projects, claude_folder, project_note
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.git import commit_named
from workdoc_lsp.vcs.snapshots import Files
from workdoc_lsp.vcs.trunk import is_ancestor

_SIGNED = "Terms:"


class OtherPlan(NamedTuple):
    """An approved or accepted plan beside the one that is judged."""

    name: str
    plan: Plan
    protection: Protection

    def may_change(self, name: str) -> bool:
        return not self.protection.outside_scope([name]) and not self.protection.forbids(name)


def other_plans(checkout: Checkout, own: Sequence[str], path: Path) -> Iterator[OtherPlan]:
    """`own` are the names in the project of the plan at `path`."""
    project = checkout.project
    texts = {project.root / name: name for name in checkout.plans if name not in own}
    kept_apart = (each for each in (claude_folder() / "plans").glob("*.md") if project_note(each).exists())
    texts |= {each: str(each) for each in kept_apart if each != path and Projects([]).of(each).root == project.root}
    for file, name in texts.items():
        with suppress(WorkspaceError):
            text = checkout.text_of(name) if name in checkout.now.files else read_text(file)
            plan = plan_in(text, project.place_of(file)) if _SIGNED in text else None
            if plan and (standing(plan) == "approved" or is_accepted(plan)):
                yield OtherPlan(name, plan, Protection(terms_of(plan), project.root))


def work_of(other: OtherPlan, names: Sequence[str], start: Start, baseline: Files, checkout: Checkout) -> set[str]:
    """Those of the changed files that the other plan may change, since it began and until it ended."""
    now, plan = checkout.now.files, other.plan
    names = list(filter(other.may_change, names))
    if is_accepted(plan) and plan.work.record.acceptance:
        return set(names) - set(unlike_record(names, plan.work.record.acceptance.changed, baseline, checkout))
    # A plan that is as the trunk has it has done nothing on this branch.
    is_on_branch = checkout.trunk and not checkout.trunk.is_current
    is_untouched = other.name in now and baseline.get(other.name) == now[other.name]
    if (is_untouched and (is_on_branch or not plan.work.first_due)) or not (theirs := plan.work.start):
        return set()
    if not names or not theirs.commit or not commit_named(checkout.root, theirs.commit):
        return set(names)
    # A file that we had changed by the time that it began stays ours.
    then = checkout.at(theirs.commit)
    is_later = is_ancestor(checkout.root, start.commit, theirs.commit)
    ours_at_start, theirs_at_start = dict(start.changed), dict(theirs.changed)

    def was_ours(name: str) -> bool:
        state = theirs_at_start.get(name) or state_of(name, then)
        return is_later and state not in (ours_at_start.get(name), state_of(name, baseline))

    return {name for name in names if not was_ours(name)}


def taken_over(other: OtherPlan, record: FileStates, baseline: Mapping[str, str], checkout: Checkout) -> set[str]:
    """Those of an acceptance's files that the other plan has changed further, having found them as accepted."""
    names, start = [name for name, _ in record if other.may_change(name)], other.plan.work.start
    if is_accepted(other.plan) and other.plan.work.record.acceptance:
        return set(names) - set(unlike_record(names, other.plan.work.record.acceptance.changed, baseline, checkout))
    if not start or not has_begun(other.plan) or baseline.get(other.name) == checkout.now.files.get(other.name):
        return set()
    if (then := files_at(start, checkout)) is None:  # A rebase has taken its start, and it answers for them itself.
        return set(names)
    return {name for name in names if dict(start.changed).get(name, state_of(name, then)) == dict(record)[name]}


def overlaps(plan: Plan, others: Iterator[OtherPlan], root: Path) -> Iterator[str]:
    """Says where one plan protects what another may change."""
    terms = terms_of(plan)
    protection = Protection(terms, root)
    for other in (each for each in others if each.plan.work.first_due and not is_accepted(each.plan)):
        for name in filter(protection.forbids, terms_of(other.plan).scope):
            yield f"{name} is protected here, but {other.name} may change it."
        for name in filter(other.protection.forbids, terms.scope):
            yield f"{name} may change here, but {other.name} protects it."
