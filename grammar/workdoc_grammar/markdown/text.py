"""Basic text types and helpers: lines, spans, edits and digests. Lines count from 0; columns are code points."""

import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern

BOM = "\ufeff"
_CODE_NAME = pattern(r"\w*(?:_|[./]\w|[A-Z])")

# Editors break lines at these three only; `str.splitlines` also breaks at form feeds and U+2028.
_LINE = pattern(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Span(NamedTuple):
    """A range of text. Its end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def overlaps(self, other: "Span") -> bool:
        return self[:2] < other[2:] and other[:2] < self[2:]

    def moved(self, by: int) -> "Span":
        return Span(self.line + by, self.column, self.end_line + by, self.end_column)


class TextEdit(NamedTuple):
    """The replacement of a span with new text."""

    span: Span
    text: str


def split_lines(text: str) -> list[str]:
    """The lines of `text`, each with its own line end."""
    return _LINE.findall(text)


def bare(line: str) -> str:
    return line.rstrip("\r\n")


def joined(lines: Sequence[str]) -> str:
    """The lines as one string with LF line ends, however the file ends them."""
    return "\n".join(map(bare, lines))


def content_end(lines: Sequence[str], start: int, end: int) -> int:
    """`end`, moved up past blank lines but not above `start`."""
    while end > start and not lines[end - 1].strip():
        end -= 1
    return end


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, width: int = 60) -> str:
    beginning = one_line(text[: 2 * width])
    text = beginning if len(beginning) > width else one_line(text)
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def listed(names: Sequence[str], last: str = "and") -> str:
    """`2`, `2 and 5`, `2, 3 and 5`."""
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence_case(text: str) -> str:
    """A name from code, such as `natural_list`, `app.py` or `iOS`, stays as it is written."""
    return text if _CODE_NAME.match(text) else text[:1].upper() + text[1:]


def with_full_stop(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def digest(text: str) -> str:
    return digest_after("")(text)


def digest_after(beginning: str) -> Callable[[str], str]:
    """Gives the digests of texts that share a `beginning`, which it reads only once."""
    import hashlib  # Slow to load, and `workdoc check` seldom needs it.

    begun = hashlib.sha256(beginning.encode("utf-8", "surrogatepass"))

    def finish(rest: str) -> str:
        whole = begun.copy()
        whole.update(rest.encode("utf-8", "surrogatepass"))
        return whole.hexdigest()[:8]

    return finish


def today() -> str:
    return time.strftime("%Y-%m-%d")


def locator(lines: Sequence[str]) -> Callable[[int], tuple[int, int]]:
    """Turns an offset in the lines, joined by line feeds, into a line and a column."""
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def position(offset: int) -> tuple[int, int]:
        index = bisect_right(starts, offset) - 1
        return index, offset - starts[index]

    return position
