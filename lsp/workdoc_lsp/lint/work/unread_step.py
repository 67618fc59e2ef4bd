"""Reports text that looks like a step or a check but is not parsed as one."""

from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.unread import Shape, unread_in
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

_MESSAGES: dict[Shape, str] = {
    "box": "This box is not read as a step. Move it among the steps, or tick it once it is done.",
    "fenced": "A code fence runs on over this box. Give the outer fence more backticks than those inside it.",
    "named": "This looks like a step, and is not read as one. Write it as the other steps are written.",
    "run on": "This looks like a further step. Give it a line of its own, and a space after its number.",
    "bare": "This Verify has no check. Write one after its colon, or indent a list directly below it.",
    "check": "This check belongs to no step, so nothing runs it. Put it below one.",
}


def check(plan: Plan) -> Iterator[Finding]:
    for line, shape in unread_in(plan):
        if shape in _MESSAGES:
            yield Finding(plan.line_span(line), _MESSAGES[shape])


RULE = Rule(
    "unread-step", "warning", "Something looks like unfinished work, and is no step. `gate --done` asks.", check
)
