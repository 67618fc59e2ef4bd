"""Looks for the steps of another tool's plan in each place that its dialect names, in turn."""

from collections.abc import Callable, Sequence

from workdoc_grammar.dialects.dialect import Dialect, StepSource
from workdoc_grammar.layout.labels import CHECKLISTS
from workdoc_grammar.layout.passages import Placed, Run, flat, runs_in
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.questions.reader import lines_of
from workdoc_grammar.work.boxes import boxed_steps
from workdoc_grammar.work.criteria import criteria_lines, with_criteria, without_lines
from workdoc_grammar.work.outline import read_outline
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_finder import any_numbered_heading, read_steps, tracked_in_tables
from workdoc_grammar.work.tally import tally_of
from workdoc_grammar.work.task_headings import TaskHeadings
from workdoc_grammar.work.todos import read_todos


class StepSources:
    """The readings of one plan's steps, each made only if it is asked for."""

    def __init__(
        self,
        passages: Sequence[Placed],
        regions: Sequence[Region],
        questions: Sequence[Run[Question]],
        dialect: Dialect,
        top: Section,
    ) -> None:
        self._passages, self._regions, self._questions = passages, regions, questions
        self._dialect, self._top = dialect, top

    def first_with_steps(self) -> list[Run[Step]]:
        readings = ((source, found) for source in self._dialect.steps if (found := self._read(source)))
        source, runs = next(readings, (None, []))
        # Ticking one of a run of numbered items or headings gives it a box, which must not hide the rest.
        tally = tally_of(runs)
        if source in ("boxes", "boxes of work") and tally.total in (tally.headings, tally.numbered_items):
            _, wider = next(readings, (None, []))
            lines, wider_lines = _lines(runs), _lines(wider)
            runs = wider if lines < wider_lines or (tally.headings and lines == wider_lines) else runs
        if source in ("todos", "boxes") and not tally.headings:
            return runs
        return with_criteria(runs, self._criteria, self._taken, self._dialect)

    def _read(self, source: StepSource) -> list[Run[Step]]:
        readers: dict[StepSource, Callable[[], list[Run[Step]]]] = {
            "todos": lambda: read_todos(self._top),
            "headings": lambda: self._headings.steps(),
            "leading headings": self._leading_headings,
            "boxes": lambda: boxed_steps(self._passages, self._taken, self._dialect),
            "boxes of work": lambda: boxed_steps(self._passages, self._not_work, self._dialect),
            "numbered": lambda: self._numbered,
            "tables": lambda: runs_in(self._passages, tracked_in_tables),
            "sections of work": lambda: without_lines(self._headings.listed_steps(), self._not_work),
            "any numbered heading": lambda: any_numbered_heading(self._regions[0].passages, flat(self._questions)),
        }
        return readers[source]()

    def _leading_headings(self) -> list[Run[Step]]:
        headings = self._headings
        is_leading = headings.outrank_boxes() and headings.outrank(lambda: self._numbered)
        return headings.steps() if is_leading else []

    @cached_property
    def _headings(self) -> TaskHeadings:
        return TaskHeadings(self._passages, read_outline(self._passages, self._not_work, self._dialect))

    @cached_property
    def _numbered(self) -> list[Run[Step]]:
        return without_lines(read_steps(self._regions), self._not_work)

    @cached_property
    def _taken(self) -> list[int]:
        """The lines of questions and checklists, whose boxes are their own."""
        listed = (row.line for region in self._regions if region.label in CHECKLISTS for row in region.rows)
        return sorted({*lines_of(self._questions), *listed})

    @cached_property
    def _not_work(self) -> list[int]:
        return sorted({*self._taken, *self._criteria})

    @cached_property
    def _criteria(self) -> list[int]:
        return criteria_lines(self._passages)


def _lines(runs: Sequence[Run[Step]]) -> set[int]:
    return {start + step.line for start, steps in runs for step in steps}
