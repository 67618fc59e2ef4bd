"""A plan at a glance, for `workdoc status` and for editors' lists."""

from collections import Counter
from typing import Any, NamedTuple

from workdoc_grammar.navigation import answer_position
from workdoc_grammar.plan import Plan


class Waiting(NamedTuple):
    """Something that only the human can do."""

    line: int
    text: str


def fork_counts(plan: Plan) -> dict[str, int]:
    counts = Counter(fork.state for fork in plan.forks)
    return {state: counts[state] for state in ("open", "answered", "working", "settled")}


def counts_line(plan: Plan) -> str:
    return " · ".join(f"{count} {state}" for state, count in fork_counts(plan).items() if count) or "No forks"


def waiting_for_human(plan: Plan) -> list[Waiting]:
    return [
        Waiting(answer_position(plan, fork, fork.live_input)[0] if fork.live_input else plan.line_of(fork), fork.label)
        for fork in plan.forks
        if fork.state == "open"
    ]


def describe(plan: Plan, file_name: str, first_line: int) -> dict[str, Any]:
    """As JSON, with lines counted from `first_line`."""
    forks = [
        {
            "number": fork.number,
            "ref": fork.ref,
            "title": fork.title,
            "line": plan.line_of(fork) + first_line,
            "state": fork.state,
            "choice": fork.choice and fork.choice.letter,
        }
        for fork in plan.forks
    ]
    waiting = [{"line": item.line + first_line, "text": item.text} for item in waiting_for_human(plan)]
    return {"title": plan.title or file_name, "dialect": "workdoc", "forks": forks, "steps": [], "waiting": waiting}
