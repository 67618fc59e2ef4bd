"""Parses the "Evidence needed" and "Human checkpoint" lists, which must be met before the work is done."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from workdoc_grammar.layout.labels import CHECKLIST, Label, label_named
from workdoc_grammar.layout.passages import Passage, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.normal import Loose
from workdoc_grammar.work.items import NOTHING, Item, items_of
from workdoc_grammar.work.regions import Region

_LABELLED = Loose(
    rf"[\W\d_]{{0,12}}(?P<name>{CHECKLIST})(?:[^:]{{0,40}}:|[*_]{{0,3}} ?[—–|]|\*\* | - )(?P<said>.*)", re.I
)


def read_checklist(regions: Sequence[Region], label: Label) -> list[Item]:
    """A box counts at any depth, as do a paragraph beside the list and the label wherever it starts a line."""
    own = [region for region in regions if region.label == label]
    # What a heading says after the name is an item only if nothing follows it.
    titles = {region.opener.line for region in own if region.opener and region.rows and not region.is_labelled}
    items = [item for region in own for item in items_of(region) if item.line not in titles]
    taken = {region.opener.line for region in own if region.opener} | {item.line for item in items}
    rows = [row for region in own for row in _asked_for(region.rows)]
    rows += [row for region in regions for row in found_in(region.passages, _labelled) if row.label == label]
    if not items and not rows:  # Whatever else the section holds, such as a fence, is what it asks for.
        rows = [row for region in own for row in region.rows if row.code or row.kind == "heading"]
    others = {
        row.line: Item(text, row.line, row.end, row)
        for row in rows
        if row.line not in taken
        and not NOTHING.match(text := row.after_label or row.full_text or row.quote or row.code)
    }
    return sorted([*items, *others.values()], key=lambda item: item.line)


def _asked_for(rows: Sequence[Row]) -> Iterator[Row]:
    """Boxes, quotes and paragraphs, but for one that only introduces a list."""
    for row, below in zip_longest(rows, rows[1:]):
        is_paragraph = row.kind == "text" and not (row.indent or row.label or row.is_yaml or row.is_framed)
        introduces = row.leads_in and below and below.kind == "item"
        if row.box or row.quote or (is_paragraph and not introduces):
            yield row


def _labelled(rows: Passage) -> list[Row]:
    matches = ((row, _LABELLED.match(row.full_text or row.quote)) for row in rows if row.kind != "heading")
    named = (
        row._replace(label=label_named(it["name"]), after_label=it["said"].strip("*_| ")) for row, it in matches if it
    )
    return [row for row in named if row.after_label]
