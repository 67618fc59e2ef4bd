"""The mark that says a statement binds no longer."""

import re
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern

_MARK = pattern(r"(?:^|(?<=[\s(*_]))(?P<answer>Answer )?superseded by fork (?P<number>\d{1,6})\b", re.I)


class Supersession(NamedTuple):
    by: int
    """The fork that overruled it."""
    of_answer: bool = False
    """A fork's answer lost, and its Resolution stands."""

    @property
    def mark(self) -> str:
        return f"{'Answer superseded' if self.of_answer else 'Superseded'} by fork {self.by}."


def supersessions_in(text: str) -> list[Supersession]:
    return [Supersession(int(mark["number"]), bool(mark["answer"])) for mark in _MARK.finditer(text)]


def is_superseded(text: str) -> bool:
    return _MARK.search(text) is not None
