"""Parses questions under a heading such as "Open questions": items, table rows, sub-headings or paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.languages.words import ANY, TRANSLATED, WORD_END
from workdoc_grammar.layout.passages import Passage, Placed, Run, as_one
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, plain, without_code
from workdoc_grammar.markdown.normal import Loose, Match, normal
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.questions.phrases import (
    ANSWER,
    ANSWER_WITHIN,
    CLOSED,
    NOTHING,
    PARTLY,
    PROMPT,
    REPLY,
    UNDECIDED,
    asks,
    is_marked,
    names_closed_questions,
    names_questions,
)
from workdoc_grammar.threads.questions.question import Question, decides, is_unsure, live_words
from workdoc_grammar.threads.questions.tables import Columns, columns_of, read_row
from workdoc_grammar.threads.questions.tags import TAG

_NUMBERED = Loose(
    rf"[\W_]*(?:(?:[A-Z]?Q|{ANY.question})[ -]?#?(?P<q>\d{{1,4}}){WORD_END}(?!\d)|(?P<n>\d{{1,4}})[.)])[\s.:)*_—–-]*",
    re.I,
)
_PART = Loose(rf"[*_]*(?:{ANY.question}|{ANY.options}|context)[*_]* ?:", re.I)

_SAYS_RESOLVED = Loose(rf"[\W_]{{0,6}}(?:resolved|{TRANSLATED.resolved})", re.I)


class _ListContext(NamedTuple):
    """What the text above means for the rows that follow."""

    open_level: int = 0
    """The heading level of the list of questions that is still open, or 0."""
    is_about_questions: bool = False
    """After a heading about questions, a bare "Open" opens a list too."""


class _List(NamedTuple):
    """The range of rows in one list of questions, and whether its name says that all are resolved."""

    start: int
    end: int
    is_closed: bool


def listed_questions(passages: Sequence[Placed]) -> list[Run[Question]]:
    """A list under a heading is read together with its sub-headings."""
    runs: list[tuple[list[Placed], bool]] = []
    context = _ListContext()
    for placed in passages:
        lists, after = placed.passage.read(_lists, context)
        if 0 < context.open_level < placed.passage[0].level:
            runs[-1][0].append(placed)
        elif lists:
            runs.append(([placed], context.is_about_questions))
        context = after
    return [found for run, is_about in runs for found in as_one(run).runs(_read, is_about)]


def _read(rows: Passage, is_about_questions: bool) -> list[Question]:
    lists, _ = _lists(rows, _ListContext(0, is_about_questions))
    return [found for start, end, closed in lists for found in _in_section(rows[start:end], is_closed=closed)]


def _lists(rows: Sequence[Row], context: _ListContext) -> tuple[list[_List], _ListContext]:
    """The lists of questions that open among `rows`, and the context for what comes after them."""
    open_level, is_about_questions = context
    lists, index = [], _list_end(rows, 0, open_level) if open_level else 0
    while index < len(rows):
        row, open_level = rows[index], 0
        index += 1
        name = comparable(row.text) if _may_name_a_list(row) else ""
        opens = name and (names_questions(row.text) or (name in ("open", "unresolved") and is_about_questions))
        is_about_questions |= row.kind == "heading" and "questions" in name
        if opens:
            lists.append(_List(index, _list_end(rows, index, row.level), names_closed_questions(row.text)))
            index, open_level = lists[-1].end, row.level
    return lists, _ListContext(open_level, is_about_questions)


def _may_name_a_list(row: Row) -> bool:
    is_label = row.kind == "text" and not row.more and (row.leads_in or row.text[0] in "*_")
    return (row.kind == "heading" or is_label) and len(row.text) < 120


def _list_end(rows: Sequence[Row], start: int, level: int) -> int:
    """`level` is that of the list's heading, or 0 where a label opened it."""
    for index in range(start, len(rows)):
        row = rows[index]
        if level:
            if row.kind == "heading" and row.level <= level:
                return index
        elif (
            row.kind in ("heading", "rule")
            or (row.kind == "text" and not row.indent)
            or (rows[start - 1].is_quoted and not row.is_quoted)
        ):
            return index
    return len(rows)


