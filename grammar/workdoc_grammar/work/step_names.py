"""Parses the name that an author gives a step: `Step 2`, `2.1`, `T003`, `S01` or `步骤 2`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.languages.words import ANY
from workdoc_grammar.markdown.normal import Loose, normal
from workdoc_grammar.markdown.patterns import pattern

StepNameKind = Literal["step", "phase", "id", "bare", "counted"]

_NUMBER = rf"(?:[0-9]{{1,6}}(?:[.-][0-9]+)*[a-z]?(?![a-z0-9_])|{ANY.numerals})"
_BEFORE_TITLE = r"(?=[*_]{0,3}(?:[.):](?!\d)| ?[—–(]| - |\s*$))"
_LETTERED = rf"(?-i:[IVX]{{1,4}}|[A-Z](?:[.-]?[0-9]{{1,3}}){{0,3}}){_BEFORE_TITLE}"
_AFTER_NAME = r"[*_]{0,3}(?:[.)]| ?:)?[*_]{0,3}\s*(?:[—–-]\s+)?"
# `S3 bucket` and `UTF-8 support` are no ids: one has a leading zero, or a sign after it.
_ID = (
    r"(?-i:[A-Z]{1,5}-?(?:0\d{1,4}(?:\.\d+)*[a-z]?\b"
    r"|\d{1,4}(?:\.\d+)*[a-z]?(?=[*_]{0,3}(?:[.):](?:\s|$|\*)| ?[—–]| --? ))))"
)
_NAME = Loose(
    r"(?:\[[^\W\d][^\[\]\d]{2,14}\] )?(?:[\W_]|:\w+:){0,8}"
    rf"(?:(?:{ANY.step}|(?P<phase>{ANY.phase})) ?#?(?P<named>{_NUMBER}|(?<= ){_LETTERED})"
    rf"|第? ?(?P<counted>{_NUMBER}) ?(?:{ANY.after_step}|(?P<after_phase>{ANY.after_phase}))"
    rf"|(?P<id>{_ID})(?: --(?= ))?"
    r"|(?P<bare>[0-9]{1,6}(?:\.[0-9]+)*)(?=[.):]| ))" + _AFTER_NAME,
    re.I,
)
_WORD = r"[^\W\d_][^\s\d:.,()`*]{0,19}"
_COUNTED = Loose(
    rf"[\W_]{{0,8}}(?P<words>{_WORD}(?: {_WORD}){{0,2}}?)(?: #?|(?<=[^\x00-\x7f]))"
    rf"(?P<number>[0-9]{{1,3}}(?:\.[0-9]+)?[a-z]?{_BEFORE_TITLE}|(?<= ){_LETTERED}){_AFTER_NAME}"
)
_LETTER = Loose(rf"[*_]{{0,3}}(?P<number>[A-Z])(?=[.)] ){_AFTER_NAME}")
_NOT_WORK = pattern(rf"(?:\w+ )*(?:{ANY.not_work}|{ANY.question}|{ANY.options})")
_IN_LIST = Loose(
    r"(?P<open>[*_]{0,3})(?:(?i:step|task) (?P<named>[0-9]{1,6}(?:\.[0-9]+)*[a-z]?)\b[.):]?"
    r"|(?P<id>T[0-9]{3,4}[a-z]?)\b:?"
    r"|(?P<bare>[0-9]{1,6}(?:\.[0-9]+)+(?=\.?[\s*])|[0-9]{1,6}(?=[.)][\s*]))[.)]?)"
    r"(?P<close>[*_]{0,3})\s*(?:[—–-]\s+)?"
)


class StepName(NamedTuple):
    """A step's name, split from the text after it."""

    kind: StepNameKind
    number: str
    rest: str
    """The text after it."""
    word: str = ""
    """What stands before the number of a `counted` name, or of an id."""


@lru_cache(maxsize=16384)
def name_in(text: str) -> StepName | None:
    """The step name that `text` starts with."""
    found = _NAME.match(text.replace("\xa0", " "))
    if not found:
        return None
    number = normal(found["named"] or found["counted"] or found["id"] or found["bare"])
    kind: StepNameKind = "phase" if found["phase"] or found["after_phase"] else "bare" if found["bare"] else "step"
    if found["id"] and not re.match(r"T(?:ASK)?-?\d", number):
        return StepName("id", number, text[found.end() :], re.sub(r"\d.*", "", number))
    return StepName(kind, number, text[found.end() :])


def counted_name_in(text: str) -> StepName | None:
    """Any word and a number, as in `Этап 2:`, or a letter. It names a step only in a run of its like."""
    if found := _LETTER.match(text):
        return StepName("id", found["number"], text[found.end() :])
    found = _COUNTED.match(text.replace("\xa0", " "))
    if not found or _NOT_WORK.fullmatch(found["words"].casefold()):
        return None
    return StepName("counted", normal(found["number"]), text[found.end() :], found["words"].casefold())


def usual_name_in(text: str) -> StepName | None:
    """Like `name_in`, for the forms that are cut from a list item's text. Saved approvals count any other as text."""
    found = _IN_LIST.match(text)
    if not found:
        return None
    number = normal(found["named"] or found["id"] or found["bare"])
    reopened = "" if found["close"] else found["open"]
    return StepName("bare" if found["bare"] else "step", number, reopened + text[found.end() :])
