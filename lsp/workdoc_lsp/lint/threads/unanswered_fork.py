from collections.abc import Iterator
from functools import singledispatch

from workdoc_grammar.markdown.text import sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for thread in plan.threads:
        if thread.state == "open" and (finding := _waiting(thread, plan)):
            yield finding


@singledispatch
def _waiting(thread: Thread, plan: Plan) -> Finding | None:
    return None  # A comment has a rule of its own.


@_waiting.register
def _fork(fork: Fork, plan: Plan) -> Finding | None:
    if not fork.live_input or fork.resolution or fork.outdated or plan.is_swallowed(fork):
        return None  # Another rule says what is wrong with it.
    title = "" if fork.number is None else f" ({shorten(fork.title)})"
    how = "Type it here, or accept the recommendation" if fork.advice and not find_strays(fork) else "Type it here"
    message = f"{sentence_case(fork.name)}{title} waits for your answer. {how}."
    return Finding(plan.line_span(plan.line_of(fork) + fork.live_input.line), message)


@_waiting.register
def _question(question: Question, plan: Plan) -> Finding | None:
    message = f"{sentence_case(question.name)} is open. Answer it, or promote it to a fork."
    return Finding(question.marker or plan.line_span(question.line), message)


RULE = Rule(
    "unanswered-fork",
    "warning",
    "A fork, or a question in another tool's plan, waits for the human.",
    check,
    is_routine=True,
)
