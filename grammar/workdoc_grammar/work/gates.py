"""Parses approval gates. One in an exact form lets the steps before it go ahead. Any other holds every step."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.step import Step, Steps
from workdoc_grammar.work.step_names import usual_name_in

# A reason may follow, unless it could name another place.
_PLACE = pattern(
    r"(?:before|(?P<after>after)) (?:step|task) #?(?P<number>T?[0-9]+(?:\.[0-9]+)*[a-z]?)"
    r"(?:\.?|(?:[,.:;]| [(—–-]| because)(?!.*\b(?:before|after|steps?|tasks?|and|or|also)\b)\D*)",
    re.I,
)
_NONE = pattern(r"none\.?", re.I)


class Gate(NamedTuple):
    """An approval gate, and the first step that it holds."""

    line: int
    text: str
    first_step: int
    """The index of the first step that waits for it."""
    unknown_step: str | None = None


class Wording(NamedTuple):
    """A gate as it is written, before its step is looked up."""

    line: int
    text: str

    @property
    def is_none(self) -> bool:
        return "~~" not in self.text and bool(_NONE.fullmatch(plain(self.text)))

    def moved(self, by: int) -> "Wording":
        return self._replace(line=self.line + by)


def gate_wordings(regions: Sequence[Region]) -> list[Wording]:
    headed = [each for region in regions if region.label == "gate" for each in region.found(_under_heading)]
    return sorted([*headed, *(each for region in regions for each in found_in(region.passages, _in_rows))])


def read_gate(wording: Wording, steps: Steps) -> Gate:
    place = None if "~~" in wording.text else _PLACE.fullmatch(plain(wording.text))
    if not place:
        return Gate(*wording, 0)
    if indexes := steps.indexes_by_number.get(place["number"].casefold()):
        earlier = (index for index, step in enumerate(steps[: indexes[0]]) if place["number"] in _parts_of(step))
        return Gate(*wording, next(earlier, indexes[0] + bool(place["after"])))
    return Gate(*wording, 0, place["number"] if steps else None)


def _parts_of(step: Step) -> set[str]:
    """The numbers of the steps inside a task, which may count from 1 again. A gate may mean one of those."""
    return {name.number for detail in step.details if (name := usual_name_in(detail))}


def _under_heading(rows: Passage, opener: Row) -> list[Wording]:
    return [Wording(opener.line, " ".join(filter(None, [opener.after_label, *(row.full_text for row in rows)])))]


def _in_rows(rows: Passage) -> list[Wording]:
    return [
        Wording(
            row.line, " ".join(filter(None, [row.after_label or row.gate_in_text, *_rest(rows, index)])).strip(" |")
        )
        for index, row in enumerate(rows)
        if row.label == "gate" or row.gate_in_text
    ]


def _rest(rows: Passage, index: int) -> Iterator[str]:
    """The lines that go on with a gate's paragraph."""
    yield rows[index].more
    for above, row in zip(rows[index:], rows[index + 1 :], strict=False):
        if row.kind != "text" or row.label or row.line > above.end or row.is_yaml:
            return
        if row.line >= rows[index].end:
            yield row.full_text
