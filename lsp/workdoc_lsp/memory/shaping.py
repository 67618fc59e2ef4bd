"""Works out which plans shaped which files, from what each plan names and from the commits that it came with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from workdoc_grammar.queries.summary import Summary
from workdoc_grammar.work.globs import is_planned_as, spellings
from workdoc_lsp.memory.catalog import Listing, decisions_where, summaries
from workdoc_lsp.memory.commits import MOST_FILES_OF_ONE_WORK, Renames, changes_of
from workdoc_lsp.store.index import Index, fact, is_storable, note_fact
from workdoc_lsp.store.walk import lead_of

# What each sign adds to a plan's weight for a file. Being mentioned is not enough by itself.
_ACCEPTED, _TARGET, _IN_SCOPE, _DECIDED_ON, _COMMITTED_WITH, _CREATED_WITH, _MENTIONED = 4, 1, 2, 2, 2, 3, 1
_ENOUGH = 2
_MOST_WORKS_OF_ONE_COMMIT = 3
_MOST_COMMITS_BETWEEN = 10


class Work(NamedTuple):
    """One piece of work, which another tool may spread over several plans."""

    plans: dict[str, Summary]
    places: set[int]
    """The commits that changed those."""


def works_in(index: Index, renames: Renames, plans: dict[str, Summary]) -> dict[str, Work]:
    works: dict[str, Work] = defaultdict(lambda: Work({}, set()))
    for name, changes in changes_of(index, renames, plans).items():
        works[plans[name].work].plans[name] = plans[name]
        works[plans[name].work].places.update(changes)
    return dict(works)


def update_shaped(index: Index, listing: Listing) -> None:
    if fact(index, "shaped"):
        return
    with index:
        note_fact(index, "shaped", "yes")  # First, since that takes the lock.
        index.execute("DELETE FROM shaped")
        rows = (row for row in _Shaping(index, listing).rows() if is_storable(row[0]))
        index.executemany("INSERT INTO shaped VALUES (?, ?, ?, ?)", list(rows))


class _Shaping:
    def __init__(self, index: Index, listing: Listing) -> None:
        self._index, self._listing, self._renames = index, listing, Renames(index)
        self._root = lead_of(listing.project.root)
        self._works = works_in(index, self._renames, summaries(index))
        by_place: dict[int, set[str]] = defaultdict(set)
        for key, work in self._works.items():
            for place in work.places:
                by_place[place].add(key)
        # Tools with a folder of plans propose in one commit, and tick tasks in a later one. The work lies between.
        for earlier, later in pairwise(sorted(by_place)):
            for place in range(earlier + 1, later) if later - earlier <= _MOST_COMMITS_BETWEEN else ():
                by_place[place] = {key for key in by_place[earlier] & by_place[later] if key.endswith("/")}
        self._commits: dict[str, list[int]] = defaultdict(list)
        """For each work, the commits whose files may be taken for its own."""
        query = "SELECT place FROM commits WHERE size <= ? AND NOT is_root ORDER BY place"
        for (place,) in index.execute(query, (MOST_FILES_OF_ONE_WORK,)):
            for key in by_place[place] if len(by_place[place]) <= _MOST_WORKS_OF_ONE_COMMIT else ():
                self._commits[key].append(place)

    def rows(self) -> Iterator[tuple[str, str, int, bool]]:
        decisions = defaultdict(list)
        for plan, decision in decisions_where(self._index, "1").values():
            decisions[plan].append(decision)
        for key, work in self._works.items():
            plans = [name for name, plan in work.plans.items() if plan.authority != "rejected"]
            decided_on = [name for plan in plans for each in decisions[plan] for name in each.files]
            weights = self._weights(work, self._committed_with(key), decided_on)
            # Work that decided nothing is still worth a pointer.
            for plan in [name for name in plans if decisions[name]] or sorted(plans, key=len)[:1]:
                is_approved = work.plans[plan].authority == "approved"
                is_binding = is_approved and any(each.is_persons for each in decisions[plan])
                yield from ((name, plan, weight, is_binding) for name, weight in weights.items() if weight >= _ENOUGH)

    def _weights(self, work: Work, committed: dict[str, tuple[str, str]], decided_on: list[str]) -> Counter[str]:
        plans, began = work.plans.values(), min(work.places, default=0)
        scope = [name for plan in plans for name in [*plan.changed, *plan.scope]]
        is_gated = scope and any(plan.authority != "not asked" for plan in plans)  # Its work keeps to its scope.
        weights = Counter(
            {
                name: _COMMITTED_WITH + _CREATED_WITH * (status == "A")
                for name, (then, status) in committed.items()
                if not is_gated or any(is_planned_as(part, then) for part in scope)
            }
        )
        # With no list of files and no commit of its own, prose is all that there is to go by.
        mentioned = _MENTIONED if scope or committed else _ENOUGH
        for weight, names in (
            (_ACCEPTED, [name for plan in plans for name in plan.changed]),
            (_TARGET, [name for plan in plans for name in plan.targets]),
            (_IN_SCOPE, scope),
            (_DECIDED_ON, decided_on),
            (mentioned, [name for plan in plans for name in plan.mentioned]),
        ):
            weights.update(
                dict.fromkeys((file for name in set(names) for file in self._files(name, began, committed)), weight)
            )
        for name in work.plans:
            del weights[name]
        return weights

    def _committed_with(self, work: str) -> dict[str, tuple[str, str]]:
        """By its present name, each file's name then and its first status."""
        found: dict[str, tuple[str, str]] = {}
        for place in self._commits[work]:
            for name, status in self._index.execute("SELECT name, status FROM changes WHERE place = ?", (place,)):
                if status != "R":
                    found.setdefault(self._renames.now(name, place), (name, status))
        return found

    def _files(self, spelled: str, began: int, committed: Iterable[str]) -> Iterator[str]:
        """The present name of a file that a plan names, perhaps only by the end of its path."""
        for name in (self._renames.now(each, began - 1) for each in spellings(spelled.removeprefix(self._root))):
            own = name.rpartition("/")[2]
            alike = [lead + own for lead in self._leads.get(own, ())]
            alike = [each for each in alike if f"/{each}".endswith(f"/{name}")]
            yield from set(alike).intersection(committed) or (alike if len(alike) == 1 else [name])

    @cached_property
    def _leads(self) -> dict[str, list[str]]:
        """For each file's own name, the folders that have one."""
        leads: dict[str, list[str]] = {}
        for folder in self._listing.folders:
            lead = folder.lead[len(self._root) :]
            for name in folder.files:
                leads.setdefault(name, []).append(lead)
        return leads
