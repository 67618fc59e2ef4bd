"""What every backend is given, and what it gives back."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from workdoc_grammar.fork import Fork
from workdoc_grammar.plan import Plan
from workdoc_lsp.workspace.project import Project


class PassError(Exception):
    """A pass that came to nothing. The message says what happened and what to do next."""


class Request(NamedTuple):
    plan: Plan
    name: str
    project: Project
    on_progress: Callable[[str], None] = lambda _: None
    unsaved: Collection[Fork] = ()
    """Typed in since the save that started this pass, and perhaps only half typed."""
    is_draft: bool = False


@dataclass
class Usage:
    read: int = 0
    cached: int = 0
    written: int = 0

    def add(self, fresh: int, cached: int, written: int) -> None:
        self.read += fresh + cached
        self.cached += cached
        self.written += written

    @property
    def sentence(self) -> str:
        cached = f" ({self.cached:,} cached)" if self.cached else ""
        return f"Used {self.read:,} tokens in{cached} and {self.written:,} out." if self.read or self.written else ""


class Proposal(NamedTuple):
    operations: list[object]
    usage: str = ""


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def destination(self) -> str | None:
        """Where the plan's text goes, in words for the user. None if it goes nowhere."""

    async def propose(self, request: Request) -> Proposal: ...
