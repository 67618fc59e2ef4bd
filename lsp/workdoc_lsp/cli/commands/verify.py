"""`workdoc verify`: runs steps' Verify commands and records the evidence."""

from pathlib import Path

import click

from workdoc_grammar.markdown.text import sentence_case
from workdoc_lsp.cli.checks import run_commands, timeout_option
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, paint, safe, show
from workdoc_lsp.gate.advice import with_path
from workdoc_lsp.gate.running import logged_runs
from workdoc_lsp.gate.verifying import Verification, steps_to_verify


@click.command("verify")
@click.argument("file", type=PATH)
@click.argument("numbers", nargs=-1, metavar="[N]...")
@click.option("--stale", is_flag=True, help="Run only the commands whose evidence is out of date, failed or missing.")
@click.option("--log", is_flag=True, help="Run nothing, and print the earlier runs with their output.")
@click.option("--yes", is_flag=True, help="Run the commands without asking. Needed where there is no terminal.")
@timeout_option
@click.pass_context
def verify(
    context: click.Context, file: Path, numbers: tuple[str, ...], *, stale: bool, log: bool, yes: bool, timeout: float
) -> None:
    """Run the commands that check steps, and record the evidence.

    A command runs in the project's root, in a shell, with your rights. The default is every step that is not skipped,
    and the plan's own checks, which go by V1, V2 and so on.
    """
    found = one_plan(file)
    steps, remarks = steps_to_verify(found.plan, numbers, stale=stale)
    if log:
        _show_log(found.target.key, [step.name for step in steps] if numbers else None)
        return
    for remark in remarks:
        show(safe(with_path(remark, file)))
    found.note_workplace()
    verification = Verification(found.target, found.workplace, steps, timeout, stale=stale)
    if not any(verification.commands()):
        show("There is nothing to run.")
    run_async(run_commands(verification, found.workplace.root, yes=yes))
    context.exit(FAILED if verification.failed else 0)


def _show_log(key: str, steps: list[str] | None) -> None:
    runs = [run for run in logged_runs(key) if steps is None or run.step in steps]
    for run in runs:
        show(f"{safe(sentence_case(run.step))}: {paint(f'$ {run.command}', bold=True)}")
        for line in run.output.splitlines():
            show(f"  {paint('|', dim=True)} {safe(line)}")
        show(safe(f"  {run.how}, {run.time} UTC"))
    if not runs:
        show("No run is on record in this checkout.")
