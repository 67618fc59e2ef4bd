"""Renders one block as HTML: a heading, a paragraph, a list item, a table row, a fence or a quote."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, groupby, pairwise, repeat
from textwrap import dedent
from typing import NamedTuple

from workdoc_grammar.layout.pieces import Piece
from workdoc_grammar.layout.rows import CELL_EDGE
from workdoc_grammar.markdown.inline import Definitions
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import BOM
from workdoc_lsp.review.page.definitions import definitions_shown
from workdoc_lsp.review.page.markup import element, inline, verbatim
from workdoc_lsp.review.page.numbering import counted_items
from workdoc_lsp.review.page.quotes import quoted_blocks

_HEADING = pattern(r"\s*(#{1,6})\s*(.*?)(?:\s+#+)?\s*$")
_ITEM = pattern(r"(\s*)(?:[-*+]|(\d{1,9})[.)])?\s*(?:\\?\[([ xX/~-])\\?\]\s)?(.*)", re.S)
_DELIMITERS = pattern(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$")
_OWN_LINE = pattern(r"\n\s*(?=[A-Z][.)] |[-*+] |\d+[.)] |\[[^\]\n]+\]:|\*\*[^*\n]+:\*\*)")
_INFO = pattern(r"\W*?[`~]{3,}[ \t{.]*([\w+#./:@()\[\]-]+)")
_ALERT = pattern(r"\A\s*>\s*\[!(note|tip|important|warning|caution)\][ \t]*(?:\n|\Z)", re.I)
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
    definitions: Definitions = frozenset()
    is_quoted: bool = False
    number: int | None = None
    """An item's number, where that is not the one written."""
    is_header: bool = False
    aligned: tuple[str, ...] = ()
    """For a row, the class of each column."""
    tooltip: str | None = None

    @property
    def is_table_rule(self) -> bool:
        return self.piece.kind == "row" and bool(_DELIMITERS.match(self.text))

    def wrap(self, tag: str, inside: str, classes: str = "") -> str:
        """Wraps `inside` in an element that can be commented on and jumped to, unless a quote holds it."""
        if self.is_quoted:
            return element(tag, inside, f"{classes} {self.change or ''}".strip())
        names = " ".join(filter(None, ["block", classes, self.change and f"change {self.change}"]))
        return element(
            tag, inside, names, title=self.tooltip, data_block=self.change != "removed" and self.name, tabindex=-1
        )


def depth_class(text: str) -> str:
    margin = len(text.expandtabs(4)) - len(text.expandtabs(4).lstrip(" "))
    return f"depth-{min((margin + 1) // 2 if margin != 3 else 1, _DEEPEST)}"


def heading_parts(text: str) -> tuple[int, str]:
    first, _, underline = text.lstrip(BOM).rstrip().rpartition("\n")
    if first:
        return 1 if "=" in underline else 2, first
    found = _HEADING.match(underline)
    return (len(found[1]), found[2]) if found else (2, underline)


def with_numbers(blocks: list[ShownBlock]) -> list[ShownBlock]:
    """Counts the items of a list whose numbers do not go up, as in `1. 1. 1.`."""
    numbers = counted_items((each.piece.kind, each.text) if each.change != "removed" else None for each in blocks)
    return [each._replace(number=numbers[at]) if at in numbers else each for at, each in enumerate(blocks)]


def runs_of(blocks: list[ShownBlock]) -> Iterator[list[ShownBlock]]:
    """The rows of each table together, and every other block alone."""
    for is_table, same in groupby(blocks, lambda block: block.piece.kind == "row"):
        run = list(same)
        starts = [at for at in range(1, len(run)) if not is_table or (at + 1 < len(run) and run[at + 1].is_table_rule)]
        yield from (run[start:end] for start, end in pairwise([0, *starts, len(run)]))


def table(rows: list[ShownBlock], render_row: Callable[[ShownBlock], str]) -> str:
    has_header = len(rows) > 1 and rows[1].is_table_rule
    marks = [cell.strip() for cell in _cells(rows[1].text)] if has_header else []
    aligned = tuple(("center" if mark[0] == ":" else "right") if mark[-1:] == ":" else "" for mark in marks)
    shown = [
        render_row(row._replace(is_header=has_header and row is rows[0], aligned=aligned))
        for row in rows
        if not row.is_table_rule
    ]
    return element("div", element("table", "".join(shown)), "table")


