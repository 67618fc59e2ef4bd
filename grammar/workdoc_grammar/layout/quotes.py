"""Decides whether a block quote is part of the plan: it has a checkbox, a question callout or open questions."""

from collections.abc import Sequence

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.layout.labels import ANSWER_TAG
from workdoc_grammar.markdown.inline import comparable, without_code
from workdoc_grammar.markdown.normal import Loose, normal
from workdoc_grammar.markdown.patterns import pattern

QUOTE_MARKS = pattern(r"(?:[ \t]*>)*[ ]?")
CALLOUT = Loose(r"\s*\[![\w-]+\][+-]?\s*")
_BOXED = Loose(r"\s*(?:[-*+]|\d{1,9}[.)])\s*\[\D?\](?![(\[])")
_LISTED_QUESTION = Loose(r"\s*(?:[-*+]|\d{1,9}[.)]) .*\?")
_ASKS = pattern(rf"\?|NEEDS CLARIFICATION|{ANSWER_TAG}")
_QUESTIONS = pattern(ANY.open_questions)


def unquoted(lines: Sequence[str]) -> list[str]:
    return [QUOTE_MARKS.sub("", line, count=1) for line in lines]


def holds_work(inside: Sequence[str], heading: str) -> bool:
    if any(map(_BOXED.match, inside)):
        return True
    if not CALLOUT.match(inside[0]):
        return bool(_QUESTIONS.search(comparable(heading))) and any(map(_LISTED_QUESTION.match, inside))
    asks = any(_ASKS.search(normal(without_code(line))) for line in inside)
    return asks or bool(_QUESTIONS.search(comparable(inside[0])))
