"""Groups a plan's rows under the heading or label that they belong to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.rows import ENTRY, Row

STEP_HEADING = pattern(
    r"(?:[\W_]|:\w+:){0,8}(?:(?P<word>step|task|phase) (?P<named>[0-9]{1,6}(?:\.[0-9]+)*[a-z]?)\b"
    r"|(?P<bare>[0-9]{1,6}(?:\.[0-9]+)*)(?=[.):]| ))"
    r"[*_]{0,3}[.):]?[*_]{0,3}\s*(?:[—–-]\s+)?",
    re.I,
)
# Labels with nothing below them nest, and an outline cannot do so without end.
_DEEPEST = 20


@dataclass
class Region:
    key: str | None
    opener: Row | None
    rows: list[Row] = field(default_factory=list)

    @property
    def is_labelled(self) -> bool:
        """Opened by a line of text, and not by a heading."""
        return self.opener is not None and self.opener.kind != "heading"


def read_regions(rows: Iterable[Row]) -> list[Region]:
    """The first region holds all that is under no known name. A fork comes as a top heading with no text."""
    regions = [Region(None, None)]
    stack = regions[:]
    step_level = None  # of the numbered heading that we are under, whose labels are its own business
    for row in rows:
        while len(stack) > 1 and _ends(stack[-1], row):
            stack.pop()
        if row.kind == "heading" and step_level and (row.level <= step_level or row.key == "approval"):
            step_level = None
        is_nested = row.kind == "item" or (row.kind == "text" and row.level > 3 and not row.is_framed)
        if row.key in (None, "columns") or (row.key == "gate" and row.kind != "heading") or is_nested or step_level:
            stack[-1].rows.append(row)
        else:
            regions.append(Region(row.key, row))
            stack.append(regions[-1])
            del stack[1:-_DEEPEST]
        step = STEP_HEADING.match(row.text) if row.kind == "heading" and not row.key and not step_level else None
        if step and (step["word"] or stack[-1].key == "steps"):
            step_level = row.level
    return regions


def _ends(region: Region, row: Row) -> bool:
    opener = region.opener
    assert opener
    if opener.kind == "heading":
        # A title such as `# Plan` does not make steps of every list in the file.
        return row.kind == "heading" and (row.level <= opener.level or opener.level == 1 or region.key == "gate")
    if row.kind == "heading" or row.is_yaml != opener.is_yaml:
        return True
    if region.key == "steps":
        is_prose = row.kind == "text" and row.follows_blank and row.level <= opener.level and not row.key
        return bool(region.rows) and (is_prose or (row.kind == "text" and row.key not in (None, "gate", "cost")))
    has_content = bool(region.rows or opener.value)
    is_next_entry = opener.value and row.level <= opener.level and ENTRY.match(row.text)
    if row.kind == "text" and (is_next_entry or row.key or row.text.rstrip("*_").endswith(":")):
        return region.key != "files" or row.key not in (None, "unchanged")
    if opener.value and (row.follows_blank or row.number):
        return True
    return has_content and (row.kind == "rule" or (row.kind == "text" and row.follows_blank))
