"""Reports decisions that the agent assumed and nobody confirmed."""

from collections.abc import Iterator

from workdoc_grammar.edits.approvals import confirm_fork
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for item, is_assumed in plan.work.decisions:
        if is_assumed:
            message = "The agent assumed this, and nobody has confirmed it. Confirm it, or push back to make it a fork."
            yield Finding(plan.line_span(item.line), message)
    for fork in plan.forks:
        if fork.is_assumed and fork.live_input:
            message = f"{sentence_case(fork.name)} was settled with no answer of yours. Confirm it, or reopen it."
            yield Finding(plan.line_span(plan.line_of(fork)), message)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    fork = plan.fork_at(finding.span.line)
    if fork and fork.is_assumed and fork.live_input:
        yield Action("Confirm this decision", lambda: confirm_fork(plan, fork))


RULE = Rule(
    "unconfirmed-decision",
    "information",
    "The agent assumed a decision, or settled a fork whose Input is empty, and no human has confirmed it.",
    check,
    fixes,
)
