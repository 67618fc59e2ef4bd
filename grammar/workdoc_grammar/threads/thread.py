"""The interface that forks, other tools' questions and comments share, for code that lists, counts or jumps."""

from typing import Literal, NamedTuple, Protocol

from workdoc_grammar.threads.answers import Answer
from workdoc_grammar.threads.options import Option

State = Literal["open", "answered", "working", "settled"]
STATES: tuple[State, ...] = ("open", "answered", "working", "settled")
ThreadKind = Literal["fork", "listed", "marker", "tag", "directive", "comment"]


class Cursor(NamedTuple):
    """Where to type."""

    line: int
    column: int
    is_in_slot: bool = True
    """If not, a place for the answer must be added before any typing."""


class Stop(NamedTuple):
    """A place that the next and previous answer commands jump to."""

    cursor: Cursor
    ahead_until: int
    """The last line from which a jump forwards reaches it."""
    behind_from: int
    """The first line from which a jump backwards reaches it."""


class PlanLines(Protocol):
    """The part of `Plan` that a thread needs to work out its position."""

    @property
    def line_count(self) -> int: ...

    def line(self, line: int) -> str: ...

    def line_of(self, thread: "Thread") -> int: ...


class Thread(Protocol):
    """A fork, another tool's question or a comment."""

    @property
    def kind(self) -> ThreadKind: ...

    @property
    def ref(self) -> str:
        """A short hash that names it in commands and operations."""

    @property
    def number(self) -> int | None: ...

    @property
    def title(self) -> str: ...

    @property
    def label(self) -> str:
        """How a list shows it."""

    @property
    def name(self) -> str:
        """How a sentence refers to it."""

    @property
    def state(self) -> State: ...

    @property
    def options(self) -> tuple[Option, ...]: ...

    @property
    def choice(self) -> Option | None:
        """The option that binds, if one does."""

    @property
    def answer(self) -> Answer:
        """What the person said."""

    @property
    def words(self) -> list[str]:
        """Each thing that the person has said in it, earlier answers too."""

    def cursor(self, plan: PlanLines) -> Cursor:
        """Where the person's next word goes."""

    def stops(self, plan: PlanLines) -> list[Stop]:
        """Each place that takes an answer or took one, with the live one last."""
