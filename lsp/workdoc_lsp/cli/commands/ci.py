"""`workdoc ci`: judges a branch by its plans."""

import click

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.step import Step
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.annotations import annotation
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import VERDICTS, paint, safe, safe_lines, show
from workdoc_lsp.gate.branches import Branch
from workdoc_lsp.gate.running import Verified
from workdoc_lsp.memory.finding_plans import projects_from_here
from workdoc_lsp.review.summary import NO_PLAN, summary_of


@click.command("ci")
@click.option("--base", required=True, metavar="REF", help="The branch that this one is to be merged into.")
@click.option("--run", is_flag=True, help="Run approved commands afresh, in place of trusting their records.")
@click.option(
    "--format", "style", type=click.Choice(["text", "github", "markdown"]), default="text", help="How to print."
)
@click.pass_context
def ci(context: click.Context, base: str, style: str, *, run: bool) -> None:
    """Judge a branch by the plans that it adds, changes or deletes.

    Its code needs their approval and must keep to their terms, and steps that are done need proof. A branch with no
    such plan, or with no code, passes. Only what is committed counts. It exits as the gate does.
    """
    judged = run_async(Branch(projects_from_here(), base, only_installed).judge(_show_run if run else None))
    verdict = max((each.gate.verdict for each in judged), key=lambda each: VERDICTS[each][0], default="continue")
    if style == "markdown":
        show(safe_lines(summary_of(judged).rstrip()))
    else:
        show(paint(verdict, fg=VERDICTS[verdict][1], bold=True))
        for each in judged:
            for reason in each.gate.reasons:
                if style == "github" and each.gate.verdict != "continue":
                    show(annotation("error", each.name, reason, title=f"workdoc says {each.gate.verdict}"))
                else:
                    show(safe(f"- {each.name}{' (deleted)' if each.is_deleted else ''}: {reason}"))
        if not judged:
            show(f"- {NO_PLAN}")
    context.exit(VERDICTS[verdict][0])


def _show_run(step: Step, verify: Verify, result: Verified) -> None:
    """On standard error, since standard output may be the summary."""
    lines = [
        f"{sentence_case(step.name)}: $ {verify.name}",
        *(f"  | {line}" for line in result.tail if not result.passed),
    ]
    for line in [*lines, f"  {result.how}"]:
        show(safe(line), err=True)
