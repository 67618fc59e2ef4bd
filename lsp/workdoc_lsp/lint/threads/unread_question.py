"""Reports text that looks like a question but is not parsed as one."""

from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.unread import unread_in
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

_MESSAGES = {
    "question": "This looks like a question, and is not read as one. List it under “Open questions”, or close it.",
    "fenced question": "A code fence runs on over this question. Close it above this line.",
    "wrapped": "The plan is inside this code fence, where nothing is read. Take the fence away.",
}


def check(plan: Plan) -> Iterator[Finding]:
    for line, shape in unread_in(plan):
        if shape in _MESSAGES:
            yield Finding(plan.line_span(line), _MESSAGES[shape])
        elif shape == "section":
            message = "Nothing below this heading is read as a question. List each one, or write “None”."
            yield Finding(plan.line_span(line), message, "information")


RULE = Rule(
    "unread-question",
    "warning",
    "Something looks like a question, and is not read as one. Where it has a question's syntax, the gate asks.",
    check,
)
