"""`workdoc show`: prints a plan's terms and evidence index."""

import shutil
from pathlib import Path

import click

from workdoc_grammar.markdown.text import sentence_case, shorten
from workdoc_lsp.agents.overview import Overview
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.terminal import paint, safe_lines, show, show_json
from workdoc_lsp.cli.terms import NAME_WIDTH, show_terms
from workdoc_lsp.handover.holder import is_presented
from workdoc_lsp.review.card import Line, Rows, as_markdown, build_card
from workdoc_lsp.review.overview import describe

_MOST_LINES = 10


@click.command("show")
@click.argument("file", type=PATH)
@click.option(
    "--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text", help="How to print."
)
def show_plan(file: Path, style: str) -> None:
    """Print the plan's terms and its evidence index.

    In text, the index is cut to fit a screen. Markdown, for a pull request, and JSON are whole.
    """
    found = one_plan(file).as_last_worked_on()
    gate, is_shown = Overview().gate(found), is_presented(found.path)
    card = build_card(found.plan, file.name, gate, is_presented=is_shown)
    if style == "json":
        described = describe(found.plan, file.name, 1, gate=gate, is_presented=is_shown)
        show_json(
            {
                "path": str(file),
                **described,
                "life": Overview().life(found),
                "card": card.card,
                "index": card.evidence_index,
                "terms": card.terms,
            }
        )
    elif style == "markdown":
        show(safe_lines(as_markdown(card).rstrip()))
    else:
        width = max(shutil.get_terminal_size((120, 24)).columns - NAME_WIDTH - 2, 40)
        show(paint(card.title, bold=True) + "\n")
        show_terms(card.terms)
        rest = {name: card.intended[name] for name in ("risks", "cost")} | card.proved
        if text := _as_text(rest, width):
            show(f"\n{text}")


def _as_text(rows: Rows, width: int) -> str:
    printed = []
    for name, lines in rows.items():
        for index, line in enumerate(lines if name == "status" else _abridged(lines)):
            label = paint(("" if index else sentence_case(name)).ljust(NAME_WIDTH), fg="cyan")
            printed.append(label + paint(shorten(line.text, width), fg="yellow" if line.needs_person else None))
    return "\n".join(printed)


def _abridged(lines: list[Line]) -> list[Line]:
    rest = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], Line(f"… {rest} more")] if rest > 0 else lines
