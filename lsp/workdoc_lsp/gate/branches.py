"""Judges a branch that is to be merged, by each plan that it adds, changes or deletes. It needs no local state."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.text import BOM, listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.screening import plan_in
from workdoc_grammar.queries.terms import acceptance_digest, first_held, is_accepted, terms_of
from workdoc_grammar.work.acceptance import Acceptance
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.step import Step
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.asking import look_at_code
from workdoc_lsp.gate.beginning import unlike_record
from workdoc_lsp.gate.life import is_closed, is_under_way
from workdoc_lsp.gate.measuring import OnlyInstalled, measure, names_of
from workdoc_lsp.gate.other_plans import other_plans, taken_over
from workdoc_lsp.gate.progress import GateView
from workdoc_lsp.gate.protection import Protection
from workdoc_lsp.gate.ruling import Ruling, rule_on_branch
from workdoc_lsp.gate.running import Verified
from workdoc_lsp.gate.verifying import Verification
from workdoc_lsp.lint.checking import check_in
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.project import Projects
from workdoc_lsp.store.target import MemoryTarget
from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES
from workdoc_lsp.vcs import git
from workdoc_lsp.vcs.checkout import Checkout, CommittedCheckout
from workdoc_lsp.vcs.ownership import changed_by_merge
from workdoc_lsp.vcs.snapshots import differing
from workdoc_lsp.vcs.trunk import is_ancestor

OnRun = Callable[[Step, Verify, Verified], None]
_MOST_NAMED = 10
_ACCEPT_AGAIN = "Ask the human to look at that, and to run `workdoc close` again."


class JudgedPlan(NamedTuple):
    """One plan of the branch, with its verdict."""

    name: str
    """Its path from the repository's root."""
    plan: Plan
    gate: GateView
    outside: list[str]
    """The branch's files that none of its plans may change."""
    is_deleted: bool


