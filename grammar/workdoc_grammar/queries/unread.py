"""Finds boxes, todos and questions that are not read. Any other misread step shows in the plan's terms."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.labels import ANSWER_TAG, STATE_LABELS
from workdoc_grammar.layout.passages import Passage, Placed, flat, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.layout.unclosed import first_hidden, next_opening, quotes_markdown
from workdoc_grammar.markdown.inline import comparable, without_code
from workdoc_grammar.markdown.normal import Loose
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.questions.phrases import CLOSED, LATER, NOTHING, PROMPT, names_questions, names_remarks_too
from workdoc_grammar.work.todos import read_todos, unread_todos

Shape = Literal["box", "todo", "fenced", "fenced question", "question", "section", "wrapped"]
"""`fenced` is in a fence that ran on, `section` a list that gave no question, and `wrapped` a fence around the plan."""

_EMPTY_BOX = Loose(r"(?:[\s>#*_+•\\\d.)-]{0,30}|.*\|\s*)(?:\[ \]|[☐⬜])(?![(\[])")
_QUESTION = Loose(
    r"[\s>]*(?::::question|\[!question\])"
    rf"|(?:\s*>| {{4}})(?:[\s>*_+-]*{ANSWER_TAG}[*_]*:[\s*_]*$|.*\[NEEDS CLARIFICATION:)"
    r"|.*\[(?!(?-i:NEEDS CLARIFICATION))needs clarification:"
    r"|(?!.*\b(?:mark(?:ers?|ed|s)?|tags?|flags?|remain\w*|unresolved)\b).*\[needs clarification\]"
    rf"|[\s*_+-]*(?:{ANY.open_questions})[*_]* ?:.*\?[\s*_]*$",
    re.I,
)
_ANY_QUESTION = Loose(rf"\[NEEDS CLARIFICATION:|^\W*{ANSWER_TAG}\W*$|^:::question")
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
    read |= {row.line for region in kept for row in region.rows}
    read |= {line for check in work.checks for line in range(check.line, check.end)}
    titles = {comparable(step.text) for step in work.steps if step.row.is_yaml}
    step_lines = {step.line for step in work.steps}
    found: dict[tuple[int, Shape], Unread] = {}
    suspects = [*_by_their_signs(plan), *_todos(plan), *_silent_lists(plan), *_wrappers(plan)]
    for each in sorted(each for each in suspects if each.line not in step_lines):
        is_work = each.shape in ("box", "todo")
        # A tool that keeps its steps in front matter may list them again below.
        is_read = is_work and (work.step_at(each.line) or comparable(plan.line(each.line)) in titles)
        if each.line not in read and not is_read:
            found.setdefault((plan.index_at(each.line), each.shape), each)
    return list(found.values())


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


def _todos(plan: Plan) -> list[Unread]:
    """Where todos are the steps, those that cannot be read. Where they are not, those that are unfinished."""
    top = plan.parts[0].section
    if any(step.row.is_yaml for step in plan.work.steps[:1]):
        return [Unread(line, "todo") for line in unread_todos(top)]
    return [Unread(todo.line, "todo") for todo in flat(read_todos(top)) if todo.is_due]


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
            says_none = NOTHING.match(words) or NOTHING.match(heading.text) or PROMPT.match(words)
            may_have_none = first.kind == "table" or heading.level == 1 or names_remarks_too(heading.text)
            may_have_none = may_have_none or bool(LATER.search(comparable(f"{heading.text} {words[:40]}")))
            if not (says_none or may_have_none or CLOSED.search(comparable(f"{heading.text} {words}"))):
                found.append(Unread(heading.line, "section"))
    return found
