"""Proposes, accepts and declines amendments: an agent's requests for other terms while the approval stands."""

import re
from collections.abc import Sequence

from workdoc_grammar.edits.approvals import Signature, add_approval
from workdoc_grammar.edits.comments import add_amendment, close_comment, continue_comment
from workdoc_grammar.edits.moving import move_step
from workdoc_grammar.edits.notes import allow_file
from workdoc_grammar.edits.steps import StepDraft, add_step, find_step, rewrite_step, set_state
from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.inline import CODE_SPAN
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import proposed
from workdoc_grammar.queries.approval import left_open, mark_of, skipped_unseen, standing
from workdoc_grammar.threads.amendments import ACCEPTED, DECLINED, Amended
from workdoc_grammar.threads.comments import Comment, is_proposed


def propose(plan: Plan, reason: str, changes: Sequence[Amended]) -> tuple[Plan, Comment]:
    """Adds the thread below the step that waits for it. It is refused unless it could be accepted."""
    require(standing(plan) == "approved", "no approval stands, so change the plan itself and ask for one")
    require(reason.strip(), "give the reason")
    require(changes, "it asks for no change")
    require(all(each.changes != tuple(changes) for each in proposed(plan)), "an amendment asks for that already")
    require(amended(plan, changes).text != plan.text, "the terms say that already")
    waiting = [find_step(plan, change.step) for change in changes if change.step] or plan.work.steps[-1:]
    return add_amendment(plan, waiting[0].end - 1 if waiting else 0, reason, changes)


def amended(plan: Plan, changes: Sequence[Amended]) -> Plan:
    """The plan with these changes made, and not signed."""
    for change in changes:
        plan = _made(plan, change)
    # A new step comes last, since it may renumber those that the other changes name.
    for change in (each for each in changes if each.kind == "add"):
        check = next((each.text for each in changes if each.kind == "check" and not each.step), "")
        place = plan.work.steps.index(find_step(plan, change.step)) if change.step else None
        plan = add_step(plan, StepDraft(change.text, check))
        if place is not None:
            steps = plan.work.steps
            plan = _with_new_numbers(*move_step(plan, steps[-1], steps[place], may_pass_gate=True))
    return plan


def _made(plan: Plan, change: Amended) -> Plan:
    if change.kind == "allow":
        require(names := [span[2].strip() for span in CODE_SPAN.finditer(change.text)], "it names no file")
        for name in names:
            plan = allow_file(plan, name)
        return plan
    if change.kind == "add" or not change.step:
        return plan
    step = find_step(plan, change.step)
    if change.kind == "check":
        return rewrite_step(plan, step, StepDraft("", change.text))
    require(step.state != "done", f"{step.name} is done, and stays as it is")
    return (
        set_state(plan, step, "skipped") if change.kind == "skip" else rewrite_step(plan, step, StepDraft(change.text))
    )


def _with_new_numbers(plan: Plan, renames: dict[str, str]) -> Plan:
    """So that each other amendment is still about the same step."""
    for line in (line for each in proposed(plan) for line in range(each.line, each.end)):
        if (found := re.match(r"[\s>]*[-*+] [A-Za-z ]*?step (\d+)\b", plan.line(line))) and found[1] in renames:
            plan = replace_columns(plan, line, found.span(1), renames[found[1]])
    return plan


def accept(plan: Plan, amendment: Comment, signature: Signature) -> Plan:
    """Makes the changes and, if the approval stood, signs them. It signs nothing else that is new."""
    _require_proposed(amendment)
    after = amended(close_comment(plan, amendment, ACCEPTED), amendment.changes)
    if standing(plan) != "approved":
        return after
    asked = [find_step(plan, each.step) for each in amendment.changes if each.kind == "skip" and each.step]
    unseen = {step.text for step in skipped_unseen(plan) if step not in asked}
    skipped = [step for step in after.work.steps if step.state == "skipped" and step.text not in unseen]
    marks = set(map(mark_of, left_open(plan)))
    excused = [each for each in after.threads if each.state != "settled" and mark_of(each) in marks]
    return add_approval(after, signature, plan.work.approvals[-1].why, plan.work.start, skipped, excused)


def decline(plan: Plan, amendment: Comment, why: str = "") -> Plan:
    _require_proposed(amendment)
    return close_comment(*(continue_comment(plan, amendment, why) if why.strip() else (plan, amendment)), DECLINED)


def _require_proposed(amendment: Comment) -> None:
    if not is_proposed(amendment):
        raise RefusedError(f"{amendment.name} is {'settled already' if amendment.changes else 'no amendment'}")
