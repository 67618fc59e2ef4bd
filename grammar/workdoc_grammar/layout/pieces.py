"""Divides a section into the blocks that a person can comment on, or that are compared between versions."""

import re
from typing import Literal, NamedTuple

from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import content_end

_TABLE_ROW = pattern(r"\s*\|")
_ITEM_LEAD = pattern(r"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+")

PieceKind = Literal["heading", "paragraph", "item", "row", "fence", "quote", "rule", "other"]
_KINDS: dict[str, PieceKind] = {"fence": "fence", "quote": "quote", "rule": "rule"}


class Piece(NamedTuple):
    """One such block: a heading, a paragraph, a list item, a table row, a fence or a quote."""

    kind: PieceKind
    start: int
    end: int
    """For a list item, the end of its own text, above whatever is nested in it."""
    indent: str
    """The margin for a block that goes directly below it."""


@remembered
def pieces_of(section: Section) -> list[Piece]:
    """The section's blocks in order, without comments."""
    whole: dict[int, tuple[PieceKind, int]] = {heading.line: ("heading", heading.end) for heading in section.headings}
    for block in section.blocks:
        if block.kind not in ("item", "front_matter"):
            whole[block.start] = _KINDS.get(block.kind, "other"), block.end
    items = {block.start for block in section.blocks if block.kind == "item"}
    front_matter = section.front_matter_end
    pieces: list[Piece] = []
    for line, text in enumerate(section.lines):
        last = pieces[-1] if pieces else None
        if (last and line < last.end) or not text.strip() or line in section.comment_lines:
            continue
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        if line < front_matter:
            pieces.append(Piece("other", line, line + 1, ""))
        elif line in whole:
            kind, end = whole[line]
            end = next((below for below in range(line, end) if below in section.comment_lines), end)
            pieces.append(Piece(kind, line, max(content_end(section.lines, line, end), line + 1), indent))
        elif line in items and (lead := _ITEM_LEAD.match(text)):
            pieces.append(Piece("item", line, line + 1, re.sub(r"[^\t]", " ", lead[0])))
        elif _TABLE_ROW.match(text):
            pieces.append(Piece("row", line, line + 1, indent))
        elif last and last.end == line and last.kind in ("paragraph", "item"):
            pieces[-1] = last._replace(end=line + 1)
        else:
            pieces.append(Piece("paragraph", line, line + 1, indent))
    return pieces
