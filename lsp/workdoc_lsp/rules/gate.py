"""May the work go on?"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.approval import standing
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case, shorten
from workdoc_grammar.work.step import Step
from workdoc_lsp.rules.overview import MOST_FAILURES, stuck_steps
from workdoc_lsp.rules.rule import Finding

_FORK_NEEDS = {
    "open": "waits for the human's answer",
    "answered": "is answered but not settled: run `workdoc pass`",
    "working": "is with the agent, or on hold: settle it first",
}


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
) -> Ruling:
    """`forbidden_changes` are the files that changed though the plan lists them as unchanged."""
    step = step or plan.work.next_step
    if reasons := list(_reasons_to_stop(plan, findings, forbidden_changes)):
        return Ruling("stop", reasons)
    if reasons := [*_reasons_to_ask(plan, step), *(_unfinished(plan) if done else ())]:
        return Ruling("ask", reasons)
    if done:
        return Ruling("continue", ["Every step is finished, and all the evidence is in."])
    if step and step.is_finished:
        return Ruling("continue", [f"{sentence_case(step.name)} is already {step.state}."])
    return Ruling("continue", [f"Go on with {step.name}: {step.title}" if step else "No step is waiting."])


def how_to_prove(step: Step) -> str:
    if step.runnable:
        return "Run `workdoc verify`."
    return "Check it, then record that with `workdoc step --evidence`."


def _why(plan: Plan) -> str:
    why = plan.work.approvals[-1].why.rstrip(".")
    return f": {why}" if why else ""


def _reasons_to_stop(plan: Plan, findings: Sequence[Finding], forbidden_changes: Sequence[str]) -> Iterator[str]:
    if standing(plan) == "rejected":
        yield f"The plan was rejected{_why(plan)}. Do no more of it."
    for finding in findings:
        if finding.severity == "error":
            yield f"Line {finding.span.line + 1}, {finding.code}: {finding.message}"
    for step in stuck_steps(plan):
        yield f"{sentence_case(step.name)} failed {MOST_FAILURES} times in a row. Tell the human what you tried."
    for name in forbidden_changes:
        yield f"{name} has changed, though it is listed as unchanged. Undo that, or have the human change the plan."


def _reasons_to_ask(plan: Plan, step: Step | None) -> Iterator[str]:
    for fork in plan.forks:
        if fork.state != "settled":
            yield f"{sentence_case(fork.name)} (line {plan.line_of(fork) + 1}) {_FORK_NEEDS[fork.state]}."
    for question in plan.work.open_questions:
        yield f"{sentence_case(question.name)} (line {question.line + 1}) {_FORK_NEEDS['open']}."
    work, status = plan.work, standing(plan)
    if status == "changes":
        yield f"Changes were requested{_why(plan)}. Revise the plan, then ask the human to approve it."
    elif status != "approved" and (work.is_gated(step) if step else work.gates):
        what = f"{sentence_case(step.name)} is behind an approval gate" if step else "The plan has an approval gate"
        lack = "the plan has changed since it was approved" if status == "stale" else "the plan is not approved"
        yield f"{what}, and {lack}. Ask the human to approve it."


def _unfinished(plan: Plan) -> Iterator[str]:
    for step in plan.work.steps:
        if not step.is_finished:
            yield f"{sentence_case(step.name)} is {step.state.replace('_', ' ')}. Finish it, or ask whether to skip it."
        elif step.lacks_evidence:
            yield f"{sentence_case(step.name)} lacks passing evidence. {how_to_prove(step)}"
    for key, item in plan.work.unmet:
        remedy = "Show it, then tick it" if key == "evidence_needed" else "Ask the human to tick it"
        what = shorten(item.text, 80).rstrip(".")
        yield f"{sentence_case(key.replace('_', ' '))} (line {item.line + 1}): “{what}”. {remedy}."
