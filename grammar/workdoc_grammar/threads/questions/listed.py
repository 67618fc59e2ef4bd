"""Parses questions under a heading such as "Open questions": items, table rows, sub-headings or paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.languages.words import ANY, TRANSLATED, WORD_END
from workdoc_grammar.layout.passages import Passage, Placed, Run, as_one
from workdoc_grammar.layout.row_reader import ENTRY, is_evidence
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, plain, without_code
from workdoc_grammar.markdown.normal import Loose, Match, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.questions.phrases import (
    ANSWER,
    ANSWER_WITHIN,
    CLOSED,
    LATER,
    LINK_TO_HEADING,
    NOTHING,
    PARTLY,
    PROMPT,
    REMARK,
    REPLY,
    UNDECIDED,
    asks,
    is_marked,
    names_closed_questions,
    names_questions,
    names_remarks_too,
)
from workdoc_grammar.threads.questions.question import ANSWER_LABEL, Question, decides, is_unsure, live_words
from workdoc_grammar.threads.questions.tables import Columns, columns_of, read_row
from workdoc_grammar.threads.questions.tags import is_tag_of

_NUMBERED = Loose(
    rf"[\W_]*(?:(?:[A-Z]?Q|{ANY.question})[ -]?#?(?P<q>\d{{1,4}}){WORD_END}(?!\d)|(?P<n>\d{{1,4}})[.)])[\s.:)*_—–-]*",
    re.I,
)
_PART = Loose(rf"[*_]*(?:{ANY.question}|{ANY.options}|context)[*_]* ?:", re.I)
_LABELLED = Loose(rf"[\W_]*(?:O?Q|{ANY.question}|{ANY.undecided})[ -]?\d{{0,4}}[*_]* ?[:.\]]", re.I)
_ONLY_THE_NAME = pattern(rf"(?:\d+ )*(?:{ANY.open_questions}|{ANY.question})")
_GROUP = pattern(r"(?:resolved?|decided?) (?:before|during|in) ")
_STARTS_LATER = pattern(rf"{ANY.later}(?: (?:to|until|for) .*| questions| work)?$")
_SAYS_RESOLVED = Loose(rf"[\W_]{{0,6}}(?:resolved|{TRANSLATED.resolved})", re.I)


class _ListContext(NamedTuple):
    """What the text above means for the rows that follow."""

    open_level: int = 0
    """The heading level of the list of questions that is still open, or 0."""
    is_about_questions: bool = False
    """After a heading about questions, a bare "Open" opens a list too."""


class _List(NamedTuple):
    """The range of rows in one list of questions, and what its name says of them."""

    start: int
    end: int
    is_closed: bool
    is_mixed: bool
    """It holds remarks too, so only an entry that asks is a question."""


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
    return [
        found
        for start, end, is_closed, is_mixed in lists
        for found in _in_section(rows[start:end], is_closed=is_closed, is_mixed=is_mixed)
    ]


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
        if (opens or (name and names_remarks_too(row.text))) and not _is_put_off(row.text):
            end = _list_end(rows, index, row.level)
            lists.append(_List(index, end, names_closed_questions(row.text), _is_mixed(row)))
            index, open_level = lists[-1].end, row.level
    return lists, _ListContext(open_level, is_about_questions)


def _is_put_off(name: str) -> bool:
    """Not so a mixed list, such as "Open questions and future work", which holds others too."""
    return bool(LATER.search(comparable(name))) and not names_remarks_too(name)


def _is_mixed(name: Row) -> bool:
    """A title such as "Billing: open questions" stands above the whole file, whatever else that holds."""
    is_title = name.level == 1 and not _ONLY_THE_NAME.fullmatch(comparable(name.text))
    return is_title or names_remarks_too(name.text) or bool(NOTHING.match(name.text))


def _is_mixed_below(name: str, *, is_mixed: bool) -> bool:
    """A sub-heading or a label may set the questions apart from the remarks."""
    if names_remarks_too(name) or NOTHING.match(name) or REMARK.match(name):
        return True
    return is_mixed and not (names_questions(name) or _ONLY_THE_NAME.fullmatch(comparable(name)))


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


def _in_section(rows: Sequence[Row], *, is_closed: bool, is_mixed: bool) -> Iterator[Question]:
    """Sub-headings are questions if they look it, and otherwise groups of them."""
    level = min((row.level for row in rows if row.kind == "heading"), default=0)
    starts = [index for index, row in enumerate(rows) if row.kind == "heading" and row.level == level]
    parts = [(rows[start], rows[start + 1 : end]) for start, end in zip(starts, [*starts[1:], len(rows)], strict=False)]
    asking = {head.line for head, body in parts if _heads_question(head, body, is_mixed=is_mixed)}
    lead = rows[: starts[0]] if starts else rows
    yield from _in_text(lead, is_closed=is_closed, is_mixed=is_mixed, takes_paragraphs=not asking)
    for head, body in parts:
        closes = bool(CLOSED.search(comparable(head.text))) and head.line not in asking
        has_list = (
            bool(body)
            and (body[0].kind != "text" or len(body[0].full_text) < 100)
            and any(row.kind in ("item", "heading", "table") for row in body)
        )
        is_group = has_list or closes or PROMPT.match(head.text) or all(NOTHING.match(row.full_text) for row in body)
        has_remarks = _is_mixed_below(head.text, is_mixed=is_mixed)
        if head.line not in asking and is_group and _is_put_off(head.text):
            continue
        if _has_tag(head, body) and (head.line in asking or is_mixed):
            continue
        if head.line in asking or not (is_group or asking or has_remarks or is_mixed):
            yield _question(head, body, is_closed)
        elif not asking or (is_mixed and not has_remarks):
            yield from _in_section(body, is_closed=is_closed or closes, is_mixed=has_remarks)


def _has_tag(head: Row, body: Sequence[Row]) -> bool:
    """If so, `tags.py` parses the question."""
    return any(is_tag_of(head, row) for row in body)


def _heads_question(head: Row, body: Sequence[Row], *, is_mixed: bool) -> bool:
    if PROMPT.match(head.text) or REMARK.match(head.text):
        return False
    is_laid_out = not any(row.kind == "heading" for row in body) and any(_PART.match(row.text) for row in body[:1])
    has_tag = not any(row.kind == "heading" for row in body) and _has_tag(head, body)
    numbered = _NUMBERED.match(head.text)
    is_numbered = bool(numbered) and (not is_mixed or _puts_a_question(head, body))
    return asks(head.text) or is_numbered or is_laid_out or has_tag


def _puts_a_question(head: Row, body: Sequence[Row]) -> bool:
    """Whether an entry among remarks asks, is labelled as a question, or has an answer."""
    numbered = _NUMBERED.match(head.text)
    own = [row for row in [head, *body] if row.kind != "verbatim"]
    if label := _LABELLED.match(head.text):
        return not NOTHING.match(" ".join(row.full_text for row in own)[label.end() :])
    if numbered and numbered["q"]:
        return True
    return any(asks(without_code(row.full_text)) or row.text.startswith(ANSWER_LABEL) for row in own)


def _in_text(rows: Sequence[Row], *, is_closed: bool, is_mixed: bool, takes_paragraphs: bool) -> Iterator[Question]:
    rows = [row for row in rows if row.kind != "rule" and not re.match(r"\[[^\]]+\]:", row.text)]
    rows = [row for row in rows if not (PROMPT.match(row.text) or LINK_TO_HEADING.match(row.text))]
    rows = list(_not_put_off(row for row in rows if row.indent or not is_evidence(row)))
    if rows and rows[0].kind == "item" and NOTHING.match(rows[0].full_text):
        # What follows "None" is a remark, unless it asks.
        rows = [row for row in rows if asks(row.full_text) or ANSWER.match(row.text)]
    outermost = min((row.indent for row in rows if row.kind == "item"), default=0)
    first_item = next((row.line for row in rows if row.kind in ("item", "table")), None)
    # A paragraph that asks owns the list below it, which then holds its options.
    asks_first = takes_paragraphs and any(
        _asks(row) and (first_item is None or row.line < first_item) and _stands_out(row, first_item) for row in rows
    )
    groups: list[tuple[Row, list[Row], bool, bool]] = []
    columns, follows_none, has_remarks = Columns(), False, is_mixed
    for row in rows:
        counts_as_closed = is_closed or (follows_none and not asks(without_code(row.full_text)))
        if row.kind == "table":
            if row.is_header:
                columns = columns_of(row)
            elif not all(map(NOTHING.match, row.cells)) and (not has_remarks or _is_asking_row(row, columns)):
                yield read_row(row, columns, is_closed=counts_as_closed)
        elif groups and (ANSWER.match(row.full_text) or REPLY.match(row.text)) and not _is_group_label(row):
            groups[-1][1].append(row)
        elif row.kind == "verbatim":
            if groups and (asks_first or row.indent > outermost):
                groups[-1][1].append(row)
        elif _asks(row) if asks_first else row.kind == "item" and row.indent <= outermost + 1:
            if not NOTHING.match(row.full_text):
                groups.append((row, [], counts_as_closed, has_remarks))
        elif row.kind == "text" and row.indent <= outermost and (_is_group_label(row) or not groups):
            is_label, says_none = _is_group_label(row), bool(NOTHING.match(row.full_text))
            has_remarks = _is_mixed_below(row.text, is_mixed=is_mixed) if is_label and not says_none else has_remarks
            sums_up = is_label or says_none or "all " in row.text.casefold()
            is_closed = bool(sums_up and CLOSED.search(comparable(row.full_text))) or (is_closed and not is_label)
            follows_none = says_none or (follows_none and not is_label)
        elif groups and (asks_first or row.depth > outermost):
            groups[-1][1].append(row)
    for head, body, closed, is_among_remarks in groups:
        must_ask = is_among_remarks or REMARK.match(head.text)
        if not _has_tag(head, body) and (not must_ask or _puts_a_question(head, body)):
            yield _question(head, body, closed)


def _not_put_off(rows: Iterable[Row]) -> Iterator[Row]:
    """Without what stands under a label such as "Deferred", in a group or an item of its own."""
    label: Row | None = None
    for row in rows:
        is_group = _is_group_label(row)
        if label and (row.indent > label.indent or (label.kind == "text" and not is_group)):
            continue
        name = row.text if is_group else found[0] if row.kind == "item" and (found := ENTRY.match(row.text)) else ""
        label = row if _STARTS_LATER.match(comparable(name)) else None
        if not label:
            yield row


def _is_asking_row(row: Row, columns: Columns) -> bool:
    is_labelled = any(_ONLY_THE_NAME.fullmatch(comparable(cell)) for cell in row.cells[:2])
    return columns.question is not None or is_labelled or asks(without_code(row.text))


def _asks(row: Row) -> bool:
    return row.kind == "text" and asks(without_code(row.full_text)) and not row.indent


def _stands_out(row: Row, first_item: int | None) -> bool:
    return first_item is None or row.text.startswith(("**", "__")) or bool(_NUMBERED.match(row.text))


def _is_group_label(row: Row) -> bool:
    if row.kind != "text" or row.indent or len(row.full_text) >= 60 or row.text.startswith("**Answer"):
        return False
    name, is_bold = comparable(row.full_text), row.text.startswith("**") and row.full_text.endswith("**")
    names_a_time = is_bold and not asks(row.text) and (_STARTS_LATER.match(name) or _GROUP.match(name))
    is_known = _ONLY_THE_NAME.fullmatch(name) or REMARK.match(name) or names_a_time
    return normal(row.full_text).rstrip("*_").endswith(":") or bool(is_known)


def _question(head: Row, body: Sequence[Row], is_closed: bool) -> Question:
    text = head.full_text
    # Once we have replied, only what comes after the Reply is the answer.
    replied = max((row.line for row in body if REPLY.match(row.text)), default=-1)
    labelled = [(row, said) for row in body if (said := ANSWER.match(row.full_text))]
    if any(re.match(r"[\W_]{0,6}B[*_]*\s*[:—–]", row.text) for row in body):
        labelled = [(row, said) for row, said in labelled if not re.match(r"[\W_]{0,6}A\b", row.text)]  # An option.
    answers = [(row, said) for row, said in labelled if row.line > replied and not PARTLY.search(row.text)]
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
    context = "\n".join(row.full_text for row in body if not labelled or row.line < labelled[0][0].line)
    return Question("listed", head, head.line, end, title, is_answered, serial, (), answer, slot=slot, context=context)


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
