"""Rows that remember what was read from them. This is what makes steps and questions incremental.

A reader is a pure function of a passage and of a few facts about its surroundings. A passage lives as long as
its section is untouched, so after an edit only the readers of the touched section run again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar, cast

from workdoc_grammar.layout.rows import Row


class Movable(Protocol):
    def moved(self, by: int) -> Self: ...


T = TypeVar("T")
M = TypeVar("M", bound=Movable)


class Passage(tuple[Row, ...]):
    """Rows whose positions count from the first line of their section."""

    source: Callable[[int], str]
    """Gives the text of a line."""
    _readings: dict[object, tuple[object, Any]]
    _placed: dict[object, tuple[object, int, Any]]

    def __new__(cls, rows: Iterable[Row], source: Callable[[int], str]) -> Self:
        passage = super().__new__(cls, rows)
        passage.source, passage._readings, passage._placed = source, {}, {}
        return passage

    def read(self, reader: Callable[..., T], *facts: object) -> T:
        """`reader(self, *facts)`, called again only when the facts differ from last time."""
        kept = self._readings.get(reader)
        if kept is None or kept[0] != facts:
            kept = self._readings[reader] = facts, reader(self, *facts)
        return cast("T", kept[1])

    def read_at(self, start: int, reader: Callable[..., list[M]], *facts: object) -> list[M]:
        """The same, with positions in the document, for a section that begins on line `start`."""
        found = self.read(reader, *facts)
        if not found or not start:
            return found
        kept = self._placed.get(reader)
        if kept is None or kept[0] is not found or kept[1] != start:
            kept = self._placed[reader] = found, start, [each.moved(start) for each in found]
        return cast("list[M]", kept[2])


@dataclass(slots=True, eq=False)
class Placed:
    """A passage in one snapshot."""

    passage: Passage
    start: int

    def __eq__(self, other: object) -> bool:
        # Equal rows are not enough, since a reader may look at the source too.
        return isinstance(other, Placed) and self.passage is other.passage and self.start == other.start

    def found(self, reader: Callable[..., list[M]], *facts: object) -> list[M]:
        return self.passage.read_at(self.start, reader, *facts)

    def own_lines(self, lines: Sequence[int]) -> frozenset[int]:
        """Those of the document's sorted `lines` that lie in it, as it counts them."""
        first = bisect_left(lines, self.start)
        last = bisect_left(lines, self.start + self.passage[-1].end) if self.passage else first
        return frozenset(line - self.start for line in lines[first:last])


def found_in(passages: Iterable[Placed], reader: Callable[..., list[M]], *facts: object) -> list[M]:
    """All that `reader` finds, in order, reading each passage alone."""
    return [each for placed in passages for each in placed.found(reader, *facts)]


def as_one(run: Sequence[Placed]) -> Placed:
    """Neighbours that must be read together, such as a heading and its sub-headings. It lasts until one changes."""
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
