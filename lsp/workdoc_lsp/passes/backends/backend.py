"""The interface that every backend implements, and what it returns."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from workdoc_lsp.passes.request import Request


@dataclass
class Usage:
    """The tokens that a pass used."""

    read: int = 0
    cached: int = 0
    written: int = 0

    def add(self, fresh: int, cached: int, written: int) -> None:
        self.read += fresh + cached
        self.cached += cached
        self.written += written

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.read + other.read, self.cached + other.cached, self.written + other.written)

    @property
    def sentence(self) -> str:
        cached = f" ({self.cached:,} cached)" if self.cached else ""
        return f"Used {self.read:,} tokens in{cached} and {self.written:,} out." if self.read or self.written else ""


class Proposal(NamedTuple):
    """A backend's operations, as unchecked JSON, and what they cost."""

    operations: list[object]
    usage: Usage


class Backend(Protocol):
    """Proposes the operations of a pass. It never edits the plan itself."""

    @property
    def name(self) -> str: ...

    @property
    def destination(self) -> str | None:
        """Where the plan's text goes, in words for the user. None if it goes nowhere."""

    async def propose(self, request: Request) -> Proposal: ...
