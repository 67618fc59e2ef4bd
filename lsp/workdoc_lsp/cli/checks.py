"""Runs a plan's commands in a terminal, and takes someone's word for a check by hand."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.step import Step
from workdoc_lsp.cli.terminal import paint, safe, show
from workdoc_lsp.gate.running import Verified
from workdoc_lsp.gate.steps import Word
from workdoc_lsp.gate.verifying import DEFAULT_SECONDS, Verification

_Command = TypeVar("_Command", bound=Callable[..., object])

timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="For each command.",
)


def word_options(command: _Command) -> _Command:
    evidence = "What you saw in a check by hand. It needs --passed or --failed."
    command = click.option("--failed", is_flag=True, help="A check by hand failed.")(command)
    command = click.option("--passed", is_flag=True, help="The step's checks by hand passed.")(command)
    return click.option("--evidence", metavar="TEXT", help=evidence)(command)


def word_given(evidence: str | None, *, passed: bool, failed: bool) -> Word | None:
    if passed and failed:
        raise click.UsageError("Give --passed or --failed, not both.")
    if evidence is not None and not (passed or failed):
        raise click.UsageError("Say how the check went, with --passed or --failed.")
    return Word(evidence or "", passed) if passed or failed else None


async def run_commands(verification: Verification, root: Path, *, yes: bool) -> None:
    """Without `yes`, it asks about each."""
    if not yes and not sys.stdin.isatty() and any(verification.commands()):
        for step, check in verification.commands():
            _announce(step, check)
        raise click.UsageError("Nothing was run: there is no terminal to ask on. Read the commands, then add --yes.")
    for step, check in verification.commands():
        _announce(step, check)
        if yes or _confirm(f"Run it in {root}?"):
            await verification.run(step, check, _show_result)
        else:
            verification.decline(step)
            show("  not run")


def _confirm(question: str) -> bool:
    """The event loop's handler would leave Ctrl-C waiting for the answer."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return click.confirm(safe(question))
    finally:
        signal.signal(signal.SIGINT, handler)


def _announce(step: Step, check: Verify) -> None:
    lines = [paint(f"$ {line}", bold=True) for line in str(check.command).split("\n")]
    show(f"{safe(sentence_case(step.name))}: " + "\n  ".join(lines))


def _show_result(result: Verified) -> None:
    if not result.passed:
        for line in result.tail:
            show(f"  {paint('|', dim=True)} {safe(line)}")
    show(f"  {paint(result.how, fg='green' if result.passed else 'red')}")
