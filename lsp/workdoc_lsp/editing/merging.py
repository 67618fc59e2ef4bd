"""Merges the person's version of a plan with the one that another program wrote to disk."""

from workdoc_grammar.edits.asking_again import ask_again, merge_answers, why_asked_again
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan

_MOST_NAMED = 5


def merge_with_disk(base: Plan, ours: Plan, theirs: Plan) -> tuple[Plan, str]:
    """Returns the merged plan, and a warning for the person or ""."""
    plan, clashes, moved = merge_answers(base, ours, theirs)
    if moved or not clashes:
        return ask_again(plan, moved), why_asked_again(moved)
    lines = listed([str(line + 1) for line in clashes[:_MOST_NAMED]])
    return plan, f"It changed on disk where you were typing. Both versions are kept, at line {lines}."
