"""Decides whether a plan's approval still stands, or the plan has changed since."""

from itertools import takewhile
from typing import Literal

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest, listed, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.amendments import proposed
from workdoc_grammar.queries.conflicts import conflict_lines
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.terms import first_held, is_accepted, terms_digest
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread
from workdoc_grammar.work.approvals import Approval, Verdict
from workdoc_grammar.work.start import STEP_NAME
from workdoc_grammar.work.step import Step

Standing = Literal["none", "approved", "stale", "changes", "rejected"]
EDITED = "the plan has changed since it was approved"


@remembered
def standing(plan: Plan) -> Standing:
    """The last entry counts. An approval stands only if it is signed, for these very words and terms."""
    if not plan.work.approvals:
        return "none"
    last = plan.work.approvals[-1]
    if last.verdict != "approved":
        return last.verdict
    is_signed = last.terms and was_given_on(last, plan) and last.terms == terms_digest(plan, last.start)
    return "approved" if is_signed and not last.afterword and not revived_steps(plan) else "stale"


def is_typed_yes(plan: Plan) -> bool:
    """Whether the last entry is a plain approval that was typed, and that nothing has signed."""
    last = plan.work.approvals[-1] if plan.work.approvals else None
    return bool(last and last.verdict == "approved" and not last.digest and not last.afterword)


def needs_approval(plan: Plan, step: Step | None) -> bool:
    """Whether that step waits for approval. With no step left any gate counts, and a stale approval holds all."""
    if (status := standing(plan)) != "none":
        return status != "approved"
    held = first_held(plan)
    return held is not None and (not held or not step or plan.work.is_gated(step))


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


def skipped_unseen(plan: Plan) -> list[Step]:
    """The steps that have been skipped since the approval."""
    if standing(plan) != "approved" or not plan.work.tally.skipped:
        return []
    seen = plan.work.approvals[-1].skipped
    return [step for name, step in step_names(plan).items() if step.state == "skipped" and name not in seen]


def why_stale(plan: Plan) -> str:
    """Ends a sentence."""
    if afterword := plan.work.approvals[-1].afterword:
        return f"“{shorten(afterword, 60)}” stands below the approval, and may take it back"
    if is_typed_yes(plan):
        return "the approval was typed, and nothing that saw it saved has signed it"
    if not plan.work.approvals[-1].terms:
        return "the approval is from an earlier release, which showed no terms"
    if revived := revived_steps(plan):
        return f"step {listed(revived)} was skipped when the plan was approved"
    refusals = [each for each in plan.work.approvals if each.verdict != "approved"]
    if refusals and plan.work.approvals[-1].digest == content_digest(plan):
        return f"the approval was given without sight of “{shorten(refusals[-1].text, 100)}”"
    return EDITED


def was_ever_approved(plan: Plan) -> bool:
    return any(approval.verdict == "approved" and approval.digest for approval in plan.work.approvals)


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
        command = f"`workdoc comment --thread {comment.ref} --close`"
        closing = f"let the agent answer it, or close it in your editor or with {command}"
        way_on = "accept or decline it" if comment in proposed(plan) else closing
        return f"{comment.name} on line {plan.line_of(comment) + 1} is not settled; {way_on}"
    if unsettled:
        return "the plan has open questions; answer them first"
    return hidden_text(plan)


def awaits_approval(plan: Plan) -> bool:
    """Whether an approval would add anything, and nothing is in its way."""
    is_due = standing(plan) != "approved" or bool(skipped_unseen(plan))
    return is_due and not is_accepted(plan) and not obstacle_to_approval(plan)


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
    return approval.digest == digest_to_sign(plan, approval.verdict)
