"""`workdoc approve` and `step`: record a verdict or a step's state in a plan."""

from pathlib import Path

import click

from workdoc_grammar.dialects.dialect import MARKS, StepState
from workdoc_grammar.work.approvals import Verdict
from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import complain, safe, show
from workdoc_lsp.gate.steps import move_step
from workdoc_lsp.gate.verdicts import give_verdict


@click.command("approve")
@click.argument("file", type=PATH)
@click.option("--changes", metavar="WHY", help="Request changes instead.")
@click.option("--reject", metavar="WHY", help="Reject the plan instead.")
@click.option("--note", metavar="TEXT", help="Approve, with a word for whoever does the work. The gate passes it on.")
def approve(file: Path, changes: str | None, reject: str | None, note: str | None) -> None:
    """Record your verdict on a plan.

    This is the human's command: an agent must not run it. Approval is refused while a fork or a comment is
    unsettled.
    """
    if [changes, reject, note].count(None) < 2:
        raise click.UsageError("Give --changes, --reject or --note, and only one.")
    why = changes if reject is None else reject
    if why is not None and not why.strip():
        raise click.UsageError("Say why, so that the agent knows what to do.")
    verdict: Verdict = "approved"
    if why is not None:
        verdict = "changes" if reject is None else "rejected"
    found = one_plan(file)
    plan = run_async(give_verdict(AuthoredTarget(found), found.project, verdict, why or note or ""))
    show(safe(plan.work.approvals[-1].text))


class _StateChoice(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return super().normalize_choice(choice, ctx).replace("-", "_").replace(" ", "_")


@click.command("step")
@click.argument("file", type=PATH)
@click.argument("number", metavar="N")
@click.argument("state", type=_StateChoice(list(MARKS), case_sensitive=False))
@click.option("--evidence", metavar="TEXT", help="Also record how it was checked.")
@click.option("--passed", is_flag=True, help="The check in prose passed. Nothing else clears its failure.")
@click.option("--failed", is_flag=True, help="The check in prose failed.")
def step(file: Path, number: str, state: StepState, evidence: str | None, *, passed: bool, failed: bool) -> None:
    """Move step N to a new state."""
    if passed and failed:
        raise click.UsageError("Give --passed or --failed, not both.")
    outcome = passed if passed or failed else None
    if outcome is not None and evidence is None:
        raise click.UsageError("Say what you saw, with --evidence TEXT.")
    moved = run_async(move_step(AuthoredTarget(one_plan(file)), number, state, evidence, passed=outcome))
    show(safe(moved.summary))
    if moved.passed_a_gate:
        complain(f"{moved.step.name} is behind a gate, and the plan as it stands is not approved. Ask the human first.")