def render(block: ShownBlock, *, classes: str = "", after: str = "") -> str:
    """`after` is HTML that follows its words."""
    return _render(ShownBlock(block.name, Piece(block.piece.kind, 0, 0, ""), *block[2:]), classes, after)


@lru_cache(maxsize=8192)  # A keystroke changes one block, and only moves the others.
def _render(block: ShownBlock, classes: str, after: str) -> str:
    kind, text, was, links = block.piece.kind, block.text.lstrip(BOM), block.was, block.definitions
    if kind == "heading":
        level, words = heading_parts(text)
        return block.wrap(f"h{level}", inline(words, was and heading_parts(was)[1], links) + after, classes)
    if kind == "row":
        cells, old = _cells(text), _cells(was) if was else []
        earlier = old if len(old) == len(cells) else [None] * len(cells)
        shown = [inline(cell, before, links) for cell, before in zip(cells, earlier, strict=True)]
        columns = zip([*shown[:-1], shown[-1] + after], chain(block.aligned, repeat("")), strict=False)
        return block.wrap("tr", "".join(element("th" if block.is_header else "td", *column) for column in columns))
    if kind == "rule":
        return "<hr>"
    classes = f"{depth_class(text)} {classes}"
    if kind == "item":
        _, number, box, words = _item_parts(text)
        sign = " ".join(filter(None, [box and _BOXES[box], number and f"{block.number or number}."])) or "•"
        inside = element("div", inline(words, was and _item_parts(was)[3], links) + after)
        return block.wrap("div", element("span", sign, "sign") + inside, f"item {classes}")
    if kind == "quote":
        return _quote(block, classes, after)
    if kind == "paragraph" and (defined := definitions_shown(text, was, links)):
        return block.wrap("div", defined + after, f"definitions {classes}")
    if kind == "paragraph":
        return block.wrap("p", _in_lines(text, was, links) + after, classes)
    return _code(block, f"{kind} {classes}", after)


def _in_lines(text: str, was: str | None, links: Definitions) -> str:
    """An option, a label or an item that starts a line of the source starts one here too."""
    return inline(text, was, links) if was else "<br>".join(inline(each, None, links) for each in _OWN_LINE.split(text))


def _code(block: ShownBlock, classes: str, after: str) -> str:
    is_fence = block.piece.kind == "fence"
    bare, language = (_unfenced, _language_of(block.text)) if is_fence else (dedent, "")
    code = bare(block.text.lstrip(BOM)).rstrip()
    inside = verbatim(code, block.was and bare(_at_margin(block.was, block.text)).rstrip(), language)
    if language.lower() == "mermaid" and block.change != "removed":
        return block.wrap("div", element("pre", inside, data_diagram=code) + after, f"diagram {classes}")
    return block.wrap("pre", inside + after, classes)


def _quote(block: ShownBlock, classes: str, after: str) -> str:
    if alert := _ALERT.match(block.text):
        title, text = element("strong", alert[1].capitalize(), "alert"), block.text[alert.end() :]
    else:
        title, text = "", block.text
    inner = [
        ShownBlock("", Piece(each.kind, 0, 0, ""), each.text, each.change, each.was, block.definitions, is_quoted=True)
        for each in quoted_blocks(text, block.was and _ALERT.sub("", block.was))
    ]
    shown = (
        table(run, render) if run[0].piece.kind == "row" else render(run[0]) for run in runs_of(with_numbers(inner))
    )
    return block.wrap("blockquote", title + "\n".join(shown) + after, f"{classes} {alert[1].lower() if alert else ''}")


def _item_parts(text: str) -> tuple[str, ...]:
    found = _ITEM.match(text)
    assert found
    return found.groups("")


def _cells(row: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in CELL_EDGE.split(row.strip().removeprefix("|").removesuffix("|"))]


def _language_of(fence: str) -> str:
    """The word that follows its marks. In Cursor's `12:30:src/app.py`, the file's name."""
    found = _INFO.match(fence)
    return found[1].rpartition(":")[2] if found else ""


def _at_margin(was: str, text: str) -> str:
    """An earlier text has lost the margin of its first line."""
    return text[: len(text) - len(text.lstrip(" \t"))] + was.lstrip(" \t")


def _unfenced(text: str) -> str:
    lines = dedent(text).strip("\n").split("\n")[1:]
    return "\n".join(lines[:-1] if lines and not lines[-1].strip("`~ \t") else lines)
