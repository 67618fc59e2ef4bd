"""The entries of a region: its list items or table rows, or failing those its paragraphs."""

import re
from typing import NamedTuple

from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.rows import Row

_NOTHING = pattern(r"\W*+(?:none|n/a|nothing|tbd|todo)?\W*+$", re.I)


class Item(NamedTuple):
    text: str
    line: int
    end: int
    row: Row

    @property
    def is_ticked(self) -> bool:
        """A value in YAML, or on its label's line, has its box inside it."""
        return self.row.is_ticked or self.text.startswith(("[x] ", "[X] "))


def items_of(region: Region) -> list[Item]:
    opener = region.opener
    assert opener
    listed = [row for row in region.rows if row.kind == "item"]
    outermost = min((row.level for row in listed), default=0)
    rows = [row for row in listed if row.level <= outermost + 1]
    rows += [row for row in region.rows if row.kind == "table" and not row.key]
    if not rows or region.key == "goal":
        rows += [row for row in region.rows if row.kind == "text" and not row.key]
    items = [Item(text, opener.line, opener.end, opener) for text in _values(f"{opener.value} {opener.more}", opener)]
    for row in sorted(rows, key=lambda row: row.line):
        texts = [row_text(row)] if row.kind == "table" else _values(row.full_text, row)
        items += [Item(text, row.line, row.end, row) for text in texts]
    return [item for item in items if not _NOTHING.match(item.text)]


def row_text(row: Row) -> str:
    """A table's row as a sentence, without a leading serial number."""
    cells = [cell for cell in row.cells if cell]
    cells = cells[1:] if len(cells) > 1 and re.fullmatch(r"\W*[A-Z]{0,3}-?\d+\W*", cells[0]) else cells
    return ": ".join(cells[:2]) + "".join(f"; {cell}" for cell in cells[2:])


def _values(text: str, row: Row) -> list[str]:
    """In YAML, a quoted string, a folded one or a list in brackets."""
    text = text.strip()
    if row.is_yaml and text[:1] in ("|", ">"):
        return [text.lstrip("|>+- ")]
    if not row.is_yaml or text[:1] not in ("[", '"', "'"):
        return [text]
    from workdoc_grammar.work.yaml_nodes import scalars_of

    return scalars_of(text) or ([] if text == "[]" else [text])
