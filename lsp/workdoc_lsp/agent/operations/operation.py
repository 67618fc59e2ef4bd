"""What every handler is given, and what it gives back."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Protocol

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.lookup import ThreadName, find_fork
from workdoc_grammar.queries.quotes import find_quote
from workdoc_grammar.queries.statements import Statement
from workdoc_grammar.threads.forks.fork import Fork


class Effect(StrEnum):
    """The value is how a report says it."""

    SETTLED = "Settled"
    REPLIED = "Replied to"
    HELD = "Held"
    REOPENED = "Reopened"
    SUPERSEDED = "Marked what is superseded by"
    OPENED = "Opened"
    PLANNED = "Planned"
    REVISED = "Revised"
    NOTED = "Added to"


class Applied(NamedTuple):
    plan: Plan
    effect: Effect
    subject: str
    """What it happened to, in the words of a report."""


class OvertakenError(Exception):
    """The person changed the fork after the snapshot. That is no refusal: it waits for the next pass."""

    def __init__(self, fork: Fork) -> None:
        self.fork = fork


class Rebase:
    """Relates the snapshot that operations were made for to the text that they are applied to."""

    def __init__(self, snapshot: Plan, start: Plan, off_limits: Collection[Fork], *, is_draft: bool) -> None:
        self.snapshot, self.is_draft = snapshot, is_draft
        self.start = start
        """The current text, before the first operation."""
        # Operations only ever add forks at the end, so a fork keeps its index throughout.
        places = {_identity(start, fork): index for index, fork in enumerate(start.forks)}
        matches = {fork: places.get(_identity(snapshot, fork)) for fork in snapshot.forks}
        self._places = {fork: index for fork, index in matches.items() if index is not None and fork not in off_limits}

    def fork(self, plan: Plan, name: ThreadName) -> Fork:
        """The fork that had that name in the snapshot, as it is in `plan`."""
        return self._now(plan, find_fork(self.snapshot, name))

    def quoted(self, plan: Plan, quote: str, within: ThreadName | None = None) -> Statement:
        original = None if within is None else find_fork(self.snapshot, within)
        try:
            original = original or find_quote(self.snapshot, quote).fork
        except RefusedError:
            # It may quote a Resolution that this very pass wrote.
            return find_quote(plan, quote)
        return find_quote(plan, quote, original and self._now(plan, original))

    def _now(self, plan: Plan, original: Fork) -> Fork:
        if original not in self._places:
            raise OvertakenError(original)
        return plan.forks[self._places[original]]


def _identity(plan: Plan, fork: Fork) -> tuple[str, bool]:
    """A heading typed into an answer changes the fork, though it lies outside it."""
    return fork.ref, plan.heading_cutting(fork) is None


class Operation(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def apply(self, plan: Plan, rebase: Rebase) -> Applied:
        """Raises `RefusedError`, with a reason that the model or the person can act on."""
