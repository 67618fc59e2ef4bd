"""Prints a plan's terms. They are never cut to fit, since they are what the person signs."""

from workdoc_grammar.markdown.text import sentence_case
from workdoc_lsp.cli.terminal import paint, show
from workdoc_lsp.gate.terms_shown import MISSING, Rows, on_one_line

NAME_WIDTH = 17


def show_terms(rows: Rows) -> None:
    for name, lines in rows.items():
        for index, line in enumerate(on_one_line(name, lines)):
            label = paint(("" if index else sentence_case(name)).ljust(NAME_WIDTH), fg="cyan")
            show(label + paint(line, fg="yellow" if name == MISSING else None))
