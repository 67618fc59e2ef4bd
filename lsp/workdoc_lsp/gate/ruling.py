"""The gate's ruling (continue, ask or stop): a pure function of a plan's terms and records, and of the code."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.text import listed, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import holding, next_free_step, proposed
from workdoc_grammar.queries.approval import (
    EDITED,
    hidden_text,
    is_revised,
    needs_approval,
    open_request,
    skipped_unseen,
    standing,
    why_stale,
)
from workdoc_grammar.queries.on_work import is_on_work
from workdoc_grammar.queries.proof import unproved
from workdoc_grammar.queries.terms import is_accepted, terms_of
from workdoc_grammar.threads.comments import is_proposed
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.evidence import CHANGING_TREE, TREE_DIGITS, UNKNOWN_TREE
from workdoc_grammar.work.step import Step
from workdoc_lsp.gate.advice import with_path
from workdoc_lsp.gate.drift import Changes, Drift, find_drift
from workdoc_lsp.gate.progress import GateVerdict
from workdoc_lsp.gate.turn import MOST_FAILURES, Task, Turn, whose_turn
from workdoc_lsp.lint.earlier import Earlier, name_changes
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.threads import ambiguous_input, unread_question
from workdoc_lsp.lint.work import unread_step

_MOST_NAMED = 10
_IF_OURS = "If you changed it, restore it or ask for an amendment. If you did not, tell the human."
_IF_NEEDLESS = "Change it, or ask the human to skip the step or to run `workdoc close --anyway`."
_THREAD_NEEDS = {
    Task.ANSWER: "waits for the human's answer",
    Task.WRITE_UP: "waits for the agent. Write it up with `workdoc apply`, or run `workdoc pass`",
    Task.HELD: "is with the agent, or on hold: settle it first",
}
_UNCONFIRMED = "was settled with no answer from the human. Ask them to confirm it in its Input, or to approve the plan"


class Ruling(NamedTuple):
    """The gate's answer."""

    verdict: GateVerdict
    reasons: list[str]

    def about(self, path: Path) -> "Ruling":
        return self._replace(reasons=[with_path(reason, path) for reason in self.reasons])


class Code(NamedTuple):
    """What a snapshot of the project shows. Only what the ruling needs is filled in."""

    tree: str | None = None
    changes: Changes | None = None
    doubts: Sequence[str] = ()
    """What could not be established, each with the next thing to do."""


def rule_on(
    plan: Plan,
    code: Code,
    findings: Sequence[Finding] = (),
    step: Step | None = None,
    *,
    done: bool = False,
    earlier: Earlier | None = None,
    in_full: bool = False,
) -> Ruling:
    """`findings` and `earlier` can only add reasons. `in_full` adds those to ask after those to stop."""
    if is_accepted(plan) and (accepted := plan.work.record.acceptance):
        return Ruling("continue", [f"{accepted.name} accepted the work on {accepted.date}, so the plan is closed."])
    turn, step = whose_turn(plan), step or next_free_step(plan)
    drift = find_drift(terms_of(plan), code.changes) if code.changes else Drift([], [], [], [], [])
    if (stops := list(_reasons_to_stop(plan, turn, findings, drift.forbidden))) and not in_full:
        return Ruling("stop", stops)
    reasons = [*stops, *_reasons_to_ask(plan, turn, None if done else step, earlier), *drift.doubts, *code.doubts]
    unread = [ambiguous_input.RULE.code, unread_question.RULE.code, *([unread_step.RULE.code] if done else [])]
    reasons += [
        f"Line {each.span.line + 1}, {each.code}: {each.message}"
        for each in findings
        if each.code in unread and each.severity == "warning"
    ]
    if done:
        reasons += [*_unfinished(plan), *_unproved(plan, code.tree or UNKNOWN_TREE, plan.work.checks), *_drifted(drift)]
        reasons += _on_the_work(plan, turn)
    if reasons:
        return Ruling("stop" if stops else "ask", reasons)
    reasons = [_way_on(step, done=done)]
    if standing(plan) == "approved" and (note := plan.work.approvals[-1].why):
        reasons.append(f"The human's note with the approval: {note}")
    return Ruling("continue", reasons)


def rule_on_branch(plan: Plan, code: Code, findings: Sequence[Finding]) -> Ruling:
    """For code that is to be merged. It must keep to the terms, and steps may be left for later."""
    steps = plan.work.steps
    begun = [step for step in steps if step.state in ("in_progress", "done")]
    ruling = rule_on(plan, code, findings, next(iter([*begun[-1:], *steps]), None))
    if ruling.verdict == "stop":
        return ruling
    reasons = [*(ruling.reasons if ruling.verdict == "ask" else []), *_skipped(plan)]
    reasons += _on_the_work(plan, whose_turn(plan))
    needs_checks = not plan.work.next_step or any(step.state == "done" and not step.verifies for step in steps)
    reasons += _unproved(plan, code.tree or UNKNOWN_TREE, plan.work.checks if needs_checks else [])
    reasons += _drifted(find_drift(terms_of(plan), code.changes)) if code.changes else []
    return Ruling("ask", reasons) if reasons else Ruling("continue", ["The branch keeps to the plan."])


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
    is_run_due = any(step.state_of(each) != "passed" for each in step.runnable)
    is_word_due = any(step.state_of(each) != "passed" and (each.text or step.latest(each)) for each in step.by_hand)
    due = [advice for advice, is_due in ((run, is_run_due), (tell, is_word_due)) if is_due]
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
        yield f"{name} has changed, though it is listed as unchanged. {_IF_OURS}"