def _in_section(rows: Sequence[Row], *, is_closed: bool) -> Iterator[Question]:
    """Sub-headings are questions if they look it, and otherwise groups of them."""
    level = min((row.level for row in rows if row.kind == "heading"), default=0)
    starts = [index for index, row in enumerate(rows) if row.kind == "heading" and row.level == level]
    parts = [(rows[start], rows[start + 1 : end]) for start, end in zip(starts, [*starts[1:], len(rows)], strict=False)]
    asking = {head.line for head, body in parts if _heads_question(head, body)}
    lead = rows[: starts[0]] if starts else rows
    yield from _in_text(lead, is_closed=is_closed, takes_paragraphs=not asking)
    for head, body in parts:
        closes = bool(CLOSED.search(comparable(head.text))) and head.line not in asking
        has_list = (
            bool(body)
            and (body[0].kind != "text" or len(body[0].full_text) < 100)
            and any(row.kind in ("item", "heading", "table") for row in body)
        )
        is_group = has_list or closes or PROMPT.match(head.text) or all(NOTHING.match(row.full_text) for row in body)
        if _has_tag(body) and head.line in asking:
            continue
        if head.line in asking or not (is_group or asking):
            yield _question(head, body, is_closed)
        elif not asking:
            yield from _in_section(body, is_closed=is_closed or closes)


def _has_tag(body: Sequence[Row]) -> bool:
    """Whether it has an `[Answer]:` tag, in which case `tags.py` parses the question."""
    return any(TAG.match(row.text) for row in body)


def _heads_question(head: Row, body: Sequence[Row]) -> bool:
    if PROMPT.match(head.text):
        return False
    is_laid_out = not any(row.kind == "heading" for row in body) and any(_PART.match(row.text) for row in body[:1])
    has_tag = not any(row.kind == "heading" for row in body) and _has_tag(body)
    return asks(head.text) or bool(_NUMBERED.match(head.text)) or is_laid_out or has_tag


def _in_text(rows: Sequence[Row], *, is_closed: bool, takes_paragraphs: bool) -> Iterator[Question]:
    rows = [row for row in rows if row.kind != "rule" and not re.match(r"\[[^\]]+\]:", row.text)]
    rows = [row for row in rows if not PROMPT.match(row.text)]
    if rows and rows[0].kind == "item" and NOTHING.match(rows[0].full_text):
        # What follows "None" is a remark, unless it asks.
        rows = [row for row in rows if asks(row.full_text) or ANSWER.match(row.text)]
    outermost = min((row.indent for row in rows if row.kind == "item"), default=0)
    first_item = next((row.line for row in rows if row.kind in ("item", "table")), None)
    # A paragraph that asks owns the list below it, which then holds its options.
    asks_first = takes_paragraphs and any(
        _asks(row) and (first_item is None or row.line < first_item) and _stands_out(row, first_item) for row in rows
    )
    groups: list[tuple[Row, list[Row], bool]] = []
    columns, follows_none = Columns(), False
    for row in rows:
        counts_as_closed = is_closed or (follows_none and not asks(without_code(row.full_text)))
        if row.kind == "table":
            if row.is_header:
                columns = columns_of(row)
            elif not all(map(NOTHING.match, row.cells)):
                yield read_row(row, columns, is_closed=counts_as_closed)
        elif groups and (ANSWER.match(row.full_text) or REPLY.match(row.text)) and not _is_group_label(row):
            groups[-1][1].append(row)
        elif row.kind == "verbatim":
            if groups and (asks_first or row.indent > outermost):
                groups[-1][1].append(row)
        elif _asks(row) if asks_first else row.kind == "item" and row.indent <= outermost + 1:
            if not NOTHING.match(row.full_text):
                groups.append((row, [], counts_as_closed))
        elif row.kind == "text" and row.indent <= outermost and (_is_group_label(row) or not groups):
            is_label, says_none = _is_group_label(row), bool(NOTHING.match(row.full_text))
            sums_up = is_label or says_none or "all " in row.text.casefold()
            is_closed = bool(sums_up and CLOSED.search(comparable(row.full_text))) or (is_closed and not is_label)
            follows_none = says_none or (follows_none and not is_label)
        elif groups and (asks_first or row.depth > outermost):
            groups[-1][1].append(row)
    for head, body, closed in groups:
        if not _has_tag(body):
            yield _question(head, body, closed)


