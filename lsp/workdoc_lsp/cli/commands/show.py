"""`workdoc show`: prints a plan's card and evidence index."""

import shutil
from itertools import takewhile
from pathlib import Path

import click

from workdoc_grammar.markdown.text import sentence_case, shorten
from workdoc_lsp.cli.plans import PATH, one_plan
from workdoc_lsp.cli.terminal import paint, safe_lines, show, show_json
from workdoc_lsp.handover.holder import is_presented
from workdoc_lsp.review.card import Line, Rows, as_markdown, build_card
from workdoc_lsp.review.overview import describe

_MOST_LINES = 10
_NAME_WIDTH = 11


@click.command("show")
@click.argument("file", type=PATH)
@click.option(
    "--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text", help="How to print."
)
def show_plan(file: Path, style: str) -> None:
    """Print the plan card and the evidence index.

    Text is cut to fit a screen. Markdown, for a pull request, and JSON are whole.
    """
    found = one_plan(file)
    card = build_card(found.plan, file.name, is_presented=is_presented(found.path))
    if style == "json":
        described = describe(found.plan, file.name, 1, is_presented=is_presented(found.path))
        show_json({"path": str(file), **described, "card": card.card, "index": card.evidence_index})
    elif style == "markdown":
        show(safe_lines(as_markdown(card).rstrip()))
    else:
        width = max(shutil.get_terminal_size((120, 24)).columns - _NAME_WIDTH - 2, 40)
        blocks = [paint(card.title, bold=True), _as_text(card.intended, width), _as_text(card.proved, width)]
        show("\n\n".join(filter(None, blocks)))


def _as_text(rows: Rows, width: int) -> str:
    printed = []
    for name, lines in rows.items():
        for index, line in enumerate(_abridged(lines)):
            label = paint(("" if index else sentence_case(name)).ljust(_NAME_WIDTH), fg="cyan")
            printed.append(label + paint(shorten(line.text, width), fg="yellow" if line.needs_person else None))
    return "\n".join(printed)


def _abridged(lines: list[Line]) -> list[Line]:
    """Shortens a long list, dropping finished steps first."""
    finished = len(list(takewhile(lambda line: line.is_finished, lines)))
    skipped = max(min(finished, len(lines) - _MOST_LINES), 0)
    shown = lines[skipped : skipped + _MOST_LINES]
    if rest := len(lines) - skipped - len(shown):
        shown.append(Line(f"… {rest} more"))
    return [Line(f"… {skipped} finished"), *shown] if skipped else shown
