"""What every handler is, and what it gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import ThreadName, number_in
from workdoc_lsp.passes.operations.rebasing import Rebase


class Effect(StrEnum):
    """The value is how a report says it."""

    SETTLED = "Settled"
    UNSETTLED = "Unsettled"
    REPLIED = "Replied to"
    HELD = "Held"
    REOPENED = "Reopened"
    SUPERSEDED = "Marked what is superseded by"
    OPENED = "Opened"
    OFFERED = "Added an option to"
    PLANNED = "Planned"
    REVISED = "Revised"
    MOVED = "Moved"
    NOTED = "Added to"
    RESPONDED = "Answered"
    REMARKED = "Commented on"


class Applied(NamedTuple):
    plan: Plan
    effect: Effect
    subject: str
    """What it happened to, in the words of a report."""
    changes_plan: bool = False
    """It changed what the person would be approving."""


@dataclass(frozen=True, kw_only=True)
class Operation(ABC):
    is_strict: ClassVar[bool] = True
    """An unknown field refuses it. If not, the field is ignored with a warning."""
    comes_last: ClassVar[bool] = False
    """It reports on the others, so it is applied once they have been."""
    is_for_review: ClassVar[bool] = False

    @property
    @abstractmethod
    def intent(self) -> str:
        """Ends "The model tried to …"."""

    @abstractmethod
    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        """Raises `RefusedError`, with a reason that the model or the person can act on."""


@dataclass(frozen=True, kw_only=True)
class Requested(Operation):
    """An operation that may say what asked for it."""

    for_: ThreadName | None = None


def fork_words(name: ThreadName) -> str:
    number = number_in(name)
    return "a fork" if number is None else f"fork {number}"
