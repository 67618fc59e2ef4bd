"""Builds the tree of a plan's headings, with what lies below each, from which its steps are chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from workdoc_grammar.dialects.dialect import Dialect
from workdoc_grammar.languages.words import ANY, WORD_END, WORD_START
from workdoc_grammar.layout.passages import Passage, Placed
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.questions.phrases import LATER, names_questions
from workdoc_grammar.work.criteria import has_step_name
from workdoc_grammar.work.plan_checks import names_checks
from workdoc_grammar.work.statuses import is_status_line
from workdoc_grammar.work.step_names import StepName, counted_name_in, name_in

Subject = Literal["steps", "work", "about work", "aside"]
"""What a heading's name says of its section. "Selected tasks" is `work`, and "Task tree" only `about work`.

An `aside` holds checks, questions, risks or the like, so no heading below it is a step.
"""

_WORK = pattern(rf"{WORD_START}{ANY.work}{WORD_END}")
_ENDS_IN_WORK = pattern(rf"{WORD_START}{ANY.work}$")
_NOT_WORK = pattern(rf"{WORD_START}{ANY.not_work}s?{WORD_END}")
_MOST_WORDS = 5


class Heading(NamedTuple):
    """A heading, with what stands between it and the next."""

    row: Row
    name: StepName | None = None
    subject: Subject | None = None
    is_tracked: bool = False
    """It has a status or checks of its own, as a task does."""
    boxes: int = 0
    numbered_boxes: int = 0
    box_ids: frozenset[str] = frozenset()
    counts: tuple[Row, ...] = ()
    """The numbered items at the margin."""


@dataclass(eq=False)
class Branch:
    """A heading in the tree, with the document's positions. Its counts include all that lies below it."""

    heading: Heading
    line: int
    end: int
    parent: "Branch | None"
    section: "Branch | None"
    """The heading above it that says most about what it is part of."""
    is_tracked: bool = False
    boxes: int = 0
    numbered_boxes: int = 0

    @property
    def level(self) -> int:
        return self.heading.row.level

    @property
    def part_of(self) -> Subject | None:
        return self.section.heading.subject if self.section else None

    @property
    def is_aside(self) -> bool:
        return "aside" in (self.heading.subject, self.part_of)

    @property
    def is_in_steps(self) -> bool:
        return "steps" in (self.heading.subject, self.part_of)

    @property
    def is_in_work(self) -> bool:
        return bool(self.section or (self.heading.subject and self.level > 1)) and not self.is_aside

    def above(self) -> Iterator["Branch"]:
        branch = self
        while branch.parent:
            yield (branch := branch.parent)


def read_outline(passages: Sequence[Placed], not_work: Sequence[int], dialect: Dialect) -> list[Branch]:
    """The boxes and items on the `not_work` lines are criteria, or belong to questions."""
    outline, still_open = list[Branch](), list[Branch]()
    end = 0
    for placed in passages:
        for heading in placed.passage.read(_headings, placed.own_lines(not_work), dialect):
            line = placed.start + heading.row.line
            while still_open and still_open[-1].level >= heading.row.level:
                still_open.pop().end = line
            parent = still_open[-1] if still_open else None
            if parent and heading.subject == "aside" and names_checks(heading.row):
                parent.is_tracked = True
            outline.append(Branch(heading, line, line, parent, _section_below(parent), heading.is_tracked))
            still_open.append(outline[-1])
            for branch in still_open if heading.boxes else ():
                branch.boxes += heading.boxes
                branch.numbered_boxes += heading.numbered_boxes
        end = placed.start + placed.passage[-1].end if placed.passage else end
    for branch in still_open:
        branch.end = end
    return outline


def _section_below(parent: Branch | None) -> Branch | None:
    """A title such as `# Plan` says nothing of the headings below it."""
    if not parent or parent.level == 1:
        return None
    own = parent.heading.subject
    is_plainer = own == "aside" or (own == "steps" and not parent.is_aside) or (own and not parent.section)
    return parent if is_plainer else parent.section


def within(outline: Sequence[Branch], tops: Sequence[Branch]) -> set[Branch]:
    """The `tops`, and all that is below them."""
    inside = set(tops)
    for branch in outline:
        if branch.parent in inside:
            inside.add(branch)
    return inside


def _headings(rows: Passage, not_work: frozenset[int], dialect: Dialect) -> list[Heading]:
    """Rows above the first heading get an entry of their own."""
    groups: list[tuple[Heading, list[Row]]] = []
    for row in rows:
        if row.kind == "heading":
            groups.append((_heading(row, is_asked=row.line in not_work), []))
        elif groups:
            groups[-1][1].append(row)
        else:
            groups.append((Heading(Row("heading", row.line, row.end, level=1)), [row]))
    return [_with_body(heading, body, not_work, dialect) for heading, body in groups]


def _with_body(heading: Heading, body: Sequence[Row], not_work: frozenset[int], dialect: Dialect) -> Heading:
    work = [row for row in body if row.line not in not_work]
    boxes = [row for row in work if dialect.state_of(row.box)]
    return heading._replace(
        is_tracked=any(names_checks(row) or is_status_line(row.text) for row in body if not row.box),
        boxes=len(boxes),
        numbered_boxes=sum(map(_is_numbered, boxes)),
        box_ids=frozenset(name.number for row in boxes if (name := name_in(row.text))),
        counts=tuple(row for row in work if row.number and not row.indent and not row.is_quoted),
    )


def _is_numbered(box: Row) -> bool:
    name = name_in(box.text)
    return bool(box.number or has_step_name(box) or (name and name.kind != "id"))


def _heading(row: Row, *, is_asked: bool) -> Heading:
    name = name_in(row.text) or counted_name_in(row.text)
    if name and name.kind in ("step", "phase") and not (is_asked or names_checks(row)):
        return Heading(row, name)
    is_aside = row.label not in (None, "steps") or is_asked or names_checks(row) or names_questions(row.text)
    subject = "aside" if is_aside else "steps" if row.label else _subject(name.rest if name else row.text)
    return Heading(row, name, subject)


def _subject(title: str) -> Subject | None:
    words = comparable(normal(title).partition("(")[0].partition(": ")[0])
    others, found = _WORK.subn("", words)
    if not found or len(words.split()) > _MOST_WORDS or _NOT_WORK.search(others) or LATER.search(others):
        return None
    return "work" if _ENDS_IN_WORK.search(words) else "about work"
