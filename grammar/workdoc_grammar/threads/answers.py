"""Parses what a person typed in an Input. Where there is any doubt, an answer is free text."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.languages.words import ANY, UNSPACED
from workdoc_grammar.markdown.inline import comment_spans, without_comments
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import one_line
from workdoc_grammar.threads.options import Option, Recommendation, option_named

_PLACEHOLDERS = pattern(
    r"(?:\s*+[*_(\[<]{0,3}(?:todo|tbd|(?:(?:type|write) )?your (?:answer|input)(?: goes)? here)"
    r"[.…:]{0,3}[*_)\]>]{0,3}[ \t]*(?:\n|$))*+",
    re.I,
)
_AGREEMENT = pattern(rf"{ANY.agreement}|\+1|:\+1:|:thumbsup:|👍[\U0001f3fb-\U0001f3ff\ufe0f]?")
_ONE_NAME = pattern(rf"{ANY.before_choice}?(?P<option>option )?\(?(?P<name>[a-z]|[0-9]{{1,2}})\)?(?:,? please)?")
# Words around a choice that add nothing to it. Each only ever says yes, so "no, B" and "A, I guess" stay free text.
_COURTESIES = pattern(
    rf"(?:{ANY.yes}[ ,.!:-]+){{0,2}}(?P<core>.+?)"
    rf"(?:(?:[ ,.!:<←-]+|(?={UNSPACED}))(?:{ANY.after_choice}|{ANY.yes}|👍)){{0,3}}"
)
_LONGEST_PLAIN = 500


class Answer(NamedTuple):
    """The person's answer: empty, plain (it only picks an option or agrees), or free text."""

    kind: Literal["empty", "plain", "free"]
    text: str = ""
    option: Option | None = None
    """What a plain answer picks. None where it agrees with a recommendation that names no option."""
    unknown_name: str | None = None


def spoken(source: str) -> str:
    """`source` without untouched placeholders, and without comments that stand on lines of their own."""
    kept, position = [], 0
    for start, end in comment_spans(source):
        stands_alone = source[max(0, start - 80) : start].rstrip(" \t")[-1:] in ("", "\n", ">")
        if stands_alone or "workdoc-ignore" in source[start:end]:
            kept.append(source[position:start])
            position = end
    text = "".join(kept) + source[position:]
    placeholders = _PLACEHOLDERS.match(text)
    text = text[placeholders.end() if placeholders else 0 :].strip()
    return text if without_comments(text).strip(" \t\n\u200b\ufeff") else ""


def read_answer(source: str, options: Sequence[Option], recommendation: Recommendation | None) -> Answer:
    text = spoken(source)
    if not text:
        return Answer("empty")
    if len(text) > _LONGEST_PLAIN:
        return Answer("free", text)
    words = _words(text)
    core = found["core"] if (found := _COURTESIES.fullmatch(words)) else words
    named = _ONE_NAME.fullmatch(core)
    by_name = option_named(options, named["name"]) if named else None
    by_text = [option for option in options if words and words == _words(option.text)]
    picked = {*by_text, *([by_name] if by_name else [])}
    if picked:
        option = picked.pop()
        return Answer("free", text) if picked or option.is_blank else Answer("plain", text, option)
    if (_AGREEMENT.fullmatch(words) or _AGREEMENT.fullmatch(core)) and recommendation:
        return Answer("plain", text, recommendation.option)
    if (
        named
        and core == words
        and options
        and (named["option"] or named["name"].isdigit() == options[0].label.isdigit())
    ):
        return Answer("free", text, unknown_name=None if words in ("y", "n") else named["name"].upper())
    return Answer("free", text)


def _words(text: str) -> str:
    words = re.sub(r"[*_]|(?<!`)`(?!`)", "", one_line(normal(text))).casefold().strip("¡ ")
    return words.removeprefix("- ").removeprefix("answer: ").removesuffix(".").rstrip("! ")


NO_ANSWER = Answer("empty")


def answer_of(text: str, option: Option | None = None) -> Answer:
    if option:
        return Answer("plain", text, option)
    return Answer("free", text) if text else NO_ANSWER
