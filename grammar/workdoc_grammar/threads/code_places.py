"""The line of code that a comment is about, in the exact form that follows its label."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.patterns import pattern

_LONGEST_QUOTE = 100
_LEAD = pattern(r"\s*at\s+`(?P<path>[^`]+):(?P<line>\d{1,9})`(?:,\s+on\s+(`+)(?!`)(?P<quote>.+?)(?<!`)\3)?:", re.S)


class CodePlace(NamedTuple):
    """A line of a project's file, as it was when the comment was made."""

    path: str
    line: int
    """Counted from 1."""
    quote: str
    """From `quoted`."""

    @property
    def as_lead(self) -> str:
        return f"at `{self.path}:{self.line}`" + (f", on {as_code(self.quote)}:" if self.quote else ":")

    def line_in(self, lines: Sequence[str]) -> int | None:
        """The nearest line that still says the same, or None if it is gone."""
        same = (number for number, text in enumerate(lines, 1) if quoted(text) == self.quote)
        return min(same, key=lambda number: abs(number - self.line), default=None)


def quoted(line: str) -> str:
    """With no white space that a formatter of the plan or the code could change."""
    words = "".join(sign if sign.isprintable() else " " for sign in line[: 10 * _LONGEST_QUOTE]).split()
    return " ".join(words)[:_LONGEST_QUOTE].rstrip()


def read_place(text: str) -> tuple[CodePlace | None, str]:
    """The place at the start of a comment's text, and the rest."""
    if not (lead := _LEAD.match(text)):
        return None, text
    place = CodePlace(" ".join(lead["path"].split("\n")), int(lead["line"]), quoted(lead["quote"] or ""))
    return place, text[lead.end() :].strip()
