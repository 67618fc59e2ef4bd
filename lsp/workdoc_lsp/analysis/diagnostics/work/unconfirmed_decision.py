from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_lsp.analysis.diagnostics.rule import Rule
from workdoc_lsp.analysis.finding import Finding


def check(plan: Plan) -> Iterator[Finding]:
    for item, is_assumed in plan.work.decisions:
        if is_assumed:
            message = "The agent assumed this, and nobody has confirmed it. Confirm it, or push back to make it a fork."
            yield Finding(plan.line_span(item.line), message)


RULE = Rule(
    "unconfirmed-decision", "information", "The agent assumed a decision, and no human has confirmed it.", check
)
