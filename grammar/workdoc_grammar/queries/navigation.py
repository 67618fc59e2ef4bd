"""Finds the next or previous place to answer, for an editor's jump commands."""

from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.thread import Stop, Thread


def neighbouring_stop(plan: Plan, line: int, *, backwards: bool, every_slot: bool) -> tuple[Stop, Thread] | None:
    """Where to type in the nearest open thread after or before `line`, wrapping round."""
    stops: list[tuple[Stop, Thread]] = []
    for thread in plan.threads:
        if every_slot:
            stops += [(stop, thread) for stop in thread.stops(plan)]
        elif thread.state == "open":
            stops += [(stop, thread) for stop in thread.stops(plan)[-1:]]
    stops.sort(key=lambda found: found[0], reverse=backwards)
    for stop, thread in stops:
        if stop.behind_from <= line if backwards else line <= stop.ahead_until:
            return stop, thread
    return stops[0] if stops else None
