"""Reports a step that does several things."""

import re
from collections.abc import Iterator

from workdoc_grammar.markdown.inline import CODE_SPAN
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule

_VERB = (
    r"(?:add|create|write|edit|update|change|delete|remove|rename|move|replace|run|migrate|deploy|refactor|implement"
    r"|fix|build|set up|configure|install|document)\b"
)
_FIRST = pattern(rf"[\W_]*{_VERB}", re.I)
_LAST = pattern(rf"\b{_VERB}$", re.I)
_FURTHER = pattern(
    rf"(?:[,;]| and|\.) (?:and )?(?:then|also) {_VERB} (?!it\b|them\b)"
    rf"|(?:[,;](?: and)?| and) {_VERB} (?=(?:the|an?|its|all) |`|\S+[./]\w)",
    re.I,
)
# What follows these describes the one concern that came before: "Add a command to build and deploy the site".
_DESCRIPTION = pattern(r": | \(| (?:that|which|so|can) | to (?!(?:the|an?) |`|\S+[./]\w)")


def check(plan: Plan) -> Iterator[Finding]:
    for step in plan.work.steps:
        text = _DESCRIPTION.split(CODE_SPAN.sub("`…`", step.text[:400]), maxsplit=1)[0]
        first = _FIRST.match(text) if step.state == "pending" else None
        # Verbs in a row share one object: "Build and deploy the site".
        further = [m for m in _FURTHER.finditer(text) if not _LAST.search(text, 0, m.start())] if first else []
        if further:
            message = (
                f"{sentence_case(step.name)} does {len(further) + 1} things. Split it, so that each can be checked."
            )
            yield Finding(plan.line_span(step.line), message)


RULE = Rule("compound-step", "hint", "One pending step holds several concerns.", check, is_convention=True)
