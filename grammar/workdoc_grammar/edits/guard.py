"""Checks that an edit changed only what it meant to. Each function raises `RefusedError` otherwise."""

from bisect import bisect_left

from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork


def changed_fork(before: Plan, after: Plan, fork: Fork) -> Fork:
    """Returns `fork` as it is in `after`. Refuses if another fork or an option changed, or an Input lost text."""
    changed = changed_fork_options(before, after, fork)
    require(
        [option.text for option in changed.options[: len(fork.options)]] == [option.text for option in fork.options]
    )
    return changed


def changed_fork_options(before: Plan, after: Plan, fork: Fork) -> Fork:
    """Like `changed_fork`, for an edit that is meant to change the fork's options."""
    require(len(after.forks) == len(before.forks))
    index, expected = bisect_left(before.forks, before.line_of(fork), key=before.line_of), before.forks.copy()
    changed = expected[index] = after.forks[index]
    _require_same(expected, after.forks)
    require(len(changed.inputs) >= len(fork.inputs))
    for old, new in zip(fork.inputs, changed.inputs, strict=False):
        require(new.source.strip().startswith(old.source.strip()))
    return changed


def added_fork(before: Plan, after: Plan) -> Fork:
    """The one fork that `after` has beyond those of `before`."""
    require(len(after.forks) == len(before.forks) + 1)
    _require_same(before.forks, after.forks[:-1])
    return after.forks[-1]


def same_forks(before: Plan, after: Plan) -> Plan:
    require(len(after.forks) == len(before.forks))
    _require_same(before.forks, after.forks)
    return after


def _require_same(old: list[Fork], new: list[Fork]) -> None:
    require(old == new or all(a is b or a.ref == b.ref for a, b in zip(old, new, strict=True)))


def same_comments(before: Plan, after: Plan) -> Plan:
    """Refuses if a comment was added, removed or reworded."""
    old, new = (sorted(comment.said for comment in plan.comments) for plan in (before, after))
    require(old == new, "that would change a comment, which stays as it is")
    return after
