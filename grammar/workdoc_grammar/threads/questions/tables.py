"""Parses questions that are table rows, by the names of the columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, plain, without_struck
from workdoc_grammar.markdown.normal import Loose, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.questions.phrases import (
    ANSWER_WITHIN,
    CLOSED,
    PARTLY,
    REPLY,
    UNDECIDED,
    asks,
    has_mark,
    is_marked,
)
from workdoc_grammar.threads.questions.question import ANSWER_LABEL, Cells, Question, decides, is_unsure, live_words

_QUESTION = pattern(ANY.question)
_ANSWER = pattern(rf"(?:final |your )?{ANY.answer}")
_STATUS = pattern(rf"(?:\w+ )?{ANY.status}")
_NO = Loose(rf"\W*{ANY.no}?\W*$", re.I)
_DONE = pattern(ANY.done)
_ID = Loose(r"\W*[A-Z]{0,4}-?(?P<number>\d{1,4})\W*$")
_FIRST_QUESTION = Loose(r".*?\?")


class Columns(NamedTuple):
    """Which columns of a table hold the question, the answer and the status."""

    question: int | None = None
    answer: int | None = None
    status: int | None = None
    is_flag: bool = False
    """The answer column has a name such as "Resolved", so a bare "no" there is not an answer."""


def columns_of(header: Row) -> Columns:
    def named(names: re.Pattern[str]) -> int | None:
        # A name may have its translation, or an alternative, after a slash or in brackets.
        parts = (re.split(r"[/(]", normal(cell)) for cell in header.cells)
        found = (any(names.fullmatch(comparable(name)) for name in each) for each in parts)
        return next((column for column, is_named in enumerate(found) if is_named), None)

    answer = named(_ANSWER)
    is_flag = bool(CLOSED.search(comparable(_cell(header.cells, answer))))
    return Columns(named(_QUESTION), answer, named(_STATUS), is_flag)


def tabled_questions(rows: Passage) -> list[Question]:
    """Under any other heading, a table counts if its columns say that it holds questions, and where each stands."""
    questions, columns = [], Columns()
    for row in rows:
        if row.kind != "table" or row.is_header:
            columns = columns_of(row) if row.is_header else Columns()
        elif columns.question is not None and (columns.answer is not None or columns.status is not None):
            question, status = read_row(row, columns), _cell(row.cells, columns.status)
            if question.title and (question.is_answered or UNDECIDED.match(status)):
                questions.append(question)
    return questions


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _cells(cells: Sequence[str], columns: Columns) -> Cells:
    """With no name to go by, the question is the first cell that asks, or else the first that is no id."""
    worded = [column for column, cell in enumerate(cells) if cell and not _ID.match(cell) and column != columns.status]
    asking = [column for column in worded if asks(cells[column])]
    question = columns.question if columns.question is not None else next(iter(asking or worded), 0)
    # In a table of open decisions, "Decision" names what is to be decided.
    is_own = columns.answer not in (None, question) and (
        columns.question is not None or columns.answer not in worded[:1]
    )
    answer, status = (
        column if column is not None and column < len(cells) else None
        for column in (columns.answer if is_own else None, columns.status)
    )
    return Cells(min(question, len(cells) - 1), answer, status)


def read_row(row: Row, columns: Columns, *, is_closed: bool = False) -> Question:
    texts = row.cells
    cells = _cells(texts, columns)
    own, status = texts[cells.question], _cell(texts, cells.status)
    answer = _cell(texts, cells.answer)
    labelled = [live_words(found["text"]) for text in (own, answer, texts[-1]) if (found := ANSWER_WITHIN.search(text))]
    words = labelled[-1] if labelled else "" if columns.is_flag and _NO.match(answer) else live_words(answer)
    if says_resolved(status):
        is_closed = True
    elif status and UNDECIDED.match(status) and not has_mark(status):
        # Beside such a status, words with no label are only a leaning.
        is_closed, words = False, words if labelled or is_unsure(words) else ""
    elif (is_marked(own) or any(map(has_mark, texts))) and not REPLY.search(row.text):
        is_closed = is_closed or (decides(words) if labelled and words else not is_unsure(words))
    asked = own.partition(ANSWER_LABEL)[0]
    first, serial = _FIRST_QUESTION.match(asked), _ID.match(texts[0]) if cells.question else None
    unasked = (cells.answer, cells.status, 0 if serial else None)
    return Question(
        "listed",
        row,
        row.line,
        row.end,
        plain(first[0] if first else asked),
        is_closed or (decides(words) and "?" not in words),
        int(serial["number"]) if serial else None,
        answer=answer_of(words),
        cells=cells,
        context="\n".join(text.partition(ANSWER_LABEL)[0] for at, text in enumerate(texts) if at not in unasked),
    )


def says_resolved(status: str) -> bool:
    words = comparable(without_struck(status))
    return bool(CLOSED.search(words) or _DONE.fullmatch(words)) and not PARTLY.search(status)
