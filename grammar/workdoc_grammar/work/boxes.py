"""Steps in another tool's plan, where every box is one."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.layout.labels import CHECKLISTS
from workdoc_grammar.layout.passages import Passage, Placed
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_reader import steps_at

_TASK = pattern(r"\W*(?:(?:task|phase|part) )?([A-Z]?[0-9]{1,6}[a-z]?)\b", re.I)


def boxed_steps(
    passages: Sequence[Placed], regions: Sequence[Region], questions: Sequence[Question], dialect: Dialect
) -> list[Step]:
    """The boxes of a question or a checklist are no steps."""
    lines = {line for question in questions for line in range(question.line, question.end)}
    lines |= {row.line for region in regions if region.label in CHECKLISTS for row in region.rows}
    taken = sorted(lines)
    steps = [step for placed in passages for step in placed.found(_boxes, dialect, placed.own_lines(taken))]
    numbers = [step.number for step in steps if step.number]
    if len(set(numbers)) == len(numbers):
        return steps
    # Each task has its own Step 1, so the task's number goes in front.
    steps, task = [], ""
    for placed in passages:
        steps += placed.found(_boxes_in_tasks, dialect, placed.own_lines(taken), task)
        if tasks := placed.passage.read(_tasks):
            task = tasks[-1][1]
    return steps


def _boxes(rows: Passage, dialect: Dialect, taken: frozenset[int]) -> list[Step]:
    states = dialect.states
    steps = steps_at(rows, lambda row: row.kind == "item" and row.box in states and row.line not in taken, states)
    # Where a tool writes `Run:`, it keeps no evidence.
    return [step._replace(needs_evidence=False) for step in steps]


def _tasks(rows: Passage) -> list[tuple[int, str]]:
    return [(row.line, match[1]) for row in rows if row.kind == "heading" and (match := _TASK.match(row.text))]


def _boxes_in_tasks(rows: Passage, dialect: Dialect, taken: frozenset[int], task_above: str) -> list[Step]:
    tasks = [(-1, task_above), *rows.read(_tasks)]
    steps = []
    for step in rows.read(_boxes, dialect, taken):
        _, task = tasks[bisect_right(tasks, step.line, key=lambda task: task[0]) - 1]
        steps.append(step._replace(number=f"{task}.{step.number}") if step.number and task else step)
    return steps
