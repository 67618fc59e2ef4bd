"""Reports a step without a Verify, where other steps have one."""

from collections.abc import Iterator

from workdoc_grammar.edits.steps import add_verify
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    steps = plan.work.steps
    if plan.work.checks or not any(step.verifies for step in steps):
        return
    for step in steps:
        if not step.verifies and not step.evidence and step.state != "skipped":
            message = f"{sentence_case(step.name)} has no way to check it, though other steps do. Add a Verify."
            yield Finding(plan.line_span(step.line), message)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if step := plan.work.step_at(finding.span.line):
        yield Action("Add a Verify", lambda: add_verify(plan, step, "how to tell that it worked"))


RULE = Rule(
    "missing-verification",
    "information",
    "A step has no way to check it, in a plan whose other steps do.",
    check,
    fixes,
    is_convention=True,
)
