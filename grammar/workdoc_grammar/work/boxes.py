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
from workdoc_grammar.work.step_names import name_in
from workdoc_grammar.work.step_reader import steps_at

_TASK = pattern(r"\W*(?:(?:task|phase|part) )?([A-Z]?[0-9]{1,6}[a-z]?)\b", re.I)
_COUNT = pattern(r"[0-9]+[a-z]?")


def boxed_steps(
    passages: Sequence[Placed], regions: Sequence[Region], questions: Sequence[Question], dialect: Dialect
) -> list[Step]:
    """The boxes of a question or a checklist are no steps."""
    lines = {line for question in questions for line in range(question.line, question.end)}
    lines |= {row.line for region in regions if region.label in CHECKLISTS for row in region.rows}
    taken = sorted(lines)
    steps = [step for placed in passages for step in placed.found(_boxes, dialect, placed.own_lines(taken))]
    if not counts_again(steps):
        return steps
    # Each task has its own Step 1, so the task's number goes in front.
    steps, task = [], ""
    for placed in passages:
        steps += placed.found(_boxes_in_tasks, dialect, placed.own_lines(taken), task)
        if tasks := placed.passage.read(_tasks):
            task = tasks[-1][1]
    return steps


def counts_again(steps: Sequence[Step]) -> bool:
    """Whether the numbers start over. Any other number that stands twice is a slip."""
    numbers = [step.number for step in steps]
    return numbers.count("1") > 1 or numbers.count("0") > 1


def _boxes(rows: Passage, dialect: Dialect, taken: frozenset[int]) -> list[Step]:
    steps, starred = [], None
    for step in steps_at(rows, lambda row: bool(dialect.state_of(row.box)) and row.line not in taken, dialect.states):
        if not (starred and step.row.indent > starred.indent):
            starred = step.row if step.row.is_starred and dialect.has_optional_steps else None
        # Where a tool writes `Run:`, it keeps no evidence.
        steps.append(step._replace(needs_evidence=False, is_optional=starred is not None))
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
    for step in rows.read(_boxes, dialect, taken):
        _, task = tasks[bisect_right(tasks, step.line, key=lambda task: task[0]) - 1]
        is_counted = step.number and step.row.kind == "item" and _COUNT.fullmatch(step.number)
        steps.append(step._replace(number=f"{task}.{step.number}") if is_counted and task else step)
    return steps
