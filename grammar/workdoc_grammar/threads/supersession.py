"""Reads and writes the mark "Superseded by fork N.", which says that a statement no longer binds."""

import re
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern

_MARK = pattern(r"(?:^|(?<=[\s(*_]))(?P<answer>Answer )?superseded by fork (?P<number>\d{1,6})\b", re.I)


ALL_STAND = "Both sides stand."
"""Below the Resolution of a contradiction's fork that overrules nothing."""

_OF_EARLIER = r"Supersedes\s+the\s+decision\s+in\s+`([^`]+)`"
_ANY_MARK = pattern(
    r"[*_]*(?:(?:Answer )?superseded\s+by\s+fork\s+\d{1,6}\b|Both\s+sides\s+stand"
    r"|Supersedes\s+the\s+decision\s+in\s+`[^`]+`)\.?[*_]*",
    re.I,
)


class Supersession(NamedTuple):
    """One "Superseded by fork N." mark."""

    by: int
    """The fork that overruled it."""
    of_answer: bool = False
    """A fork's answer lost, and its Resolution stands."""

    @property
    def mark(self) -> str:
        return f"{'Answer superseded' if self.of_answer else 'Superseded'} by fork {self.by}."


def supersessions_in(text: str) -> list[Supersession]:
    return [Supersession(int(mark["number"]), bool(mark["answer"])) for mark in _MARK.finditer(text)]


def supersedes_earlier(plan_name: str) -> str:
    """Below the Resolution of a contradiction's fork that overrules a decision of an earlier plan."""
    return f"Supersedes the decision in `{plan_name}`."


def earlier_plans_in(text: str) -> list[str]:
    return [" ".join(name.split()) for name in re.findall(_OF_EARLIER, text)]


def is_superseded(text: str) -> bool:
    return _MARK.search(text) is not None


def split_marks(text: str) -> tuple[str, list[str]]:
    """The text without the marks that are added to a Resolution later, and those marks."""
    return _ANY_MARK.sub("", text).strip(), _ANY_MARK.findall(text)


def mark_columns(line: str, by: int | None) -> list[tuple[int, int]]:
    """Where the marks of one fork are, each with its full stop."""
    marks = [mark for mark in _MARK.finditer(line) if int(mark["number"]) == by]
    return [(mark.start(), mark.end() + line.startswith(".", mark.end())) for mark in marks]
