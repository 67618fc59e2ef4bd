"""Finds text that looks like a step or a question but is parsed as neither."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.labels import STATE_LABELS
from workdoc_grammar.layout.passages import Passage, Placed, flat, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.layout.unclosed import first_hidden, next_opening, quotes_markdown
from workdoc_grammar.markdown.inline import comparable, without_code
from workdoc_grammar.markdown.normal import Loose
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.questions.phrases import CLOSED, NOTHING, PROMPT, names_questions
from workdoc_grammar.work.step import Steps
from workdoc_grammar.work.step_names import name_in, usual_name_in
from workdoc_grammar.work.todos import read_todos, unread_todos

Shape = Literal[
    "box", "fenced", "fenced question", "named", "check", "question", "section", "wrapped", "run on", "bare"
]
"""`fenced` is in a fence that ran on, `named` has a step's id, and `section` is a list that gave no question.

`wrapped` is a fence around all of the plan, and `run on` a step that lacks a space or a line of its own. `bare` is a
step's `Verify:` that gave no check.
"""

_EMPTY_BOX = Loose(r"(?:[\s>#*_+•\\\d.)-]{0,30}|.*\|\s*)(?:\[ \]|[☐⬜])(?![(\[])")
_QUESTION = Loose(
    r"[\s>]*(?::::question|\[!question\])|(?:\s*>| {4})(?:[\s>*_+-]*\[Answer\][*_]*:[\s*_]*$|.*\[NEEDS CLARIFICATION:)"
    r"|.*\[(?!(?-i:NEEDS CLARIFICATION))needs clarification:"
    r"|(?!.*\b(?:mark(?:ers?|ed|s)?|tags?|flags?|remain\w*|unresolved)\b).*\[needs clarification\]"
    rf"|[\s*_+-]*(?:{ANY.open_questions})[*_]* ?:.*\?[\s*_]*$",
    re.I,
)
_ANY_QUESTION = Loose(r"\[NEEDS CLARIFICATION:|^\W*\[Answer\]\W*$|^:::question")
_RUN_ON = Loose(r"\s{0,3}(?:[-*+] )?\d{1,3}[.)][A-Z`]|.*\S\s+[-*+] \[ \] ")
_INSERTED = Loose(r"[*_]{0,3}\d{1,3}[a-z][.)][*_]{0,3} ")
_COUNT = pattern(r"[*_]{0,3}(\d{1,4})[.)][*_]{0,3} ")
_FURTHER = pattern(ANY.further_steps)
_WORD_IN_BOX = Loose(r"\[[^\[\]]{2,12}\] ")
_CHECK_LABEL = r"[*_]{0,3}(?:verify|verification)[*_]{0,3}:[*_]{0,3}"
_COMMAND = Loose(rf"{_CHECK_LABEL} ?`", re.I)
_BARE_CHECK = Loose(rf"{_CHECK_LABEL}$", re.I)
_HAVE_THEIR_OWN_BOXES = (*STATE_LABELS, "decisions", "approval")


class Unread(NamedTuple):
    line: int
    shape: Shape

    def moved(self, by: int) -> "Unread":
        return Unread(self.line + by, self.shape)


@remembered
def unread_in(plan: Plan) -> list[Unread]:
    """Of several alike with no heading between them, only the first."""
    work = plan.work
    read = {line for each in work.questions for line in (*range(each.line, each.end), each.slot)}
    kept = (region for region in work.regions if region.label in _HAVE_THEIR_OWN_BOXES)
    read |= {line for region in kept for line in _not_cut_off(region.rows, work.steps)}
    read |= {line for check in work.checks for line in range(check.line, check.end)}
    titles = {comparable(step.text) for step in work.steps if step.row.is_yaml}
    step_lines = {step.line for step in work.steps}
    found: dict[tuple[int, Shape], Unread] = {}
    suspects = [*_by_their_signs(plan), *_named_steps(plan), *_todos(plan), *_silent_lists(plan), *_wrappers(plan)]
    for each in sorted(each for each in suspects if each.line not in step_lines or each.shape == "run on"):
        is_work = each.shape in ("box", "named", "check")
        # A tool that keeps its steps in front matter may list them again below.
        is_read = is_work and (work.step_at(each.line) or comparable(plan.line(each.line)) in titles)
        if each.line not in read and not is_read:
            found.setdefault((plan.index_at(each.line), each.shape), each)
    return list(found.values())


def _not_cut_off(rows: Iterable[Row], steps: Steps) -> Iterator[int]:
    """All lines but those that a label such as `Facts:` has cut off from the steps: a check, or the next number."""
    counts = set[int]()
    for row in rows:
        number = _COUNT.match(f"{row.number}. " if row.number else row.text)
        count = int(number[1]) if number else 0
        goes_on = count > 1 and count - 1 not in counts and steps.named(str(count - 1))
        counts.add(count)
        if not (goes_on if row.box else row.indent and _COMMAND.match(row.text)):
            yield row.line


def _by_their_signs(plan: Plan) -> Iterator[Unread]:
    # One fence too many or too few leaves the last one open, and then no nesting can be trusted.
    is_uneven = any(not block.closed for block in plan.parts[-1].section.blocks if not block.level)
    for part, start in zip(plan.parts, plan.starts, strict=False):
        if not part.unclosed:
            first = part.fork.notes_start if part.fork else 0
            yield from Placed(part.rows, start).found(_signs, part.section, first, is_uneven)
    yield from found_in(plan.work.passages, _unticked, plan.dialect)


def _wrappers(plan: Plan) -> Iterator[Unread]:
    """As when a plan is saved straight from a chat."""
    if plan.dialect.is_foreign or plan.threads or plan.work.steps:
        return
    for part, start in zip(plan.parts, plan.starts, strict=False):
        for block in part.section.blocks:
            is_most = block.kind == "fence" and block.closed and 2 * (block.end - block.start) > plan.line_count
            if is_most and first_hidden(part.section, block, block.end):
                yield Unread(start + block.start, "wrapped")


def _unticked(rows: Passage, dialect: Dialect) -> list[Unread]:
    return [Unread(row.line, "box") for row in rows if dialect.state_of(row.box) in ("pending", "in_progress")]


def _signs(rows: Passage, section: Section, first: int, is_uneven: bool) -> list[Unread]:
    hidden, found = set(section.comment_lines), list[Unread]()
    for block in section.blocks:
        if block.kind in ("fence", "comment", "front_matter"):
            inside = range(block.start, block.end)
            hidden.update(inside)
            if block.kind == "fence" and (is_uneven or not quotes_markdown(section, block)):
                found += _in_fence(section, inside) if next_opening(section, block) else []
    for line in range(first, len(section.lines)):
        text = section.shown[line][:400]
        if line not in hidden and ("[" in text or ":" in text or not text.isascii()):
            text = without_code(text)
            shape: Shape | None = "box" if _EMPTY_BOX.match(text) else "question" if _QUESTION.match(text) else None
            found += [Unread(line, shape)] if shape else []
    return found


def _in_fence(section: Section, lines: range) -> Iterator[Unread]:
    for line in lines:
        text = section.lines[line][:400]
        if _EMPTY_BOX.match(text):
            yield Unread(line, "fenced")
        elif _ANY_QUESTION.search(text) or (text.startswith("##") and names_questions(text)):
            yield Unread(line, "fenced question")


def _named_steps(plan: Plan) -> Iterator[Unread]:
    """Beside steps that are read: a step's heading with none below it, or an item with an id and no box."""
    lines = [step.line for step in plan.work.steps if not step.row.is_yaml]
    if not lines:
        return
    among_steps = [row for region in plan.work.named("steps") for row in found_in(region.passages, _numbered_rows)]
    own_headings = {row.line for row in among_steps}
    tabled = ((row, row.end) for row in among_steps if row.kind == "table")
    for row, end in [*_extents(plan), *tabled]:
        name = name_in(row.text)
        if not name or (name.kind != "step" and row.line not in own_headings) or "✅" in row.text:
            continue
        # It may describe a step that is listed elsewhere.
        if not _any_between(lines, row.line, end) and not plan.work.step_named(name.number):
            yield Unread(row.line, "named")
    yield from found_in(plan.work.passages, _ids_without_boxes)
    if any(step.number and step.number.startswith("T") for step in plan.work.steps[:1]):
        # Such an id names one task in the whole file, so one that no step has is no mere mention.
        listed = ((row, usual_name_in(row.text)) for row in found_in(plan.work.passages, _bare_task_ids))
        yield from (Unread(row.line, "named") for row, name in listed if name and not plan.work.step_named(name.number))
    yield from found_in(plan.work.passages, _further_lists)
    for region in plan.work.named("steps"):
        yield from found_in(region.passages, _misnumbered)
    if not plan.dialect.is_foreign:
        yield from found_in(plan.work.passages, _commands)
        yield from _empty_checks(plan)


