"""Questions that have a syntax of their own: clarification markers, answer tags and question directives."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from string import ascii_uppercase

from workdoc_grammar.dialects.phrases import UNDECIDED
from workdoc_grammar.dialects.question import Question
from workdoc_grammar.inline import comparable, plain, without_code, without_comments
from workdoc_grammar.options import Option, option_named
from workdoc_grammar.patterns import pattern
from workdoc_grammar.text import Span, bare, one_line
from workdoc_grammar.work.rows import Row

Lines = Callable[[int], str]

_MARKER = pattern(
    r"\[NEEDS CLARIFICATION(?::| [—–-])\s*(?P<question>(?:[^\[\]]|\[[^\[\]]*\]){1,600})\]"
    r"|(?<=: )NEEDS CLARIFICATION(?=\.?[ \t]*$| [(—–-])",
    re.M,
)
_PLACEHOLDER = pattern(
    r"(?:specific |your |the )?(?:question|reason|description|details?)?(?: here| required| needed)?"
    r"|none(?: \w+){0,3}|n a"
)
CLARIFIED = pattern(r"Q: (?P<question>.*?) ?(?:→|->) ?A:\s*(?P<answer>.*)")
TAG = pattern(r"[*_]*\[Answer\][*_]*:[*_]*", re.I)
_TAG_OPTION = pattern(r"\s*(?:[-*] )?[*_]*([A-Z])[.)][*_]*\s+(.*)")
_QUESTION_NUMBER = pattern(r"(?:\w+ )?(?:Question |Q)(\d{1,4})\b[.:]?\s*", re.I)


def clarifications(rows: Sequence[Row], line_at: Lines) -> Iterator[Question]:
    recorded = {}
    for row in rows:
        if row.kind == "item" and row.text.startswith("Q: ") and (entry := CLARIFIED.match(row.full_text[:2000])):
            recorded[comparable(entry["question"])] = row, entry
    for row in rows:
        for asked, place in _markers(row, line_at) if "NEEDS CLARIFICATION" in row.full_text else ():
            begun = recorded.pop(comparable(asked), None)
            slot = begun[0].line if begun else None
            yield Question("marker", row, place.line, place.end_line + 1, plain(asked), False, slot=slot, marker=place)
    for row, entry in recorded.values():
        if entry["answer"]:
            yield Question("marker", row, row.line, row.end, plain(entry["question"]), True)


def _markers(row: Row, line_at: Lines) -> Iterator[tuple[str, Span]]:
    """What each marker asks, and where it is. One may be wrapped over several lines."""
    lines = [bare(line_at(line)) for line in range(row.line, row.end)]
    source = "\n".join(lines)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    is_uncommented = cache(without_comments(source).__contains__)
    label = row.text.partition(":")[0]

    def position(offset: int) -> tuple[int, int]:
        index = bisect_right(starts, offset) - 1
        return row.line + index, offset - starts[index]

    for marker in _MARKER.finditer("\n".join(map(without_code, lines))):
        start, end = marker.span()
        asked = one_line(source[slice(*marker.span("question"))] if marker["question"] else label)
        if not _PLACEHOLDER.fullmatch(comparable(asked)) and is_uncommented(source[start : start + 20]):
            yield asked, Span(*position(start), *position(end))


def tagged_questions(rows: Sequence[Row], line_at: Lines) -> Iterator[Question]:
    start = 0
    numbered = [_is_numbered(row) for row in rows]
    for index, row in enumerate(rows):
        is_numbered = numbered[index] and (row.kind == "heading" or not numbered[start])
        if is_numbered or (row.kind == "heading" and not numbered[start]):
            start = index
        elif row.kind in ("text", "item") and (tag := TAG.match(row.text)):
            start = min(start, index)
            above = rows[start:index] or [row]
            below = rows[index + 1 : index + 3]
            answer = row.full_text[tag.end() :].strip() or _answer_below(below)
            # "If you chose D, list them" asks only some people.
            if answer or above[0].kind == "heading" or not plain(above[0].text).casefold().startswith("if "):
                yield _tagged(above, row, answer, line_at)
            start = index + 1 if index + 1 < len(rows) else index
        elif row.kind == "rule" and start == index and index + 1 < len(rows):
            start = index + 1


def _is_numbered(row: Row) -> bool:
    stands_out = row.kind == "heading" or row.text.startswith(("**", "Q"))
    return stands_out and bool(_QUESTION_NUMBER.match(plain(row.text)))


def _answer_below(rows: Sequence[Row]) -> str:
    """People also type below the tag. Text that leads to a further tag, or closes the file, is not an answer."""
    is_last_of_question = len(rows) > 1 and rows[1].kind in ("heading", "rule")
    is_answer = (
        rows
        and rows[0].kind in ("text", "item")
        and (not rows[0].follows_blank or is_last_of_question or len(rows[0].text) < 4)
    )
    return rows[0].full_text if is_answer and not rows[0].text.startswith(("**", "[")) else ""


def _tagged(above: Sequence[Row], tag: Row, answer: str, line_at: Lines) -> Question:
    head = above[0]
    found = [(line, _TAG_OPTION.match(bare(line_at(line)))) for line in range(head.line + 1, tag.line)]
    options = tuple(Option(match[1], match[1], _unwrapped(match[2]), line) for line, match in found if match)
    numbered = _QUESTION_NUMBER.match(plain(head.text))
    title = plain(head.text)[numbered.end() if numbered else 0 :] or next(
        (plain(row.text) for row in above[1:]), head.text
    )
    letter = re.match(r"([A-Za-z])(?:$|[).,:]| [—–-])", answer)
    choice = option_named(options, letter[1]) if letter else None
    number = int(numbered[1]) if numbered else None
    return Question(
        "tag", head, head.line, tag.end, title, not UNDECIDED.match(answer), number, options, choice, slot=tag.line
    )


def _unwrapped(option: str) -> str:
    """Without the end of emphasis that began before the option's letter."""
    return (option.replace("**", "", 1) if option.count("**") % 2 else option).strip()


def directives(rows: Sequence[Row]) -> Iterator[Question]:
    start = None
    for index, row in enumerate(rows):
        if row.text.startswith(":::question"):
            start = index
        elif row.text.startswith(":::") and start is not None:
            yield _directive(rows[start], rows[start + 1 : index], row)
            start = None


def _directive(opener: Row, body: Sequence[Row], closer: Row) -> Question:
    boxes = [row for row in body if row.box is not None]
    options = tuple(Option(a, a, row.full_text, row.line) for a, row in zip(ascii_uppercase, boxes, strict=False))
    ticked = [option for option, row in zip(options, boxes, strict=False) if row.is_ticked]
    labelled = {comparable(row.text.partition(":")[0]): row for row in body if row.kind == "text" and ":" in row.text}
    advice, written = (
        labelled[name].full_text.partition(":")[2].strip("*_ ") if name in labelled else ""
        for name in ("recommended", "answer")
    )
    return Question(
        "directive",
        opener,
        opener.line,
        closer.end,
        plain(body[0].text) if body else "",
        bool(ticked or written),
        options=options,
        choice=ticked[0] if len(ticked) == 1 else None,
        recommended=advice,
        slot=labelled["answer"].line if "answer" in labelled else None,
        takes_many=opener.text.startswith(":::question-multi"),
    )
