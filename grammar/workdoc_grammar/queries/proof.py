"""Says how far a step is proved, from the records of its checks."""

from collections.abc import Iterator

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import first_held, is_accepted
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.evidence import TREE_DIGITS
from workdoc_grammar.work.step import Proof, Step

_WORST_FIRST: tuple[Proof, ...] = ("failed", "missing", "outdated", "passed")


def unproved(plan: Plan, step: Step, tree: str | None = None) -> Iterator[tuple[Verify, Proof]]:
    """Each check of the step that has not passed. One with no check rests on the plan's own, or on someone's word."""
    for verify in [*step.runnable, *step.by_hand]:
        state = step.state_of(verify, tree)
        is_needed = verify.text or not (step.verifies or plan.work.checks)
        if state == "failed" or (is_needed and state != "passed"):
            yield verify, state


def proof_of(plan: Plan, step: Step, tree: str | None = None) -> Proof | None:
    """None for a step that is skipped, or that is unfinished and lacks a record. `tree` is that of the code now."""
    if step.state == "skipped" or not (step.evidence or step.state == "done"):
        return None
    states = {state for _, state in unproved(plan, step, tree)}
    if not step.verifies:
        of_plan = (state for check in plan.work.checks for _, state in unproved(plan, check, tree))
        states |= {"missing" if state == "failed" else state for state in of_plan}
    worst: Proof = next((state for state in _WORST_FIRST if state in states), "passed")
    return None if worst == "missing" and step.state != "done" else worst


@remembered
def is_proved_here(plan: Plan) -> bool:
    """Whether anyone is asked to prove its steps. The gate, if it is asked, wants proof in any case.

    Nobody is once its work is accepted, or for another tool's plan that we have no part in, or for one that was
    finished before format 3.
    """
    if is_accepted(plan):
        return False
    work = plan.work
    records = [each.record for step in [*work.steps, *work.checks] for each in step.evidence]
    if any(each.terms for each in work.approvals) or work.record.start:
        return True
    if any(each.marks or len(each.tree or "") == TREE_DIGITS for each in records):
        return True
    if work.steps and (records or work.approvals):
        return any(step.is_due or step.is_disproved for step in work.steps)
    if work.approvals:
        return not work.approvals[-1].digest
    return not plan.dialect.is_foreign or first_held(plan) is not None
