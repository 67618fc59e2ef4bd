"""Decides whether a plan's approval still stands, or the plan has changed since."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest, listed, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import conflict_lines
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.statements import decided_in
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.approvals import STEP_NAME, Approval, Verdict
from workdoc_grammar.work.decisions import CONFIRMED
from workdoc_grammar.work.step import Step

Standing = Literal["none", "approved", "stale", "changes", "rejected"]
EDITED = "the plan has changed since it was approved"


@remembered
def plan_digest(plan: Plan) -> str:
    """Format 1's digest, of what was decided and what will be done. Saved plans hold it, so it must not change."""
    work = plan.work.in_format_1
    groups = [
        [item.text for item in work.items("goal")],
        [item.text for item in work.items("invariants")],
        [text for fork in plan.forks for text in _decided(fork)],
        [decision.item.text.removesuffix(CONFIRMED).rstrip(".:; ") for decision in work.decisions],
        [f"{'+' if file.changes else '='}{file.name}" for file in work.files],
    ]
    texts = ["\n".join("".join(text.split()) for text in group) for group in groups]
    steps = sorted((start + line, text) for start, run in work.step_runs for line, text in run.read(_said_in_steps))
    return digest("\n\n".join([*texts, "\n".join(text for _, text in steps)]))


def _said_in_steps(steps: Sequence[Step]) -> list[tuple[int, str]]:
    texts = ("".join([step.text, *step.details, *(verify.text for verify in step.verifies)]) for step in steps)
    return [(step.line, "".join(text.split())) for step, text in zip(steps, texts, strict=True)]


@remembered
def _decided(fork: Fork) -> list[str]:
    return [text] if (text := decided_in(fork)) is not None else []


@remembered
def standing(plan: Plan) -> Standing:
    """The last entry counts. One typed by hand has no digest, and cannot go stale."""
    if not plan.work.approvals:
        return "none"
    last = plan.work.approvals[-1]
    if last.verdict != "approved":
        return last.verdict
    is_current = last.digest is None or was_given_on(last, plan)
    return "approved" if is_current and not last.afterword and not revived_steps(plan) else "stale"


def step_names(plan: Plan) -> dict[str, Step]:
    """By number, or by place where numbers do not tell the steps apart, or are a list's, which a formatter changes."""
    steps = plan.work.steps
    lasting = (step for step in steps if not (step.row.number or "").isdecimal())
    numbered = {step.number: step for step in lasting if step.number and STEP_NAME.fullmatch(step.number)}
    return numbered if len(numbered) == len(steps) else {str(place): step for place, step in enumerate(steps, 1)}


def revived_steps(plan: Plan) -> list[str]:
    """The names of those that were skipped at the last approval, and are no longer."""
    skipped = plan.work.approvals[-1].skipped
    steps = step_names(plan) if skipped else {}
    return [name for name in skipped if name not in steps or steps[name].state != "skipped"]


def why_stale(plan: Plan) -> str:
    """Ends a sentence."""
    if afterword := plan.work.approvals[-1].afterword:
        return f"“{shorten(afterword, 60)}” stands below the approval, and may take it back"
    if revived := revived_steps(plan):
        return f"step {listed(revived)} was skipped when the plan was approved"
    refusals = [each for each in plan.work.approvals if each.verdict != "approved"]
    if refusals and plan.work.approvals[-1].digest == content_digest(plan):
        return f"the approval was given without sight of “{shorten(refusals[-1].text, 100)}”"
    return EDITED


def was_ever_approved(plan: Plan) -> bool:
    return any(approval.verdict == "approved" for approval in plan.work.approvals)


def hidden_text(plan: Plan) -> str | None:
    """Why not all of the plan can be read."""
    if conflicts := conflict_lines(plan):
        return f"line {conflicts[0] + 1} marks a merge conflict; resolve it"
    if any(part.unclosed for part in plan.parts):
        return "an open code fence or comment hides part of the plan"
    return None


def mark_of(thread: Thread) -> str:
    """It changes when the person says more, and never when the agent or a formatter does."""
    return digest(repr([wording(text) for text in (thread.title, *thread.words)]))[:6]


def left_open(plan: Plan) -> list[Thread]:
    """The unsettled threads that the last approval named, and in which the person has said nothing since."""
    marks = plan.work.approvals[-1].left_open if plan.work.approvals else ()
    return [each for each in plan.threads if each.state != "settled" and mark_of(each) in marks] if marks else []


def obstacle_to_approval(plan: Plan) -> str | None:
    if conflict_lines(plan):
        return hidden_text(plan)
    excused = left_open(plan)
    unsettled = [thread for thread in plan.threads if thread.state != "settled" and thread not in excused]
    if forks := [fork.short_name for fork in unsettled if isinstance(fork, Fork)]:
        which = f"fork {forks[0]} is" if len(forks) == 1 else f"forks {listed(forks[:10])} are"
        return f"{which} not settled, so there is no whole plan to approve"
    if comment := next((thread for thread in unsettled if thread.kind == "comment"), None):
        return f"{comment.name} on line {plan.line_of(comment) + 1} is not settled; close it, or run a pass"
    if unsettled:
        return "the plan has open questions; answer them first"
    return hidden_text(plan)


def open_request(plan: Plan) -> Approval | None:
    """The last verdict, if it asks for changes and no agent has said that it has dealt with them."""
    if standing(plan) != "changes" or (last := plan.work.approvals[-1]).response is not None:
        return None
    # Those made one after another, on the same text, are one request.
    run = takewhile(
        lambda each: last.digest and (each.verdict, each.digest, each.response) == ("changes", last.digest, None),
        reversed(plan.work.approvals[:-1]),
    )
    return last._replace(why="; ".join(dict.fromkeys(each.why for each in [*reversed([*run]), last] if each.why)))


def is_revised(plan: Plan) -> bool:
    """Whether changes were requested, and have been answered or the plan has changed since."""
    if standing(plan) != "changes":
        return False
    request = open_request(plan)
    return not request or (request.digest is not None and not was_given_on(request, plan))


def digest_to_sign(plan: Plan, verdict: Verdict) -> str:
    """An approval also covers the refusals, so that it cannot bury one that a merge leaves above it."""
    refusals = [each.digest for each in plan.work.approvals if each.verdict != "approved" and each.digest]
    if verdict != "approved" or not refusals:
        return content_digest(plan)
    return digest(" ".join([content_digest(plan), *refusals]))


def was_given_on(approval: Approval, plan: Plan) -> bool:
    """A digest of format 1 is judged as it was then."""
    return approval.digest == digest_to_sign(plan, approval.verdict) or approval.digest == plan_digest(plan)
