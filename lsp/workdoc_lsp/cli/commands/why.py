"""`workdoc why`: the decisions behind a file, a line or a subject."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import click

from workdoc_grammar.markdown.text import counted, shorten
from workdoc_lsp.cli.progress import indexing_progress
from workdoc_lsp.cli.terminal import paint, safe, show, show_json
from workdoc_lsp.memory.finding_plans import projects_from_here
from workdoc_lsp.memory.why import AGENT, answer, read_question

_MOST_PLANS, _MOST_OF_A_PLAN, _MOST_OPTIONS = 4, 4, 4
_LONGEST, _LONGEST_OPTION = 300, 100


@click.command("why")
@click.argument("subject", nargs=-1, required=True, metavar="PATH[:LINE] | WORDS...")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print.")
@click.option("--all", "shows_all", is_flag=True, help="Print every decision in full, as JSON does.")
def why(subject: tuple[str, ...], style: str, *, shows_all: bool) -> None:
    """Show the decisions behind a file, a line or a subject, the likeliest first.

    Each has the person's own words, the options that they turned down, who decided and when, and its place.
    """
    projects = projects_from_here()
    with indexing_progress() as on_progress:
        found = answer(read_question(list(subject), projects), on_progress)
    decisions = found.as_json(projects.working)
    if style == "json":
        show_json(decisions)
        return
    # For words, a plan's decisions may lie apart in the ranking.
    order = list(dict.fromkeys(each["plan"] for each in decisions))
    plans = [
        list(own)
        for _, own in groupby(sorted(decisions, key=lambda each: order.index(each["plan"])), lambda each: each["plan"])
    ]
    shown = plans if shows_all else [own[:_MOST_OF_A_PLAN] for own in plans[:_MOST_PLANS]]
    blocks = ["\n".join(_plan_lines(own, is_whole=shows_all)) for own in shown]
    if rest := len(decisions) - sum(map(len, shown)):
        blocks.append(paint(f"{counted(rest, 'more decision')}, which --all shows.", dim=True))
    show("\n\n".join(filter(None, [*blocks, safe(found.remark)])))


def _plan_lines(decisions: list[dict[str, Any]], *, is_whole: bool) -> Iterator[str]:
    def cut(text: str, width: int = _LONGEST) -> str:
        return safe(text if is_whole else shorten(text, width))

    first = decisions[0]
    yield paint(first["plan_title"] or first["plan"], bold=True) + paint(
        "  not approved" * (first["approved"] is False), fg="yellow"
    )
    for each in decisions:
        yield ""
        if not each["decision"].startswith(each["title"].rstrip("…")):
            yield f"  {paint(each['title'], fg='cyan')}"
        yield f"  {cut(each['decision'])}"
        if each["superseded_by"]:
            unapproved = "" if each["superseded_approved"] else ", which is not approved"
            yield "  " + paint(
                f"Superseded by {each['superseded_by']}:{each['superseded_line']}{unapproved}", fg="yellow"
            )
        if each["edited"]:
            yield "  " + paint("Edited since it was settled, so no agent is told of it. Settle it again.", fg="yellow")
        if each["words"] and each["words"] != each["decision"]:
            yield f"  Said: “{cut(each['words'])}”"
        for option in each["turned_down"][: None if is_whole else _MOST_OPTIONS]:
            yield f"  Turned down: {cut(option, _LONGEST_OPTION)}"
        who = "The agent's, not confirmed" if each["by"] == AGENT else each["by"]
        yield "  " + paint(" · ".join(filter(None, [who, each["date"], f"{each['plan']}:{each['line']}"])), dim=True)
