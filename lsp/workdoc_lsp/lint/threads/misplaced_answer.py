"""Reports an answer that was typed outside its fork's Input."""

from collections.abc import Iterator

from workdoc_grammar.edits.options import move_strays
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_lsp.lint.action import Action
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        for stray in find_strays(fork):
            what = f"“{shorten(stray.words, 40)}”" if stray.words else "This tick"
            message = f"{what} is outside the Input of {fork.name}, so it is not read as your answer. Move it there."
            yield Finding(stray.span.moved(plan.line_of(fork)), message)


def fixes(plan: Plan, finding: Finding) -> Iterator[Action]:
    if fork := plan.fork_at(finding.span.line):
        yield Action("Move this into the Input", lambda: move_strays(plan, fork))


RULE = Rule(
    "misplaced-answer",
    "warning",
    "What looks like an answer stands beside an option or under the Recommendation of an open fork.",
    check,
    fixes,
)
