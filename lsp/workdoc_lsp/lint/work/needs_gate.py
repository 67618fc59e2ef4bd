"""Reports a risky step in a plan that says it needs no approval."""

import re
from collections.abc import Iterator

from workdoc_grammar.edits.steps import add_gate
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.terms import first_held
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

_COSTLY = {
    "a migration": pattern(
        r"\bmigrations?\b(?! guide| notes)|\balter table\b"
        r"|\bmigrate(?=`|$| (?:\w+ ){0,3}(?:data(?:base)?|schema|tables?|db)\b)"
        r"|\brun\b.{0,80}\bmigrate\b",
        re.I,
    ),
    "permissions": pattern(r"(?<!file )\bpermissions?\b(?! denied)|\baccess control\b|\brbac\b|\biam\b", re.I),
    "billing": pattern(r"\bbilling\b|\bpayments?\b", re.I),
    "a public API": pattern(r"\bpublic (?:api|endpoint)s?\b|\bbreaking change\b", re.I),
    "the deletion of data": pattern(
        r"\b(?:delete|drop|purge|truncate|wipe|erase) (?:[\w`-]+ ){0,3}?"
        r"(?:data|tables?|columns?|rows|records|accounts|database)\b(?! (?!from|in|of|for|that|older|and|with|after)\w)"
        r"|\b(?:drop|truncate) (?:table|column|database)\b",
        re.I,
    ),
}
_HARMLESS = pattern(r"[\W_]*(?:read|review|document|describe|test|(?:add|write) (?:\w+ ){0,2}(?:tests?|docs))\b", re.I)


def check(plan: Plan) -> Iterator[Finding]:
    if first_held(plan) is not None:
        return
    for step in plan.work.steps:
        subject = next((name for name, words in _COSTLY.items() if words.search(step.text)), None)
        if subject and step.state == "pending" and not _HARMLESS.match(step.text):
            message = f"{sentence_case(step.name)} touches {subject}, and needs no approval. Add a gate before it."
            yield Finding(plan.line_span(step.line), message)
            return


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if step := plan.work.step_at(finding.span.line):
        yield Action(f"Add an approval gate before {step.name}", lambda: add_gate(plan, step))


RULE = Rule(
    "needs-gate",
    "information",
    "Under `Approval gate: none`, a step touches migrations, permissions, billing, a public API or deletes data.",
    check,
    fixes,
    is_convention=True,
)
