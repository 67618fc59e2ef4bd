"""`workdoc approve` and `workdoc step`."""

from pathlib import Path

import click

from workdoc_grammar.approval import standing
from workdoc_grammar.edits.approvals import record_verdict
from workdoc_grammar.edits.steps import add_evidence, changed_step, find_step, set_state
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case
from workdoc_grammar.work.gates import Verdict
from workdoc_grammar.work.step import MARKS, StepState
from workdoc_lsp.cli.plans import PATH, change_plan, one_plan
from workdoc_lsp.cli.terminal import complain, safe, show
from workdoc_lsp.rules.gate import how_to_prove
from workdoc_lsp.workspace.git import signature


@click.command("approve")
@click.argument("file", type=PATH)
@click.option("--changes", metavar="WHY", help="Request changes instead.")
@click.option("--reject", metavar="WHY", help="Reject the plan instead.")
def approve(file: Path, changes: str | None, reject: str | None) -> None:
    """Record your verdict on a plan.

    This is the human's command: an agent must not run it. Approval is refused while a fork is unsettled.
    """
    if changes is not None and reject is not None:
        raise click.UsageError("Give --changes or --reject, not both.")
    why = changes if reject is None else reject
    if why is not None and not why.strip():
        raise click.UsageError("Say why, so that the agent knows what to do.")
    verdict: Verdict = "approved" if why is None else "changes" if reject is None else "rejected"
    found = one_plan(file)
    signed = signature(found.project.root)
    plan = change_plan(found, lambda plan: record_verdict(plan, verdict, signed, why or ""))
    show(safe(plan.work.approvals[-1].text))


@click.command("step")
@click.argument("file", type=PATH)
@click.argument("number", metavar="N")
@click.argument("state", type=click.Choice(list(MARKS)))
@click.option("--evidence", metavar="TEXT", help="Also record how it was checked. Start with `failed` for a failure.")
def step(file: Path, number: str, state: StepState, evidence: str | None) -> None:
    """Move step N to a new state."""

    def move(plan: Plan) -> Plan:
        before = find_step(plan, number)
        after = set_state(plan, before, state)
        return after if evidence is None else add_evidence(after, changed_step(plan, after, before), evidence)

    plan = change_plan(one_plan(file), move)
    moved = find_step(plan, number)
    reminder = f" It has no passing evidence yet. {how_to_prove(moved)}" if moved.lacks_evidence else ""
    show(safe(f"{sentence_case(moved.name)} is {state.replace('_', ' ')}.{reminder}"))
    if state in ("in_progress", "done") and plan.work.is_gated(moved) and standing(plan) != "approved":
        complain(f"{moved.name} is behind a gate, and the plan as it stands is not approved. Ask the human first.")
