"""Decides which rows are a plan's steps: checkboxes, numbered headings, list items or table rows."""

from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.passages import Passage, Placed, Run, as_one, as_runs, flat, found_in, runs_in
from workdoc_grammar.layout.row_reader import DETAIL
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.statuses import status_columns
from workdoc_grammar.work.step import Step
from workdoc_grammar.work.step_names import StepNameKind, name_in, usual_name_in
from workdoc_grammar.work.step_reader import number_in_table, steps_at
from workdoc_grammar.work.tally import tally_of

_STEP_COLUMN = pattern(rf"{ANY.step}|{ANY.phase}")
_UPPER_CASE_VERB = pattern(r"(?:CREATE|EDIT|MODIFY|DELETE|RUN)\s")


class _ItemSurvey(NamedTuple):
    """What kinds of outermost list items a passage has."""

    has_any: bool
    has_box: bool
    has_numbered_box: bool
    has_number: bool
    has_marked: bool


class _NumberedHeading(NamedTuple):
    """A heading that starts with a step's name, and so may be a step."""

    line: int
    level: int
    kind: StepNameKind
    has_label: bool

    def moved(self, by: int) -> "_NumberedHeading":
        return _NumberedHeading(self.line + by, self.level, self.kind, self.has_label)


def read_steps(regions: Sequence[Region]) -> list[Run[Step]]:
    runs = [run for region in regions if region.label == "steps" for run in _in_steps_region(region.passages)]
    loose = regions[0].passages
    runs += runs_in(loose, _upper_case_steps)
    if not runs:
        headings = found_in(loose, _numbered_headings)
        named = [heading for heading in headings if heading.kind in ("step", "phase")]
        # A plan may be one phase of a larger one, and say so in its title.
        is_title = [each.kind for each in named if each.level == 1] == ["phase"] and named[0].level == 1
        runs = _under_headings(loose, named[is_title:])
    tally = tally_of(runs)
    if tally.ones == tally.total > 1:
        # Markdown numbers such a list itself.
        steps = sorted(flat(runs), key=lambda step: step.line)
        return as_runs([step._replace(number=str(index)) for index, step in enumerate(steps, 1)])
    return runs


def any_numbered_heading(passages: Sequence[Placed], questions: Sequence[Question]) -> list[Run[Step]]:
    """For a plan whose work is under no heading that we know."""
    asked = {question.line for question in questions}
    numbered = found_in(passages, _numbered_headings)
    headings = [each for each in numbered if each.level > 1 and each.line not in asked and each.kind != "id"]
    level = min((heading.level for heading in headings), default=0)
    lines = [heading.line for heading in headings if heading.level == level and not heading.has_label]
    return heading_steps(passages, lines, level, sorted(asked))


def _in_steps_region(passages: Sequence[Placed]) -> list[Run[Step]]:
    indents = [indent for placed in passages if (indent := placed.passage.read(_least_indent)) is not None]
    outermost = min(indents, default=0)
    surveys = [placed.passage.read(_survey, outermost) for placed in passages]
    found = _ItemSurvey(*map(any, zip(*surveys, strict=True)))
    # Under numbered headings, boxes are the steps if they have numbers too, or if the headings are phases.
    if not found.has_numbered_box:
        headings = found_in(passages, _numbered_headings)
        if steps := _under_headings(passages, _not_groups(headings) if found.has_box else headings):
            return steps
    if found.has_any:
        return runs_in(passages, _listed_steps, outermost, found.has_number and found.has_marked)
    return runs_in(passages, _table_steps)


def _may_be_step(row: Row) -> bool:
    is_aside = row.is_quoted and not row.box
    return row.kind == "item" and not row.label and not is_aside and not DETAIL.match(row.text)


def _is_outermost(row: Row, outermost: int) -> bool:
    return row.indent <= outermost + 1 and _may_be_step(row)


def _has_number(row: Row) -> bool:
    return bool(row.number or usual_name_in(row.text))


def _is_marked(row: Row) -> bool:
    """Among numbered items, one that is not marked as a step is a remark."""
    return bool(row.box or row.number or row.text.lstrip("*").startswith("Step "))


def _least_indent(rows: Passage) -> int | None:
    return min((row.indent for row in rows if _may_be_step(row)), default=None)


def _survey(rows: Passage, outermost: int) -> _ItemSurvey:
    items = [row for row in rows if _is_outermost(row, outermost)]
    boxes = [row for row in items if row.box]
    return _ItemSurvey(
        bool(items),
        bool(boxes),
        any(map(_has_number, boxes)),
        any(map(_has_number, items)),
        any(map(_is_marked, items)),
    )


def _listed_steps(rows: Passage, outermost: int, only_marked: bool) -> list[Step]:
    return steps_at(rows, lambda row: _is_outermost(row, outermost) and (not only_marked or _is_marked(row)))


def _table_steps(rows: Passage) -> list[Step]:
    tracked = rows.read(status_columns)
    body = (row for row in rows if row.kind == "table" and not row.is_header)
    lines = {row.line for row in body if row.line in tracked or number_in_table(row)}
    return steps_at(rows, lambda row: row.line in lines)


def tracked_in_tables(rows: Passage) -> list[Step]:
    """Under any heading, a table counts if it has a column for a step and one for its status."""
    tracked, lines, names_steps = rows.read(status_columns), set[int](), False
    for row in rows:
        if row.is_header:
            names_steps = any(_STEP_COLUMN.fullmatch(comparable(name)) for name in row.cells)
        elif names_steps and row.line in tracked:
            lines.add(row.line)
    return steps_at(rows, lambda row: row.line in lines)


def _upper_case_steps(rows: Passage) -> list[Step]:
    return steps_at(rows, lambda row: bool(row.number and _UPPER_CASE_VERB.match(row.text)))


def _numbered_headings(rows: Passage) -> list[_NumberedHeading]:
    return [
        _NumberedHeading(row.line, row.level, name.kind, row.label is not None)
        for row in rows
        if row.kind == "heading" and (name := name_in(row.text))
    ]


def _not_groups(headings: list[_NumberedHeading]) -> list[_NumberedHeading]:
    return [heading for heading in headings if heading.kind not in ("phase", "id")]


def _under_headings(passages: Sequence[Placed], headings: list[_NumberedHeading]) -> list[Run[Step]]:
    """The outermost of them are the steps. Phases count only where they hold no steps of their own."""
    headings = _not_groups(headings) or headings
    level = min((heading.level for heading in headings), default=0)
    return heading_steps(passages, [heading.line for heading in headings if heading.level == level], level)


def heading_steps(
    passages: Sequence[Placed], lines: list[int], level: int, left_out: Sequence[int] = ()
) -> list[Run[Step]]:
    """The steps whose headings are on `lines`. Each is read together with its sub-headings."""
    if not lines:
        return []
    runs: list[list[Placed]] = []
    for placed in passages:
        top = placed.passage[0] if placed.passage else None
        if not runs or (top and top.level <= level and top.line not in placed.own_lines(left_out)):
            runs.append([])
        runs[-1].append(placed)
    steps = []
    for run in runs:
        if any(placed.own_lines(lines) for placed in run):
            whole = as_one(run)
            steps += whole.runs(_steps_on_lines, whole.own_lines(lines), whole.own_lines(left_out))
    return steps


def _steps_on_lines(rows: Passage, lines: frozenset[int], left_out: frozenset[int]) -> list[Step]:
    return steps_at(
        Passage((row for row in rows if row.line not in left_out), rows.source), lambda row: row.line in lines
    )
