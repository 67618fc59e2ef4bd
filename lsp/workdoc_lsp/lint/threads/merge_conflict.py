"""Reports git's merge conflict markers."""

from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import conflict_lines
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for line in conflict_lines(plan):
        yield Finding(plan.line_span(line), "This marks a merge conflict. Keep one text, and remove the markers.")


RULE = Rule(
    "merge-conflict",
    "error",
    "The plan holds the markers of a merge conflict. No pass or approval runs until they are gone.",
    check,
    is_routine=True,
)
