"""Reports a step that is done without evidence, or whose check failed."""

from collections.abc import Iterator

from workdoc_grammar.edits.steps import set_state
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.proof import is_proved_here, unproved
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for step in [*plan.work.unskipped_steps, *plan.work.checks] if is_proved_here(plan) else ():
        if step.failures:
            problem = "failed its last verification. Fix it and verify again."
        elif step.state != "done" or not any(unproved(plan, step)):
            continue
        elif step.evidence:
            problem = "is done but has no evidence for one of its checks as it now reads. Verify it."
        else:
            problem = "is done but has no evidence. Verify it, or record how it was checked."
        yield Finding(plan.line_span(step.line), f"{sentence_case(step.name)} {problem}")


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    step = plan.work.step_at(finding.span.line)
    if step and step.state == "done":
        yield Action(f"Put {step.name} back in progress", lambda: set_state(plan, step, "in_progress"))


RULE = Rule(
    "missing-evidence",
    "warning",
    "A step is done with no evidence that proves it, or a check failed and has not passed since.",
    check,
    fixes,
    is_convention=True,
)
