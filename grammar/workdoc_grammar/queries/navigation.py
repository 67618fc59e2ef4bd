"""Jumping from one answer to the next."""

from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.thread import Cursor, Stop


def neighbouring_input(plan: Plan, line: int, *, backwards: bool, every_slot: bool) -> Cursor | None:
    """Where to type in the nearest open thread after or before `line`, wrapping round."""
    stops: list[Stop] = []
    for thread in plan.threads:
        if every_slot:
            stops += thread.stops(plan)
        elif thread.state == "open":
            stops += thread.stops(plan)[-1:]
    stops.sort(reverse=backwards)
    for stop in stops:
        if stop.behind_from <= line if backwards else line <= stop.ahead_until:
            return stop.cursor
    return stops[0].cursor if stops else None
