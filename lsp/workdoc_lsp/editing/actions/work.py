"""The actions on a step, a decision, a checklist item, or the plan as a whole."""

from functools import partial

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.edits.approvals import confirm, push_back
from workdoc_grammar.edits.notes import tick
from workdoc_grammar.edits.steps import set_state
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import awaits_approval, standing
from workdoc_grammar.queries.proof import unproved
from workdoc_grammar.threads.comments import is_proposed
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_grammar.work.approvals import Verdict
from workdoc_grammar.work.step import Step
from workdoc_lsp.lint.action import Action, in_last_fork

VERDICTS: dict[str, tuple[Verdict, str]] = {
    "approve": ("approved", "Approve"),
    "changes": ("changes", "Request changes"),
    "reject": ("rejected", "Reject"),
}
MOVES: dict[str, tuple[StepState, str]] = {
    "start": ("in_progress", "Start {}"),
    "done": ("done", "Mark {} done"),
    "skip": ("skipped", "Skip {}"),
    "pending": ("pending", "Mark {} pending"),
}


def work_actions(plan: Plan, line: int) -> dict[str, Action]:
    work = plan.work
    if step := work.step_at(line):
        return step_actions(plan, step)
    actions = {}
    for item, is_assumed in work.decisions:
        if item.line <= line < item.end:
            if is_assumed:
                actions["confirm"] = Action("Confirm", partial(confirm, plan, item))
            if not is_superseded(item.text):
                title = "Push back (make it a fork)" if is_assumed else "Promote to a fork"
                actions["push-back"] = Action(title, partial(push_back, plan, item), cursor=in_last_fork)
    for _, item in work.unmet:
        if item.line <= line < item.end:
            actions["met"] = Action("Mark as met", partial(tick, plan, item))
    return actions


def step_actions(plan: Plan, step: Step) -> dict[str, Action]:
    return {
        name: Action(title.format(step.name if step.number else "this step"), partial(set_state, plan, step, state))
        for name, (state, title) in MOVES.items()
        if state != step.state and (name != "start" or (step.state == "pending" and standing(plan) != "rejected"))
    }


def verdicts_due(plan: Plan) -> dict[str, str]:
    """The titles of the verdicts that the plan can be given, by action name."""
    work = plan.work
    if not (work.step_runs or work.gate_wordings or work.approvals or (plan.threads and plan.is_settled)):
        return {}
    can_approve = awaits_approval(plan)
    return {name: title for name, (_, title) in VERDICTS.items() if name != "approve" or can_approve}


def commands_at(plan: Plan, line: int) -> dict[str, str]:
    """The titles of the actions that are no plain edit, by name."""
    step = plan.work.step_at(line) or plan.work.check_at(line)
    if is_proposed(plan.comment_at(line)):
        return {"accept": "Accept the amendment"}
    return (check_actions(plan, step) if step else {}) | verdicts_due(plan)


def check_actions(plan: Plan, step: Step) -> dict[str, str]:
    """The titles of the ways to prove a step, by action name."""
    actions = {"verify": f"Verify {step.name}"} if step.runnable else {}
    if len(step.runnable) < len(step.verifies) or any(not verify.command for verify, _ in unproved(plan, step)):
        actions["check"] = f"Say how the check by hand of {step.name} went"
    return actions
