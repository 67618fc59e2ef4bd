"""Defines `Question`, and decides whether an answer settles one."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.layout.rows import Row, cell_columns
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare, digest_after, shorten
from workdoc_grammar.threads.answers import NO_ANSWER, Answer
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions.phrases import UNDECIDED, UNSURE
from workdoc_grammar.threads.thread import Cursor, PlanLines, State, Stop

ANSWER_LABEL = "**Answer:**"
REPLY_LEAD = "**Reply:**"
WAS = " (was: "
_QUOTED = pattern(r'“[^”]*”|"[^"]*"|https?://\S+')


@lru_cache(maxsize=1)
def _digest_in(text: str, more: str) -> Callable[[str], str]:
    """Hashes a row's text once, since one long row may hold any number of markers."""
    return digest_after(f"{text} {more}\n" if more else f"{text}\n")


class Cells(NamedTuple):
    """Which cells of a table's row hold a question's parts."""

    question: int
    answer: int | None
    status: int | None

    @property
    def slot(self) -> int:
        return self.question if self.answer is None else self.answer


class Question(NamedTuple):
    """A question in another tool's syntax. It is a `Thread` like a fork, but has no Resolution."""

    kind: Literal["listed", "marker", "tag", "directive"]
    row: Row
    line: int
    end: int
    title: str
    is_answered: bool
    number: int | None = None
    options: tuple[Option, ...] = ()
    answer: Answer = NO_ANSWER
    """Empty also where it is only marked as resolved."""
    recommended: str = ""
    slot: int | None = None
    """The line that is waiting for the answer, or that holds one which decides nothing."""
    marker: Span | None = None
    takes_many: bool = False
    cells: Cells | None = None
    takes_ticks: bool = False
    """Its tool counts it as settled only once a choice is ticked."""
    awaits_placing: bool = False
    """Its answer is typed under Clarifications, and has yet to take the marker's place."""
    context: str = ""
    """The other words that say what is asked, such as the sentence around a marker."""

    @property
    def ref(self) -> str:
        return _digest_in(self.row.text, self.row.more)(self.title)

    @property
    def state(self) -> State:
        if self.is_answered:
            return "settled"
        return "answered" if self.awaits_placing or is_unsure(self.answer.text) else "open"

    @property
    def label(self) -> str:
        return self.title

    @property
    def name(self) -> str:
        return f"the question “{shorten(self.title, 50)}”"

    @property
    def choice(self) -> Option | None:
        return self.answer.option

    @property
    def words(self) -> list[str]:
        return [self.answer.text] if self.answer.text else []

    def cursor(self, plan: PlanLines) -> Cursor:
        if self.slot is not None:
            return Cursor(self.slot, len(bare(plan.line(self.slot))))
        if self.marker:
            return Cursor(self.line, self.marker.column, is_in_slot=False)
        source = bare(plan.line(self.line))
        if self.cells:
            waiting = (cell for cell, text in enumerate(self.row.cells) if text.endswith(ANSWER_LABEL))
            start, end = cell_columns(source, self.row, next(waiting, self.cells.slot))
            text, has_status = source[start:end].rstrip(), self.cells.status is not None
            return Cursor(self.line, start + len(text), text.endswith(ANSWER_LABEL) or not (text or has_status))
        return Cursor(self.line, len(source), is_in_slot=False)

    def stops(self, plan: PlanLines) -> list[Stop]:
        cursor = self.cursor(plan)
        return [Stop(cursor, cursor.line - 1, cursor.line + 1)]

    def moved(self, by: int) -> "Question":
        options = tuple(option._replace(line=option.line + by) for option in self.options)
        chosen = next((new for old, new in zip(self.options, options, strict=True) if old == self.choice), None)
        return self._replace(
            row=self.row.moved(by),
            line=self.line + by,
            end=self.end + by,
            options=options,
            answer=self.answer._replace(option=chosen),
            slot=None if self.slot is None else self.slot + by,
            marker=self.marker and self.marker.moved(by),
        )


def pointer_to(fork_number: int) -> str:
    """The answer that a question gets on becoming a fork."""
    return f"See fork {fork_number}."


def is_unsure(answer: str) -> bool:
    """Whether the answer asks something or shows doubt. It then settles nothing, and gets a reply."""
    return not UNDECIDED.match(answer) and bool(UNSURE.search(_QUOTED.sub("…", without_code(answer))))


def decides(answer: str) -> bool:
    return not UNDECIDED.match(answer) and not is_unsure(answer)


def live_words(written: str) -> str:
    """What stands in a slot, without the earlier words that an answer has taken the place of."""
    return written.partition(WAS)[0].rpartition(ANSWER_LABEL)[2].strip()
