"""Finds the statement in a plan that a quotation comes from."""

from collections.abc import Iterator

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import joined, sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import (
    Statement,
    answer_label,
    answer_statement,
    binding_statements,
    slot_extent,
    step_statement,
)
from workdoc_grammar.threads.forks.fork import Fork


def find_quote(plan: Plan, quote: str, within: Fork | None = None) -> Statement:
    """The statement that holds `quote`, preferring one that binds. Markup and punctuation need not match."""
    wanted = f" {comparable(quote)} "
    for statement in _statements(plan):
        if wanted.strip() and within in (None, statement.fork) and wanted in f" {comparable(statement.text)} ":
            return statement
    raise RefusedError(f"the quote “{shorten(quote)}” is not in the document")


def _statements(plan: Plan) -> Iterator[Statement]:
    yield from binding_statements(plan)
    yield from map(step_statement, plan.work.steps)
    for fork in plan.forks:
        if plain_answer := answer_statement(plan, fork):
            yield plain_answer
        for slot in reversed(fork.inputs):
            yield Statement("answer", answer_label(fork), slot.text, *slot_extent(plan, fork, slot), fork)
    # Notes and other prose come before the rest of a fork, which may only be quoting them.
    for (section, _, owner, *_), start in zip(plan.parts, plan.starts, strict=False):
        first = owner.notes_start if owner else 0
        for line, end in _paragraphs(section, first):
            place = joined(section.lines[line:end]), start + line, start + end
            yield Statement("note", "The note", *place) if owner else Statement("text", "The plan", *place)
    for fork in plan.forks:
        at = plan.line_of(fork)
        yield Statement(
            "text", sentence_case(fork.name), joined(fork.section.lines[: fork.end]), at, at + fork.end, fork
        )


def _paragraphs(section: Section, first: int) -> Iterator[tuple[int, int]]:
    """Each paragraph, list item and table row from line `first` on."""
    breaks = {block.start for block in section.blocks} | {heading.end for heading in section.headings}
    start = first
    for line, text in enumerate([*section.lines[first:], ""], first):
        if not text.strip() or line in breaks or text.startswith("|"):
            if start < line:
                yield start, line
            start = line if text.strip() else line + 1
