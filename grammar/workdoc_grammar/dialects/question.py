"""A question in another tool's syntax. It is listed, jumped to and gated like a fork, but has no write-up."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.options import Option
from workdoc_grammar.text import Span, digest_after, shorten
from workdoc_grammar.work.rows import Row


@lru_cache(maxsize=1)
def _digest_in(row: Row) -> Callable[[str], str]:
    """One long row may hold any number of markers."""
    return digest_after(f"{row.full_text}\n")


class Question(NamedTuple):
    kind: Literal["listed", "marker", "tag", "directive"]
    row: Row
    line: int
    end: int
    title: str
    is_answered: bool
    number: int | None = None
    options: tuple[Option, ...] = ()
    choice: Option | None = None
    recommended: str = ""
    slot: int | None = None
    """The line that is waiting for the answer, where there is one."""
    marker: Span | None = None
    takes_many: bool = False

    @property
    def ref(self) -> str:
        return _digest_in(self.row)(self.title)

    @property
    def state(self) -> Literal["open", "settled"]:
        return "settled" if self.is_answered else "open"

    @property
    def name(self) -> str:
        return f"the question “{shorten(self.title, 50)}”"
