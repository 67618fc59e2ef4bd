"""`workdoc status`."""

import time
from contextlib import suppress
from pathlib import Path

import click

from workdoc_grammar.approval import standing
from workdoc_grammar.text import counted, shorten
from workdoc_lsp.cli.plans import PATH, Finder, Found
from workdoc_lsp.cli.terminal import UNREADABLE, paint, safe, show, show_json
from workdoc_lsp.rules.overview import describe, fork_counts, progress_line, waiting_for_human

_WAITS_FOR = {"answered": "a pass", "working": "the agent"}
_STANDINGS = {
    "approved": "approved",
    "stale": "approval is stale",
    "changes": "changes requested",
    "rejected": "rejected",
}


@click.command("status")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print.")
@click.pass_context
def status(context: click.Context, paths: tuple[Path, ...], style: str) -> None:
    """List plans and what waits for whom, those that need you first, then the newest.

    A PATH is a file or a folder. The default is the current folder.
    """
    finder = Finder()
    plans = list(finder.plans(paths))
    if style == "json":
        show_json([{"path": str(found.path), **describe(found.plan, found.path.name, 1)} for found in plans])
    elif plans:
        plans.sort(key=lambda found: (not waiting_for_human(found.plan), -_changed_at(found.path)))
        show("\n\n".join(_as_text(found) for found in plans))
    elif not finder.had_errors:
        show("No plans found.")
    context.exit(UNREADABLE if finder.had_errors else 0)


def _as_text(found: Found) -> str:
    plan = found.plan
    counts = fork_counts(plan)
    asked = counted(sum(counts.values()), "fork" if plan.forks else "question")
    facts = [f"{counts['settled']} of {asked} settled"] * any(counts.values())
    facts += [progress_line(plan)] * bool(plan.work.steps)
    facts += [_STANDINGS[standing(plan)]] if plan.work.approvals else []
    facts += [plan.dialect.tool, _age(found.path)] if plan.dialect.is_foreign else []
    path = str(found.path)
    lines = [f"{paint(plan.title, bold=True)}  {paint(path, dim=True)}" if plan.title else paint(path, bold=True)]
    lines += [f"  {' · '.join(facts)}"] * bool(facts)
    lines += [_line("you", "yellow", item.text) for item in waiting_for_human(plan)]
    lines += [_line(_WAITS_FOR[fork.state], "cyan", fork.label) for fork in plan.forks if fork.state in _WAITS_FOR]
    return "\n".join(lines)


def _changed_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return time.time()


def _age(path: Path) -> str:
    """Other tools' file names say little, so their plans are told apart by title and age."""
    seconds = time.time() - _changed_at(path)
    units = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
    return next((f"{counted(int(seconds // size), unit)} ago" for unit, size in units if seconds >= size), "just now")


def _line(who: str, colour: str, text: str) -> str:
    return f"  {paint(f'waits for {who:<9}', fg=colour)}  {safe(shorten(text, 90))}"
