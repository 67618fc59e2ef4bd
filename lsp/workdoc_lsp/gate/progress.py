"""Counts a plan's threads and steps, and words its progress and verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import counted
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_revised, standing
from workdoc_grammar.queries.proof import is_proved_here
from workdoc_grammar.queries.terms import is_accepted
from workdoc_grammar.threads.thread import STATES, State, Thread

Life = Literal["live", "dormant", "closed"]
GateVerdict = Literal["continue", "ask", "stop"]

_SENTENCE = pattern(r"(?:“[^”]*”|`[^`]*`|(?!\. ).)*+")
STEP_SIGNS = {"pending": "○", "in_progress": "◐", "done": "✓", "skipped": "–"}
_STANDINGS = {
    "approved": "approved",
    "stale": "approval is stale",
    "changes": "changes requested",
    "revised": "revised on request",
    "rejected": "rejected",
}


class GateView(NamedTuple):
    """The gate's answer, as every view shows it."""

    verdict: GateVerdict
    reasons: list[str]
    is_at_end: bool
    """No step is left, so this is the answer of `gate --done`."""
    tree: str | None
    """That of the code now."""

    @property
    def as_json(self) -> dict[str, object]:
        return {"verdict": self.verdict, "reasons": self.reasons, "done": self.is_at_end}


def what_is_wrong(reason: str) -> str:
    """The first sentence of one of the gate's reasons. The rest tells an agent what to do."""
    first = _SENTENCE.match(reason)
    return (first[0] if first else reason).rstrip(".")


def thread_counts(threads: Iterable[Thread]) -> dict[State, int]:
    counts = Counter(thread.state for thread in threads)
    return {state: counts[state] for state in STATES}


def counts_line(threads: Iterable[Thread], states: Sequence[State] = STATES) -> str:
    """A comment that waits for the agent is counted apart, since nobody has answered anything."""
    kinds = Counter("comment" if (each.kind, each.state) == ("comment", "answered") else each.state for each in threads)
    parts = [f"{kinds[state]} {state}" for state in states if kinds[state]]
    return " · ".join([*parts, counted(kinds["comment"], "comment")] if kinds["comment"] else parts) or "No forks"


def progress_line(plan: Plan) -> str:
    """A step whose check failed is not done."""
    tally = plan.work.tally
    return f"{tally.done} of {counted(tally.total, 'step')} done" + (
        f", {tally.skipped} skipped" if tally.skipped else ""
    )


def verdict_of(plan: Plan) -> str | None:
    if not plan.work.approvals:
        return None
    if standing(plan) == "stale" and not is_proved_here(plan):
        return "approved"  # As an earlier release left it.
    return "revised" if is_revised(plan) else standing(plan)


def verdict_in_words(plan: Plan) -> str:
    return "accepted" if is_accepted(plan) else _STANDINGS.get(verdict_of(plan) or "", "")
