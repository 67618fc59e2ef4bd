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
    for question in plan.work.open_questions:
        message = f"{sentence_case(question.name)} is open."
        yield Finding(
            question.marker or plan.line_span(question.line), f"{message} Answer it, or promote it to a fork."
        )


RULE = Rule("unanswered-fork", "warning", "A fork, or a question in another tool's plan, waits for the human.", check)
