"""`workdoc status`."""

from pathlib import Path

import click

from workdoc_grammar.fork import Fork
from workdoc_grammar.text import shorten
from workdoc_lsp.cli.plans import PATH, Finder, Found
from workdoc_lsp.cli.terminal import UNREADABLE, paint, safe, show, show_json
from workdoc_lsp.rules.overview import describe

_WAITS_FOR = {"open": ("you", "yellow"), "answered": ("a pass", "cyan"), "working": ("the agent", "cyan")}


@click.command("status")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print.")
@click.pass_context
def status(context: click.Context, paths: tuple[Path, ...], style: str) -> None:
    """List plans, and what waits for whom.

    A PATH is a file or a folder. The default is the current folder.
    """
    finder = Finder()
    plans = list(finder.plans(paths))
    if style == "json":
        show_json([{"path": str(found.path), **describe(found.plan, found.path.name, 1)} for found in plans])
    elif plans:
        show("\n\n".join(_as_text(found) for found in plans))
    elif not finder.had_errors:
        show("No plans found.")
    context.exit(UNREADABLE if finder.had_errors else 0)


def _as_text(found: Found) -> str:
    forks = found.plan.forks
    unsettled = sorted((fork for fork in forks if fork.state != "settled"), key=lambda fork: fork.state != "open")
    lines = [f"{paint(found.plan.title or found.path.name, bold=True)}  {paint(str(found.path), dim=True)}"]
    lines.append(f"  {len(forks) - len(unsettled)} of {len(forks)} forks settled")
    return "\n".join(lines + [_fork_line(fork) for fork in unsettled])


def _fork_line(fork: Fork) -> str:
    who, colour = _WAITS_FOR[fork.state]
    number = "" if fork.number is None else f"{fork.number}. "
    return f"  {paint(f'waits for {who:<9}', fg=colour)}  {number}{safe(shorten(fork.title, 80))}"
