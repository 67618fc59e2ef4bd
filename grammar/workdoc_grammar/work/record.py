"""Defines `Work`, the type of `Plan.work`: all that a plan says outside its forks."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.layout.labels import CHECKLISTS, Label
from workdoc_grammar.layout.passages import Placed, Run, all_rows, flat, found_in, reread
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.questions.reader import read_questions
from workdoc_grammar.work.approvals import Approval, read_approvals, said_in, says_something
from workdoc_grammar.work.checklists import read_checklist
from workdoc_grammar.work.decisions import Decision, read_decisions
from workdoc_grammar.work.evidence import Evidence
from workdoc_grammar.work.file_entries import (
    FileEntry,
    listed_files,
    read_file_entries,
    without_parts_of_changing_files,
)
from workdoc_grammar.work.gates import Gate, Wording, gate_wordings, read_gate
from workdoc_grammar.work.items import Item, items_of
from workdoc_grammar.work.plan_checks import read_plan_checks
from workdoc_grammar.work.regions import Region, read_regions
from workdoc_grammar.work.start import Start
from workdoc_grammar.work.step import Step, Steps
from workdoc_grammar.work.step_finder import read_steps
from workdoc_grammar.work.step_sources import StepSources
from workdoc_grammar.work.tally import Tally, tally_of
from workdoc_grammar.work.work_record import WorkRecord, read_work_record


def _given_for(step: Step, evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
    marks = set(map(step.mark_of, step.by_hand))
    return tuple(each for each in evidence if marks.intersection(each.record.marks))


def _first_due(steps: Sequence[Step]) -> list[Step]:
    return list(islice((step for step in steps if step.is_due or step.is_disproved), 1))


class Work:
    """A plan's steps, questions, gates, approvals and lists, parsed on demand, with document positions."""

    def __init__(self, passages: Sequence[Placed], dialect: Dialect, top: Section) -> None:
        """Each passage but the first starts with a heading."""
        self.passages, self._dialect, self._top = passages, dialect, top

    @cached_property
    def rows(self) -> list[Row]:
        return found_in(self.passages, all_rows)

    @cached_property
    def regions(self) -> list[Region]:
        return read_regions(self.passages)

    def named(self, label: str) -> list[Region]:
        return [region for region in self.regions if region.label == label]

    def openers(self, label: str) -> list[Row]:
        return [region.opener for region in self.named(label) if region.opener]

    def items(self, label: str) -> list[Item]:
        return [item for region in self.named(label) for item in items_of(region)]

    @cached_property
    def step_runs(self) -> list[Run[Step]]:
        if not self._dialect.is_foreign:
            return read_steps(self.regions)
        return StepSources(self.passages, self.regions, self.question_runs, self._dialect, self._top).first_with_steps()

    @cached_property
    def steps(self) -> Steps:
        steps = sorted(flat(self.step_runs), key=lambda step: step.row.line)
        if loose := tuple(each for each in self.record.evidence if each.record.marks):
            steps = [step if step.has_room else step._replace(evidence=_given_for(step, loose)) for step in steps]
        return Steps(steps)

    @cached_property
    def checks(self) -> list[Step]:
        """The plan's own checks."""
        return read_plan_checks(self.passages, self.step_at)

    @cached_property
    def record(self) -> WorkRecord:
        return read_work_record(self.named("work_record"))

    @property
    def start(self) -> Start | None:
        """Each approval repeats where the work began."""
        return next((each.start for each in reversed(self.approvals) if each.start), self.record.start)

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.step_runs)

    @cached_property
    def question_runs(self) -> list[Run[Question]]:
        return read_questions(self.passages)

    @cached_property
    def questions(self) -> list[Question]:
        return sorted(flat(self.question_runs), key=lambda question: question.line)

    def step_named(self, name: str) -> list[Step]:
        """A step, or else one of the plan's own checks."""
        return self.steps.named(name) or [each for each in self.checks if each.number == name.upper()]

    def check_at(self, line: int) -> Step | None:
        return next((each for each in self.checks if each.line <= line < each.end), None)

    def step_at(self, line: int) -> Step | None:
        index = bisect_right(self.steps, line, key=lambda step: step.line)
        return self.steps[index - 1] if index and line < self.steps[index - 1].end else None

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.is_answered]

    @cached_property
    def unskipped_steps(self) -> list[Step]:
        return [step for step in self.steps if step.state != "skipped"]

    @property
    def next_step(self) -> Step | None:
        return self.step_at(step.line) if (step := self.first_due) else None

    @property
    def first_due(self) -> Step | None:
        """Equal to `next_step`, but found without computing every step's document position."""
        return min(flat(reread(self.step_runs, _first_due)), key=lambda step: step.line, default=None)

    def disproved_before(self, step: Step) -> list[Step]:
        """The steps above it whose check failed, which work must not go past."""
        return [above for above in self.unskipped_steps if above.line < step.line and above.failures]

    @cached_property
    def gates(self) -> list[Gate]:
        return [read_gate(each, self.steps) for each in self.gate_wordings]

    @cached_property
    def gate_wordings(self) -> list[Wording]:
        return [each for each in self._gate_lines if not each.is_none]

    @cached_property
    def _gate_lines(self) -> list[Wording]:
        return gate_wordings(self.regions)

    @property
    def waives_approval(self) -> bool:
        """Whether it says `Approval gate: none`, and has no other gate."""
        return bool(self._gate_lines) and not self.gate_wordings

    @cached_property
    def _first_gated_line(self) -> int | None:
        first = min((gate.first_step for gate in self.gates), default=len(self.steps))
        return self.steps[first].line if first < len(self.steps) else None

    def is_gated(self, step: Step) -> bool:
        """Whether a gate that is written in the plan holds it."""
        return self._first_gated_line is not None and step.line >= self._first_gated_line

    @cached_property
    def approvals(self) -> list[Approval]:
        return read_approvals(self.regions)

    @cached_property
    def files(self) -> list[FileEntry]:
        return listed_files(self.file_entries)

    @cached_property
    def file_entries(self) -> list[FileEntry]:
        targets = (target for _, steps in self.step_runs for step in steps for target in step.targets)
        return without_parts_of_changing_files(read_file_entries(self.regions), targets)

    @cached_property
    def decisions(self) -> list[Decision]:
        return flat(self.decision_runs)

    @cached_property
    def decision_runs(self) -> list[Run[Decision]]:
        return [run for region in self.named("decisions") for run in region.runs(read_decisions)]

    @cached_property
    def unmet(self) -> list[tuple[Label, Item]]:
        """The evidence and checkpoints that are not ticked yet, each with its label."""
        return [(label, item) for label in CHECKLISTS for item in self.checklist(label) if not item.is_ticked]

    def checklist(self, label: Label) -> list[Item]:
        return read_checklist(self.regions, label)

    @property
    def unread_verdict(self) -> Row | None:
        """What the Approval section says, where none of it is a verdict."""
        rows = [] if self.approvals else [row for region in self.named("approval") for row in said_in(region)]
        return next(filter(says_something, rows), None)

    @property
    def loose_ends(self) -> list[Row]:
        """The empty boxes inside steps that are done."""
        return [row for step, row in self._empty_boxes if step.state == "done"]

    def unticked_in(self, step: Step) -> list[Row]:
        return [row for holder, row in self._empty_boxes if holder.line == step.line]

    @cached_property
    def _empty_boxes(self) -> list[tuple[Step, Row]]:
        """Each with the step that it lies in. One that is labelled as a check needs its evidence instead."""
        labelled = {
            verify.line
            for step in self.steps
            for verify in step.verifies
            if all(step.line + item.line != verify.line for item in step.items)
        }
        boxes = (row for row in self.rows if self.is_unticked(row) and row.line not in labelled)
        inside = ((step, row) for row in boxes if (step := self.step_at(row.line)) and step.line != row.line)
        return [(step, row) for step, row in inside if not self._is_option(row)]

    def is_unticked(self, row: Row) -> bool:
        return self._dialect.state_of(row.box) in ("pending", "in_progress")

    def _is_option(self, row: Row) -> bool:
        return any(question.line <= row.line < question.end for question in self.questions)
