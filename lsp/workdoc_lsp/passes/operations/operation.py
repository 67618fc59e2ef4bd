"""The base class of operations, and the result of applying one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import ThreadName, number_in
from workdoc_lsp.passes.operations.rebasing import Rebase


class Effect(StrEnum):
    """The kind of change that an operation made. The value is its verb in a report."""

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
    PROPOSED = "Proposed the amendment"


class Applied(NamedTuple):
    """The result of one operation."""

    plan: Plan
    effect: Effect
    subject: str
    """What it happened to, in the words of a report."""
    changes_plan: bool = False
    """Whether it changed what the person would be approving."""


@dataclass(frozen=True, kw_only=True)
class Operation(ABC):
    """One change to a plan that a backend may propose."""

    is_strict: ClassVar[bool] = True
    """Whether an unknown field is refused. Otherwise it is ignored with a warning."""
    comes_last: ClassVar[bool] = False
    """Whether it is applied after the others, because it reports on them."""
    purposes: ClassVar[tuple[str, ...]] = ("pass",)
    """The kinds of pass that may use it. A draft, and a coding agent, count as `pass`."""

    @property
    @abstractmethod
    def intent(self) -> str:
        """What it does, as the end of the sentence "The model tried to …"."""

    @abstractmethod
    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        """Raises `RefusedError`, with a reason that the model or the person can act on."""


@dataclass(frozen=True, kw_only=True)
class Requested(Operation):
    """An operation whose `for` field may name the thread or request that asked for it."""

    for_: ThreadName | None = None


def fork_words(name: ThreadName) -> str:
    number = number_in(name)
    return "a fork" if number is None else f"fork {number}"
