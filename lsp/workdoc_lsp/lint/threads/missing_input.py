"""Reports an unsettled fork that has no Input heading."""

from collections.abc import Iterator

from workdoc_grammar.edits.forks import add_input, label_to_heading
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        slot = fork.live_input
        if fork.state == "settled" or (slot and slot.level) or plan.is_swallowed(fork):
            continue
        if slot:
            problem = "has a bold label for its Input, which no outline lists. Make it a heading."
        else:
            problem = "has nowhere to answer. Add an Input heading."
        line = plan.line_of(fork) + (slot.line if slot else 0)
        yield Finding(plan.line_span(line), f"{sentence_case(fork.name)} {problem}")


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if fork := plan.fork_at(finding.span.line):
        if label := fork.live_input:
            yield Action("Make the Input label a heading", lambda: label_to_heading(plan, fork, label), safe=True)
        else:
            yield Action("Add an Input", lambda: add_input(plan, fork), safe=True)


RULE = Rule("missing-input", "warning", "An unsettled fork has no Input heading.", check, fixes)
