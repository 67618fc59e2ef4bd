"""Decides the gate's verdict on a plan (continue, ask or stop), with the reasons."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.text import sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import hidden_text, is_revised, open_request, standing, why_stale
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.turn import MOST_FAILURES, Task, Turn, checkpoints, needs_approval, whose_turn
from workdoc_lsp.lint.earlier import Earlier, name_changes
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.threads import ambiguous_input, unread_question
from workdoc_lsp.lint.work import unread_step

_THREAD_NEEDS = {
    Task.ANSWER: "waits for the human's answer",
    Task.WRITE_UP: "waits for the agent: write it up with `workdoc apply`, or run `workdoc pass`",
    Task.HELD: "is with the agent, or on hold: settle it first",
}
_UNCONFIRMED = "was settled with no answer from the human. Ask them to confirm it in its Input, or to approve the plan"


class Ruling(NamedTuple):
    verdict: Literal["continue", "ask", "stop"]
    reasons: list[str]


def rule_on(
    plan: Plan,
    findings: Sequence[Finding],
    forbidden_changes: Sequence[str],
    step: Step | None = None,
    *,
    done: bool = False,
    earlier: Earlier | None = None,
    doubts: Sequence[str] = (),
) -> Ruling:
    """`forbidden_changes` are the files that changed though the plan lists them as unchanged.

    `doubts` are what could not be established about the project, each with the next thing to do.
    """
    turn, step = whose_turn(plan), step or plan.work.next_step
    if reasons := list(_reasons_to_stop(plan, turn, findings, forbidden_changes)):
        return Ruling("stop", reasons)
    reasons = [*_reasons_to_ask(plan, turn, step, earlier), *doubts]
    unread = [ambiguous_input.RULE.code, unread_question.RULE.code, *([unread_step.RULE.code] if done else [])]
    reasons += [
        f"Line {each.span.line + 1}, {each.code}: {each.message}"
        for each in findings
        if each.code in unread and each.severity == "warning"
    ]
    if done:
        reasons += _unfinished(plan, turn)
        reasons += [
            f"Line {row.line + 1} is unticked, in a step that is done. Do it and tick it, or ask whether to skip it."
            for row in plan.work.loose_ends
        ]
        if not plan.work.steps:
            reasons.append("No steps were read, so nothing shows that the work is done. List them under `## Steps`.")
    if reasons:
        return Ruling("ask", reasons)
    reasons = [_way_on(step, done=done)]
    if standing(plan) == "approved" and (note := plan.work.approvals[-1].why):
        reasons.append(f"The human's note with the approval: {note}")
    return Ruling("continue", reasons)


def _way_on(step: Step | None, *, done: bool) -> str:
    if done:
        return "Every step is finished, and all the evidence is in."
    if step and step.is_disproved:
        return f"Go back to {step.name}, whose check failed. {how_to_prove(step)}"
    if step and step.is_finished:
        return f"{sentence_case(step.name)} is already {step.state}."
    return f"Go on with {step.name}: {step.title}" if step else "No step is waiting."


def how_to_prove(step: Step) -> str:
    which = f"FILE {step.number or f'L{step.line + 1}'}"
    run = f"Run `workdoc verify {which}`."
    tell = f"Check it, then record that with `workdoc step {which} done --evidence TEXT --passed`."
    due = [advice for advice, is_due in ((run, step.commands_due), (tell, step.is_word_due)) if is_due]
    return " ".join(due) or (run if step.runnable else tell)


def _why(plan: Plan) -> str:
    why = (open_request(plan) or plan.work.approvals[-1]).why.rstrip(".")
    return f": {why}" if why else ""


def _reasons_to_stop(
    plan: Plan, turn: Turn, findings: Sequence[Finding], forbidden_changes: Sequence[str]
) -> Iterator[str]:
    if standing(plan) == "rejected":
        yield f"The plan was rejected{_why(plan)}. Do no more of it."
    for finding in findings:
        if finding.severity == "error":
            yield f"Line {finding.span.line + 1}, {finding.code}: {finding.message}"
    for duty in turn.of(Task.UNSTICK):
        assert duty.step
        yield f"{sentence_case(duty.step.name)} failed {MOST_FAILURES} times in a row. Tell the human what you tried."
    for name in forbidden_changes:
        yield f"{name} has changed, though it is listed as unchanged. Undo that, or have the human change the plan."


def _reasons_to_ask(plan: Plan, turn: Turn, step: Step | None, earlier: Earlier | None) -> Iterator[str]:
    # A finding would stop the gate first, but a project can turn that off.
    if hidden := hidden_text(plan):
        yield f"{sentence_case(hidden)}."
    if not plan.line_count:
        yield "The plan is empty. Restore it, or ask the human."
    for duty in turn.duties:
        if (thread := duty.thread) and not duty.can_wait:
            needs = _UNCONFIRMED if thread.state == "settled" else _THREAD_NEEDS[duty.task]
            yield f"{sentence_case(thread.name)} (line {plan.line_of(thread) + 1}) {needs}."
    for fork in plan.forks if standing(plan) != "approved" else ():
        if fork.is_only_ticked:
            yield f"{sentence_case(fork.name)} is marked ✅, but nothing settles its last Input. Mark it ❗ again."
    for failed in plan.work.disproved_before(step) if step else ():
        state = "is done, but" if failed.state == "done" else "comes before it, and"
        yield f"{sentence_case(failed.name)} {state} its check failed. Fix it first. {how_to_prove(failed)}"
    if turn.of(Task.REVISE) and (last := plan.work.approvals[-1]).is_withdrawal:
        yield f"The approval was taken back on line {last.line + 1}. Ask the human what should happen next."
    elif turn.of(Task.REVISE):
        yield f"Changes were requested{_why(plan)}. Revise the plan, then ask the human to approve it."
    elif is_revised(plan):
        yield "The plan was revised on request. Ask the human to approve it; `workdoc changes` shows what differs."
    elif standing(plan) == "stale":
        yield f"{sentence_case(why_stale(plan))}{name_changes(plan, earlier)}. Ask the human to approve it again."
    elif said := plan.work.unread_verdict:
        words = shorten(said.full_text or said.code or said.quote, 60)
        yield f"“{words}” (line {said.line + 1}) is no approval. Ask the human for one."
    elif needs_approval(plan, step):
        what = f"{sentence_case(step.name)} is behind an approval gate" if step else "The plan has an approval gate"
        yield f"{what}, and the plan is not approved. Ask the human to approve it."


def _unfinished(plan: Plan, turn: Turn) -> Iterator[str]:
    for duty in [*turn.of(Task.STEP, Task.PROVE, Task.SHOW), *checkpoints(plan)]:
        step, item = duty.step, duty.item
        if step and duty.task is Task.STEP:
            yield f"{sentence_case(step.name)} is {step.state.replace('_', ' ')}. Finish it, or ask whether to skip it."
        elif step:
            yield f"{sentence_case(step.name)} lacks passing evidence. {how_to_prove(step)}"
        elif item:
            where = f"(line {item.line + 1}): “{shorten(item.text, 80).rstrip('.')}”"
            if duty.task is Task.SHOW:
                yield f"Evidence needed {where}. Show it, then tick it."
            else:
                yield f"Human checkpoint {where}. Ask the human to tick it."
