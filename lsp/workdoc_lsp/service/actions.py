"""What an editor offers at a place in a plan, and what each name stands for."""

from collections.abc import Sequence

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.approvals import Verdict
from workdoc_grammar.work.step import Step
from workdoc_lsp.analysis.action import Action
from workdoc_lsp.analysis.actions.accepting import accept_all, acceptable
from workdoc_lsp.analysis.actions.offers import Offer, named_actions, offers
from workdoc_lsp.analysis.actions.work import MOVES, VERDICTS, commands_at
from workdoc_lsp.analysis.finding import Finding
from workdoc_lsp.workspace.history import History


def offers_at(plan: Plan, findings: Sequence[Finding], first: int, last: int) -> tuple[list[Offer], dict[str, str]]:
    """The edits for lines `first` to `last`; and by name, the titles of those that are made only on request."""
    requests, thread = commands_at(plan, first), plan.thread_at(first)
    if thread and thread.state == "open" and len(acceptable(plan)) > 1:
        requests["accept-all"] = "Accept all remaining recommendations"
    return offers(plan, findings, first, last), requests


def list_actions(plan: Plan, line: int) -> list[dict[str, str | None]]:
    listed = [
        {"action": name, "title": action.title, "option": action.option.letter if action.option else None}
        for name, action in named_actions(plan, line).items()
    ]
    return listed + [
        {"action": name, "title": title, "option": None} for name, title in commands_at(plan, line).items()
    ]


def verdict_named(name: str) -> Verdict | None:
    return VERDICTS[name][0] if name in VERDICTS else None


def step_to_verify(plan: Plan, line: int) -> Step:
    step = plan.work.step_at(line)
    if not step or not step.runnable:
        raise RefusedError("the cursor is not in a step whose Verify is a command")
    return step


def find_action(plan: Plan, line: int, name: str, key: str) -> Action:
    """`key` is that of the plan's `Target`."""
    if name == "accept-all":
        return Action("Accept all remaining recommendations", lambda: accept_all(plan, History(key, plan)))
    if action := named_actions(plan, line).get(name):
        return action
    if thread := plan.thread_at(line):
        lacks = "" if thread.state == "settled" else f" and has nothing to {name}"
        raise RefusedError(f"{thread.name} is {thread.state}{lacks}")
    if name not in MOVES:
        raise RefusedError("the cursor is not in a fork")
    step = plan.work.step_at(line)
    raise RefusedError(f"{step.name} is {step.state.replace('_', ' ')}" if step else "the cursor is not in a step")
