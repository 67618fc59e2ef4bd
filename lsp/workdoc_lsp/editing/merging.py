"""Merges the person's version of a plan with the one that another program wrote to disk."""

from workdoc_grammar.edits.asking_again import ask_again, merge_answers, why_asked_again
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import answered_unread, as_asked

_MOST_NAMED = 5


def merge_with_disk(base: Plan, ours: Plan, theirs: Plan) -> tuple[Plan, str]:
    """Returns the merged plan, and a warning for the person or ""."""
    plan, clashes, moved = merge_answers(base, ours, theirs)
    # Asking again adds lines, so the numbers would be wrong.
    where = f", at line {listed([str(line + 1) for line in clashes[:_MOST_NAMED]])}" if clashes and not moved else ""
    clash = f"It changed on disk where you were typing. Both versions are kept{where}." if clashes else ""
    return ask_again(plan, moved), f"{why_asked_again(moved)} {clash}".strip()


def with_unread_asked_again(plan: Plan, before: Plan, changed: Plan, typed_in: Plan) -> tuple[Plan, str]:
    """Hands back each question that was answered in the instant after it took another's place."""
    names = answered_unread(before, changed, typed_in)
    unread = [
        each
        for each in plan.threads
        if as_asked(each) in names and not (each.kind == "fork" and each.state == "settled")
    ]
    return ask_again(plan, unread), why_asked_again(unread)
