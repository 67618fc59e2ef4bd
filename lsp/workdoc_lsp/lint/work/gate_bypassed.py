"""Reports a gated step that was started without approval."""

from collections.abc import Iterator

from workdoc_grammar.edits.steps import set_state
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import is_typed_yes, was_ever_approved
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    # Work done under an approval that has since gone stale bypassed nothing.
    if was_ever_approved(plan) or is_typed_yes(plan):
        return
    for step in plan.work.steps:
        if step.state in ("in_progress", "done") and plan.work.is_gated(step):
            message = f"{sentence_case(step.name)} is behind a gate and started without approval. Stop, and ask for it."
            yield Finding(plan.line_span(step.line), message)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if step := plan.work.step_at(finding.span.line):
        yield Action(f"Mark {step.name} pending", lambda: set_state(plan, step, "pending"))


RULE = Rule(
    "gate-bypassed", "error", "A step behind a gate has started, and the plan was never approved.", check, fixes
)
