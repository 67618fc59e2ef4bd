import re
from collections.abc import Iterator

from workdoc_grammar.edits.steps import add_gate
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case
from workdoc_lsp.rules.rule import Action, Finding, Rule

_COSTLY = {
    "a migration": re.compile(r"\bmigrations?\b|\bmigrate\b|\balter table\b", re.I),
    "permissions": re.compile(r"\bpermissions?\b|\baccess control\b|\brbac\b|\biam\b", re.I),
    "billing": re.compile(r"\bbilling\b|\bpayments?\b", re.I),
    "a public API": re.compile(r"\bpublic (?:api|endpoint)s?\b|\bbreaking change\b", re.I),
    "the deletion of data": re.compile(
        r"\b(?:delete|drop|purge|truncate|wipe|erase) (?:[\w`-]+ ){0,3}?"
        r"(?:data|tables?|columns?|rows|records|accounts|database)\b",
        re.I,
    ),
}


def check(plan: Plan) -> Iterator[Finding]:
    work = plan.work
    for step in () if work.gates else work.steps:
        subject = next((name for name, pattern in _COSTLY.items() if pattern.search(step.text)), None)
        if subject and step.state == "pending":
            message = f"{sentence_case(step.name)} touches {subject}, and the plan has no gate. Add one before it."
            yield Finding(plan.line_span(step.line), message)
            return


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if step := plan.work.step_at(finding.span.line):
        yield Action(f"Add an approval gate before {step.name}", lambda: add_gate(plan, step))


RULE = Rule(
    "needs-gate",
    "information",
    "A step touches migrations, permissions, billing, a public API or the deletion of data, and there is no gate.",
    check,
    fixes,
)
