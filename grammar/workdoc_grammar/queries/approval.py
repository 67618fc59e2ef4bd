"""Whether the plan as it stands is the one that was approved."""

from typing import Literal

from workdoc_grammar.markdown.text import digest, listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import fork_statements
from workdoc_grammar.work.decisions import CONFIRMED

Standing = Literal["none", "approved", "stale", "changes", "rejected"]


def plan_digest(plan: Plan) -> str:
    """Covers what was decided and what will be done, and no progress. Saved plans hold it, so it must not change."""
    work = plan.work
    groups = [
        [item.text for item in work.items("goal")],
        [item.text for item in work.items("invariants")],
        [statement.text for statement in fork_statements(plan)],
        [decision.item.text.removesuffix(CONFIRMED).rstrip(".:; ") for decision in work.decisions],
        [f"{'+' if file.changes else '='}{file.name}" for file in work.files],
        ["".join([step.text, *step.details, *(verify.text for verify in step.verifies)]) for step in work.steps],
    ]
    return digest("\n\n".join("\n".join("".join(text.split()) for text in group) for group in groups))


def standing(plan: Plan) -> Standing:
    """The last entry counts. One typed by hand has no digest, and cannot go stale."""
    if not plan.work.approvals:
        return "none"
    last = plan.work.approvals[-1]
    return "stale" if last.verdict == "approved" and last.digest not in (None, plan_digest(plan)) else last.verdict


def was_ever_approved(plan: Plan) -> bool:
    return any(approval.verdict == "approved" for approval in plan.work.approvals)


def obstacle_to_approval(plan: Plan) -> str | None:
    if unsettled := [fork.short_name for fork in plan.forks if fork.state != "settled"]:
        which = f"fork {unsettled[0]} is" if len(unsettled) == 1 else f"forks {listed(unsettled[:10])} are"
        return f"{which} not settled, so there is no whole plan to approve"
    if not plan.is_settled:
        return "the plan has open questions; answer them first"
    if any(part.unclosed for part in plan.parts):
        return "an open code fence or comment hides part of the plan"
    return None
