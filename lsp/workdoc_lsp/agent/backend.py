"""What every backend is given, and what it gives back."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from workdoc_grammar.plan import Plan
from workdoc_lsp.workspace.project import Project


class PassError(Exception):
    """A pass that came to nothing. The message says what happened and what to do next."""


class Request(NamedTuple):
    plan: Plan
    name: str
    project: Project
    on_progress: Callable[[str], None]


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
