"""Accepts a plan's work, which ends the plan."""

import asyncio
import re
from contextlib import suppress

from workdoc_grammar.edits.records import record_acceptance
from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.proof import is_proved_here
from workdoc_grammar.queries.terms import is_accepted
from workdoc_grammar.work.acceptance import Acceptance
from workdoc_grammar.work.evidence import UNKNOWN_TREE
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.asking import look_at_code
from workdoc_lsp.gate.beginning import state_of
from workdoc_lsp.gate.life import life_of
from workdoc_lsp.gate.measuring import OnlyInstalled, measure
from workdoc_lsp.gate.progress import what_is_wrong
from workdoc_lsp.gate.ruling import rule_on
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.store.target import Target
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.git import signature

_MOST_WAIVED = 10


async def close(
    found: Found, target: Target, installed: OnlyInstalled, anyway: str = "", shown: list[str] | None = None
) -> list[str]:
    """Returns the gate's reasons against it. If there are any, nothing is written, unless it is done `anyway`.

    Where the person was `shown` some reasons, it waives no others.
    """
    if standing(found.plan) == "rejected":
        return []
    objections, acceptance = await asyncio.to_thread(_weigh, found._replace(plan=_reopened(found.plan)), installed)
    # Closing again accepts what has changed since, unless the work has landed and that is no longer its own.
    earlier = found.plan.work.record.acceptance if is_accepted(found.plan) else None
    if earlier and (not acceptance.changed or acceptance.changed == earlier.changed):
        return []
    if objections and (not anyway.strip() or shown not in (None, objections)):
        return objections
    waived = f"{anyway.strip()} ({_in_brief(objections)})" if objections else ""

    def accept(plan: Plan) -> Plan:
        require(plan.text == found.plan.text, "the plan changed meanwhile; read it and try again")
        return record_acceptance(plan, acceptance._replace(waived=waived))

    await target.commit(accept, "Accept the work")
    return objections


def _in_brief(objections: list[str]) -> str:
    said = list(map(what_is_wrong, objections))
    more = [f"and {len(said) - _MOST_WAIVED} more"] if len(said) > _MOST_WAIVED else []
    return "; ".join([*said[:_MOST_WAIVED], *more])


def _reopened(plan: Plan) -> Plan:
    """The plan as it would be with no acceptance."""
    return plan.with_text(re.sub(r"(?<=\(terms )\w+(?=,\s+tree)", "none", plan.text)) if is_accepted(plan) else plan


def _weigh(found: Found, installed: OnlyInstalled) -> tuple[list[str], Acceptance]:
    plan, checkout = found.plan, Checkout(found.workplace)
    name, date, _ = signature(checkout.root)
    if life_of(found, Checkout(found.project)) == "dormant" and _was_finished(plan):
        # The code has moved on, so the work is that of its last run.
        runs = sorted((each.record.time, each.record.tree or "") for step in plan.work.steps for each in step.evidence)
        return [], Acceptance(name, date, "", (runs[-1][1] if runs else "") or UNKNOWN_TREE)
    seen = look_at_code(found, checkout, installed, done=True, with_tree=True)
    ruling = rule_on(plan, seen, found.findings, done=True, earlier=found.earlier, in_full=True)
    acceptance = Acceptance(name, date, "", UNKNOWN_TREE)
    with suppress(WorkspaceError):  # The gate has said so, if it matters.
        acceptance = acceptance._replace(tree=checkout.tree)
        changes, files = measure(found, checkout, installed), checkout.now.files
        code = [each for each in changes.changed if each not in changes.exempt]
        acceptance = acceptance._replace(changed=tuple((each, state_of(each, files)) for each in code))
    return [] if ruling.verdict == "continue" else ruling.about(found.path).reasons, acceptance


def _was_finished(plan: Plan) -> bool:
    left = [duty for duty in whose_turn(plan).duties if duty.task is not Task.CONFIRM]
    return bool(plan.work.steps) and not plan.work.first_due and not (is_proved_here(plan) and left)
