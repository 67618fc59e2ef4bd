"""Reports a heading that cuts an answer short, and an Input that belongs to no fork."""

from collections.abc import Iterator

from workdoc_grammar.edits.repairs import demote_heading, end_fork
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        if fork.state != "settled" and (line := plan.heading_cutting(fork)) is not None:
            message = (
                f"This heading cuts the answer to {fork.name} short. "
                "Make it deeper if it is part of the answer, or put --- above it if not."
            )
            yield Finding(plan.line_span(line), message)
    for above, part, start in zip(plan.parts, plan.parts[1:], plan.starts[1:], strict=False):
        if above.fork and part.section.headings[0].slot == "input":
            yield Finding(plan.line_span(start), "This Input belongs to no fork. Give it a heading with ❗ above it.")


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    line = finding.span.line
    if (fork := plan.fork_at(line - 1)) and fork.rule is None:
        if plan.line(line).lstrip().startswith("#"):
            yield Action("Make this heading part of the answer", lambda: demote_heading(plan, fork, line))
        yield Action(f"End {fork.name} above this heading", lambda: end_fork(plan, fork))


RULE = Rule(
    "ambiguous-input",
    "warning",
    "A heading typed in an answer cuts it short, or an Input belongs to no fork. Rules do not settle such an answer.",
    check,
    fixes,
)
