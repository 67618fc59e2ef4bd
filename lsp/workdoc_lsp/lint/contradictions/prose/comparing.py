"""Compares the claims of statements, to find pairs that cannot both hold."""

from collections.abc import Sequence
from typing import NamedTuple

from workdoc_lsp.lint.contradictions.prose.claims import Claim, claims_in


class Conflict(NamedTuple):
    """The indexes of two statements that cannot both hold."""

    earlier: int
    later: int


def find_conflicts(statements: Sequence[str]) -> tuple[Conflict, ...]:
    """Each statement is reported against at most one earlier one.

    A range that misses any earlier range misses the highest floor or the lowest ceiling, so only those are kept.
    """
    limits: dict[tuple[str, ...], list[tuple[int, Claim]]] = {}
    conflicts: dict[int, Conflict] = {}
    for index, statement in enumerate(statements):
        for claim in claims_in(statement):
            known = limits.get(claim.subject, [])
            for earlier, other in known:
                is_apart = claim.high < other.low or claim.low > other.high
                if is_apart and earlier != index and _have_the_same_roles(claim.order, other.order):
                    conflicts[index] = Conflict(earlier, index)
            known = [(index, claim), *known]
            limits[claim.subject] = [max(known, key=lambda k: k[1].low), min(known, key=lambda k: k[1].high)]
    return tuple(conflicts.values())


def _have_the_same_roles(one: Sequence[str], other: Sequence[str]) -> bool:
    """One phrase may move, as in "the timeout for uploads". Two may not trade places, as in "B calls A"."""
    ours, theirs = ([word for word in side if one.count(word) == other.count(word)] for side in (one, other))
    moved = [at for at, word in enumerate(ours) if word != theirs[at]]
    if not moved:
        return True
    ours, theirs = ours[moved[0] : moved[-1] + 1], theirs[moved[0] : moved[-1] + 1]
    # Two words alone are a subject and a verb: "guests invite" is not "invite guests".
    return len(one) + len(other) > 4 and any(ours[at:] + ours[:at] == theirs for at in range(len(ours)))
