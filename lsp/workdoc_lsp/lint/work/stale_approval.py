"""Reports an approval after which the plan has changed."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import EDITED, standing, why_stale
from workdoc_lsp.lint.earlier import Earlier, name_changes
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan, earlier: Earlier | None = None) -> Iterator[Finding]:
    if standing(plan) == "stale":
        what = name_changes(plan, earlier)
        cause = why_stale(plan)
        why = f"The plan has changed since this approval{what}" if cause == EDITED else sentence_case(cause)
        message = f"{why}. Read the change, then approve again or undo it."
        yield Finding(plan.line_span(plan.work.approvals[-1].line), message)


RULE = Rule(
    "stale-approval",
    "warning",
    "Anything but comments and progress changed after the plan was approved, or words stand below the approval.",
    check,
    check_history=check,
)
