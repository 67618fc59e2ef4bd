"""Parses the entries of a region: its list items or table rows, or failing those its paragraphs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.layout.rows import Row, row_text
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.regions import Region

NOTHING = pattern(r"\W*+(?:none|n/a|nothing|tbd|todo)?\W*+$", re.I)


class Item(NamedTuple):
    """One entry under a label, such as an invariant or a risk."""

    text: str
    line: int
    end: int
    row: Row

    @property
    def is_ticked(self) -> bool:
        """A value in YAML, or on its label's line, has its box inside it."""
        return self.row.is_ticked or self.text.startswith(("[x] ", "[X] "))

    def moved(self, by: int) -> "Item":
        return Item(self.text, self.line + by, self.end + by, self.row.moved(by))


def items_of(region: Region) -> list[Item]:
    return region.found(read_items)


def read_items(body: Sequence[Row], opener: Row) -> list[Item]:
    listed = [row for row in body if row.kind == "item"]
    outermost = min((row.indent for row in listed), default=0)
    rows = [row for row in listed if row.indent <= outermost + 1]
    rows += [row for row in body if row.kind == "table" and not row.is_header]
    if not rows or opener.label == "goal":
        rows += [row for row in body if row.kind == "text" and not row.label]
    on_its_line = _values(f"{opener.after_label} {opener.more}", opener)
    items = [Item(text, opener.line, opener.end, opener) for text in on_its_line]
    for row in sorted(rows, key=lambda row: row.line):
        texts = [row_text(row)] if row.kind == "table" else _values(row.full_text, row)
        items += [Item(text, row.line, row.end, row) for text in texts]
    return [item for item in items if not NOTHING.match(item.text)]


def _values(text: str, row: Row) -> list[str]:
    """In YAML, a quoted string, a folded one or a list in brackets."""
    text = text.strip()
    if row.is_yaml and text[:1] in ("|", ">"):
        return [text.lstrip("|>+- ")]
    if not row.is_yaml or text[:1] not in ("[", '"', "'"):
        return [text]
    from workdoc_grammar.work.yaml_nodes import scalars_of

    return scalars_of(text) or ([] if text == "[]" else [text])
