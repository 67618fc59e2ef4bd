"""Parses the decisions that a plan records without a fork, and which of them the agent only assumed."""

import re
from bisect import bisect_left
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_grammar.work.items import Item, read_items

CONFIRMED = "Confirmed."
_ASSUMED = pattern(
    r"unless you (?:push back|object|disagree|say)|\bauto-? ?resolved\b"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bnot )\bassumed\b|(?:(?<![a-z] )|\b(?:an|my|our) )\bassumptions?\b",
    re.I,
)
_CONFIRMED = pattern(r"(?:(?<![a-z] )|\b(?:you|user|and) )\bconfirmed(?! (?!by|on|with|in)\w)\b", re.I)


class Decision(NamedTuple):
    """One entry in a plan's list of decisions."""

    item: Item
    is_assumed: bool
    """The agent took it for granted, and no human has confirmed it."""

    @property
    def line(self) -> int:
        return self.item.line

    def moved(self, by: int) -> "Decision":
        return Decision(self.item.moved(by), self.is_assumed)


def is_confirmed(text: str) -> bool:
    return _CONFIRMED.search(text) is not None


def read_decisions(rows: Passage, opener: Row) -> list[Decision]:
    items = read_items(rows, opener)
    items = [item for item in items if item.row is not opener] or items
    decisions = []
    for item, all_assumed in zip(items, _framed_as_assumed([opener, *rows], items), strict=True):
        is_closed = item.is_ticked or is_confirmed(item.text) or is_superseded(item.text)
        decisions.append(Decision(item, bool(all_assumed or _ASSUMED.search(item.text)) and not is_closed))
    return decisions


def _framed_as_assumed(rows: list[Row], items: list[Item]) -> list[bool]:
    """For each item, whether the text around the list, or the lead-in of its own group, calls it assumed."""
    entries = {item.line for item in items}
    framing = [row for row in rows if row.line not in entries and row.kind != "item"]
    leads = [row for row in framing[1:] if row.kind == "heading" or row.leads_in]
    if any(_ASSUMED.search(row.full_text) for row in set(framing) - set(leads) if row.kind != "table"):
        return [True] * len(items)
    groups = [False, *(bool(_ASSUMED.search(row.text)) for row in leads)]
    return [groups[bisect_left(leads, item.line, key=lambda row: row.line)] for item in items]
