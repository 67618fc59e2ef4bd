"""Finds the run of headings that divides a plan's work, and weighs it against the plan's boxes and lists."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage, Placed, Reading, Run
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.threads.questions.phrases import LATER
from workdoc_grammar.work.outline import Branch, within
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_finder import heading_steps
from workdoc_grammar.work.step_reader import steps_at
from workdoc_grammar.work.tally import tally_of

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_LETTERS = {letter: place for row in (ascii_lowercase, "一二三四五六七八九十") for place, letter in enumerate(row, 1)}


class _Sign(IntEnum):
    """What marks a run of headings as work, from the weakest sign to the strongest."""

    COUNTED = 0
    """One word and a rising number."""
    PARTS = 1
    """They have no numbers, and divide a section of work."""
    PLACED = 2
    """They are numbered, and lie in a section of work or have checks of their own."""
    PHASES = 3
    TASKS = 4


class _Series(NamedTuple):
    sign: _Sign
    branches: Sequence[Branch]

    @property
    def size(self) -> int:
        return sum(branch.end - branch.line for branch in self.branches)


class TaskHeadings:
    """The headings of one plan that may be its steps."""

    def __init__(self, passages: Sequence[Placed], outline: Sequence[Branch]) -> None:
        self._passages, self._outline = passages, outline
        self._series = _best(outline, [each for each in _candidates(outline) if len(each.branches) > 1])

    def steps(self) -> list[Run[Step]]:
        branches = self._series.branches
        return heading_steps(self._passages, [each.line for each in branches], branches[0].level) if branches else []

    def outrank_boxes(self) -> bool:
        """Headings may only group the boxes below them. Phases do if each has some, so that no work is left out."""
        sign, branches = self._series
        groups = sum(bool(each.numbered_boxes if sign == _Sign.TASKS else each.boxes) for each in branches)
        if groups == len(branches) or (2 * groups >= len(branches) and not self._would_lose_work()):
            return False
        inside = within(self._outline, branches)
        others = [each for each in self._outline if each.heading.boxes and (sign < _Sign.PLACED or each not in inside)]
        if others and sign < _Sign.PLACED:
            return False
        ids = {each.heading.name.number for each in branches if each.heading.name}
        tracks_work = any(
            each.is_in_work or each.heading.numbered_boxes or ids & each.heading.box_ids for each in others
        )
        return not tracks_work and sum(each.heading.boxes for each in others) < self._series.size

    def _would_lose_work(self) -> bool:
        sign, branches = self._series
        bare = (each.heading.row.text for each in branches if not each.boxes)
        return sign == _Sign.PHASES and any(not LATER.search(comparable(title)) for title in bare)

    def outrank(self, read_listed: Callable[[], Sequence[Run[Step]]]) -> bool:
        """Of two accounts of the work, such as the phases and their order, the fuller counts."""
        sign, (first, *_) = self._series
        if sign == _Sign.PARTS and _is_one_list(self._outline, self._series.branches):
            return False
        if sign == _Sign.TASKS and first.is_in_steps:
            return True
        if not (listed := read_listed()):
            lists = (each for each in self._outline if each.is_in_work and len(each.heading.counts) > 1)
            return sign >= _Sign.PLACED or within(self._outline, self._series.branches).issuperset(lists)
        start, steps = listed[0]
        if first.is_in_steps:
            are_its_parts = steps[0].row.level > first.level
            return not (are_its_parts and tally_of(listed).total > len(self._series.branches))
        is_among_them = any(each.line == start + steps[0].line and not each.is_in_steps for each in self._outline)
        size = sum(each.read(_size) for _, each in listed)
        return sign >= _Sign.PLACED and (is_among_them or self._series.size >= size)

    def listed_steps(self) -> list[Run[Step]]:
        """The numbered items of the section of work that has most."""
        sections: dict[Branch, list[int]] = {}
        for branch in self._outline:
            if branch.is_in_work:
                start = branch.line - branch.heading.row.line
                sections.setdefault(branch.section or branch, []).extend(
                    start + row.line for row in branch.heading.counts
                )
        lines = max(sections.values(), key=len, default=[])
        shares = ((placed, placed.own_lines(lines)) for placed in self._passages) if len(lines) > 1 else ()
        return [run for placed, own in shares if own for run in placed.runs(_items_on, own)]


def _items_on(rows: Passage, lines: frozenset[int]) -> list[Step]:
    return steps_at(rows, lambda row: row.line in lines)


def _size(steps: Reading[Step]) -> int:
    return sum(step.end - step.line for step in steps)


def _is_one_list(outline: Sequence[Branch], parts: Sequence[Branch]) -> bool:
    """Whether a numbered list runs on through the parts, or stands above them."""
    inside = within(outline, parts)
    counts = [[row.number for row in each.heading.counts] for each in outline if each in inside and each.heading.counts]
    runs_on = any(numbers[0] not in ("0", "1") for numbers in counts)
    return runs_on or bool(parts[0].parent and parts[0].parent.heading.counts)


def _best(outline: Sequence[Branch], candidates: Sequence[_Series]) -> _Series:
    """Tasks, unless they are the details of a few phases; or else the run with the strongest sign."""
    none = _Series(_Sign.COUNTED, [])
    tasks = max((each for each in candidates if each.sign == _Sign.TASKS), key=lambda each: each.size, default=none)
    others = (each for each in candidates if each.sign != _Sign.TASKS)
    groups = max(others, key=lambda each: (each.sign, each.size), default=none)
    if not tasks.branches or groups.sign < _Sign.PLACED:
        return tasks if tasks.branches else groups
    holders = {holder for task in tasks.branches for holder in task.above()}.intersection(groups.branches)
    if holders:
        return tasks if 2 * len(holders) > len(groups.branches) else groups
    are_in_tasks = within(outline, tasks.branches).intersection(groups.branches)
    return tasks if are_in_tasks or groups.sign < _Sign.PHASES or tasks.size >= groups.size else groups


def _candidates(outline: Sequence[Branch]) -> Iterator[_Series]:
    alike: dict[tuple[str, str, int], list[Branch]] = {}
    parts: dict[Branch, list[Branch]] = {}
    for branch in outline:
        name, parent = branch.heading.name, branch.parent
        if branch.is_aside:
            continue
        if name:
            alike.setdefault((name.kind, name.word, branch.level), []).append(branch)
        if parent and parent is branch.section and parent.heading.subject != "about work":
            parts.setdefault(parent, []).append(branch)
    for (kind, _, _), branches in alike.items():
        if kind == "step" or (kind == "bare" and all(branch.heading.row.box for branch in branches)):
            yield _Series(_Sign.TASKS, branches)
        elif kind == "bare":
            yield _Series(_Sign.PLACED, [each for each in branches if each.section])
            yield from (_Series(_Sign.PLACED, run) for run in _rising(branches) if _are_tracked(run))
        else:
            yield from (each for run in _rising(branches) for each in _as_series(kind, run))
    for branches in parts.values():
        if not any(each.heading.subject == "steps" for each in branches):
            yield _Series(_Sign.PARTS, branches)


def _as_series(kind: str, run: Sequence[Branch]) -> Iterator[_Series]:
    """An id such as `R1` may name anything, so it needs a further sign."""
    orders = list(map(_order, run))
    if kind == "phase":
        firsts = dict(zip(reversed(orders), reversed(run), strict=True))  # A later "Phase 2 results" is none.
        yield _Series(_Sign.PHASES, sorted(firsts.values(), key=lambda branch: branch.line))
    elif orders == sorted(set(orders)) and (kind == "id" or orders[0][0] <= 1):
        if run[0].section or _are_tracked(run):
            yield _Series(_Sign.PLACED, run)
        elif kind == "counted":
            yield _Series(_Sign.COUNTED, run)


def _are_tracked(run: Sequence[Branch]) -> bool:
    return 2 * sum(branch.is_tracked for branch in run) > len(run)


def _rising(branches: Sequence[Branch]) -> list[list[Branch]]:
    """Where the numbers start over, a second account of the same work begins."""
    runs = [[branches[0]]]
    for branch in branches[1:]:
        if _order(branch) <= _order(runs[-1][0]):
            runs.append([])
        runs[-1].append(branch)
    return runs


def _order(branch: Branch) -> tuple[int, ...]:
    return _as_numbers(branch.heading.name.number.casefold() if branch.heading.name else "")


@lru_cache(maxsize=4096)
def _as_numbers(number: str) -> tuple[int, ...]:
    if number in _ROMAN:
        return (_ROMAN.index(number) + 1,)
    parts = re.findall(r"[0-9]{1,6}|\w", number)
    return tuple(int(part) if part.isdecimal() else _LETTERS.get(part, 99) for part in parts) or (0,)
