"""`workdoc verify`."""

import sys
from functools import partial
from pathlib import Path

import click

from workdoc_grammar.edits.steps import find_step
from workdoc_grammar.text import sentence_case
from workdoc_grammar.work.step import Step, Verify
from workdoc_lsp.cli.plans import PATH, Found, change_plan, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, paint, safe, show
from workdoc_lsp.rules.gate import how_to_prove
from workdoc_lsp.workspace.verifying import DEFAULT_SECONDS, record, run_verify


@click.command("verify")
@click.argument("file", type=PATH)
@click.argument("numbers", nargs=-1, metavar="[N]...")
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
def verify(context: click.Context, file: Path, numbers: tuple[str, ...], yes: bool, timeout: float) -> None:
    """Run steps' Verify commands, and record the evidence.

    A Verify is run only if it is exactly one code span. It runs in the project's root, in a shell, with your
    rights. The default is every step that is not skipped.
    """
    found = one_plan(file)
    steps = [find_step(found.plan, n) for n in numbers] or found.plan.work.unskipped_steps
    commands = [(step, check) for step in dict.fromkeys(steps) for check in step.runnable]
    for step in steps:
        if not step.runnable and (numbers or step.verifies):
            show(safe(f"{sentence_case(step.name)} has no command. {how_to_prove(step)}"))
    if not commands:
        show("There is nothing to run.")
    elif not yes and not sys.stdin.isatty():
        for step, check in commands:
            _announce(step, check)
        raise click.UsageError("Nothing was run: there is no terminal to ask on. Read the commands, then add --yes.")
    failed: list[Step] = []
    for step, check in commands:
        # A later pass must not hide the same step's failure.
        if step in failed:
            continue
        _announce(step, check)
        if not yes and not click.confirm(safe(f"Run it in {found.project.root}?")):
            show("  not run")
        elif not _passes(found, step, check, timeout):
            failed.append(step)
    context.exit(FAILED if failed else 0)


def _announce(step: Step, check: Verify) -> None:
    show(f"{safe(sentence_case(step.name))}: {paint(f'$ {check.command}', bold=True)}")


def _passes(found: Found, step: Step, check: Verify, seconds: float) -> bool:
    result = run_async(partial(run_verify, check, found.project.root, seconds))
    for line in () if result.passed else result.tail:
        show(f"  {paint('|', dim=True)} {safe(line)}")
    show(f"  {paint(result.how, fg='green' if result.passed else 'red')}")
    change_plan(found, lambda plan: record(plan, step, check, result))
    return result.passed
