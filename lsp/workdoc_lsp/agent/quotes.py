"""Finds where in a plan a quotation comes from."""

from collections.abc import Iterator

from workdoc_grammar.edits.guard import RefusedError
from workdoc_grammar.fork import Fork
from workdoc_grammar.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.statements import Statement, answer_statement, binding_statements, slot_extent
from workdoc_grammar.text import content_end, joined, sentence_case, shorten


def find_quote(plan: Plan, quote: str, within: Fork | None = None) -> Statement:
    """The statement that holds `quote`, preferring one that binds. Markup and punctuation need not match."""
    wanted = f" {comparable(quote)} "
    for statement in _passages(plan):
        if wanted.strip() and within in (None, statement.fork) and wanted in f" {comparable(statement.text)} ":
            return statement
    raise RefusedError(f"the quote “{shorten(quote)}” is not in the document")


def _passages(plan: Plan) -> Iterator[Statement]:
    yield from binding_statements(plan)
    for fork in plan.forks:
        if plain_answer := answer_statement(plan, fork):
            yield plain_answer
        for slot in reversed(fork.inputs):
            label = f"{sentence_case(fork.name)}'s answer"
            yield Statement("answer", label, slot.text, *slot_extent(plan, fork, slot), fork)
    # Notes and other prose come before the rest of a fork, which may only be quoting them.
    for part, start in zip(plan.parts, plan.starts, strict=False):
        lines = part.section.lines
        first = 0 if not part.fork else len(lines) if part.fork.rule is None else part.fork.rule + 1
        for line in range(first, len(lines)):
            yield Statement("text", "The plan", lines[line], start + line, start + line + 1)
        yield Statement(
            "text", "The plan", joined(lines[first:]), start + first, start + content_end(lines, 0, len(lines))
        )
    for fork in plan.forks:
        at = plan.line_of(fork)
        yield Statement(
            "text", sentence_case(fork.name), joined(fork.section.lines[: fork.end]), at, at + fork.end, fork
        )
