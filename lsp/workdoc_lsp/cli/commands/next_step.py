"""`workdoc next`: finishes the step in progress, and starts the one after it."""

from pathlib import Path

import click

from workdoc_lsp.agents.authors import AuthoredTarget
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.checks import run_commands, timeout_option, word_given, word_options
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import VERDICTS, paint, safe, safe_lines, show
from workdoc_lsp.gate.advancing import advance
from workdoc_lsp.gate.trusted_commands import Cover
from workdoc_lsp.gate.verifying import Verification


@click.command("next")
@click.argument("file", type=PATH)
@word_options
@click.option("--yes", is_flag=True, help="Run commands that no approval covers, without asking.")
@timeout_option
@click.pass_context
def next_step(
    context: click.Context, file: Path, evidence: str | None, timeout: float, *, passed: bool, failed: bool, yes: bool
) -> None:
    """Prove and tick the step in progress, and start the next.

    It asks the gate before it starts a step, and exits as the gate does. After the last step, it runs the commands
    whose evidence is out of date, and gives the verdict of `gate --done`.
    """
    word, found = word_given(evidence, passed=passed, failed=failed), one_plan(file)
    found.note_workplace()

    async def run(verification: Verification, cover: Cover) -> None:
        await run_commands(verification, found.workplace.root, yes=yes or cover != "none")

    done = run_async(advance(found, AuthoredTarget(found), only_installed, run, word, timeout))
    if done.summary:
        show(safe(done.summary))
    code, colour = VERDICTS[done.ruling.verdict]
    show(paint(done.ruling.verdict, fg=colour, bold=True))
    for reason in done.ruling.reasons:
        show(safe(f"- {reason}"))
    if done.started:
        show(safe_lines(f"\n{done.started}"))
    context.exit(code)
