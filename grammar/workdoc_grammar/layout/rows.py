"""Defines `Row`, the unit from which steps, questions and the work state are parsed."""

import re
from typing import Literal, NamedTuple

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.markdown.normal import normal

FRAME = "".join(map(chr, range(0x2500, 0x2580)))
CELL_EDGE = re.compile(r"(?<!\\)\|")


class Row(NamedTuple):
    """One entry of a section: a heading, a list item, a paragraph or a table row."""

    kind: Literal["heading", "item", "text", "table", "rule", "verbatim"]
    line: int
    end: int
    """The line after its own text, with the lines that continue it."""
    text: str = ""
    """Its first line, after any bullet, number and box."""
    more: str = ""
    """The lines that continue it, joined."""
    level: int = 0
    """A heading's level."""
    indent: int = 0
    """How far from the margin any other row starts."""
    column: int = 0
    """Where its box is, or would go."""
    box: str | None = None
    number: str | None = None
    label: Label | None = None
    """The part of a plan that it names, as `Risks:` does."""
    after_label: str = ""
    gate_in_text: str = ""
    """The text of a gate that is in the middle of a list item or a table row."""
    code: str = ""
    """What a fence holds, on one line."""
    is_header: bool = False
    """It names a table's columns."""
    is_framed: bool = False
    follows_blank: bool = False
    is_yaml: bool = False
    is_starred: bool = False
    """Its box has a star after it."""
    is_quoted: bool = False
    """It stands in a callout, or in a quote that holds work."""
    quote: str = ""
    """The text of a quote that holds no work."""

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.more}" if self.more else self.text

    @property
    def depth(self) -> int:
        """For nesting among rows of mixed kinds. Saved approvals depend on a heading counting as its level."""
        return self.level or self.indent

    @property
    def is_ticked(self) -> bool:
        return self.box in ("x", "X")

    @property
    def leads_in(self) -> bool:
        """It ends in a colon, and so introduces what follows."""
        return normal(self.text).rstrip("*_").endswith(":")

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in CELL_EDGE.split(self.text.strip("|"))]

    def moved(self, by: int) -> "Row":
        return Row._make((self.kind, self.line + by, self.end + by, *self[3:]))


def cell_columns(source: str, row: Row, cell: int) -> tuple[int, int]:
    """Where that cell lies in its line, from bar to bar."""
    edges = [edge.start() for edge in CELL_EDGE.finditer(source, row.column)]
    edges = edges if row.text.startswith("|") else [row.column - 1, *edges]
    start, end = [*edges, len(source), len(source)][cell : cell + 2]
    return start + 1, end


def row_text(row: Row) -> str:
    """A table's row as a sentence, without a leading serial number."""
    cells = [cell for cell in row.cells if cell]
    cells = cells[1:] if len(cells) > 1 and re.fullmatch(r"\W*[A-Z]{0,3}-?\d+\W*", cells[0]) else cells
    return ": ".join(cells[:2]) + "".join(f"; {cell}" for cell in cells[2:])


FORK_HEADING = Row("heading", 0, 1, level=1)
"""Stands for a fork among the rows. As a top heading, it ends whatever was open above it."""
