"""Renders one block as HTML: a heading, a paragraph, a list item, a table row, a fence or a quote."""

import re
from functools import lru_cache
from textwrap import dedent
from typing import NamedTuple

from workdoc_grammar.layout.pieces import Piece
from workdoc_grammar.layout.rows import CELL_EDGE
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import BOM
from workdoc_lsp.review.page.markup import element, inline, verbatim

_HEADING = pattern(r"\s*(#{1,6})\s*(.*?)(?:\s+#+)?\s*$")
_ITEM = pattern(r"(\s*)(?:[-*+]|(\d{1,9})[.)])?\s*(?:\\?\[([ xX/~-])\\?\]\s)?(.*)", re.S)
_DELIMITERS = pattern(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$")
_OWN_LINE = pattern(r"\n\s*(?=[A-Z][.)] |[-*+] |\d+[.)] |\[[^\]\n]+\]:|\*\*[^*\n]+:\*\*)")
_BOXES = {" ": "○", "x": "✓", "X": "✓", "/": "◐", "~": "◐", "-": "–"}
_DEEPEST = 6


class ShownBlock(NamedTuple):
    """A block on the page, with how it changed and its earlier text."""

    name: str
    piece: Piece
    text: str
    change: str | None = None
    """`added`, `changed`, `moved` or `removed`."""
    was: str | None = None

    @property
    def is_table_rule(self) -> bool:
        return self.piece.kind == "row" and bool(_DELIMITERS.match(self.text))

    def wrap(self, tag: str, inside: str, classes: str = "") -> str:
        """Wraps `inside` in an element that can be commented on and jumped to."""
        names = " ".join(filter(None, ["block", classes, self.change and f"change {self.change}"]))
        return element(tag, inside, names, data_block=self.change != "removed" and self.name, tabindex=-1)


def depth_class(text: str) -> str:
    margin = len(text.expandtabs(4)) - len(text.expandtabs(4).lstrip(" "))
    return f"depth-{min((margin + 1) // 2 if margin != 3 else 1, _DEEPEST)}"


def heading_parts(text: str) -> tuple[int, str]:
    first, _, underline = text.lstrip(BOM).rstrip().rpartition("\n")
    if first:
        return 1 if "=" in underline else 2, first
    found = _HEADING.match(underline)
    return (len(found[1]), found[2]) if found else (2, underline)


def render(block: ShownBlock, *, classes: str = "", after: str = "", is_header: bool = False) -> str:
    """`after` is HTML that follows its words."""
    return _render(ShownBlock(block.name, Piece(block.piece.kind, 0, 0, ""), *block[2:]), classes, after, is_header)


@lru_cache(maxsize=8192)  # A keystroke changes one block, and only moves the others.
def _render(block: ShownBlock, classes: str, after: str, is_header: bool) -> str:
    kind, text, was = block.piece.kind, block.text.lstrip(BOM), block.was
    if kind == "heading":
        level, words = heading_parts(text)
        return block.wrap(f"h{level}", inline(words, was and heading_parts(was)[1]) + after, classes)
    if kind == "item":
        _, number, box, words = _item_parts(text)
        sign = " ".join(filter(None, [box and _BOXES[box], number and f"{number}."])) or "•"
        inside = element("span", sign, "sign") + element("div", inline(words, was and _item_parts(was)[3]) + after)
        return block.wrap("div", inside, f"item {depth_class(text)} {classes}")
    if kind == "row":
        cells, old = _cells(text), _cells(was) if was else []
        earlier = old if len(old) == len(cells) else [None] * len(cells)
        tag = "th" if is_header else "td"
        shown = [inline(*pair) for pair in zip(cells, earlier, strict=True)]
        return block.wrap("tr", "".join(element(tag, each) for each in [*shown[:-1], shown[-1] + after]))
    if kind == "quote":
        inside = _in_lines(_unquoted(text), was and _unquoted(was))
        return block.wrap("blockquote", inside + after, f"{depth_class(text)} {classes}")
    if kind == "rule":
        return "<hr>"
    if kind == "paragraph":
        return block.wrap("p", _in_lines(text, was) + after, f"{depth_class(text)} {classes}")
    bare = _unfenced if kind == "fence" else dedent
    return block.wrap(
        "pre", verbatim(bare(text).rstrip(), was and bare(was).rstrip()) + after, f"{depth_class(text)} {kind}"
    )


def _in_lines(text: str, was: str | None) -> str:
    """An option, a label or an item that starts a line of the source starts one here too."""
    return inline(text, was) if was else "<br>".join(map(inline, _OWN_LINE.split(text)))


def _item_parts(text: str) -> tuple[str, ...]:
    found = _ITEM.match(text)
    assert found
    return found.groups("")


def _cells(row: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in CELL_EDGE.split(row.strip().removeprefix("|").removesuffix("|"))]


def _unquoted(text: str) -> str:
    return re.sub(r"(?m)^\s*>[ \t]?", "", text)


def _unfenced(text: str) -> str:
    lines = dedent(text).strip("\n").split("\n")[1:]
    return "\n".join(lines[:-1] if lines and not lines[-1].strip("`~ \t") else lines)
