"""What a person can do at a place in a plan."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from workdoc_grammar.edits import settling
from workdoc_grammar.edits.forks import reopen
from workdoc_grammar.edits.guard import RefusedError
from workdoc_grammar.edits.new_forks import BLANK, add_fork
from workdoc_grammar.fork import Fork
from workdoc_grammar.inline import plain
from workdoc_grammar.options import Option
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import shorten
from workdoc_lsp.rules.engine import fixes, lines_of
from workdoc_lsp.rules.rule import Action, Finding
from workdoc_lsp.rules.work_actions import work_actions


class Offer(NamedTuple):
    title: str
    result: Plan
    fixes: Finding | None


def offers(plan: Plan, findings: Sequence[Finding], first: int, last: int) -> list[Offer]:
    """The fixes and actions for lines `first` to `last`. One that its own check refuses is not offered."""
    fork = plan.fork_at(first)
    near = [
        finding
        for finding in findings
        if any(first <= line <= last or (fork and plan.fork_at(line) is fork) for line in lines_of(finding))
    ]
    repairs = [(action, finding) for finding in near[:20] for action in fixes(plan, finding)]
    candidates: list[tuple[Action, Finding | None]] = [
        *(repair for repair in repairs if not repair[0].title.startswith("Dismiss")),
        *((action, None) for action in named_actions(plan, first).values()),
        *(repair for repair in repairs if repair[0].title.startswith("Dismiss")),
    ]
    offered: dict[str, Offer] = {}
    for action, finding in candidates:
        try:
            offered.setdefault(action.title, Offer(action.title, action.run(), finding))
        except RefusedError:
            continue
    return list(offered.values())


def named_actions(plan: Plan, line: int) -> dict[str, Action]:
    fork = plan.fork_at(line)
    actions = fork_actions(plan, fork) if fork else work_actions(plan, line)
    return actions | {"new": Action("New fork", partial(add_fork, plan, BLANK))}


def fork_actions(plan: Plan, fork: Fork) -> dict[str, Action]:
    """By the name that an editor's command uses: `accept`, `choose B`, `resolve` or `reopen`."""
    actions = {}
    if fork.state != "settled":
        if fork.advice:
            which = f" ({_summary(fork.advice.option)})" if fork.advice.option else ""
            actions["accept"] = Action(f"Accept recommendation{which}", partial(settling.accept, plan, fork))
        for option in fork.options:
            choose = partial(settling.choose, plan, fork, option)
            actions[f"choose {option.letter}"] = Action(f"Choose {_summary(option)}", choose)
    if fork.state != "settled" or not fork.resolution:
        undecided = fork.answer.kind == "empty" and not fork.resolution
        title = "Mark resolved (close without a decision)" if undecided else "Mark resolved"
        actions["resolve"] = Action(title, partial(settling.mark_resolved, plan, fork))
    if fork.state == "settled":
        actions["reopen"] = Action(f"Reopen {fork.name}", partial(reopen, plan, fork))
    return actions


def _summary(option: Option) -> str:
    return f"{option.label}: {shorten(plain(option.text), 50)}"
