"""Parses `[NEEDS CLARIFICATION: …]` markers, and the `Q: … → A: …` entries that record their answers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage, Placed, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, plain, without_code, without_comments
from workdoc_grammar.markdown.normal import Loose, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare, locator, one_line
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.questions.question import Question, decides, live_words

_MARKER = Loose(
    r"\[NEEDS CLARIFICATION(?::| [—–-])\s*(?P<question>(?:[^\[\]]|\[[^\[\]]*\]){1,600})\]"
    r"|(?<=: )NEEDS CLARIFICATION(?=\.?[ \t]*$| [(—–-])",
    re.M,
)
_PLACEHOLDER = pattern(
    r"(?:specific |your |the )?(?:question|reason|description|details?)?(?: here| required| needed)?"
    r"|none(?: \w+){0,3}|n a"
)
CLARIFIED = Loose(r"Q: ?(?P<question>.*?) ?(?:→|->) ?A:\s*(?P<answer>.*)")


class _Filed(NamedTuple):
    """A marker or an entry, with the question's words, by which the two are paired."""

    words: str
    question: Question

    def moved(self, by: int) -> "_Filed":
        return _Filed(self.words, self.question.moved(by))


def clarifications(passages: Sequence[Placed]) -> list[Question]:
    """A marker is open while it is in the text. An entry whose marker is gone is a settled question."""
    entries = dict(found_in(passages, _entries))
    markers = list(found_in(passages, _open_markers))
    counts = Counter(words for words, _ in markers)
    questions = []
    for words, question in markers:
        if begun := entries.pop(words, None):
            # Of markers in the same words, nothing says which one an entry is for.
            is_ready = begun.is_answered and counts[words] == 1
            questions.append(question._replace(slot=begun.line, answer=begun.answer, awaits_placing=is_ready))
        else:
            questions.append(question)
    filed = [entry for entry in entries.values() if entry.answer.text]
    return _without_answers(questions, filed) + filed


def _without_answers(markers: list[Question], filed: list[Question]) -> list[Question]:
    """An answer that takes one marker's place does not change what the next in that sentence asks."""
    if not markers or not filed:
        return markers
    answers = sorted({each.answer.text for each in filed}, key=len, reverse=True)
    placed = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, answers))})(?!\w)")
    without = cache(partial(placed.sub, ""))
    return [each._replace(context=without(each.context)) for each in markers]


def _entries(rows: Passage) -> list[_Filed]:
    entries = []
    for row in rows:
        if row.kind == "item" and row.text.startswith("Q") and (entry := CLARIFIED.match(row.full_text[:2000])):
            asked, said = entry["question"], answer_of(live_words(entry["answer"]))
            question = Question("marker", row, row.line, row.end, plain(asked), decides(said.text), answer=said)
            if not question.is_answered:
                question = question._replace(slot=row.line)
            entries.append(_Filed(comparable(asked), question))
    return entries


def _open_markers(rows: Passage) -> list[_Filed]:
    markers = []
    for row in rows:
        if "NEEDS CLARIFICATION" in row.full_text:
            context = _between_markers(row.full_text)
            for asked, place in _markers(row, rows.source):
                question = Question("marker", row, place.line, place.end_line + 1, plain(asked), False, marker=place)
                markers.append(_Filed(comparable(asked), question._replace(context=context)))
    return markers


def _between_markers(text: str) -> str:
    edges = [0, *(edge for marker in _MARKER.finditer(text) for edge in marker.span()), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _markers(row: Row, line_at: Callable[[int], str]) -> Iterator[tuple[str, Span]]:
    """What each marker asks, and where it is. One may be wrapped over several lines."""
    lines = [bare(line_at(line)) for line in range(row.line, row.end)]
    source = "\n".join(lines)
    position = locator(lines)
    is_uncommented = cache(without_comments(source).__contains__)
    label = normal(row.text).partition(":")[0]

    for marker in _MARKER.finditer("\n".join(map(without_code, lines))):
        start, end = marker.span()
        asked = one_line(source[slice(*marker.span("question"))] if marker["question"] else label)
        if not _PLACEHOLDER.fullmatch(comparable(asked)) and is_uncommented(source[start : start + 20]):
            yield asked, Span(*position(start), *position(end)).moved(row.line)
