"""Which statements cannot both hold."""

from collections.abc import Sequence
from typing import NamedTuple

from workdoc_lsp.analysis.diagnostics.contradictions.prose.claims import claims_in


class Conflict(NamedTuple):
    earlier: int
    later: int


class _Limit(NamedTuple):
    value: float
    statement: int


def find_conflicts(statements: Sequence[str]) -> tuple[Conflict, ...]:
    """Each statement is reported against at most one earlier one.

    A range that misses any earlier range misses the highest floor or the lowest ceiling, so only those are kept.
    """
    limits: dict[tuple[str, ...], tuple[_Limit, _Limit]] = {}
    conflicts: dict[int, Conflict] = {}
    for index, statement in enumerate(statements):
        for subject, low, high in claims_in(statement):
            floor, ceiling = limits.get(subject) or (_Limit(low, index), _Limit(high, index))
            if high < floor.value:
                conflicts[index] = Conflict(floor.statement, index)
            elif low > ceiling.value:
                conflicts[index] = Conflict(ceiling.statement, index)
            limits[subject] = max(floor, _Limit(low, index)), min(ceiling, _Limit(high, index))
    return tuple(conflicts.values())
