"""Counts the items of ordered lists."""

from collections.abc import Iterable

from workdoc_grammar.layout.pieces import PieceKind
from workdoc_grammar.markdown.patterns import pattern

_LEAD = pattern(r"([ \t]*)(?:(\d{1,9})[.)])?")


def counted_items(blocks: Iterable[tuple[PieceKind, str] | None]) -> dict[int, int]:
    """By index, the number of each item whose written one does not go up. A gap stays, as prose may refer to it."""
    numbers: dict[int, int] = {}
    open_lists: list[tuple[int, int]] = []  # The margin and last number of each.
    for index, block in enumerate(blocks):
        if not block or not (open_lists or block[0] == "item") or not (lead := _LEAD.match(block[1])):
            continue
        margin, last = len(lead[1].expandtabs(4)), -1
        while open_lists and open_lists[-1][0] >= margin:
            its_margin, number = open_lists.pop()
            last = number if its_margin == margin else last
        if block[0] == "item" and lead[2]:
            if int(lead[2]) <= last:
                numbers[index] = last + 1
            open_lists.append((margin, max(int(lead[2]), last + 1)))
    return numbers
