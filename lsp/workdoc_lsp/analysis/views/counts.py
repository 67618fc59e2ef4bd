"""How far a plan has got, in numbers and in a line."""

from collections import Counter
from collections.abc import Iterable, Sequence

from workdoc_grammar.markdown.text import counted
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.thread import STATES, State, Thread

STEP_SIGNS = {"pending": "○", "in_progress": "◐", "done": "✓", "skipped": "–"}


def thread_counts(threads: Iterable[Thread]) -> dict[State, int]:
    counts = Counter(thread.state for thread in threads)
    return {state: counts[state] for state in STATES}


def counts_line(threads: Iterable[Thread], states: Sequence[State] = STATES) -> str:
    counts = thread_counts(threads)
    return " · ".join(f"{counts[state]} {state}" for state in states if counts[state]) or "No forks"


def step_counts(plan: Plan) -> tuple[int, int]:
    """How many are done, and of how many. Skipped steps do not count."""
    steps = plan.work.unskipped_steps
    return sum(step.state == "done" for step in steps), len(steps)


def progress_line(plan: Plan) -> str:
    done, total = step_counts(plan)
    return f"{done} of {counted(total, 'step')} done"
