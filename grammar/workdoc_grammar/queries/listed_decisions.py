"""Reads the decisions that a plan lists, whether as items, as headings, or after a `Decision:` label."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.items import Item, items_of, read_items

_SECTION = pattern(
    r"(?!.*\b(?:open|pending|deferred|future|unresolved|outstanding)\b).{0,40}\bdecisions(?: (?:and|&) .*)?$", re.I
)
_LABEL = r"[*_]*(?:{})[*_]*(?: ?\([^()]*\))?[*_]*[:.][*_]*(?:\s+|$)"
_DECISION = pattern(_LABEL.format("decision"), re.I)
_CHOICE = pattern(_LABEL.format("decision|choice|chosen|what|approach"), re.I)
_ALTERNATIVES = pattern(
    r"(?:^|(?<=\s))" + _LABEL.format(r"(?:rejected )?alternatives?(?: considered| rejected)?|rejected"), re.I
)
_REASON = pattern(_LABEL.format("rationale|reason|why"), re.I)
_BYLINE = pattern(r"\s" + _LABEL.format("date/author|date|author") + ".*", re.I)
_SERIAL = pattern(r"(?:(?:Decision|ADR|[A-Z]{1,3})[ -]?\d*|\d+)[.:)]\s+|(?:Decision |[A-Z]{1,3}-?)\d+ [—–-] ")
_DATED = pattern(r"\W{0,3}\d{4}-\d\d-\d\d[^:\n]{0,30}:[*_]*\s+")
_FRAMING = pattern(r"\b(?:context|background|overview|summary|goals?|risks?|questions|contents|references)\b", re.I)
_MOST_ROWS = 4


class Listed(NamedTuple):
    """One listed decision, with its texts as Markdown."""

    line: int
    end: int
    title: str
    text: str
    alternatives: list[str]


def listed_decisions(plan: Plan) -> list[Listed]:
    rows = [row for row in plan.work.rows if row.kind in ("heading", "item", "text", "table")]
    found = [
        _of_item(item, []) for region in plan.work.named("decisions") if region.is_labelled for item in items_of(region)
    ]
    index = 0
    while index < len(rows):
        row, index = rows[index], index + 1
        if row.kind == "heading" and (row.label == "decisions" or (row.level > 1 and _SECTION.match(plain(row.text)))):
            body = _under(rows, index, row.level if row.level > 1 else 6)
            found += _of_section(row, body)
            index += len(body)
        elif row.kind == "heading" and row.level > 1:
            body = _under(rows, index, 6)
            found += [_of_heading(row, body)] if any(_DECISION.match(each.text) for each in body) else []
    return [each for each in found if each.text and not each.text.startswith("~~")]


def sections_of_design(plan: Plan) -> list[Listed]:
    """A design that lists no decisions has one in each section, but for those that frame it."""
    rows = [row for row in plan.work.rows if row.kind in ("heading", "item", "text", "table")]
    heads = ((index, row) for index, row in enumerate(rows) if row.kind == "heading" and row.level == 2)
    return [
        _of_heading(row, _under(rows, index + 1, 2))
        for index, row in heads
        if not row.label and not _FRAMING.search(row.text)
    ]


def _under(rows: Sequence[Row], start: int, level: int) -> list[Row]:
    """From `start` to the next heading of that level or above."""
    following = (rows[index] for index in range(start, len(rows)))
    return list(takewhile(lambda row: row.kind != "heading" or row.level > level, following))


def _of_section(opener: Row, body: list[Row]) -> Iterator[Listed]:
    own = _under(body, 0, 6)
    if len(own) == len(body) or any(row.kind != "text" for row in own):  # A paragraph above headings only leads in.
        items = read_items(own, opener)
        ends = [*(item.line for item in items[1:]), own[-1].end if own else 0]
        for item, end in zip(items, ends, strict=False):
            yield _of_item(item, [row for row in own if item.line < row.line < end])
    level = min((row.level for row in body if row.kind == "heading"), default=0)
    for index, row in enumerate(body):
        if row.kind == "heading" and row.level == level:
            yield _of_heading(row, _under(body, index + 1, level))


def _of_item(item: Item, below: list[Row]) -> Listed:
    dated = _DATED.match(item.text)
    item = item._replace(text=item.text[dated.end() if dated else 0 :])
    labelled = _DECISION.match(item.text)
    said = " ".join(
        [item.text[labelled.end() if labelled else 0 :], *(row.full_text for row in below if _REASON.match(row.text))]
    )
    text, *rest = _ALTERNATIVES.split(_BYLINE.sub("", said), maxsplit=1)
    lead = re.match(r"\*\*(.{3,100}?)[:.]?\*\*", text)
    title = lead[1] if lead else shorten(re.split(r"(?<=[.;:])\s", text, maxsplit=1)[0].rstrip(".;:"), 80)
    return Listed(item.line, item.end, title, text, list(filter(None, rest)) or _alternatives(below))


def _of_heading(heading: Row, body: list[Row]) -> Listed:
    serial = _SERIAL.match(heading.text)
    title = heading.text[serial.end() if serial else 0 :]
    start = next((index for index, row in enumerate(body) if _CHOICE.match(row.text)), 0)
    said = list(takewhile(lambda row: not _ALTERNATIVES.match(row.text), body[start : start + _MOST_ROWS]))
    texts = [_ALTERNATIVES.split(row.full_text)[0] for row in said if row.kind in ("text", "item")]
    text = " ".join(texts)
    text = text[label.end() :] if (label := _CHOICE.match(text)) else text
    return Listed(heading.line, body[-1].end if body else heading.end, title, text or title, _alternatives(body))


def _alternatives(rows: list[Row]) -> list[str]:
    index = next((index for index, row in enumerate(rows) if _ALTERNATIVES.search(row.full_text)), None)
    if index is None:
        return []
    lead = rows[index]
    inside = takewhile(
        lambda row: row.kind == "item" and (lead.kind != "item" or row.indent > lead.indent), rows[index + 1 :]
    )
    return list(filter(None, [_ALTERNATIVES.split(lead.full_text, maxsplit=1)[1], *(row.full_text for row in inside)]))
