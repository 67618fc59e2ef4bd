"""Counts a plan's threads and steps, and words its progress and verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence

from workdoc_grammar.markdown.text import counted
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_revised, standing
from workdoc_grammar.threads.thread import STATES, State, Thread

STEP_SIGNS = {"pending": "○", "in_progress": "◐", "done": "✓", "skipped": "–"}
_STANDINGS = {
    "approved": "approved",
    "stale": "approval is stale",
    "changes": "changes requested",
    "revised": "revised on request",
    "rejected": "rejected",
}


def thread_counts(threads: Iterable[Thread]) -> dict[State, int]:
    counts = Counter(thread.state for thread in threads)
    return {state: counts[state] for state in STATES}


def counts_line(threads: Iterable[Thread], states: Sequence[State] = STATES) -> str:
    counts = thread_counts(threads)
    return " · ".join(f"{counts[state]} {state}" for state in states if counts[state]) or "No forks"


def step_counts(plan: Plan) -> tuple[int, int]:
    """How many are done, and of how many. Skipped steps do not count, and one whose check failed is not done."""
    return plan.work.tally.done, plan.work.tally.unskipped


def progress_line(plan: Plan) -> str:
    done, total = step_counts(plan)
    return f"{done} of {counted(total, 'step')} done"


def verdict_of(plan: Plan) -> str | None:
    if not plan.work.approvals:
        return None
    return "revised" if is_revised(plan) else standing(plan)


def verdict_in_words(plan: Plan) -> str:
    return _STANDINGS.get(verdict_of(plan) or "", "")
