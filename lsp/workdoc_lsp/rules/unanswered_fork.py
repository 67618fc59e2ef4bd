from collections.abc import Iterator

from workdoc_grammar.plan import Plan
from workdoc_grammar.text import sentence_case, shorten
from workdoc_lsp.rules.rule import Finding, Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        if fork.state == "open" and fork.live_input and not fork.resolution and not plan.is_swallowed(fork):
            title = "" if fork.number is None else f" ({shorten(fork.title)})"
            how = "Type it here, or accept the recommendation" if fork.advice else "Type it here"
            message = f"{sentence_case(fork.name)}{title} waits for your answer. {how}."
            yield Finding(plan.line_span(plan.line_of(fork) + fork.live_input.line), message)


RULE = Rule("unanswered-fork", "warning", "A fork waits for the human, and its Input is empty.", check)