def _todos(plan: Plan) -> list[Unread]:
    """Where todos are the steps, those that cannot be read. Where they are not, those that are unfinished."""
    top = plan.parts[0].section
    if any(step.row.is_yaml for step in plan.work.steps[:1]):
        return [Unread(line, "named") for line in unread_todos(top)]
    return [Unread(todo.line, "named") for todo in flat(read_todos(top)) if todo.is_due]


def _numbered_rows(rows: Passage) -> list[Row]:
    """Headings and a table's rows that start with a bare number."""
    others = (row for row in rows if row.kind in ("heading", "table"))
    return [row for row in others if (name := name_in(row.text)) and name.kind == "bare"]


def _empty_checks(plan: Plan) -> Iterator[Unread]:
    for label in found_in(plan.work.passages, _bare_checks):
        step = plan.work.step_at(label.line)
        if step and not any(label.end <= verify.line <= label.end + 1 for verify in step.verifies):
            yield Unread(label.line, "bare")


def _bare_checks(rows: Passage) -> list[Row]:
    return [row for row in rows if _BARE_CHECK.match(row.full_text)]


def _further_lists(rows: Passage) -> list[Unread]:
    return [
        Unread(first.line, "named")
        for heading, first in pairwise(rows)
        if heading.kind == "heading" and first.number and not first.box and _FURTHER.fullmatch(comparable(heading.text))
    ]


