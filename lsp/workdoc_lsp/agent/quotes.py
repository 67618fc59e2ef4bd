"""Finds where in a plan a quotation comes from."""

from collections.abc import Iterator

from workdoc_grammar.edits.guard import RefusedError
from workdoc_grammar.fork import Fork
from workdoc_grammar.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.sections import Section
from workdoc_grammar.statements import Statement, answer_statement, binding_statements, slot_extent, step_statement
from workdoc_grammar.text import joined, sentence_case, shorten

NOTE = "The note"


def find_quote(plan: Plan, quote: str, within: Fork | None = None) -> Statement:
    """The statement that holds `quote`, preferring one that binds. Markup and punctuation need not match."""
    wanted = f" {comparable(quote)} "
    for statement in _passages(plan):
        if wanted.strip() and within in (None, statement.fork) and wanted in f" {comparable(statement.text)} ":
            return statement
    raise RefusedError(f"the quote “{shorten(quote)}” is not in the document")


def _passages(plan: Plan) -> Iterator[Statement]:
    yield from binding_statements(plan)
    yield from map(step_statement, plan.work.steps)
    for fork in plan.forks:
        if plain_answer := answer_statement(plan, fork):
            yield plain_answer
        for slot in reversed(fork.inputs):
            label = f"{sentence_case(fork.name)}'s answer"
            yield Statement("answer", label, slot.text, *slot_extent(plan, fork, slot), fork)
    # Notes and other prose come before the rest of a fork, which may only be quoting them.
    for (section, _, owner, *_), start in zip(plan.parts, plan.starts, strict=False):
        first = owner.notes_start if owner else 0
        label = NOTE if owner else "The plan"
        for line, end in _paragraphs(section, first):
            yield Statement("text", label, joined(section.lines[line:end]), start + line, start + end)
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
