"""Questions that have a syntax of their own: clarification markers, answer tags and question directives."""

import re
from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase

from workdoc_grammar.dialects.question import Question
from workdoc_grammar.inline import comparable, plain, without_code, without_comments
from workdoc_grammar.options import Option, option_named
from workdoc_grammar.text import Span, bare
from workdoc_grammar.work.rows import Row

Lines = Callable[[int], str]

_MARKER = re.compile(
    r"\[NEEDS CLARIFICATION(?::| [—–-])\s*(?P<question>(?:[^\[\]]|\[[^\[\]]*\]){1,600})\]"
    r"|(?<=: )NEEDS CLARIFICATION(?=\.?\s*$| [(—–-])"
)
_PLACEHOLDER = re.compile(r"(?:specific |your |the )?(?:question|reason|description|details?)?(?: here)?")
CLARIFIED = re.compile(r"Q: (?P<question>.*?) ?(?:→|->) ?A:\s*(?P<answer>.*)")
TAG = re.compile(r"[*_]*\[Answer\]:[*_]*", re.I)
_TAG_OPTION = re.compile(r"\s*(?:[-*] )?[*_]*([A-Z])[.)][*_]*\s+(.*)")
_QUESTION_NUMBER = re.compile(r"(?:\w+ )?(?:Question |Q)(\d{1,4})\b[.:]?\s*", re.I)


def clarifications(rows: Sequence[Row], line_at: Lines) -> Iterator[Question]:
    recorded = {}
    for row in rows:
        if row.kind == "item" and row.text.startswith("Q: ") and (entry := CLARIFIED.match(row.full_text[:2000])):
            recorded[comparable(entry["question"])] = row, entry
    for row in rows:
        for line in range(row.line, row.end) if "NEEDS CLARIFICATION" in row.full_text else ():
            source = bare(line_at(line))
            for marker in _MARKER.finditer(without_code(source)):
                asked = (
                    source[marker.start("question") : marker.end("question")]
                    if marker["question"]
                    else row.text.partition(":")[0]
                )
                if not _PLACEHOLDER.fullmatch(comparable(asked)) and source[
                    marker.start() : marker.start() + 20
                ] in without_comments(source):
                    begun = recorded.pop(comparable(asked), None)
                    place = Span(line, marker.start(), line, marker.end())
                    yield Question(
                        "marker",
                        row,
                        line,
                        line + 1,
                        plain(asked),
                        False,
                        slot=begun[0].line if begun else None,
                        marker=place,
                    )
    for row, entry in recorded.values():
        if entry["answer"]:
            yield Question("marker", row, row.line, row.end, plain(entry["question"]), True)


def tagged_questions(rows: Sequence[Row], line_at: Lines) -> Iterator[Question]:
    start = 0
    for index, row in enumerate(rows):
        if row.kind == "heading" and (_QUESTION_NUMBER.match(plain(row.text)) or not _is_numbered(rows[start])):
            start = index
        elif row.kind == "text" and (tag := TAG.match(row.text)):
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
    return row.kind == "heading" and bool(_QUESTION_NUMBER.match(plain(row.text)))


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
    options = tuple(Option(match[1], match[1], match[2].strip(), line) for line, match in found if match)
    numbered = _QUESTION_NUMBER.match(plain(head.text))
    title = plain(head.text)[numbered.end() if numbered else 0 :] or next(
        (plain(row.text) for row in above[1:]), head.text
    )
    letter = re.match(r"([A-Za-z])(?:$|[).,:]| [—–-])", answer)
    choice = option_named(options, letter[1]) if letter else None
    number = int(numbered[1]) if numbered else None
    return Question(
        "tag", head, head.line, tag.end, title, bool(answer.strip("_ ")), number, options, choice, slot=tag.line
    )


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
    ticked = [option for option, row in zip(options, boxes, strict=False) if row.box in ("x", "X")]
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
