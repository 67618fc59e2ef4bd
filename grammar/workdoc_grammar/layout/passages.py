"""Caches what is parsed from a section's rows, which makes steps and questions incremental.

A reader is a pure function of a passage and of a few facts about its surroundings. A passage lives as long as its
section is untouched, so after an edit only the readers of the touched section run again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar, cast

from workdoc_grammar.layout.rows import Row


class Movable(Protocol):
    def moved(self, by: int) -> Self: ...


class Lined(Movable, Protocol):
    @property
    def line(self) -> int: ...


T = TypeVar("T")
L = TypeVar("L", bound=Lined)
M = TypeVar("M", bound=Movable)
_NO_LINES: frozenset[int] = frozenset()


class _Remembering:
    """Caches the last result of each reader that is called on this object."""

    _readings: dict[object, tuple[object, Any]]

    def read(self, reader: Callable[..., T], *facts: object) -> T:
        """`reader(self, *facts)`, called again only when the facts differ from last time."""
        kept = self._readings.get(reader)
        if kept is None or kept[0] != facts:
            kept = self._readings[reader] = facts, reader(self, *facts)
        return cast("T", kept[1])

    def reading(self, reader: Callable[..., list[M]], *facts: object) -> "Reading[M]":
        """Like `read`, for a list of results on which further readers are cached."""
        kept = self._readings.get(key := (reader,))
        if kept is None or kept[0] != facts:
            kept = self._readings[key] = facts, Reading(reader(self, *facts))
        return cast("Reading[M]", kept[1])


class Reading(_Remembering, list[M]):
    """A reader's results, with the positions of the passage that it read."""

    def __init__(self, found: Iterable[M]) -> None:
        super().__init__(found)
        self._readings = {}


class Passage(_Remembering, tuple[Row, ...]):
    """A section's rows, with positions that count from its first line."""

    source: Callable[[int], str]
    """Gives the text of a line."""

    def __new__(cls, rows: Iterable[Row], source: Callable[[int], str]) -> Self:
        passage = super().__new__(cls, rows)
        passage.source, passage._readings = source, {}
        return passage


Run = tuple[int, Reading[M]]
"""The document line from which a reading's positions count, and that reading, which is not empty.

A keystroke can shift every line below it. Code that works on runs does not pay for that shift, and `flat` does.
"""


def flat(runs: Iterable[Run[M]]) -> list[M]:
    """The runs' items in one list, with document positions."""
    found: list[M] = []
    for start, reading in runs:
        found += reading.read(_moved, start) if start else reading
    return found


def _moved(reading: Reading[M], by: int) -> list[M]:
    return [each.moved(by) for each in reading]


def as_runs(found: Sequence[M]) -> list[Run[M]]:
    """Wraps items that have document positions already."""
    return [(0, Reading(found))] if found else []


def reread(runs: Iterable[Run[Any]], reader: Callable[..., list[M]], *facts: object) -> list[Run[M]]:
    return [(start, found) for start, reading in runs if (found := reading.reading(reader, *facts))]


@dataclass(slots=True, eq=False)
class Placed:
    """A passage, and the line at which it starts in one snapshot."""

    passage: Passage
    start: int

    def __eq__(self, other: object) -> bool:
        # Equal rows are not enough, since a reader may look at the source too.
        return isinstance(other, Placed) and self.passage is other.passage and self.start == other.start

    def found(self, reader: Callable[..., list[M]], *facts: object) -> list[M]:
        return flat(self.runs(reader, *facts))

    def runs(self, reader: Callable[..., list[M]], *facts: object) -> list[Run[M]]:
        return [(self.start, found)] if (found := self.passage.reading(reader, *facts)) else []

    def own_lines(self, lines: Sequence[int]) -> frozenset[int]:
        """Those of the sorted document `lines` that lie in the passage, counted from its start."""
        if not lines:
            return _NO_LINES
        first = bisect_left(lines, self.start)
        last = bisect_left(lines, self.start + self.passage[-1].end) if self.passage else first
        return frozenset(line - self.start for line in lines[first:last])


def found_in(passages: Iterable[Placed], reader: Callable[..., list[M]], *facts: object) -> list[M]:
    """All that `reader` finds, in order, reading each passage alone."""
    return flat(runs_in(passages, reader, *facts))


def runs_in(passages: Iterable[Placed], reader: Callable[..., list[M]], *facts: object) -> list[Run[M]]:
    return [(placed.start, found) for placed in passages if (found := placed.passage.reading(reader, *facts))]


def as_one(run: Sequence[Placed]) -> Placed:
    """Joins passages that must be read together, such as a heading and its sub-headings. Cached until one changes."""
    first = run[0]
    if len(run) == 1:
        return first
    rest = tuple(Placed(placed.passage, placed.start - first.start) for placed in run[1:])
    return Placed(first.passage.read(_joined, rest), first.start)


def _joined(first: Passage, rest: tuple[Placed, ...]) -> Passage:
    starts = [0, *(placed.start for placed in rest)]
    sources = [first.source, *(placed.passage.source for placed in rest)]

    def source(line: int) -> str:
        index = bisect_right(starts, line) - 1
        return sources[index](line - starts[index])

    return Passage([*first, *(row.moved(placed.start) for placed in rest for row in placed.passage)], source)


def all_rows(passage: Passage) -> list[Row]:
    return list(passage)
