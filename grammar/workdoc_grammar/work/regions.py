"""Groups a plan's rows into regions, by the heading or label that they are under."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.layout.passages import M, Passage, Placed, Run, all_rows, as_one, flat, found_in
from workdoc_grammar.layout.row_reader import ENTRY
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.work.step_names import name_in

# Labels with nothing below them nest, and an outline cannot do so without end.
_DEEPEST = 20


@dataclass(eq=False)
class Region:
    """The rows under one heading or label, less those of the regions inside it."""

    label: Label | None
    head: Row | None
    """The row that opens it, with the positions of its first passage."""
    passages: list[Placed] = field(default_factory=list)

    @cached_property
    def opener(self) -> Row | None:
        return self.head and self.head.moved(self.passages[0].start)

    @cached_property
    def rows(self) -> list[Row]:
        return found_in(self.passages, all_rows)

    @property
    def is_labelled(self) -> bool:
        """Opened by a line of text, and not by a heading."""
        return self.head is not None and self.head.kind != "heading"

    def found(self, reader: Callable[..., list[M]]) -> list[M]:
        """What `reader` makes of all its rows at once, and of the row that opens it."""
        return flat(self.runs(reader))

    def runs(self, reader: Callable[..., list[M]]) -> list[Run[M]]:
        return as_one(self.passages).runs(reader, self.head)


class _OpenRegions(NamedTuple):
    """The regions that are still open at a heading. One that a label opened never is."""

    headings: tuple[tuple[Label | None, int], ...] = ()
    """The label and level of each enclosing region."""
    step_level: int = 0
    """The level of the enclosing step heading, or 0. Labels under it belong to the step, and open no region."""
    has_title: bool = False
    """Once a heading has been seen. A title such as `# Task 4` encloses the whole plan, and is no step."""


@dataclass
class _Group:
    """The rows that one region has in the passage being divided."""

    opener: Row | None
    rows: list[Row] = field(default_factory=list)


class _Split(NamedTuple):
    """One passage, divided into regions. Indexes count the enclosing regions first, then those that it opens."""

    shares: list[tuple[int, Row | None, Passage]]
    """Each region's rows, with the row that opens it if that is here."""
    still_open: list[int]
    context: _OpenRegions


def read_regions(passages: Iterable[Placed]) -> list[Region]:
    """The first region holds all that is under no known name."""
    regions = [Region(None, None)]
    enclosing, context = regions[:], _OpenRegions()
    for placed in passages:
        split = placed.passage.read(_split, context)
        for index, opener, rows in split.shares:
            if opener:
                regions.append(Region(opener.label, opener))
                enclosing.append(regions[-1])
            enclosing[index].passages.append(Placed(rows, placed.start))
        enclosing, context = [enclosing[index] for index in split.still_open], split.context
    return regions


def _split(passage: Passage, context: _OpenRegions) -> _Split:
    groups = [
        _Group(None),
        *(_Group(Row("heading", 0, 0, level=level, label=label)) for label, level in context.headings),
    ]
    inherited, step_level, has_title = len(groups), context.step_level, context.has_title
    stack = list(range(inherited))
    for row in passage:
        while len(stack) > 1 and _ends(groups[stack[-1]], row):
            stack.pop()
        if row.kind == "heading" and (row.level <= step_level or row.label == "approval"):
            step_level = 0
        if _opens_region(row) and not step_level:
            stack.append(len(groups))
            groups.append(_Group(row))
            del stack[1:-_DEEPEST]
        else:
            groups[stack[-1]].rows.append(row)
        may_be_step = row.kind == "heading" and not row.label and not step_level and (has_title or row.level > 1)
        has_title = has_title or row.kind == "heading"
        if may_be_step and (step := name_in(row.text)):
            opener = groups[stack[-1]].opener
            if step.kind in ("step", "phase") or (opener and opener.label == "steps"):
                step_level = row.level
    shares = [
        (index, group.opener if index >= inherited else None, Passage(group.rows, passage.source))
        for index, group in enumerate(groups)
        if group.rows or index >= inherited
    ]
    headings = {index: opener for index in stack if (opener := groups[index].opener) and opener.kind == "heading"}
    after = _OpenRegions(tuple((opener.label, opener.level) for opener in headings.values()), step_level, has_title)
    return _Split(shares, [0, *headings], after)


def _opens_region(row: Row) -> bool:
    if row.kind == "heading":
        return row.label is not None
    is_nested = row.kind == "item" or (row.indent > 3 and not row.is_framed)
    return row.label not in (None, "gate") and not is_nested


def _ends(group: _Group, row: Row) -> bool:
    opener = group.opener
    assert opener
    if opener.kind == "heading":
        # A title such as `# Plan` does not make steps of every list in the file.
        return row.kind == "heading" and (row.level <= opener.level or opener.level == 1 or opener.label == "gate")
    if row.kind == "heading" or row.is_yaml != opener.is_yaml:
        return True
    if opener.label == "steps":
        is_prose = row.kind == "text" and row.follows_blank and row.indent <= opener.indent and not row.label
        return bool(group.rows) and (is_prose or (row.kind == "text" and row.label not in (None, "gate", "cost")))
    has_content = bool(group.rows or opener.after_label)
    is_next_entry = opener.after_label and row.indent <= opener.indent and ENTRY.match(row.text)
    if row.kind == "text" and (is_next_entry or row.label or row.leads_in):
        return opener.label != "files" or row.label not in (None, "unchanged")
    if opener.after_label and (row.follows_blank or row.number):
        return True
    return has_content and (row.kind == "rule" or (row.kind == "text" and row.follows_blank))
