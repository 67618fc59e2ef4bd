"""Reports comment threads that wait for the person or the agent."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for comment in plan.comments:
        place = comment.span if comment.is_inline else plan.line_span(comment.line)
        if not comment.said:
            yield Finding(place, "This comment is empty. Type it here, or remove it.")
        elif comment.state == "open" and comment.changes:
            yield Finding(place, "The agent asks for other terms. Accept or decline the amendment, or reply below it.")
        elif comment.state == "open":
            yield Finding(place, "The agent waits for you in this thread. Type below its Reply, or close the thread.")
        elif comment.state == "answered":
            message = f"{sentence_case(comment.name)} waits for the agent. Save to send it."
            yield Finding(place, message, "information")


RULE = Rule(
    "unsettled-comment",
    "warning",
    "A comment's thread waits for the human. While it waits for the agent, this is only information.",
    check,
    is_routine=True,
)
