"""Reports forks or steps that share a number."""

from collections.abc import Iterator

from workdoc_grammar.edits.forks import renumber
from workdoc_grammar.markdown.text import Span, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import conflict_lines
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for number, (first, *others) in plan.forks_by_number.items():
        for fork in others:
            line, (start, end) = plan.line_of(fork), fork.heading.number_columns
            message = f"Number {number} is taken by “{shorten(first.title, 40)}”. Give this fork a new one."
            yield Finding(Span(line, start, line, end), message)
    steps = plan.work.steps
    # Where each list counts from 1, a number is its place in the list and no id.
    is_counted = plan.work.tally.counts_again
    for name, (index, *later) in steps.indexes_by_number.items():
        for step in (steps[each] for each in later if name and not (is_counted and name.isdecimal())):
            if name not in plan.line(step.line).casefold() and not step.row.is_yaml and "." in name:
                continue  # We made it, from its task's number and its own.
            message = f"{step.number} also names “{shorten(steps[index].title, 40)}”. Give this step a new number."
            yield Finding(plan.line_span(step.line), message)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    # In a merge, the conflict's own fix renumbers, since only it knows whose references are whose.
    if not conflict_lines(plan) and (fork := plan.fork_at(finding.span.line)):
        yield Action(f"Renumber as {plan.next_number}", lambda: renumber(plan, fork), safe=True)


RULE = Rule(
    "duplicate-number",
    "warning",
    "Two forks or two steps share a number, so a reference to it is unclear.",
    check,
    fixes,
)
