"""Reports an open code fence or comment that hides part of the plan."""

from collections.abc import Iterator

from workdoc_grammar.edits.repairs import close_block
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for part, start in zip(plan.parts, plan.starts, strict=False):
        if part.unclosed:
            block, first_hidden = part.unclosed
            what = "code fence" if block.kind == "fence" else "comment" if block.mark == "-->" else "tag"
            hidden = shorten(part.section.lines[first_hidden].strip("# \r\n"), 40)
            message = f"This {what} is left open and hides “{hidden}” and what follows. Close it with {block.mark}"
            yield Finding(plan.line_span(start + block.start), message)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    index = plan.index_at(finding.span.line)
    if unclosed := plan.parts[index].unclosed:
        yield Action(f"Close it with {unclosed.block.mark}", lambda: close_block(plan, index, unclosed))


RULE = Rule(
    "unclosed-block",
    "error",
    "An open code fence or comment hides a fork, step, gate or question. Nothing that it touches is settled.",
    check,
    fixes,
)
