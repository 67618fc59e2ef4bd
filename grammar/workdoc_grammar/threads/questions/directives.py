"""Parses questions between `:::question` and `:::`."""

import re
from collections.abc import Sequence
from itertools import takewhile
from string import ascii_uppercase

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.passages import Passage, Placed, Run, as_one, runs_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.normal import Loose
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions.phrases import REPLY
from workdoc_grammar.threads.questions.question import Question, decides, live_words

_OPENER = ":::question"
_DASH = pattern(r"\s[—–-]\s+")
_RECOMMENDED = Loose(rf"(?:[*_]*{ANY.recommendation}[*_]* ?:|➡️?|[-=]>|→)(?P<text>.*)", re.I)
_ANSWER = Loose(r"[*_]*answer[*_]*:[*_]*(?P<text>.*)", re.I)


def directives(passages: Sequence[Placed]) -> list[Run[Question]]:
    """A directive may hold headings, so it is read together with the sections up to its end."""
    runs: list[list[Placed]] = []
    is_open = False
    for placed in passages:
        fence = placed.passage.read(_last_fence)
        if is_open:
            runs[-1].append(placed)
        elif fence:
            runs.append([placed])
        if fence:
            is_open = fence.startswith(_OPENER)
    return runs_in(map(as_one, runs), _read)


def _last_fence(rows: Passage) -> str:
    return next((row.text for row in reversed(rows) if row.text.startswith(":::")), "")


def _read(rows: Passage) -> list[Question]:
    questions, start = [], None
    for index, row in enumerate(rows):
        if row.text.startswith(_OPENER):
            start = index
        elif row.text.startswith(":::") and start is not None:
            questions.append(_question(rows[start], rows[start + 1 : index], row))
            start = None
    return questions


def _question(opener: Row, body: Sequence[Row], closer: Row) -> Question:
    takes_ticks = not opener.text.startswith(f"{_OPENER}-text")
    advice = [found for row in body if (found := _RECOMMENDED.match(row.full_text))]
    choices = choice_rows(body) if takes_ticks else []
    options = [_option(letter, row) for letter, row in zip(ascii_uppercase, _worded(choices), strict=False)]
    ticks = {row.line for row in choices if row.is_ticked}
    replied = max((row.line for row in body if REPLY.match(row.text)), default=-1)
    ticked = [each for each in options if each.line in ticks and (decides(each.text) or each.line > replied)]
    labelled = [(row, found) for row in body if row.line > replied and (found := _ANSWER.match(row.full_text))]
    written = live_words(labelled[-1][1]["text"]) if labelled else ""
    words = [*(option.text for option in ticked), written]
    said = "; ".join(filter(decides, words)) or "; ".join(filter(None, words))
    slots = [*(row.line for row, _ in labelled), *(row.line for row in choices if row.is_ticked and not row.text)]
    prompt = next((row for row in body if not row.box and not _RECOMMENDED.match(row.text)), None)
    prose = (row.full_text for row in body if row not in choices)
    return Question(
        "directive",
        opener,
        opener.line,
        closer.end,
        plain(prompt.text) if prompt else "",
        any(map(decides, words)),
        options=tuple(options),
        answer=answer_of(said, ticked[0] if len(ticked) == 1 else None),
        recommended=advice[-1]["text"].strip("*_ ") if advice else "",
        slot=max(slots, default=None),
        takes_many=opener.text.startswith(f"{_OPENER}-multi"),
        takes_ticks=takes_ticks,
        context="\n".join(takewhile(lambda text: not (_ANSWER.match(text) or REPLY.match(text)), prose)),
    )


def choice_rows(body: Sequence[Row]) -> list[Row]:
    """A directive's checkbox items or, if it has none, its bullets."""
    boxes = [row for row in body if row.kind == "item" and row.box]
    return boxes or [row for row in body[1:] if row.kind == "item" and not row.number]


def _worded(choices: Sequence[Row]) -> list[Row]:
    return [row for row in choices if row.text]


def _option(letter: str, row: Row) -> Option:
    label, description = split_label(row.text)
    return Option(letter, letter, label, row.line, detail=f"{description} {row.more}".strip())


def split_label(choice: str) -> tuple[str, str]:
    label, *description = _DASH.split(choice, maxsplit=1)
    return label, "".join(description)
