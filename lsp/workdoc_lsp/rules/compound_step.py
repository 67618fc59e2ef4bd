import re
from collections.abc import Iterator

from workdoc_grammar.inline import without_code
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case
from workdoc_lsp.rules.rule import Finding, Rule

_VERB = (
    r"(?:add|create|write|edit|update|change|delete|remove|rename|move|replace|run|migrate|deploy|refactor|implement"
    r"|fix|build|set up|configure|install|document)\b"
)
_FIRST = re.compile(rf"[\W_]*{_VERB}", re.I)
_FURTHER = re.compile(
    rf"(?:[,;] (?:and )?(?:then |also )?| and (?:then |also )?|\. (?:then|also) ){_VERB} (?=\S)(?!it\b|them\b)", re.I
)


def check(plan: Plan) -> Iterator[Finding]:
    for step in plan.work.steps:
        # What follows a colon describes the one concern that came before it.
        text = without_code(step.text).partition(": ")[0]
        further = _FURTHER.findall(step.text[: len(text)]) if step.state == "pending" and _FIRST.match(text) else []
        if further:
            message = (
                f"{sentence_case(step.name)} does {len(further) + 1} things. Split it, so that each can be checked."
            )
            yield Finding(plan.line_span(step.line), message)


RULE = Rule("compound-step", "hint", "One pending step holds several concerns.", check)
