"""Reports a fork that was edited after it was settled."""

from collections.abc import Iterator

from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.lint.rule import Rule


def check(plan: Plan) -> Iterator[Finding]:
    for fork in plan.forks:
        if fork.outdated and not fork.is_held:
            what = (
                "has words below its Resolution" if fork.objection else "has changed since its Resolution was written"
            )
            how = "Save" if fork.answer.kind == "plain" else "Run a pass with a model, or use Mark resolved,"
            if fork.answer.kind == "empty":
                how = "Answer it"
            message = (
                f"{sentence_case(fork.name)} {what}, so it is unsettled. "
                f"{how} to settle it anew, or say that the decision stands."
            )
            yield Finding(plan.line_span(plan.line_of(fork)), message)


RULE = Rule(
    "changed-decision",
    "warning",
    "A settled fork's Input or Resolution has changed, or the human typed below the Resolution.",
    check,
)
