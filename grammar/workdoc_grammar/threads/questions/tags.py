"""Parses questions that end in a tag: AI-DLC's `[Answer]:`, or spec-kit's `**Your choice**:`."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workdoc_grammar.languages.words import ANY, WORD_END
from workdoc_grammar.layout.labels import ANSWER_TAG, CHOICE_TAG
from workdoc_grammar.layout.passages import Passage, Placed, Run, as_one
from workdoc_grammar.layout.rows import FORK_HEADING, Row
from workdoc_grammar.markdown.inline import comparable, plain
from workdoc_grammar.markdown.normal import Loose, Match, normal
from workdoc_grammar.markdown.text import bare
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.options import Option, option_named
from workdoc_grammar.threads.questions.phrases import REPLY, without_prompt
from workdoc_grammar.threads.questions.question import Question, decides, live_words

TAG = Loose(rf"[*_]*(?P<tag>{ANSWER_TAG}|(?P<choice>(?<![^*_]){CHOICE_TAG}))[*_]*:[*_]*")
_TAG_OPTION = Loose(r"[\s>]*(?:[-*] )?[*_]*([A-Z])[.)][*_]*\s+(.*)")
_TABLED_OPTION = Loose(r"[\s>]*\|[\s*_]*([A-Z])[\s*_]*\|((?:\\.|[^|\\])+)")
_QUESTION_NUMBER = Loose(
    rf"(?:[\w-]+ )?(?:{ANY.question} ?|[A-Z]{{0,2}}Q)(?P<number>\d{{1,4}}(?:[-.]\d{{1,4}})*+){WORD_END}[.:]?\s*", re.I
)


class _TagSurvey(NamedTuple):
    """A summary of one passage's tags, to decide which passages are read together."""

    has_tag: bool
    leaves_one_open: bool | None
    """Whether a numbered question still lacks its tag at the end. None where there is neither number nor tag."""


def tagged_questions(passages: Sequence[Placed]) -> list[Run[Question]]:
    """A numbered question may have sub-headings before its tag, so it is read together with them."""
    if not any(placed.passage.read(_survey).has_tag for placed in passages):
        return []
    runs: list[list[Placed]] = []
    is_open = False
    for placed in passages:
        if not is_open or _is_numbered(placed.passage[0]):
            runs.append([])
        runs[-1].append(placed)
        if (leaves_one_open := placed.passage.read(_survey).leaves_one_open) is not None:
            is_open = leaves_one_open
    questions = []
    for run in runs:
        if any(placed.passage.read(_survey).has_tag for placed in run):
            questions += as_one(run).runs(_read, run is not runs[-1])
    return questions


def _survey(rows: Passage) -> _TagSurvey:
    marks = [_is_numbered(row) for row in rows if _is_numbered(row) or _tag_in(row)]
    return _TagSurvey(not all(marks), marks[-1] if marks else None)


def _tag_in(row: Row) -> Match | None:
    return TAG.match(row.text) if row.kind in ("text", "item") else None


def is_tag_of(head: Row, row: Row) -> bool:
    """Prose says "Your choice:" too, so that is a tag only in a numbered question."""
    tag = _tag_in(row)
    return bool(tag and (not tag["choice"] or _is_numbered(head)))


def _read(passage: Passage, heading_follows: bool) -> list[Question]:
    rows = [*passage, FORK_HEADING] if heading_follows else list(passage)
    questions: list[Question] = []
    asked: list[Row] = []
    start = 0
    numbered = [_is_numbered(row) for row in rows]
    for index, row in enumerate(passage):
        is_numbered = numbered[index] and (row.kind == "heading" or not numbered[start])
        if is_numbered or (row.kind == "heading" and not numbered[start]):
            start = index
        elif tag := _tag_in(row):
            above = rows[start:index] or [row]
            # A tag below our Reply belongs to the question before it.
            follows_reply = questions and above[0].kind != "heading" and any(REPLY.match(each.text) for each in above)
            above = asked if follows_reply else above
            if not is_tag_of(above[0], row):
                continue
            if follows_reply:
                questions.pop()
            asked, written = above, without_prompt(row.full_text[tag.end() :])
            answer = live_words(written) or _answer_below(rows[index + 1 : index + 3])
            # "If you chose D, list them" asks only some people.
            if answer or above[0].kind == "heading" or not plain(above[0].text).casefold().startswith("if "):
                questions.append(_question(above, row, answer, passage.source))
            start = min(index + 1, len(rows) - 1)
        elif row.kind == "rule" and start == index and index + 1 < len(rows):
            start = index + 1
    return questions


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
    return rows[0].full_text if is_answer and not normal(rows[0].text).startswith(("**", "[")) else ""


def _question(above: Sequence[Row], tag: Row, answer: str, source: Callable[[int], str]) -> Question:
    head = above[0]
    lines = range(head.line + 1, tag.line)
    options = _options(_TAG_OPTION, lines, source) or _options(_TABLED_OPTION, lines, source)
    numbered = _QUESTION_NUMBER.match(plain(head.text))
    title = plain(head.text)[numbered.end() if numbered else 0 :]
    if not title:
        title = plain(above[1].text) if len(above) > 1 else head.text
    letter = re.match(r"([A-Za-z])(?:$|[).,:]| [—–-])", normal(answer))
    said = answer_of(answer, option_named(options, letter[1]) if letter else None)
    number = int(numbered["number"]) if numbered and numbered["number"].isdecimal() else None
    is_answered = decides(answer) and not (said.option and said.option.is_blank and len(comparable(answer)) == 1)
    context = "" if head is tag else "\n".join([head.more, *(row.full_text for row in above[1:])])
    return Question(
        "tag", head, head.line, tag.end, title, is_answered, number, options, said, slot=tag.line, context=context
    )


def _options(form: Loose, lines: range, source: Callable[[int], str]) -> tuple[Option, ...]:
    found = [(line, form.match(bare(source(line)))) for line in lines]
    return tuple(
        Option(normal(match[1]), normal(match[1]), _unwrapped(match[2]), line) for line, match in found if match
    )


def _unwrapped(option: str) -> str:
    """Without the end of emphasis that began before the option's letter."""
    return (option.replace("**", "", 1) if option.count("**") % 2 else option).strip()
