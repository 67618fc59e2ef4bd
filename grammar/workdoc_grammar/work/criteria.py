"""Tells acceptance criteria from steps in another tool's plan, and makes them checks by hand."""

from bisect import bisect_left
from collections.abc import Sequence

from workdoc_grammar.dialects.dialect import Dialect, StepState
from workdoc_grammar.layout.passages import Passage, Placed, Reading, Run, reread
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.work.checks import Verify, check_in
from workdoc_grammar.work.plan_checks import names_checks
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_names import name_in, usual_name_in


def criteria_lines(passages: Sequence[Placed]) -> list[int]:
    """The items that say when work is done: those under a name such as Verification, or nested in a numbered task."""
    lines, level = list[int](), 0
    for placed in passages:
        own, level = placed.passage.read(_criteria, level)
        lines += [placed.start + line for line in own]
    return lines


def _criteria(rows: Passage, level: int) -> tuple[list[int], int]:
    """`level` is that of the heading of checks that is open, or 0. It is given back as the rows leave it."""
    lines = []
    label: Row | None = None
    task: Row | None = None
    for row in rows:
        if row.kind == "heading":
            label = task = None
            if not level or row.level <= level:
                level = row.level if row.level > 1 and names_checks(row) else 0
        elif row.kind != "verbatim":
            label = label if label and _is_below_label(row, label) else None
            task = task if task and row.indent > task.indent else None
            is_in_task = task and row.box and not row.number
            if row.kind == "item" and (level or label or is_in_task) and not has_step_name(row):
                lines.append(row.line)
            elif _is_numbered_task(row):
                task = row
            label = label or (row if names_checks(row) else None)
    return lines, level


def _is_below_label(row: Row, label: Row) -> bool:
    return row.indent > label.indent or (row.indent == label.indent and (row.kind, label.kind) == ("item", "text"))


def has_step_name(row: Row) -> bool:
    """As `Step 2`, `T003` or `2.1` is, and the count of a list is not."""
    name = usual_name_in(row.text.removeprefix("Sub").removeprefix("sub").removeprefix("-"))
    return "." in (row.number or "") or bool(name and (name.kind == "step" or "." in name.number))


def _is_numbered_task(row: Row) -> bool:
    name = name_in(row.text) if row.box else None
    return bool(row.box and (name.kind != "phase" if name else row.number))


def with_criteria(
    runs: Sequence[Run[Step]], criteria: Sequence[int], taken: Sequence[int], dialect: Dialect
) -> list[Run[Step]]:
    """Each box or criterion inside a step becomes a check, but for those on the `taken` lines."""
    facts = ((run, _own(run, criteria), _own(run, taken)) for run in runs)
    return [each for run, *lines in facts for each in reread([run], _with_criteria, *lines, dialect)]


def without_lines(runs: Sequence[Run[Step]], lines: Sequence[int]) -> list[Run[Step]]:
    return [each for run in runs for each in reread([run], _not_on, _own(run, lines))] if lines else list(runs)


def _not_on(steps: Reading[Step], lines: frozenset[int]) -> list[Step]:
    return [step for step in steps if step.line not in lines]


def _own(run: Run[Step], lines: Sequence[int]) -> frozenset[int]:
    if not lines:
        return frozenset()
    start, steps = run
    own = lines[bisect_left(lines, start + steps[0].line) : bisect_left(lines, start + steps[-1].end)]
    return frozenset(line - start for line in own)


def _with_criteria(
    steps: Reading[Step], criteria: frozenset[int], taken: frozenset[int], dialect: Dialect
) -> list[Step]:
    checked = []
    for step in steps:
        items = [row.moved(step.line) for row in step.items if step.line + row.line not in taken]
        boxes = [row for row in items if dialect.state_of(row.box)]
        listed = [row for row in items if row.line in criteria and not row.box and not names_checks(row)]
        outermost = min((row.indent for row in [*boxes, *listed]), default=0)
        added = [Verify(row.full_text, row.line) for row in boxes]
        added += [check_in(row.full_text, row.line) for row in listed if row.indent == outermost]
        verifies = sorted([*step.verifies, *(each for each in added if each.text)], key=lambda verify: verify.line)
        has_own_state = step.row.box or step.status or step.state != "pending" or not boxes
        state = step.state if has_own_state else _state_of(boxes, dialect)
        checked.append(step._replace(verifies=tuple(verifies), state=state))
    return checked


def _state_of(boxes: Sequence[Row], dialect: Dialect) -> StepState:
    """A step with no state of its own is as far as its boxes are."""
    states = {dialect.state_of(row.box) for row in boxes} - {"skipped"}
    return "done" if states == {"done"} else "pending" if states <= {"pending"} else "in_progress"
