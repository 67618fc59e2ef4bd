"""Questions under a heading such as "Open questions": list items, table rows, sub-headings or paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

from workdoc_grammar.dialects.phrases import ANSWER, CLOSED, MARKED, NOTHING, PARTLY, PROMPT, UNDECIDED
from workdoc_grammar.dialects.question import Question
from workdoc_grammar.inline import comparable, plain, without_code
from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.items import row_text
from workdoc_grammar.work.rows import Row

_SECTION = pattern(
    r"(?:\d+ )*(?:\w+ ){0,3}?(?:(?:open|unresolved|outstanding|remaining|pending"
    r"|unanswered) (?:\w+ ){0,2}?(?:questions?|decisions)"
    r"|questions (?:for|to) \w+|decisions (?:needed|required|to make))(?: .*)?"
)
_NUMBERED = pattern(r"[\W_]*(?:O?Q(?:uestion)?[ -]?#?(?P<q>\d{1,4})\b|(?P<n>\d{1,4})[.)])[\s.:)*_—–-]*", re.I)
_PART = pattern(r"[*_]*(?:question|options|context)[*_]*:", re.I)
_ANSWER_COLUMN = pattern(r"answer|decision|resolution", re.I)

_Column = Literal["answer", "status"] | None


def listed_questions(rows: Sequence[Row]) -> Iterator[Question]:
    index, is_about_questions = 0, False
    while index < len(rows):
        row = rows[index]
        index += 1
        is_label = (
            row.kind == "text"
            and not row.more
            and row.text.rstrip("*_").endswith(":" if row.text[0] not in "*_" else "")
        )
        name = comparable(row.text) if (row.kind == "heading" or is_label) and len(row.text) < 120 else ""
        opens = _SECTION.fullmatch(name) or (name in ("open", "unresolved") and is_about_questions)
        is_about_questions |= row.kind == "heading" and "questions" in name
        if opens and not row.text.endswith("?"):
            end = _section_end(rows, index, row)
            yield from _in_section(rows[index:end], is_closed=bool(CLOSED.search(name)))
            index = end


def _section_end(rows: Sequence[Row], start: int, opener: Row) -> int:
    for index in range(start, len(rows)):
        row = rows[index]
        if opener.kind == "heading":
            if row.kind == "heading" and row.level <= opener.level:
                return index
        elif row.kind in ("heading", "rule") or (row.kind == "text" and not row.level):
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
        if head.line in asking or not (is_group or asking):
            yield _question(head, body, is_closed)
        elif not asking:
            yield from _in_section(body, is_closed=is_closed or closes)


def _heads_question(head: Row, body: Sequence[Row]) -> bool:
    if PROMPT.match(head.text):
        return False
    is_laid_out = not any(row.kind == "heading" for row in body) and any(_PART.match(row.text) for row in body[:1])
    return "?" in head.text or bool(_NUMBERED.match(head.text)) or is_laid_out


def _in_text(rows: Sequence[Row], *, is_closed: bool, takes_paragraphs: bool) -> Iterator[Question]:
    rows = [row for row in rows if row.kind != "rule" and not re.match(r"\[[^\]]+\]:", row.text)]
    rows = [row for row in rows if not PROMPT.match(row.text)]
    if rows and rows[0].kind == "item" and NOTHING.match(rows[0].full_text):
        # What follows "None" is a remark, unless it asks.
        rows = [row for row in rows if "?" in row.full_text or ANSWER.match(row.text)]
    outermost = min((row.level for row in rows if row.kind == "item"), default=0)
    first_item = next((row.line for row in rows if row.kind in ("item", "table")), None)
    # A paragraph that asks owns the list below it, which then holds its options.
    asks_first = takes_paragraphs and any(
        _asks(row) and (first_item is None or row.line < first_item) and _stands_out(row, first_item) for row in rows
    )
    groups: list[tuple[Row, list[Row], bool]] = []
    columns: list[_Column] = []
    for row in rows:
        if row.kind == "table":
            if row.key:
                columns = [_column(name) for name in row.cells]
            else:
                yield _in_table(row, columns, is_closed)
        elif groups and ANSWER.match(row.full_text) and not _is_group_label(row):
            groups[-1][1].append(row)
        elif row.kind == "verbatim":
            if groups and (asks_first or row.level > outermost):
                groups[-1][1].append(row)
        elif _asks(row) if asks_first else row.kind == "item" and row.level <= outermost + 1:
            if not NOTHING.match(row.full_text):
                groups.append((row, [], is_closed))
        elif row.kind == "text" and row.level <= outermost and (_is_group_label(row) or not groups):
            says_closed = CLOSED.search(comparable(row.full_text)) and (
                _is_group_label(row) or "all " in row.text.casefold()
            )
            is_closed = bool(says_closed or NOTHING.match(row.full_text) or (is_closed and not _is_group_label(row)))
        elif groups and (asks_first or row.level > outermost):
            groups[-1][1].append(row)
    for head, body, closed in groups:
        yield _question(head, body, closed)


def _asks(row: Row) -> bool:
    return row.kind == "text" and "?" in without_code(row.full_text) and not row.level


def _stands_out(row: Row, first_item: int | None) -> bool:
    return first_item is None or row.text.startswith(("**", "__")) or bool(_NUMBERED.match(row.text))


def _is_group_label(row: Row) -> bool:
    return (
        row.kind == "text"
        and not row.level
        and len(row.full_text) < 60
        and row.full_text.rstrip("*_").endswith(":")
        and not row.text.startswith("**Answer")
    )


def _question(head: Row, body: Sequence[Row], is_closed: bool) -> Question:
    text = head.full_text
    answers = [(row, said) for row in body if (said := ANSWER.match(row.full_text)) and not PARTLY.search(row.text)]
    if any(re.match(r"[\W_]{0,6}B[*_]*\s*[:—–]", row.text) for row in body):
        answers = [(row, said) for row, said in answers if not re.match(r"[\W_]{0,6}A\b", row.text)]  # An option.
    given = [row for row, said in answers if _decides(row, said, body)]
    is_marked = head.is_ticked or MARKED.search(without_code(text)) or (ANSWER.match(text) and "?" not in text)
    if PARTLY.search(text):
        # What is decided below is only the part, so it takes an answer to close the rest.
        is_marked, given = False, [row for row in given if row.text.startswith("**Answer")]
    is_answered = bool(is_closed or is_marked or given)
    slot = next((row.line for row, said in answers if not said["text"]), None)
    numbered = _NUMBERED.match(text)
    number = (numbered and (numbered["q"] or numbered["n"])) or head.number
    title = plain(
        re.sub(r"^[*_]*Q[*_]*:[*_]*\s*|<a [^<>]*></a>", "", text[numbered.end() :] if numbered else text)
    ).strip("* ")
    end = max([head.end, *(row.end for row in body if row.kind != "rule")])
    return Question("listed", head, head.line, end, title, is_answered, int(number) if number else None, slot=slot)


def _decides(row: Row, said: re.Match[str], body: Sequence[Row]) -> bool:
    """A label's words are on its own line, or else directly below it."""
    if "resolved" in said[0].casefold()[:12]:
        return True
    index = bisect_right(body, row.line, key=lambda other: other.line)
    below = body[index] if index < len(body) else None
    if not said["text"] and below and below.kind in ("item", "text"):
        is_nested = below.level > row.level or (row.kind == "text" and not below.text.startswith("**"))
        return is_nested and not UNDECIDED.match(below.full_text)
    return not UNDECIDED.match(said["text"])


def _column(name: str) -> _Column:
    return "answer" if _ANSWER_COLUMN.fullmatch(plain(name)) else "status" if comparable(name) == "status" else None


def _in_table(row: Row, columns: Sequence[_Column], is_closed: bool) -> Question:
    cells = list(zip(columns, row.cells, strict=False))[1:]
    is_answered = any(
        (column == "answer" and "?" not in cell and not UNDECIDED.match(cell))
        or (column == "status" and CLOSED.search(comparable(cell)))
        for column, cell in cells
    )
    is_answered = is_answered or is_closed or bool(MARKED.search(row_text(row)))
    return Question(
        "listed", row, row.line, row.end, plain(row_text(row).split("?")[0]) + "?" * ("?" in row.text), is_answered
    )
