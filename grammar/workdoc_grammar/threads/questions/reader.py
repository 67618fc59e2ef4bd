"""Collects a plan's questions in every form, without duplicates."""

from bisect import bisect_left
from collections.abc import Sequence

from workdoc_grammar.layout.passages import Placed, Reading, Run, as_runs, reread, runs_in
from workdoc_grammar.threads.questions.directives import directives
from workdoc_grammar.threads.questions.listed import listed_questions
from workdoc_grammar.threads.questions.markers import clarifications
from workdoc_grammar.threads.questions.question import Question
from workdoc_grammar.threads.questions.tables import tabled_questions
from workdoc_grammar.threads.questions.tags import tagged_questions


def read_questions(passages: Sequence[Placed]) -> list[Run[Question]]:
    """A question with a syntax of its own is not counted again for standing under "Open questions"."""
    runs = [*as_runs(clarifications(passages)), *tagged_questions(passages), *directives(passages)]
    for further in (listed_questions(passages), runs_in(passages, tabled_questions)):
        taken = lines_of(runs) if further else []
        for start, reading in further:
            own = taken[bisect_left(taken, start) : bisect_left(taken, start + reading.read(_end))]
            runs += reread([(start, reading)], _not_taken, frozenset(line - start for line in own))
    return runs


def _end(questions: Reading[Question]) -> int:
    return max(each.end for each in questions)


def _not_taken(questions: Reading[Question], taken: frozenset[int]) -> list[Question]:
    return [each for each in questions if each.line not in taken]


def lines_of(runs: Sequence[Run[Question]]) -> list[int]:
    """The lines that the questions cover, in order."""
    return sorted({start + line for start, reading in runs for line in reading.read(_lines)})


def _lines(questions: Reading[Question]) -> set[int]:
    return {line for each in questions for line in range(each.row.line, each.end)}
