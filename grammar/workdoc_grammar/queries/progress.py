"""Finds the lines that record progress or verdicts, which an approval does not cover."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from workdoc_grammar.layout.labels import Label
from workdoc_grammar.layout.passages import Passage, reread
from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_reader import with_details_whole

PROGRESS: tuple[Label, ...] = ("facts", "unknowns", "next_action")
TODO_STATUS = pattern(r"(?:\s+|\s*- )status:")


class Extent(NamedTuple):
    line: int
    end: int

    def moved(self, by: int) -> "Extent":
        return Extent(self.line + by, self.end + by)


def extents(found: Sequence[Step | Question]) -> list[Extent]:
    return [Extent(each.line, each.end) for each in found]


def spread(plan: Plan, starting: dict[int, tuple[Extent, ...]]) -> dict[int, tuple[Extent, ...]]:
    """Each part also gets what runs on into it from above."""
    found = dict(starting)
    for index, own in starting.items():
        last = max(own)
        while last.end > plan.parts[index].size and index + 1 < len(plan.parts):
            last, index = last.moved(-plan.parts[index].size), index + 1
            found[index] = (last, *found.get(index, ()))
    return found


@remembered
def progress_lines(plan: Plan) -> dict[int, frozenset[int]]:
    """By the index of their part, and as it counts them."""
    steps = spread(plan, plan.by_part(reread(plan.work.step_runs, extents)))
    lines = {index: plan.parts[index].rows.read(_evidence_lines, own) for index, own in steps.items()}
    for line in chain(_notes_and_verdicts(plan), _other_records(plan), _logs(plan)):
        index = plan.index_at(line)
        lines[index] = lines.get(index, frozenset()) | {line - plan.starts[index]}
    return lines


def _evidence_lines(rows: Passage, steps: Sequence[Extent]) -> frozenset[int]:
    in_steps = {line for step in steps for line in range(max(step.line, 0), step.end)}
    lines = set[int]()
    bare_label: Row | None = None
    for row in with_details_whole(rows):
        detail = DETAIL.match(row.full_text) if row.line in in_steps else None
        is_label = detail and normal(detail[1]).casefold() == "evidence"
        if detail or row.kind not in ("item", "text") or (bare_label and row.indent <= bare_label.indent):
            bare_label = row if detail and is_label and not detail[2] else None
        if is_label or bare_label:
            lines.update(line for line in range(row.line, row.end) if line == row.line or not _is_lazy(rows, row, line))
    return frozenset(lines)


def _other_records(plan: Plan) -> Iterator[int]:
    yield from plan.work.record.lines
    for check in plan.work.checks:
        yield from (line for each in check.evidence for line in range(each.line, each.end))


def _logs(plan: Plan) -> Iterator[int]:
    """The sections and lines in which another tool has its agent log how the work goes."""
    logs, top = plan.dialect.logs, plan.parts[0].section
    key = ""
    for line in range(1, top.front_matter_end - 1) if logs else ():
        key = comparable(top.lines[line].partition(":")[0]) if top.lines[line][:1].isalpha() else key
        if key in logs:
            yield line
    level, sections = 0, 0
    for row in plan.work.rows if logs else ():
        if row.kind == "heading" and (not level or row.level <= level):
            level = row.level if comparable(row.text.replace("&", "and")) in logs else 0
            sections += row.level > 1
        if level:
            yield from range(row.line, row.end)
        elif not sections and row.kind == "text" and comparable(row.text.partition(":")[0]) in logs:
            yield row.line


def _notes_and_verdicts(plan: Plan) -> Iterator[int]:
    for approval in plan.work.approvals:
        # A refusal that was typed counts as words of the plan, so that one added above the approval is not missed.
        if approval.digest or approval.verdict == "approved":
            yield from approval.lines
    for region in plan.work.regions:
        if region.label in PROGRESS and region.opener:
            # A gate or a sub-section is no note of progress, wherever it stands.
            notes = takewhile(lambda row: row.kind != "heading" and row.label != "gate", region.rows)
            if region.opener.after_label:  # Its value is on its line, so a list at the margin is something else.
                notes = takewhile(lambda row: row.kind != "item" or row.indent > 0, notes)
            yield from (line for row in [region.opener, *notes] for line in range(row.line, row.end))
        elif region.label == "approval" and region.opener and region.opener.text.strip("*_: ").casefold() == "approval":
            yield from range(region.opener.line, region.opener.end)


def _is_lazy(rows: Passage, row: Row, line: int) -> bool:
    """A formatter indents what it wraps in a list, so a line that is no deeper than its bullet was typed there."""
    return row.kind == "item" and not row.is_framed and not rows.source(line)[: row.indent + 1].isspace()
