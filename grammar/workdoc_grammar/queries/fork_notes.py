"""Finds the words straight below a fork's closing rule. They decide nothing, but may have been meant for that fork."""

from itertools import takewhile

from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import one_line
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork


def notes_below(plan: Plan) -> dict[Fork, str]:
    """Only paragraphs, up to anything that the plan reads as a part of its own."""
    notes = {}
    for part in plan.parts:
        if part.fork and part.fork.rule is not None:
            below = (row for row in part.rows if row.line >= part.fork.notes_start)
            paragraphs = takewhile(lambda row: row.kind == "text" and not row.label, below)
            if words := one_line(" ".join(plain(row.full_text) for row in paragraphs)):
                notes[part.fork] = words
    return notes
