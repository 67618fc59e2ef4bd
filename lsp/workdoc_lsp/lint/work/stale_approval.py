"""Reports an approval after which the plan has changed."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import EDITED, standing, why_stale
from workdoc_grammar.queries.proof import is_proved_here
from workdoc_lsp.lint.earlier import Earlier, name_changes
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan, earlier: Earlier | None = None) -> Iterator[Finding]:
    if standing(plan) == "stale" and is_proved_here(plan):
        cause = why_stale(plan)
        why = f"The plan has changed since this approval{name_changes(plan, earlier)}" if cause == EDITED else cause
        is_changed = plan.work.approvals[-1].terms or plan.work.approvals[-1].afterword
        advice = "Read the change, then approve again or undo it" if is_changed else "Use Approve, or `workdoc approve`"
        message = f"{sentence_case(why)}. {advice}."
        yield Finding(plan.line_span(plan.work.approvals[-1].line), message)


RULE = Rule(
    "stale-approval",
    "warning",
    "The plan has changed since its approval, words stand below that, or it was typed and never signed.",
    check,
    check_history=check,
)