def _asks(row: Row) -> bool:
    return row.kind == "text" and asks(without_code(row.full_text)) and not row.indent


def _stands_out(row: Row, first_item: int | None) -> bool:
    return first_item is None or row.text.startswith(("**", "__")) or bool(_NUMBERED.match(row.text))


def _is_group_label(row: Row) -> bool:
    return (
        row.kind == "text"
        and not row.indent
        and len(row.full_text) < 60
        and normal(row.full_text).rstrip("*_").endswith(":")
        and not row.text.startswith("**Answer")
    )


def _question(head: Row, body: Sequence[Row], is_closed: bool) -> Question:
    text = head.full_text
    # Once we have replied, only what comes after the Reply is the answer.
    replied = max((row.line for row in body if REPLY.match(row.text)), default=-1)
    labelled = [(row, said) for row in body if row.line > replied and (said := ANSWER.match(row.full_text))]
    answers = [(row, said) for row, said in labelled if not PARTLY.search(row.text)]
    if any(re.match(r"[\W_]{0,6}B[*_]*\s*[:—–]", row.text) for row in body):
        answers = [(row, said) for row, said in answers if not re.match(r"[\W_]{0,6}A\b", row.text)]  # An option.
    given = [(row, words) for row, said in answers if (words := _decision(row, said, body)) is not None]
    says_so = is_marked(text) or (ANSWER.match(text) and not asks(text))
    within = _answer_within(text)
    if within and not decides(within):
        says_so = False
    if PARTLY.search(text):
        # The text below decides only a part, so only an explicit Answer closes the question.
        says_so, given = False, [(row, words) for row, words in given if row.text.startswith("**Answer")]
    else:
        is_closed = is_closed or head.is_ticked
    words = within if replied < 0 else ""
    if given:
        words = given[-1][1]
        # A question or doubt typed below the answer reopens it.
        last = body[-1]
        if last.line > given[-1][0].line and last.kind == "text" and is_unsure(last.full_text):
            words = last.full_text
    is_answered = bool(is_closed or says_so or (given and not is_unsure(words)))
    slot = next((row.line for row, said in answers if not said["text"] and (row, words) not in given), None)
    numbered = _NUMBERED.match(text)
    number = (numbered and (numbered["q"] or numbered["n"])) or head.number
    title = plain(
        re.sub(r"^[*_]*Q[*_]*:[*_]*\s*|<a [^<>]*></a>", "", text[numbered.end() :] if numbered else text)
    ).strip("* ")
    end = max([head.end, *(row.end for row in body if row.kind != "rule")])
    answer, serial = answer_of(words), int(number) if number and number.isdecimal() else None
    return Question("listed", head, head.line, end, title, is_answered, serial, (), answer, slot=slot)


def _answer_within(text: str) -> str:
    """The answer that is written on the question's own line, if any."""
    found = ANSWER_WITHIN.search(text)
    return live_words(found["text"]) if found else ""


def _decision(row: Row, said: Match, body: Sequence[Row]) -> str | None:
    """What an answer's label decides, in words on its own line or directly below it. None if it decides nothing."""
    words = live_words(said["text"])
    index = bisect_right(body, row.line, key=lambda other: other.line)
    below = body[index] if index < len(body) else None
    if not words and below and below.kind in ("item", "text"):
        is_nested = below.indent > row.depth or (row.kind == "text" and not below.text.startswith("**"))
        words = below.full_text if is_nested else ""
    return words if _SAYS_RESOLVED.match(row.text) or not UNDECIDED.match(words) else None
