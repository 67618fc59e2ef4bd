"""Says which of the plans that shaped a file made one of its lines, given the commit that git blames for it."""

import math
from pathlib import Path

from workdoc_lsp.memory.commits import Renames, changes_of
from workdoc_lsp.memory.shaping import Work
from workdoc_lsp.store.index import Index
from workdoc_lsp.vcs.log import uncommitted


def in_hand(index: Index, root: Path, works: list[Work]) -> list[Work]:
    """For a line with no commit: the work that is under way, or whose plan is not committed either."""
    names = [name for work in works for name in work.plans]
    active = (uncommitted(root, names) if names else set()) | _under_way(index)
    return [work for work in works if not work.places or active & work.plans.keys()]


def made_in(index: Index, renames: Renames, commit: str, name: str, works: list[Work]) -> list[Work]:
    """The work whose plan that commit changed too; else the last to begin of those that were going on then."""
    if (place := _place_of(index, commit)) is None:
        return []
    if together := [work for work in works if place in work.places]:
        return together
    spans = [(work, *_span(index, work)) for work in works]
    if during := [(first, work) for work, first, last in spans if first < place < last]:
        return [max(during, key=lambda each: each[0])[1]]
    # A plan that was committed apart from all of its work is next to that in the file's history.
    own = {place, *changes_of(index, renames, [name])[name]}
    unclaimed = sorted(own - {each for work in works for each in work.places}, reverse=True)
    apart = [work for work, first, last in spans if work.places and not any(first < each < last for each in own)]
    return [work for work in apart if place == min(unclaimed, key=lambda each: abs(each - max(work.places)))]


def _span(index: Index, work: Work) -> tuple[float, float]:
    """The places between which it was done."""
    starts = [place for plan in work.plans.values() if plan.start and (place := _place_of(index, plan.start))]
    is_over = work.places and not _under_way(index) & work.plans.keys()
    first = min(starts) if starts else min(work.places, default=math.inf) - 0.5
    return first, max(work.places) + 0.5 if is_over else math.inf


def _place_of(index: Index, commit: str) -> int | None:
    """Its id may be short."""
    found = index.execute("SELECT place FROM commits WHERE id >= ? AND id < ?", (commit, f"{commit}g"))
    return next((place for (place,) in found), None)


def _under_way(index: Index) -> set[str]:
    return {name for (name,) in index.execute("SELECT name FROM plans WHERE stage = 'under way'")}
