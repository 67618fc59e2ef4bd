"""`workdoc verify`: runs steps' Verify commands and records the evidence."""

import sys
from pathlib import Path

import click

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.work.step import Step, Verify
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, paint, safe, show
from workdoc_lsp.gate.verifying import DEFAULT_SECONDS, Verification, Verified, steps_to_verify


@click.command("verify")
@click.argument("file", type=PATH)
@click.argument("numbers", nargs=-1, metavar="[N]...")
@click.option("--stale", is_flag=True, help="Run only the commands whose evidence is out of date, failed or missing.")
@click.option("--yes", is_flag=True, help="Run the commands without asking. Needed where there is no terminal.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="For each command.",
)
@click.pass_context
def verify(
    context: click.Context, file: Path, numbers: tuple[str, ...], *, stale: bool, yes: bool, timeout: float
) -> None:
    """Run steps' Verify commands, and record the evidence.

    A Verify is run only if it is exactly one code span. It runs in the project's root, in a shell, with your
    rights. The default is every step that is not skipped.
    """
    found = one_plan(file)
    steps, remarks = steps_to_verify(found.plan, numbers, stale=stale)
    for remark in remarks:
        show(safe(remark))
    verification = Verification(found.target, found.project, steps, timeout, stale=stale)
    if not any(verification.commands()):
        show("There is nothing to run.")
    elif not yes and not sys.stdin.isatty():
        for step, check in verification.commands():
            _announce(step, check)
        raise click.UsageError("Nothing was run: there is no terminal to ask on. Read the commands, then add --yes.")
    for step, check in verification.commands():
        _announce(step, check)
        if yes or click.confirm(safe(f"Run it in {found.project.root}?")):
            run_async(verification.run(step, check, _show_result))
        else:
            verification.decline(step)
            show("  not run")
    context.exit(FAILED if verification.failed else 0)


def _announce(step: Step, check: Verify) -> None:
    show(f"{safe(sentence_case(step.name))}: {paint(f'$ {check.command}', bold=True)}")


def _show_result(result: Verified) -> None:
    if not result.passed:
        for line in result.tail:
            show(f"  {paint('|', dim=True)} {safe(line)}")
    show(f"  {paint(result.how, fg='green' if result.passed else 'red')}")
