"""`workdoc approve` and `step`: record a verdict or a step's state in a plan."""

import sys
from pathlib import Path

import click

from workdoc_grammar.dialects.dialect import MARKS, StepState
from workdoc_grammar.work.approvals import Verdict
from workdoc_lsp.agents.authors import AuthoredTarget, is_agents_command
from workdoc_lsp.cli.checks import word_given, word_options
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, complain, safe, show
from workdoc_lsp.cli.terms import show_terms
from workdoc_lsp.gate.steps import move_step
from workdoc_lsp.gate.verdicts import give_verdict, terms_to_show
from workdoc_lsp.memory.indexing import remember


@click.command("approve")
@click.argument("file", type=PATH)
@click.option("--changes", metavar="WHY", help="Request changes instead.")
@click.option("--reject", metavar="WHY", help="Reject the plan instead.")
@click.option("--note", metavar="TEXT", help="Approve, with a word for whoever does the work. The gate passes it on.")
@click.option("--yes", is_flag=True, help="Print the terms, and approve without asking.")
def approve(file: Path, changes: str | None, reject: str | None, note: str | None, *, yes: bool) -> None:
    """Record your verdict on a plan.

    This is the human's command: an agent must not run it. To approve, it prints the plan's terms, and asks you if
    there is a terminal. Approval is refused while a fork or a comment is unsettled.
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
    target, seen, start = AuthoredTarget(found), None, None
    if verdict == "approved":
        terms = terms_to_show(target.key, found.plan, found.workplace)
        show(safe(terms.lead))
        show_terms(terms.rows)
        if not yes and sys.stdin.isatty() and not click.confirm("Approve?", default=True):
            raise click.exceptions.Exit(FAILED)
        seen, start = terms.plan, terms.start
    why, is_person = why or note or "", not is_agents_command()
    plan = run_async(give_verdict(target, found.workplace, verdict, why, seen, start=start, were_terms_shown=is_person))
    show(safe(plan.work.approvals[-1].text))
    remember(found.project)


class _StateChoice(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return super().normalize_choice(choice, ctx).replace("-", "_").replace(" ", "_")


@click.command("step")
@click.argument("file", type=PATH)
@click.argument("number", metavar="N")
@click.argument("state", type=_StateChoice(list(MARKS), case_sensitive=False))
@word_options
def step(file: Path, number: str, state: StepState, evidence: str | None, *, passed: bool, failed: bool) -> None:
    """Move step N to a new state.

    N may also be one of the plan's own checks by hand, such as V2, to record how it went.
    """
    word, found = word_given(evidence, passed=passed, failed=failed), one_plan(file)
    found.note_workplace()
    moved = run_async(move_step(found, AuthoredTarget(found), number, state, word))
    show(safe(moved.summary))
    if moved.passed_a_gate:
        complain(f"{moved.step.name} is behind a gate, and the plan as it stands is not approved. Ask the human first.")
