"""Pattern matching that ignores a formatter's backslash escapes and full-width punctuation.

A pattern is matched against the normalised text, and reports positions and words from the text as it is written.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern

# An escape of `-`, `#`, `>`, `|`, a backtick or a line's first emphasis says that it is no structure, and stays.
_VARIANT = pattern(r"(?!^\\[*_])\\(?P<escaped>[\[\]*_.()~!?:])|[\uff01-\uff5e\u3000-\u3002\u3010\u3011]")
_NARROW = {"\u3000": " ", "、": ",", "。": ".", "【": "[", "】": "]"}
_WIDTH = 0xFEE0
_LIST_NAME = pattern(r"(?:\d|\b[A-ZＡ-Ｚ])$")


class _Normal(NamedTuple):
    """Normalised text, with a map back to the written text."""

    text: str
    origins: Sequence[int]
    """Where each of its characters was, and then where the text ended."""


@lru_cache(maxsize=1024)
def _normalised(text: str) -> _Normal | None:
    """None if the text is already normal."""
    pieces, origins, position = [], list[int](), 0
    for found in _VARIANT.finditer(text):
        start, end = found.span()
        sign = found["escaped"] or _narrowed(text, start)
        pieces += [text[position:start], sign]
        origins += [*range(position, start), *(start, end)[: len(sign)]]
        position = end
    if not pieces:
        return None
    return _Normal("".join(pieces) + text[position:], [*origins, *range(position, len(text) + 1)])


def _narrowed(text: str, index: int) -> str:
    """The ASCII form of a full-width sign, with the space after it that the wide form implies."""
    wide, following = text[index], text[index + 1 : index + 2]
    before = text[max(index - 2, 0) : index]
    sign = "." if wide == "、" and _LIST_NAME.search(before) else _NARROW.get(wide) or chr(ord(wide) - _WIDTH)
    is_in_number = wide == "．" and before[-1:].isdecimal() and following.isdecimal()
    return f"{sign} " if sign in ".,:;?!)" and following.isalnum() and not is_in_number else sign


def _variant(text: str) -> _Normal | None:
    return None if text.isascii() and "\\" not in text else _normalised(text)


def normal(text: str) -> str:
    variant = _variant(text)
    return variant.text if variant else text


class LooseMatch:
    """A match in normalised text, which reports positions and groups of the written text."""

    def __init__(self, match: re.Match[str], written: str, origins: Sequence[int]) -> None:
        self._match, self._written, self._origins = match, written, origins

    def start(self, group: int | str = 0) -> int:
        return self._origins[self._match.start(group)]

    def end(self, group: int | str = 0) -> int:
        return self._origins[self._match.end(group)]

    def span(self, group: int | str = 0) -> tuple[int, int]:
        return self.start(group), self.end(group)

    def __getitem__(self, group: int | str) -> str:
        return self._match[group] and self._written[self.start(group) : self.end(group)]


Match = re.Match[str] | LooseMatch


class Loose:
    """A regular expression for normalised text, which also matches the escaped and full-width variants."""

    def __init__(self, source: str, flags: int = 0) -> None:
        self._pattern = pattern(source, flags)

    def match(self, text: str, start: int = 0) -> Match | None:
        if variant := _variant(text):
            return _as_written(self._pattern.match(variant.text, bisect_left(variant.origins, start)), text, variant)
        return self._pattern.match(text, start)

    def search(self, text: str) -> Match | None:
        variant = _variant(text)
        return _as_written(self._pattern.search(variant.text), text, variant) if variant else self._pattern.search(text)

    def finditer(self, text: str) -> Iterator[Match]:
        if variant := _variant(text):
            return (LooseMatch(match, text, variant.origins) for match in self._pattern.finditer(variant.text))
        return self._pattern.finditer(text)


def _as_written(match: re.Match[str] | None, text: str, variant: _Normal) -> LooseMatch | None:
    return LooseMatch(match, text, variant.origins) if match else None
