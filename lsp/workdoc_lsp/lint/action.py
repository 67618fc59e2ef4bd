"""Defines `Action`, which both quick fixes and editor actions return."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.thread import Cursor


class Action(NamedTuple):
    """An edit that a person can ask for."""

    title: str
    run: Callable[[], Plan]
    safe: bool = False
    """It decides nothing and has no sensible alternative, so `check --fix` may apply it."""
    scope: Literal["here", "anywhere"] = "here"
    """Whether it has to do with the place at which it is offered."""
    option: Option | None = None
    """The option that it chooses."""
    brief: str = ""
    """A shorter title, for a row of buttons."""
    cursor: Callable[[Plan], Cursor] | None = None
    """Given the result, where the person is to type next."""
    is_unfinished: bool = False
    """It only makes a place for the person's words, so it is not saved without them."""


def in_last_fork(plan: Plan) -> Cursor:
    """The cursor in a fork that was just added, which may be far off the screen."""
    return plan.forks[-1].cursor(plan)
