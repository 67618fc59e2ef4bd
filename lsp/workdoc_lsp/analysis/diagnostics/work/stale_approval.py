from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.analysis.diagnostics.rule import Rule
from workdoc_lsp.analysis.earlier import Earlier, name_changes
from workdoc_lsp.analysis.finding import Finding


def check(plan: Plan, earlier: Earlier | None = None) -> Iterator[Finding]:
    if standing(plan) == "stale":
        what = name_changes(plan, earlier)
        message = f"The plan has changed since this approval{what}. Read the change, then approve again or undo it."
        yield Finding(plan.line_span(plan.work.approvals[-1].line), message)


RULE = Rule(
    "stale-approval",
    "warning",
    "The goal, invariants, resolutions, decisions, files or steps changed after the plan was approved.",
    check,
    check_history=check,
)