def _reasons_to_ask(plan: Plan, turn: Turn, step: Step | None, earlier: Earlier | None) -> Iterator[str]:
    # A finding would stop the gate first, but a project can turn that off.
    if hidden := hidden_text(plan):
        yield f"{sentence_case(hidden)}."
    if not plan.line_count:
        yield "The plan is empty. Restore it, or ask the human."
    for amendment in (each for each in (holding(plan, step) if step else proposed(plan)) if each.state == "open"):
        waits = f"{sentence_case(step.name)} waits" if step else "The work waits"
        yield f"{waits} for the human to accept or decline {amendment.name} (line {amendment.line + 1})."
    for duty in turn.duties:
        is_ruled_apart = is_on_work(thread := duty.thread, plan) or (is_proposed(thread) and thread.state == "open")
        if thread and not duty.can_wait and not is_ruled_apart:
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
        what = name_changes(plan, earlier) if (why := why_stale(plan)) == EDITED else ""
        yield f"{sentence_case(why)}{what}. Ask the human to approve it, in their editor or by `workdoc approve`."
    elif said := plan.work.unread_verdict:
        words = shorten(said.full_text or said.code or said.quote, 60)
        yield f"“{words}” (line {said.line + 1}) is no approval. Ask the human for one."
    elif needs_approval(plan, step):
        what = f"{sentence_case(step.name)} is behind an approval gate" if step else "The work needs an approval"
        yield f"{what}, and the plan is not approved. Ask the human to approve it."


def _on_the_work(plan: Plan, turn: Turn) -> Iterator[str]:
    """A comment on the work holds only the end, since the agent must be free to do what it asks."""
    for duty in turn.duties:
        if is_on_work(comment := duty.thread, plan):
            advice = f"is not answered. Deal with it, then `respond` to ref {comment.ref} with `workdoc apply`"
            needs = "waits for the human" if duty.actor == "person" else advice
            yield f"{sentence_case(comment.name)} (line {comment.line + 1}) {needs}."


def _unfinished(plan: Plan) -> Iterator[str]:
    work = plan.work
    if not work.steps:
        yield "No steps were read, so nothing shows that the work is done. List them under `## Steps`."
    elif not any(step.state == "done" or step.is_due for step in work.steps):
        yield "No step was done. Ask the human whether the plan should be rejected."
    for step in (step for step in work.steps if step.is_due):
        yield f"{sentence_case(step.name)} is {step.state.replace('_', ' ')}. Finish it, or ask whether to skip it."
    yield from _skipped(plan)
    for row in work.loose_ends:
        yield f"Line {row.line + 1} is unticked, in a step that is done. Do it and tick it, or ask whether to skip it."
    for label, item in work.unmet:
        where = f"(line {item.line + 1}): “{shorten(item.text, 80).rstrip('.')}”"
        if label == "human_checkpoint":
            yield f"Human checkpoint {where}. Ask the human to tick it."
        else:
            yield f"Evidence needed {where}. Show it, then tick it."


def _skipped(plan: Plan) -> Iterator[str]:
    if skipped := [step.name for step in skipped_unseen(plan)]:
        which = f"{sentence_case(listed(skipped))} {'was' if len(skipped) == 1 else 'were'}"
        yield f"{which} skipped after the approval. Ask the human to approve that."


def _unproved(plan: Plan, tree: str, checks: Sequence[Step]) -> Iterator[str]:
    for step in [*(step for step in plan.work.steps if step.state == "done"), *checks]:
        name, states = sentence_case(step.name), list(unproved(plan, step, tree))
        for verify in (verify for verify, state in states if state == "outdated"):
            what = f"{name}'s evidence for {as_code(verify.name)}"
            yield f"{what} is out of date: {_why_outdated(step, verify)}. Run `workdoc verify FILE --stale`."
        if any(state != "outdated" for _, state in states):
            what = f"{name} (“{shorten(step.title, 60)}”)" if step.is_plan_check else name
            yield f"{what} lacks passing evidence. {how_to_prove(step)}"


def _why_outdated(step: Step, verify: Verify) -> str:
    run = step.latest(verify)
    tree = (run and run.record.tree) or ""
    known = {UNKNOWN_TREE: "the code could not be read", CHANGING_TREE: "a file changed while the command ran"}
    return known.get(tree, "the code has changed" if len(tree) == TREE_DIGITS else "an earlier release recorded it")


def _drifted(drift: Drift) -> Iterator[str]:
    for name in drift.unplanned[:_MOST_NAMED]:
        yield f"{name} has changed, though the plan does not name it. {_IF_OURS}"
    if more := drift.unplanned[_MOST_NAMED:]:
        yield f"The same goes for {len(more)} more. `workdoc drift` lists them."
    for name in drift.untouched:
        yield f"{name} has not changed since the work began, though its step is done. {_IF_NEEDLESS}"
    yield from drift.contrary
