"""Runs every reader of questions."""

from collections.abc import Sequence

from workdoc_grammar.layout.passages import Placed, found_in
from workdoc_grammar.threads.questions.directives import directives
from workdoc_grammar.threads.questions.listed import listed_questions
from workdoc_grammar.threads.questions.markers import clarifications
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.questions.tables import tabled_questions
from workdoc_grammar.threads.questions.tags import tagged_questions


def read_questions(passages: Sequence[Placed]) -> list[Question]:
    """A question with a syntax of its own is not counted again for standing under "Open questions"."""
    marked = [*clarifications(passages), *tagged_questions(passages), *directives(passages)]
    ends = {question.row.line: question.end for question in sorted(marked, key=lambda question: question.end)}
    taken = {line for start, end in ends.items() for line in range(start, end)}
    tags = {question.slot for question in marked if question.kind == "tag"}
    listed = {
        question.line: question for question in [*found_in(passages, tabled_questions), *listed_questions(passages)]
    }
    others = [
        each for each in listed.values() if each.line not in taken and tags.isdisjoint(range(each.line, each.end))
    ]
    return sorted(marked + others, key=lambda question: question.line)