class Branch:
    """The commits that HEAD has beyond `base`."""

    def __init__(self, projects: Projects, base: str, installed: OnlyInstalled) -> None:
        self._projects, self._installed = projects, installed
        top = Path(git.run(projects.working, "rev-parse", "--show-toplevel").decode().rstrip("\n"))
        if git.is_shallow(top):
            raise WorkspaceError(
                "This is a shallow clone, which lacks the branch's history. Run `git fetch --unshallow`, or give "
                "actions/checkout `fetch-depth: 0`"
            )
        if not (commit := git.commit_named(top, base)):
            raise WorkspaceError(f"--base {base}: git knows no such commit; fetch that branch first")
        self._base, project = commit, projects.at(top).require_valid()
        self._head = _own_head(Checkout(project), commit)
        self._checkout = CommittedCheckout(project, self._head, commit)
        if not (fork := self._checkout.trunk and self._checkout.trunk.meeting):
            raise WorkspaceError(f"--base {base}: it has no history in common with this branch")
        self._fork = fork
        self._changed = differing(self._checkout.at(fork), self._checkout.now.files)

    async def judge(self, on_run: OnRun | None = None) -> list[JudgedPlan]:
        """With `on_run`, approved commands are run afresh, and their records are not trusted."""
        plans = list(self._plans())
        names = {name for name, _, _ in plans}
        code = [name for name in self._changed if name not in names and not self._is_plan(name)] if plans else []
        # Whenever they changed, and whatever was waived: the reviewer is to see all that is beyond the plans.
        outside = [name for name in code if not any(self._may_change(found, name) for _, found, _ in plans)]
        judged = []
        for name, found, is_deleted in plans:
            if code:
                judged.append(JudgedPlan(name, *await self._rule(found, on_run), outside, is_deleted))
            else:
                gate = GateView("continue", ["The branch changes no code."], False, None)
                judged.append(JudgedPlan(name, found.plan, gate, [], is_deleted))
        return judged

    def _is_plan(self, name: str) -> bool:
        return any(self._plan_at(name, commit) for commit in (self._head, self._fork))

    def _plan_at(self, name: str, commit: str) -> Found | None:
        path = self._checkout.root / name
        text = (
            git.git(self._checkout.root, "show", f"{commit}:{name}")
            if name.lower().endswith(MARKDOWN_SUFFIXES)
            else None
        )
        project = self._projects.of(path).require_valid()
        plan = text and plan_in(text.removeprefix(BOM) + "\n", project.place_of(path))
        return Found(path, plan, project) if plan else None

    def _plans(self) -> Iterator[tuple[str, Found, bool]]:
        """Each with whether the branch deletes it, or makes it no plan."""
        root, span = self._checkout.root, f"{self._fork}..{self._head}"
        touched = git.split(git.run(root, "log", "--format=", "--name-only", "--no-renames", "-z", span, "--"))
        names = [name for name in dict.fromkeys([*self._changed, *touched]) if name.lower().endswith(MARKDOWN_SUFFIXES)]
        present = {name: found for name in names if (found := self._plan_at(name, self._head))}
        earlier = {name: found.plan for name in names if (found := self._plan_at(name, self._fork))}
        titles = {found.plan.title for found in present.values()}
        # A plan that was over before the branch began has no say in it, even if the branch moves it or mends a typo.
        over = {acceptance_digest(plan) for plan in earlier.values() if is_closed(plan) or _is_finished(plan)}
        for name in names:
            last = present.get(name) or self._before_deletion(name, span)
            if not last or acceptance_digest(last.plan) in over:
                continue
            if name in present:
                is_judged = name in self._changed and (
                    _has_a_say(last.plan) or is_under_way(earlier.get(name, last.plan))
                )
            else:
                is_live = name not in earlier or is_under_way(last.plan) or name in self._recently_changed
                is_judged = (
                    is_live and _has_a_say(last.plan) and last.plan.title not in titles and not is_closed(last.plan)
                )
            if is_judged:
                titles.add(last.plan.title)  # A plan that was renamed and then deleted is judged once.
                yield name, last, name not in present

    @property
    def _recently_changed(self) -> set[str]:
        return CommittedCheckout(self._checkout.project, self._fork, self._base).recently_changed

    def _before_deletion(self, name: str, span: str) -> Found | None:
        commit = git.git(
            self._checkout.root, "log", "-1", "--format=%H", "--full-history", span, "--", f":(literal){name}"
        )
        return (self._plan_at(name, f"{commit}^") if commit else None) or self._plan_at(name, self._fork)

    async def _rule(self, found: Found, on_run: OnRun | None) -> tuple[Plan, GateView]:
        checkout = CommittedCheckout(found.project, self._head, self._base)
        if is_accepted(found.plan) and (acceptance := found.plan.work.record.acceptance):
            ruling = Ruling("continue", ["The work was accepted, and has not changed since."])
            if since := self._changed_since(acceptance, found, checkout):
                names = listed(since[:_MOST_NAMED])
                ruling = Ruling("ask", [f"{names} changed after the work was accepted. {_ACCEPT_AGAIN}"])
            return found.plan, GateView(*ruling, True, checkout.tree)
        code = look_at_code(found, checkout, self._installed, done=True, with_tree=True)
        plan = found.plan
        if on_run and standing(plan) == "approved":
            plan, code = await _run_afresh(found, on_run), code._replace(tree=Checkout(found.project).tree)
        ruling = rule_on_branch(plan, code, check_in(found.project, plan, None))
        ruling = ruling.about(Path(found.project.name_of(found.path)))
        return plan, GateView(*ruling, not plan.work.first_due, code.tree)

    def _changed_since(self, acceptance: Acceptance, found: Found, checkout: Checkout) -> list[str]:
        changes = measure(found, checkout, self._installed)
        names = [*dict(acceptance.changed), *(name for name in changes.changed if name not in changes.exempt)]
        since = unlike_record(list(dict.fromkeys(names)), acceptance.changed, changes.before, checkout)
        others = other_plans(checkout, names_of(found), found.path) if since else ()
        taken = {name for other in others for name in taken_over(other, acceptance.changed, changes.before, checkout)}
        return [name for name in since if name not in taken]

    def _may_change(self, found: Found, name: str) -> bool:
        terms, path = terms_of(found.plan), self._checkout.root / name
        if not path.is_relative_to(found.project.root):
            return False
        protection, own = Protection(terms, found.project.root), path.relative_to(found.project.root).as_posix()
        return not protection.forbids(own) and not (terms.scope and protection.outside_scope([own]))


def _own_head(checkout: Checkout, base: str) -> str:
    """GitHub checks a pull request out as a merge of the branch into its base. The records are about the branch."""
    head, *parents = git.run(checkout.root, "rev-list", "--parents", "-1", "HEAD").decode().split()
    is_into_base = len(parents) == 2 and [is_ancestor(checkout.root, each, base) for each in parents] == [True, False]
    return parents[1] if is_into_base and not changed_by_merge(checkout, head, parents) else head


def _has_a_say(plan: Plan) -> bool:
    """Whether it has a gate or a verdict."""
    return first_held(plan) is not None or bool(plan.work.approvals) or plan.work.waives_approval or is_accepted(plan)


def _is_finished(plan: Plan) -> bool:
    return bool(plan.work.steps) and not plan.work.first_due


async def _run_afresh(found: Found, on_run: OnRun) -> Plan:
    work, target = found.plan.work, MemoryTarget(found.plan, found.path.name)
    steps = [step for step in work.steps if step.state == "done"]
    needs_checks = not work.next_step or any(not step.verifies for step in steps)
    verification = Verification(target, found.project, [*steps, *(work.checks if needs_checks else [])])
    for step, verify in verification.commands():
        on_run(step, verify, await verification.run(step, verify))
    return await target.read()
