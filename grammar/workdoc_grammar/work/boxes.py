"""Reads the checkboxes of another tool's plan as its steps."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.layout.passages import Passage, Placed, Run
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_names import name_in
from workdoc_grammar.work.step_reader import steps_at
from workdoc_grammar.work.tally import tally_of

_TASK = pattern(r"\W*(?:(?:task|phase|part) )?([A-Z]?[0-9]{1,6}[a-z]?)\b", re.I)
_COUNT = pattern(r"[0-9]+[a-z]?")


def boxed_steps(passages: Sequence[Placed], taken: Sequence[int], dialect: Dialect) -> list[Run[Step]]:
    """Leaves out the checkboxes on the `taken` lines."""
    runs = [run for placed in passages for run in placed.runs(_boxes, dialect, placed.own_lines(taken))]
    if not tally_of(runs).counts_again:
        return runs
    # Each task has its own Step 1, so the task's number goes in front.
    runs, task = [], ""
    for placed in passages:
        runs += placed.runs(_boxes_in_tasks, dialect, placed.own_lines(taken), task)
        if tasks := placed.passage.read(_tasks):
            task = tasks[-1][1]
    return runs


def _boxes(rows: Passage, dialect: Dialect, taken: frozenset[int]) -> list[Step]:
    steps, starred = [], None
    for step in steps_at(rows, lambda row: bool(dialect.state_of(row.box)) and row.line not in taken, dialect.states):
        if not (starred and step.row.indent > starred.indent):
            starred = step.row if step.row.is_starred and dialect.has_optional_steps else None
        steps.append(step._replace(is_optional=starred is not None))
    return steps


def _tasks(rows: Passage) -> list[tuple[int, str]]:
    return [(row.line, number) for row in rows if row.kind == "heading" and (number := _task_number(row.text))]


def _task_number(heading: str) -> str | None:
    if found := _TASK.match(heading):
        return found[1]
    return name.number if (name := name_in(heading)) else None


def _boxes_in_tasks(rows: Passage, dialect: Dialect, taken: frozenset[int], task_above: str) -> list[Step]:
    tasks = [(-1, task_above), *rows.read(_tasks)]
    steps = []
    for step in rows.reading(_boxes, dialect, taken):
        _, task = tasks[bisect_right(tasks, step.line, key=lambda task: task[0]) - 1]
        is_counted = step.number and step.row.kind == "item" and _COUNT.fullmatch(step.number)
        steps.append(step._replace(number=f"{task}.{step.number}") if is_counted and task else step)
    return steps
