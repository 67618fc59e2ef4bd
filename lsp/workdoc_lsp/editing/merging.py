"""Merges the person's version of a plan with the one that another program wrote to disk."""

from contextlib import suppress

from workdoc_grammar.edits.asking_again import ask_again, merge_answers, why_asked_again
from workdoc_grammar.edits.forks import renumber
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import listed
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import answered_unread, as_asked, unsettled_answers
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread

_MOST_NAMED = 5


def merge_with_disk(base: Plan, ours: Plan, theirs: Plan) -> tuple[Plan, str]:
    """Returns the merged plan, and a warning for the person or ""."""
    plan, clashes, moved = merge_answers(base, ours, theirs)
    # Asking again adds lines, so the numbers would be wrong.
    where = f", at line {listed([str(line + 1) for line in clashes[:_MOST_NAMED]])}" if clashes and not moved else ""
    clash = f"It changed on disk where you were typing. Both versions are kept{where}." if clashes else ""
    plan, numbered = _numbered_apart(plan, moved, theirs)
    renamed = [f"Your {a.name} is now {b.name}." for a, b in zip(moved, numbered, strict=True) if a.name != b.name]
    return ask_again(plan, numbered), " ".join([why_asked_again(moved), *renamed, clash]).strip()


def merge_cleanly(base: Plan, ours: Plan, theirs: Plan) -> Plan | None:
    """None if both changed the same text."""
    plan, clashes, moved = merge_answers(base, ours, theirs)
    return None if clashes else ask_again(*_numbered_apart(plan, moved, theirs))


def _numbered_apart(plan: Plan, moved: list[Thread], theirs: Plan) -> tuple[Plan, list[Thread]]:
    """A fork that stays only for the answer in it leaves its number to the one that now has it on disk."""
    if not moved:
        return plan, moved
    indexes, on_disk = [plan.threads.index(each) for each in moved], set(map(as_asked, theirs.forks))
    for index in indexes:
        fork = plan.threads[index]
        if isinstance(fork, Fork) and fork.number is not None and as_asked(fork) not in on_disk:
            is_shared = sum(each.number == fork.number for each in plan.forks) > 1
            with suppress(RefusedError):
                plan = renumber(plan, fork) if is_shared else plan
    return plan, [plan.threads[index] for index in indexes]


def with_unread_asked_again(plan: Plan, before: Plan, changed: Plan, typed_in: Plan) -> tuple[Plan, str]:
    """Hands back each question that was answered in the instant after it took another's place."""
    names = answered_unread(before, changed, typed_in)
    unread = [
        each
        for each in plan.threads
        if as_asked(each) in names and not (each.kind == "fork" and each.state == "settled")
    ]
    return ask_again(plan, unread), why_asked_again(unread)


def with_moved_asked_again(plan: Plan, moved: set[tuple[str, str]]) -> tuple[Plan, str]:
    """Hands back each question that still has the answer which it was paired with in `moved`."""
    found = [each for each in unsettled_answers(plan) if (as_asked(each), each.answer.text) in moved] if moved else []
    return ask_again(plan, found), why_asked_again(found)
