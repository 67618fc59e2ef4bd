"""Runs every reader of questions."""

from collections.abc import Sequence

from workdoc_grammar.dialects.listed_questions import listed_questions
from workdoc_grammar.dialects.marked_questions import Lines, clarifications, directives, tagged_questions
from workdoc_grammar.dialects.question import Question
from workdoc_grammar.work.rows import Row


def read_questions(rows: Sequence[Row], line_at: Lines) -> list[Question]:
    """A question with a syntax of its own is not counted again for standing under "Open questions"."""
    marked = [*clarifications(rows, line_at), *tagged_questions(rows, line_at), *directives(rows)]
    ends = {question.row.line: question.end for question in sorted(marked, key=lambda question: question.end)}
    taken = {line for start, end in ends.items() for line in range(start, end)}
    listed = [question for question in listed_questions(rows) if question.line not in taken]
    return sorted(marked + listed, key=lambda question: question.line)
