"""Asks the gate about a plan: looks at the project, as far as the ruling needs it, and then rules."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import listed, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import needs_approval
from workdoc_grammar.queries.proof import is_proved_here
from workdoc_grammar.queries.terms import is_accepted, terms_of
from workdoc_lsp.errors import RequestError, WorkspaceError
from workdoc_lsp.gate.beginning import has_begun, is_about_files
from workdoc_lsp.gate.drift import Changes, Drift, find_drift
from workdoc_lsp.gate.life import life_of
from workdoc_lsp.gate.measuring import OnlyInstalled, measure
from workdoc_lsp.gate.progress import GateView, Life
from workdoc_lsp.gate.ruling import Code, Ruling, rule_on
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.project import Project
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout

if TYPE_CHECKING:
    from workdoc_lsp.memory.survey import Surveyed

_MOST_NAMED = 10
_UNTRUSTED = "The code is not looked at until you trust this workspace."


def ask_gate(found: Found, installed: OnlyInstalled, step_name: str | None = None, *, done: bool = False) -> Ruling:
    try:
        step = find_step(found.plan, step_name) if step_name else None
    except RefusedError as refusal:
        raise RequestError(f"{refusal}.") from refusal
    code = look_at_code(found, Checkout(found.workplace), installed, done=done, with_tree=done)
    return rule_on(found.plan, code, found.findings, step, done=done, earlier=found.earlier).about(found.path)


def measure_drift(found: Found, installed: OnlyInstalled, base: str | None = None) -> tuple[Changes, Drift]:
    changes = measure(found, Checkout(found.workplace), installed, base)
    return changes, find_drift(terms_of(found.plan), changes)


def has_gate_view(plan: Plan) -> bool:
    """False for a plan with no steps, and for one whose ticks nobody is asked to prove."""
    return bool(plan.work.step_runs) and not is_accepted(plan) and (bool(plan.work.first_due) or is_proved_here(plan))


class GateViewer:
    """Gives the gate's view and the life of several plans, with one look at each project."""

    def __init__(self, installed: OnlyInstalled, *, runs_filters: bool = True, may_use_git: bool = True) -> None:
        self._installed, self._runs_filters, self._may_use_git = installed, runs_filters, may_use_git
        self._checkouts: dict[Path, Checkout] = {}

    def _checkout_of(self, project: Project) -> Checkout | None:
        if self._may_use_git and project.root not in self._checkouts:
            self._checkouts[project.root] = Checkout(project, runs_filters=self._runs_filters)
        return self._checkouts.get(project.root)

    def life(self, found: "Found | Surveyed", *, has_agent: bool = False) -> Life:
        return life_of(found, self._checkout_of(found.project), has_agent=has_agent)

    def view(self, found: Found, findings: Sequence[Finding] | None = None) -> GateView | None:
        """The verdict that every view shows: on the next step, or that of `--done` once none is left."""
        plan, project = found.plan, found.project
        if not has_gate_view(plan):
            return None
        done = not plan.work.first_due
        if project.error:
            return GateView("ask", [f"{project.error}."], done, None)
        if checkout := self._checkout_of(found.workplace):
            code = look_at_code(found, checkout, self._installed, done=done, with_tree=True)
        else:
            code = Code(doubts=[_UNTRUSTED] if done or terms_of(plan).protected else [])
        ruling = rule_on(plan, code, found.findings if findings is None else findings, done=done)
        path = Path(project.name_of(found.path)) if found.path.is_relative_to(project.root) else found.path
        return GateView(*ruling.about(path), done, code.tree)


def look_at_code(found: Found, checkout: Checkout, installed: OnlyInstalled, *, done: bool, with_tree: bool) -> Code:
    plan, work = found.plan, found.plan.work
    if is_accepted(plan):
        return Code()
    changes, tree, doubts = None, None, []
    is_ahead = not (done or work.start or has_begun(plan)) and needs_approval(plan, work.next_step)
    try:
        if not is_ahead and (terms_of(plan).protected or (done and is_about_files(plan))):
            changes = measure(found, checkout, installed)
    except WorkspaceError as error:
        doubts.append(f"The plan's files could not be checked. {sentence_case(str(error))}.")
    try:
        if with_tree and any(each.record.tree for step in [*work.steps, *work.checks] for each in step.evidence):
            tree = checkout.tree
        doubts += _in_the_middle(checkout) if done else []
    except WorkspaceError as error:
        doubts += [f"The evidence cannot be compared with the code: {error}."] if done else []
    return Code(tree, changes, doubts)


def _in_the_middle(checkout: Checkout) -> Iterator[str]:
    folders = {lead: checkout.root / lead for lead in checkout.repositories}
    if unmerged := [lead + name for lead, folder in folders.items() for name in git.unmerged_files(folder)]:
        yield f"Git has a merge conflict in {listed(unmerged[:_MOST_NAMED])}. Resolve it, then `git add` it."
    elif any(map(git.has_commits_to_apply, folders.values())):
        yield "Git has commits still to apply, so this is not the final code. `git status` says how to go on."