def _misnumbered(rows: Passage) -> list[Unread]:
    """A step that runs on, or one such as `2b.`, which Markdown does not take for a list's number."""
    found = []
    for line in (line for row in rows if row.kind in ("item", "text") for line in range(row.line, row.end)):
        source = rows.source(line)
        if _RUN_ON.match(without_code(source[:400])):
            found.append(Unread(line, "run on"))
        if _INSERTED.match(source.lstrip("-*+ ")):
            found.append(Unread(line, "named"))
    return found


def _commands(rows: Passage) -> list[Unread]:
    return [Unread(row.line, "check") for row in rows if _COMMAND.match(row.text)]


def _bare_task_ids(rows: Passage) -> list[Row]:
    named = ((row, usual_name_in(row.text)) for row in rows if row.kind == "item" and not row.box)
    return [row for row, name in named if name and name.number.startswith("T")]


def _ids_without_boxes(rows: Passage) -> list[Unread]:
    named = ((row, usual_name_in(row.text)) for row in rows if row.kind == "item" and not row.number)
    # "Step 2 comes last" is a sentence about one.
    items = [row for row, name in named if name and (name.kind == "bare" or not name.rest[:1].islower())]
    depths = {row.indent for row in items if row.box}
    found = [row for row in items if not row.box and row.indent in depths]
    # As `[WIP]` does, in a list of boxes.
    depths = {row.indent for row in rows if row.box}
    found += [
        row
        for row in rows
        if row.kind == "item" and not row.box and row.indent in depths and _WORD_IN_BOX.match(row.text)
    ]
    return [Unread(row.line, "named") for row in found]


def _extents(plan: Plan) -> Iterator[tuple[Row, int]]:
    """Each heading, with the line at which its part ends."""
    still_open: list[Row] = []
    for row in found_in(plan.work.passages, _headings):
        while still_open and still_open[-1].level >= row.level:
            yield still_open.pop(), row.line
        still_open.append(row)
    yield from ((row, plan.line_count) for row in still_open)


def _headings(rows: Passage) -> list[Row]:
    return [row for row in rows if row.kind == "heading"]


def _any_between(lines: list[int], start: int, end: int) -> bool:
    return bisect_left(lines, start) < bisect_left(lines, end)


def _silent_lists(plan: Plan) -> Iterator[Unread]:
    if not (lists := found_in(plan.work.passages, _lists_with_words)):
        return
    lines = [plan.line_of(thread) for thread in plan.threads if thread.kind != "comment"]
    ends = {row.line: end for row, end in _extents(plan)}
    for each in lists:
        if not _any_between(lines, each.line, ends[each.line] + 1):
            yield each


def _lists_with_words(rows: Passage) -> list[Unread]:
    found = []
    for heading, first in pairwise(rows):
        words = first.full_text or first.quote
        if heading.kind == "heading" and first.kind != "heading" and names_questions(heading.text):
            says_none = (
                NOTHING.match(words) or PROMPT.match(words) or CLOSED.search(comparable(f"{heading.text} {words}"))
            )
            found += [] if says_none or first.kind == "table" else [Unread(heading.line, "section")]
    return found
