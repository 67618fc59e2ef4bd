"""Says which steps wait for an amendment, and which is the next that does not."""

from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.comments import Comment, is_proposed
from workdoc_grammar.work.step import Step


@remembered
def proposed(plan: Plan) -> list[Comment]:
    """The amendments that the person has yet to accept or decline."""
    return list(filter(is_proposed, plan.comments))


def step_called(plan: Plan, name: str) -> Step | None:
    """By its number, or by its place where the steps have none."""
    found = plan.work.step_named(name)
    return found[0] if len(found) == 1 else None


def holding(plan: Plan, step: Step) -> list[Comment]:
    """The amendments that the step waits for."""
    return [
        amendment
        for amendment in proposed(plan)
        if any(change.step and step_called(plan, change.step) == step for change in amendment.changes)
    ]


def next_free_step(plan: Plan) -> Step | None:
    """The next step that waits for no amendment, or else the next step."""
    free = (step for step in plan.work.steps if step.is_due and not holding(plan, step)) if proposed(plan) else ()
    return next(iter(free), plan.work.next_step)
