"""Steps in a foreign plan: its todos, else its boxes, else whatever is numbered."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from workdoc_grammar.dialects.question import Question
from workdoc_grammar.dialects.tools import Dialect
from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.regions import STEP_HEADING, Region
from workdoc_grammar.work.rows import Row
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_reader import steps_at

_TASK = pattern(r"\W*(?:(?:task|phase|part) )?([A-Z]?[0-9]{1,6}[a-z]?)\b", re.I)


def boxed_steps(
    rows: Sequence[Row], regions: Sequence[Region], questions: Sequence[Question], dialect: Dialect
) -> list[Step]:
    taken = {line for question in questions for line in range(question.line, question.end)}
    taken |= {
        row.line for region in regions if region.key in ("evidence_needed", "human_checkpoint") for row in region.rows
    }
    states = dialect.states
    steps = steps_at(rows, lambda row: row.kind == "item" and row.box in states and row.line not in taken, states)
    # Where a tool writes `Run:`, it keeps no evidence.
    return _made_unique([step._replace(needs_evidence=False) for step in steps], rows)


def numbered_headings(rows: Sequence[Row], questions: Sequence[Question]) -> list[Step]:
    """For a plan whose work is under no heading that we know."""
    asked = {question.line for question in questions}
    rows = [row for row in rows if row.line not in asked]
    numbered = [row for row in rows if row.kind == "heading" and row.level > 1 and STEP_HEADING.match(row.text)]
    level = min((row.level for row in numbered), default=0)
    lines = {row.line for row in numbered if row.level == level and not row.key}
    return steps_at(rows, lambda row: row.line in lines)


def _made_unique(steps: list[Step], rows: Sequence[Row]) -> list[Step]:
    if max(Counter(step.number for step in steps if step.number).values(), default=0) < 2:
        return steps
    # Each task has its own Step 1, so the task's number goes in front.
    tasks = [(row.line, match[1]) for row in rows if row.kind == "heading" and (match := _TASK.match(row.text))]
    lines = [line for line, _ in tasks]
    for index, step in enumerate(steps):
        if step.number and (above := bisect_right(lines, step.line)):
            steps[index] = step._replace(number=f"{tasks[above - 1][1]}.{step.number}")
    return steps
