"""Finds a fork, question or comment by the number or ref that a command or an operation gives."""

import re

from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.thread import Thread

ThreadName = int | str
"""A number, as `2` or `fork 2`, or a `ref`."""

_NUMBER = pattern(r"\W*(?:fork|question|[qf])?\W*([0-9]{1,7})(?:['’]s (?:answer|resolution))?\W*", re.I)


def number_in(name: ThreadName) -> int | None:
    found = _NUMBER.fullmatch(str(name))
    return int(found[1]) if found else None


def names_fork(plan: Plan, name: ThreadName) -> bool:
    """Whether it is meant as a fork's name, and not as a quotation."""
    return number_in(name) is not None or any(fork.ref == name for fork in plan.forks)


def names_thread(plan: Plan, name: ThreadName) -> bool:
    return number_in(name) is not None or any(thread.ref == name for thread in plan.threads)


@remembered
def _forks_by_ref(plan: Plan) -> dict[str, list[Fork]]:
    found: dict[str, list[Fork]] = {}
    for fork in plan.forks:
        found.setdefault(fork.ref, []).append(fork)
    return found


def find_fork(plan: Plan, name: ThreadName) -> Fork:
    """The one fork with that number or `ref`."""
    found = _forks_by_ref(plan).get(name, []) if isinstance(name, str) else []
    if not found and (number := number_in(name)) is not None:
        found = plan.forks_by_number.get(number, [])
        require(found, f"there is no fork {number}")
    require(found, f"no fork has the ref {shorten(str(name), 20)}; a ref goes stale when its fork changes")
    require(len(found) == 1, f"{len(found)} forks answer to {name}; give each its own number")
    return found[0]


def find_comment(plan: Plan, ref: str) -> Comment:
    for comment in plan.comments:
        if comment.ref == ref:
            return comment
    raise RefusedError(f"no comment has the ref {shorten(ref, 20)}; `workdoc status --format json` lists them")


def find_thread(plan: Plan, name: ThreadName) -> Thread:
    """The thread of that name. A fork wins over another tool's question with the same number."""
    if any(comment.ref == name for comment in plan.comments):
        return find_comment(plan, str(name))
    number = number_in(name)
    is_free = number is not None and number not in plan.forks_by_number
    found = [each for each in plan.work.questions if each.ref == name or (is_free and each.number == number)]
    require(len(found) < 2, f"{len(found)} questions answer to {name}; name one by its ref")
    return found[0] if found else find_fork(plan, name)
