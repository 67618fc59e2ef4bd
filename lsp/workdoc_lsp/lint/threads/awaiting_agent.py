"""Reports answers that wait for a pass."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        if fork.state == "working" or (fork.state == "answered" and not fork.outdated):
            yield Finding(plan.line_span(plan.line_of(fork)), f"{sentence_case(fork.name)} {_what_next(plan, fork)}")
    for question in plan.work.questions:
        if question.awaits_placing:
            message = (
                f"{sentence_case(question.name)} is answered. Save, or run a pass, to put that in the marker's place."
            )
            yield Finding(plan.line_span(question.line), message)
        elif question.state == "answered":
            message = (
                f"The answer to {question.name} asks something or is unsure. Run a pass with a model, for a reply."
            )
            yield Finding(plan.line_span(question.line), message)


def _what_next(plan: Plan, fork: Fork) -> str:
    if fork.state == "working":
        return "is with the agent. The next pass looks at it again; Mark resolved settles it now."
    if fork.is_changed_back:
        return "is as it was when it was settled. Save, or run a pass, to settle it again."
    if fork.resolution or not plan.is_whole(fork):
        return "is answered, but has another finding to fix before it can settle."
    if fork.answer.kind == "plain" and fork.slots[-1].kind == "input":
        return "is answered. Save, or run a pass, to settle it."
    return "has an answer that is not simply one of its options. Run a pass with a model, or use Mark resolved."


RULE = Rule(
    "awaiting-agent",
    "hint",
    "A fork is answered or on hold, or an answer to another tool's question is unsure or has yet to take its marker's "
    "place, and no pass has dealt with it.",
    check,
    is_routine=True,
)
