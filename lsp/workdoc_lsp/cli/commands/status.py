"""`workdoc status`: lists plans, and what waits for whom."""

import time
from contextlib import suppress
from pathlib import Path

import click

from workdoc_grammar.markdown.text import counted, shorten
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.cli.plans import PATH, finder, read_standard_input
from workdoc_lsp.cli.terminal import UNREADABLE, paint, safe, show, show_json
from workdoc_lsp.gate.asking import GateViewer
from workdoc_lsp.gate.progress import GateView
from workdoc_lsp.gate.turn import Duty, Task, Turn, turn_shown
from workdoc_lsp.handover.holder import holder_of, is_presented
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.overview import describe, facts_about

_WAITS_FOR = {Task.WRITE_UP: "a pass", Task.HELD: "the agent", Task.REVISE: "a pass"}


@click.command("status")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print.")
@click.pass_context
def status(context: click.Context, paths: tuple[Path, ...], style: str) -> None:
    """List plans and what waits for whom, those that need you first, then the newest.

    A PATH is a file or a folder. The default is the current folder.
    """
    search = finder(spares_plans=True)
    plans = list(search.plans(paths, read_standard_input))
    viewer = GateViewer(only_installed)
    if style == "json":
        show_json([_as_json(found, viewer.view(found)) for found in plans])
    elif plans:
        plans.sort(key=lambda found: (not _turn(found).for_person, -_changed_at(found.path)))
        show("\n\n".join(_as_text(found, viewer.view(found)) for found in plans))
    elif not search.had_errors:
        show("No plans found.")
    context.exit(UNREADABLE if search.had_errors else 0)


def _as_json(found: Found, gate: GateView | None) -> dict[str, object]:
    local = {"unread": found.unread_edits, "agent": (holder := holder_of(found.path)) and holder.as_json}
    described = describe(found.plan, found.path.name, 1, gate=gate, is_presented=is_presented(found.path))
    return {"path": str(found.path), **described, **local}


def _turn(found: Found) -> Turn:
    return turn_shown(found.plan, is_presented=is_presented(found.path))


def _as_text(found: Found, gate: GateView | None) -> str:
    plan = found.plan
    facts, turn, path = facts_about(plan, gate), _turn(found), str(found.path)
    if plan.dialect.is_foreign:
        facts += [plan.dialect.tool, _age(found.path)]
    if unread := found.unread_edits:
        facts.append(f"{counted(unread, 'edit')} that no pass has read")
    if holder := holder_of(found.path):
        facts.append(f"{holder.name} is {holder.state}")
    lines = [f"{paint(plan.title, bold=True)}  {paint(path, dim=True)}" if plan.title else paint(path, bold=True)]
    if facts:
        lines.append(f"  {' · '.join(facts)}")
    lines += [_line("you", "yellow", duty) for duty in turn.for_person]
    lines += [_line("the agent" if holder else _WAITS_FOR[duty.task], "cyan", duty) for duty in turn.of(*_WAITS_FOR)]
    if gate and gate.verdict != "continue" and (gate.verdict == "stop" or not turn.for_person):
        lines.append(f"  {paint(f'gate says {gate.verdict:<9}', fg='red')}  {safe(shorten(gate.reasons[0], 200))}")
    return "\n".join(lines)


def _changed_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return time.time()


def _age(path: Path) -> str:
    """How long ago the file changed. It helps to tell other tools' plans apart, whose file names say little."""
    seconds = time.time() - _changed_at(path)
    units = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
    return next((f"{counted(int(seconds // size), unit)} ago" for unit, size in units if seconds >= size), "just now")


def _line(who: str, colour: str, duty: Duty) -> str:
    """One duty as a line. A thread with no number is shown with its ref."""
    ref = f"  [{duty.thread.ref}]" if duty.thread and duty.thread.number is None else ""
    number = f"{duty.thread.number}. " if duty.thread and duty.thread.kind != "fork" and not ref else ""
    return f"  {paint(f'waits for {who:<9}', fg=colour)}  {safe(number + shorten(duty.text, 90))}{ref}"
