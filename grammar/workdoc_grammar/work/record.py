"""All that a plan says outside its forks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from workdoc_grammar.dialects.boxes import boxed_steps, numbered_headings
from workdoc_grammar.dialects.marked_questions import Lines
from workdoc_grammar.dialects.question import Question
from workdoc_grammar.dialects.reading import read_questions
from workdoc_grammar.dialects.todos import read_todos
from workdoc_grammar.dialects.tools import CLAUDE_CODE, Dialect
from workdoc_grammar.fork import SUPERSEDED
from workdoc_grammar.patterns import pattern
from workdoc_grammar.sections import Section
from workdoc_grammar.work.files import ListedFile, read_files
from workdoc_grammar.work.gates import Approval, Gate, read_approvals, read_gates
from workdoc_grammar.work.items import Item, items_of
from workdoc_grammar.work.regions import Region, read_regions
from workdoc_grammar.work.rows import Row
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_reader import read_steps

CONFIRMED = "Confirmed."

_ASSUMED = pattern(
    r"unless you (?:push back|object|disagree|say)|\bauto-? ?resolved\b"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bnot )\bassumed\b|(?:(?<![a-z] )|\b(?:an|my|our) )\bassumptions?\b",
    re.I,
)
_CONFIRMED = pattern(r"(?:(?<![a-z] )|\b(?:you|user|and) )\bconfirmed(?! (?!by|on|with|in)\w)\b", re.I)


class Decision(NamedTuple):
    item: Item
    is_assumed: bool
    """The agent took it for granted, and no human has confirmed it."""


def _framed_as_assumed(region: Region, items: list[Item]) -> list[bool]:
    """What is said around the entries holds for them all, but what leads a group holds for that group alone."""
    entries = {item.line for item in items}
    framing = [row for row in [region.opener, *region.rows] if row and row.line not in entries and row.kind != "item"]
    leads = [row for row in framing[1:] if row.kind == "heading" or row.text.rstrip("*_").endswith(":")]
    if any(_ASSUMED.search(row.full_text) for row in set(framing) - set(leads) if row.kind != "table"):
        return [True] * len(items)
    groups = [False, *(bool(_ASSUMED.search(row.text)) for row in leads)]
    return [groups[bisect_left(leads, item.line, key=lambda row: row.line)] for item in items]


class Work:
    """Positions count from the top of the document."""

    def __init__(self, rows: Iterable[Row], dialect: Dialect, top: Section, line_at: Lines) -> None:
        self._dialect, self._top, self._line_at = dialect, top, line_at
        self.rows = list(rows)
        self.regions = read_regions(self.rows)

    def named(self, key: str) -> list[Region]:
        return [region for region in self.regions if region.key == key]

    def items(self, key: str) -> list[Item]:
        return [item for region in self.named(key) for item in items_of(region)]

    @cached_property
    def steps(self) -> list[Step]:
        if not self._dialect.is_foreign:
            return read_steps(self.regions)
        steps = read_todos(self._top) or boxed_steps(self.rows, self.regions, self.questions, self._dialect)
        if steps or not self._dialect.numbers_steps:
            return steps
        return read_steps(self.regions) or (
            numbered_headings(self.regions[0].rows, self.questions) if self._dialect is CLAUDE_CODE else []
        )

    @cached_property
    def questions(self) -> list[Question]:
        return read_questions(self.rows, self._line_at)

    def step_named(self, name: str) -> list[Step]:
        """Steps with no numbers go by their place. Any step also goes by its line, as `L12`."""
        return self._steps_by_name.get(name.casefold().removeprefix("step ").strip(" ."), [])

    @cached_property
    def _steps_by_name(self) -> dict[str, list[Step]]:
        numbered = any(step.number for step in self.steps)
        by_number: dict[str, list[Step]] = {}
        by_line: dict[str, list[Step]] = {}
        for place, step in enumerate(self.steps, 1):
            by_number.setdefault((step.number or "").casefold() if numbered else str(place), []).append(step)
            by_line.setdefault(f"l{step.line + 1}", []).append(step)
        return by_number | by_line

    def step_at(self, line: int) -> Step | None:
        index = bisect_right(self.steps, line, key=lambda step: step.line)
        return self.steps[index - 1] if index and line < self.steps[index - 1].end else None

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.is_answered]

    @property
    def unskipped_steps(self) -> list[Step]:
        return [step for step in self.steps if step.state != "skipped"]

    @property
    def next_step(self) -> Step | None:
        return next((step for step in self.steps if not step.is_finished), None)

    @cached_property
    def gates(self) -> list[Gate]:
        return read_gates(self.regions, self.steps)

    @cached_property
    def _first_gated_line(self) -> int | None:
        first = min((gate.first_step for gate in self.gates), default=len(self.steps))
        return self.steps[first].line if first < len(self.steps) else None

    def is_gated(self, step: Step) -> bool:
        return self._first_gated_line is not None and step.line >= self._first_gated_line

    @cached_property
    def approvals(self) -> list[Approval]:
        return read_approvals(self.regions)

    @cached_property
    def files(self) -> list[ListedFile]:
        return read_files(self.regions)

    @cached_property
    def decisions(self) -> list[Decision]:
        decisions = []
        for region in self.named("decisions"):
            items = items_of(region)
            items = [item for item in items if item.row is not region.opener] or items
            for item, all_assumed in zip(items, _framed_as_assumed(region, items), strict=True):
                is_closed = item.is_ticked or _CONFIRMED.search(item.text) or SUPERSEDED.search(item.text)
                decisions.append(Decision(item, bool(all_assumed or _ASSUMED.search(item.text)) and not is_closed))
        return decisions

    @property
    def unmet(self) -> list[tuple[str, Item]]:
        """The evidence and checkpoints that are not ticked yet, each with its key."""
        keys = ("evidence_needed", "human_checkpoint")
        return [(key, item) for key in keys for item in self.items(key) if not item.is_ticked]
