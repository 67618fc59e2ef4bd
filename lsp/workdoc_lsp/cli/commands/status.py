"""`workdoc status`: lists plans, and what waits for whom."""

import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click

from workdoc_grammar.markdown.text import counted, listed, shorten
from workdoc_lsp.agents.overview import Overview
from workdoc_lsp.cli.plans import PATH, finder, read_standard_input
from workdoc_lsp.cli.progress import indexing_progress
from workdoc_lsp.cli.terminal import UNREADABLE, paint, safe, show, show_json
from workdoc_lsp.gate.advice import with_path
from workdoc_lsp.gate.progress import GateView, Life
from workdoc_lsp.gate.turn import Duty, Task, Turn, turn_shown
from workdoc_lsp.handover.holder import holder_of, is_presented
from workdoc_lsp.memory.finding_plans import Found, projects_from_here
from workdoc_lsp.memory.survey import survey
from workdoc_lsp.review.overview import facts_about

_YOU = "you"
_WAITS_FOR = {Task.WRITE_UP: "a pass", Task.HELD: "the agent", Task.REVISE: "a pass"}


@click.command("status")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print.")
@click.option(
    "--all", "lists_all", is_flag=True, help="Also list dormant and closed plans, which are else only counted."
)
@click.pass_context
def status(context: click.Context, paths: tuple[Path, ...], style: str, *, lists_all: bool) -> None:
    """List live plans and what waits for whom, those that need you first, then the newest.

    A PATH is a file or a folder. The default is the current folder. JSON lists every plan, with its life.
    """
    search, overview = finder(spares_plans=True), Overview()
    with indexing_progress() as on_progress:
        plans = survey(search, paths, read_standard_input, on_progress)
    if style == "json":
        show_json(overview.as_json(plans, paths))
    elif plans:
        lives = {each.path: overview.life(each) for each in plans}
        wanted = [each for each in plans if lists_all or lives[each.path] == "live" or each.path in paths]
        folded = Counter[str](lives[path] for path in lives.keys() - {each.path for each in wanted})
        shown, blocks = [each.found.as_last_worked_on() for each in wanted], []
        shown.sort(key=lambda each: (lives[each.path] != "live", not _turn(each).for_person, -_changed_at(each.path)))
        for found in shown:
            if (life := lives[found.path]) == "live" or found.path in paths:
                blocks.append("\n".join([*_about(found, life, gate := overview.gate(found)), *_waits(found, gate)]))
            else:
                blocks.append("\n".join(_about(found, life, None)))
        if folded:
            counts = listed([counted(count, f"{life} plan") for life, count in sorted(folded.items(), reverse=True)])
            blocks.append(paint(f"{counts}, which `workdoc status --all` lists.", dim=True))
        show("\n\n".join(blocks))
    elif not search.had_errors:
        show(safe("No plans found." + ("" if paths else _way_to_project())))
    context.exit(UNREADABLE if search.had_errors else 0)


def _way_to_project() -> str:
    """For someone in a subfolder."""
    root = projects_from_here().current.root
    is_above = not Path.home().is_relative_to(root) and (name := os.path.relpath(root)) != "."
    return f" `workdoc status {name}` looks in the whole project." if is_above else ""


def _turn(found: Found) -> Turn:
    return turn_shown(found.plan, is_presented=is_presented(found.path))


def _about(found: Found, life: Life, gate: GateView | None) -> list[str]:
    plan = found.plan
    facts, path = [*([] if life == "live" else [life]), *facts_about(plan, gate)], str(found.path)
    if plan.dialect.is_foreign:
        facts += [plan.dialect.tool, _age(found.path)]
    if unread := found.unread_edits:
        facts.append(f"{counted(unread, 'edit')} that no pass has read")
    if holder := holder_of(found.path):
        facts.append(f"{holder.name} is {holder.state}")
    lines = [f"{paint(plan.title, bold=True)}  {paint(path, dim=True)}" if plan.title else paint(path, bold=True)]
    if facts:
        lines.append(f"  {' · '.join(facts)}")
    return lines


def _waits(found: Found, gate: GateView | None) -> list[str]:
    turn, holder = _turn(found), holder_of(found.path)
    lines = [_line(_YOU, "yellow", duty) for duty in turn.for_person]
    lines += [_line("the agent" if holder else _WAITS_FOR[duty.task], "cyan", duty) for duty in turn.of(*_WAITS_FOR)]
    if gate and gate.verdict != "continue" and (gate.verdict == "stop" or not turn.for_person):
        lines.append(f"  {paint(f'gate says {gate.verdict:<9}', fg='red')}  {safe(shorten(gate.reasons[0], 200))}")
    if gate and gate.is_at_end and gate.verdict == "continue":
        advice = with_path("Review with `workdoc diff FILE`, and accept with `workdoc close FILE`", found.path)
        lines.append(f"  {paint(f'waits for {_YOU:<9}', fg='yellow')}  {safe(advice)}")
    return lines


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
