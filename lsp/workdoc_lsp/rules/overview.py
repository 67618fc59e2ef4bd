"""A plan at a glance, for `workdoc status` and for editors' lists."""

from collections import Counter
from typing import Any, NamedTuple

from workdoc_grammar.approval import standing
from workdoc_grammar.dialects.question import Question
from workdoc_grammar.fork import Fork
from workdoc_grammar.inline import plain
from workdoc_grammar.navigation import answer_position, question_position
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import counted
from workdoc_grammar.work.step import Step

MOST_FAILURES = 3
STEP_SIGNS = {"pending": "○", "in_progress": "◐", "done": "✓", "skipped": "–"}


class Waiting(NamedTuple):
    """Something that only the human can do."""

    line: int
    text: str


def fork_counts(plan: Plan) -> dict[str, int]:
    counts = Counter(fork.state for fork in plan.forks) + Counter(question.state for question in plan.work.questions)
    return {state: counts[state] for state in ("open", "answered", "working", "settled")}


def is_settled(plan: Plan) -> bool:
    return all(fork.state == "settled" for fork in plan.forks) and not plan.work.open_questions


def counts_line(plan: Plan) -> str:
    return " · ".join(f"{count} {state}" for state, count in fork_counts(plan).items() if count) or "No forks"


def progress_line(plan: Plan) -> str:
    steps = plan.work.unskipped_steps
    return f"{sum(step.state == 'done' for step in steps)} of {counted(len(steps), 'step')} done"


def stuck_steps(plan: Plan) -> list[Step]:
    return [step for step in plan.work.unskipped_steps if step.failures_in_a_row >= MOST_FAILURES]


def waiting_for_human(plan: Plan) -> list[Waiting]:
    work = plan.work
    waiting = [
        Waiting(answer_position(plan, fork, fork.live_input)[0] if fork.live_input else plan.line_of(fork), fork.label)
        for fork in plan.forks
        if fork.state == "open"
    ]
    waiting += [Waiting(question_position(plan, question)[0], question.title) for question in work.open_questions]
    waiting += [Waiting(item.line, f"Confirm: {plain(item.text)}") for item, assumed in work.decisions if assumed]
    if (work.gates or work.approvals) and is_settled(plan):
        approval = standing(plan)
        if approval == "none":
            waiting.append(Waiting(work.gates[0].line, "Approve the plan"))
        elif approval == "stale":
            waiting.append(Waiting(work.approvals[-1].line, "Approve the plan again, as it has changed"))
    waiting += [Waiting(step.line, f"Keeps failing: {step.label}") for step in stuck_steps(plan)]
    checkpoints = [item for key, item in work.unmet if key == "human_checkpoint"]
    return waiting + [Waiting(item.line, f"Checkpoint: {plain(item.text)}") for item in checkpoints]


def describe(plan: Plan, file_name: str, first_line: int) -> dict[str, Any]:
    """As JSON, with lines counted from `first_line`."""
    asked: list[tuple[int, Fork | Question]] = [(plan.line_of(fork), fork) for fork in plan.forks]
    asked += [(question.line, question) for question in plan.work.questions]
    forks = [
        {
            "number": fork.number,
            "ref": fork.ref,
            "title": fork.title,
            "line": line + first_line,
            "state": fork.state,
            "choice": fork.choice and fork.choice.letter,
        }
        for line, fork in sorted(asked, key=lambda entry: entry[0])
    ]
    steps = [
        {"number": step.number, "title": step.title, "line": step.line + first_line, "state": step.state}
        for step in plan.work.steps
    ]
    waiting = [{"line": item.line + first_line, "text": item.text} for item in waiting_for_human(plan)]
    return {
        "title": plan.title or file_name,
        "dialect": plan.dialect.name,
        "forks": forks,
        "steps": steps,
        "waiting": waiting,
    }
