"""Finds lapsed supersessions: statements that were overruled for a reason that has since changed."""

from collections.abc import Iterator
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import joined, sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.clashes import losers_under, statement_of
from workdoc_grammar.queries.statements import Side, quoted_sides
from workdoc_grammar.threads.forks.fork import Fork, Slot
from workdoc_grammar.threads.options import leading_name
from workdoc_grammar.threads.supersession import earlier_plans_in, is_superseded, split_marks, supersessions_in


class MarkedStatement(NamedTuple):
    """A statement that is marked as superseded."""

    line: int
    end: int
    text: str
    fork: Fork | None = None


class Lapse(NamedTuple):
    """A fork's supersessions that no longer hold, because what won has changed."""

    by: Fork
    """The fork that the marks name."""
    marks: list[MarkedStatement]
    winner: Fork | None
    """The fork whose decision has changed, unless what won was no fork."""
    what: str
    """Names what has changed."""


@remembered
def lapses(plan: Plan) -> list[Lapse]:
    """Those of settled forks only. An unsettled fork blocks the gate anyway, and may yet be decided as before."""
    found = []
    for number, marks in _marks(plan).items():
        by = plan.fork_numbered(number)
        if by and by.state == "settled" and by.resolution:
            sides = quoted_sides(by)
            found.append(_of_contradiction(plan, by, sides, marks) if sides else _of_decision(plan, by, marks))
    return [lapse for lapse in found if lapse]


def _marks(plan: Plan) -> dict[int, list[MarkedStatement]]:
    found: dict[int, list[MarkedStatement]] = {}
    for part, start in zip(plan.parts, plan.starts, strict=False):
        for mark in _marks_in(part.fork, part.rows, start):
            for number in {each.by for each in supersessions_in(mark.text) if each.mark in mark.text}:
                found.setdefault(number, []).append(mark)
    return found


def _marks_in(fork: Fork | None, rows: Passage, start: int) -> Iterator[MarkedStatement]:
    if fork and fork.superseded and fork.resolution:
        yield MarkedStatement(start + fork.resolution.line, start + fork.resolution.end, fork.resolution.text, fork)
    for row in rows.read(_marked_rows):
        yield MarkedStatement(start + row.line, start + row.end, row.full_text)


def _marked_rows(rows: Passage) -> list[Row]:
    return [row for row in rows if "uperseded" in row.full_text and is_superseded(row.full_text)]


def _of_decision(plan: Plan, by: Fork, marks: list[MarkedStatement]) -> Lapse | None:
    """The lapse of a fork that overruled something outright. One that replaced a decision or question has none."""
    decisions = by.resolutions
    if len(decisions) < 2 or not decisions[-1].sealed or _decided(by, decisions[-1]) == _decided(by, decisions[-2]):
        return None
    overruled = {item.line for item in plan.work.items("invariants")} | {step.line for step in plan.work.steps}
    marks = [mark for mark in marks if mark.fork or mark.line in overruled]
    return Lapse(by, marks, by, by.name) if marks else None


def _of_contradiction(plan: Plan, by: Fork, sides: list[Side], marks: list[MarkedStatement]) -> Lapse | None:
    assert by.resolution
    # A format 1 plan has no seals, and has no lapses until something in it is settled again.
    is_sealed = any(slot.sealed for slot in by.resolutions)
    losers = [side for side in sides if any(_is_marked(side, mark) for mark in marks)]
    meant = losers_under(by.resolved_option.text, sides) if by.resolved_option else None
    if is_sealed and meant is not None and any(side.place not in {each.place for each in meant} for side in losers):
        return Lapse(by, marks, by, by.name)
    for side in sides:
        fork = next((each for each in plan.forks if sentence_case(each.name) == side.place), None)
        if side in (*losers, *(meant or ())):
            continue
        if fork and (is_sealed or (fork.resolution and fork.resolution.sealed)) and _has_changed(plan, fork, side):
            return Lapse(by, marks, fork, fork.name)
        if not fork and is_sealed and losers and not _is_written(plan, side):
            return Lapse(by, marks, None, side.label[0].lower() + side.label[1:])
    return None


def overruled_elsewhere(plan: Plan, by: Fork) -> list[Side]:
    """The decisions of earlier plans that a fork supersedes, for as long as what won still stands."""
    names = earlier_plans_in(by.resolution.text) if by.resolution and by.state == "settled" else []
    sides = quoted_sides(by) if names and not by.superseded else []
    for side in sides:
        fork = next((each for each in plan.forks if sentence_case(each.name) == side.place), None)
        if _has_changed(plan, fork, side) if fork else not _is_written(plan, side):
            return []
    return [side for side in sides if side.earlier_plan in names]


def _is_marked(side: Side, mark: MarkedStatement) -> bool:
    if mark.fork:
        return sentence_case(mark.fork.name) == side.place
    return not side.place.startswith("Fork ") and comparable(side.quote) in comparable(mark.text)


def _has_changed(plan: Plan, fork: Fork, side: Side) -> bool:
    if fork.state != "settled":
        return False
    if fork.superseded == "fork":
        return True
    if statement_of(plan, side):
        return False
    quote = comparable(side.quote)
    quoted = [slot for slot in fork.resolutions if quote in comparable(slot.text)]
    if quoted and fork.resolution:  # The same option, plainly chosen again, may be written up in other words.
        return fork.answer.kind != "plain" or _decided(fork, quoted[-1]) != _decided(fork, fork.resolution)
    if offered := [option for option in fork.options if quote in comparable(option.in_full)]:
        return fork.choice not in offered
    return quote not in comparable(joined(fork.section.lines[: fork.slots[0].line if fork.slots else fork.end]))


def _decided(fork: Fork, resolution: Slot) -> str:
    words = split_marks(resolution.text)[0]
    return leading_name(words, fork.options, strict=True) or comparable(words)


def _is_written(plan: Plan, side: Side) -> bool:
    """Whether words from outside the forks are still there, and in force."""
    if side.earlier_plan or statement_of(plan, side):
        return True
    quote = comparable(side.quote)
    notes = (row.full_text for part in plan.parts if part.fork for row in part.rows)
    return side.label == "The note" and quote in comparable(" ".join(notes))
