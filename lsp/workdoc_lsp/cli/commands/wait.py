"""`workdoc wait` and `untie`: let a coding agent wait for the person, and free it from a plan."""

import json
from pathlib import Path

import click

from workdoc_lsp.agents.adapters import agent_running_us
from workdoc_lsp.agents.ties import untie_all
from workdoc_lsp.agents.waiting import Wake, wait_for_news
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.running import run_async
from workdoc_lsp.cli.terminal import FAILED, complain, safe, safe_lines, show
from workdoc_lsp.store.settings import QUIET_SECONDS


@click.command("wait")
@click.argument("file", type=PATH)
@click.option("--timeout", type=click.FloatRange(0), metavar="SECONDS", help="Give up after this long.")
@click.option(
    "--quiet-period",
    type=click.FloatRange(0),
    default=QUIET_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="With no editor open, how long the file must stay as it is.",
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.pass_context
def wait(context: click.Context, file: Path, timeout: float | None, quiet_period: float, style: str) -> None:
    """Wait for news from the human, as their coding agent.

    It returns on an answer, a comment, a verdict or Run pass, and prints that with what to do next. Meanwhile, rules
    settle plain answers and no other model is called. The exit code is 1 if the time runs out.
    """
    found = one_plan(file)

    def print_out(wake: Wake) -> None:
        name = str(wake.found.path)  # It may have been kept in the project meanwhile.
        show(json.dumps(wake.json(name), indent=2) if style == "json" else safe_lines(wake.text(name)))

    agent = agent_running_us()
    if not run_async(
        wait_for_news([found], agent, print_out, timeout=timeout, quiet_seconds=quiet_period, say=complain)
    ):
        if style == "json":
            print_out(Wake(found, [], []))
        complain(f"no news in {file} after {timeout:g} seconds.")
        context.exit(FAILED)


@click.command("untie")
@click.argument("file", type=PATH)
def untie(file: Path) -> None:
    """Free your coding agent from a plan.

    This is the human's command. The plan no longer holds, reminds or wakes any conversation, until one writes to it or
    runs gate or wait on it again.
    """
    untie_all(file)
    show(safe(f"No conversation is tied to {file} any more."))
