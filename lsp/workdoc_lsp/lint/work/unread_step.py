"""Reports an unticked box or a todo that is no step."""

from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.unread import Shape, unread_in
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

_MESSAGES: dict[Shape, str] = {
    "box": "This box is not read as a step. Move it among the steps, or tick it once it is done.",
    "fenced": "A code fence runs on over this box. Give the outer fence more backticks than those inside it.",
    "todo": "This todo is not read as a step. Give it a `content:` line, or move it among the steps.",
}


def check(plan: Plan) -> Iterator[Finding]:
    for line, shape in unread_in(plan):
        if shape in _MESSAGES:
            yield Finding(plan.line_span(line), _MESSAGES[shape])


RULE = Rule("unread-step", "warning", "An unticked box or a todo is no step, and no check. `gate --done` asks.", check)
