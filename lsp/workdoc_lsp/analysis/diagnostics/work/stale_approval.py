from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.analysis.diagnostics.rule import Rule
from workdoc_lsp.analysis.finding import Finding


def check(plan: Plan) -> Iterator[Finding]:
    if standing(plan) == "stale":
        message = "The plan has changed since this approval. Read the change, then approve again or undo it."
        yield Finding(plan.line_span(plan.work.approvals[-1].line), message)


RULE = Rule(
    "stale-approval",
    "warning",
    "The goal, invariants, resolutions, decisions, files or steps changed after the plan was approved.",
    check,
)
