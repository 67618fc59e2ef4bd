"""Reports forks and questions that wait for the person. Comments have a rule of their own."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_grammar.threads.questions.question import Question
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for thread in plan.threads:
        if thread.state != "open":
            continue
        if isinstance(thread, Question):
            message = f"{sentence_case(thread.name)} is open. Answer it, or promote it to a fork."
            yield Finding(thread.marker or plan.line_span(thread.line), message)
        elif isinstance(thread, Fork) and (finding := _in_fork(thread, plan)):
            yield finding


def _in_fork(fork: Fork, plan: Plan) -> Finding | None:
    if not fork.live_input or fork.resolution or fork.outdated or plan.is_swallowed(fork):
        return None  # Another rule says what is wrong with it.
    title = "" if fork.number is None else f" ({shorten(fork.title)})"
    how = "Type it here, or accept the recommendation" if fork.advice and not find_strays(fork) else "Type it here"
    message = f"{sentence_case(fork.name)}{title} waits for your answer. {how}."
    return Finding(plan.line_span(plan.line_of(fork) + fork.live_input.line), message)


RULE = Rule(
    "unanswered-fork",
    "warning",
    "A fork, or a question in another tool's plan, waits for the human.",
    check,
    is_routine=True,
)
