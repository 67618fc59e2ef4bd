"""Recalls decisions from the index: those behind a file or a line, and those about a subject, the likeliest first."""

import json
import math
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.queries.decided import Decided
from workdoc_grammar.queries.summary import Summary
from workdoc_grammar.work.globs import is_planned_as
from workdoc_lsp.memory.catalog import decisions_where, summaries
from workdoc_lsp.memory.commits import Renames
from workdoc_lsp.memory.lines import in_hand, made_in
from workdoc_lsp.memory.searching import search, words_in
from workdoc_lsp.memory.shaping import Work, works_in
from workdoc_lsp.store.index import Index, is_storable

_MOST_FOUND = 30
_SHARE_OF_WORDS = 2 / 3


class Recalled(NamedTuple):
    """A decision, with the plan that it is in."""

    plan: str
    """Its name in the project."""
    summary: Summary
    decided: Decided
    superseded_by: tuple[str, int] | None
    """A plan, and the line of its fork."""
    is_supersession_approved: bool = True

    @property
    def is_binding(self) -> bool:
        """A person settled it in a plan that was approved, and no approved plan has overruled it."""
        is_settled = self.decided.is_persons and not self.decided.is_edited and self.summary.authority == "approved"
        return is_settled and not (self.superseded_by and self.is_supersession_approved)

    @property
    def place(self) -> str:
        return f"{self.plan}:{self.decided.line + 1}"

    def holds(self, quote: str) -> bool:
        return (
            bool(comparable(quote))
            and f" {comparable(quote)} " in f" {comparable(self.decided.text)} {comparable(self.decided.words)} "
        )

    def bears_on(self, name: str) -> bool:
        return any(is_planned_as(each, name) or name.endswith(f"/{each}") for each in self.decided.files)


class Memory:
    """Questions to an index that is up to date."""

    def __init__(self, index: Index, root: Path) -> None:
        self._index, self._root = index, root
        self.plans = summaries(index)

    def by_id(self, ids: list[int]) -> list[Recalled]:
        found = decisions_where(self._index, "id IN (SELECT value FROM json_each(?))", json.dumps(ids))
        return [self._recalled(*found[each]) for each in ids if each in found]

    def in_plan(self, name: str) -> list[Recalled]:
        found = decisions_where(self._index, "plan = ?", name) if is_storable(name) else {}
        return [self._recalled(*each) for each in found.values()]

    def _recalled(self, plan: str, decided: Decided) -> Recalled:
        recalled = Recalled(plan, self.plans[plan], decided, None)
        if decided.superseded_at is not None:
            return recalled._replace(superseded_by=(plan, decided.superseded_at))
        for name, earlier, quote, line in self._overruling:
            if name != plan and plan in self._now_called(earlier) and recalled.holds(quote):
                is_approved = self.plans[name].authority == "approved"
                return recalled._replace(superseded_by=(name, line), is_supersession_approved=is_approved)
        return recalled

    def _now_called(self, name: str) -> Collection[str]:
        """The plans that it may be. One that has moved in a way that git has not recorded is known by the quote."""
        return [each for each in (name, self.name_now(name)) if each in self.plans][:1] or self.plans.keys()

    def name_now(self, name: str) -> str:
        return self._renames.now(name, 0)

    @cached_property
    def _overruling(self) -> list[tuple[str, str, str, int]]:
        return [
            (name, earlier, quote, line)
            for name, plan in self.plans.items()
            if plan.authority != "rejected"
            for earlier, quote, line in plan.overrules
        ]

    def about(self, text: str) -> list[Recalled]:
        """Those with all its words or, failing that, with most."""
        words = words_in(text)
        scores = search(self._index, words, len(words)) or search(
            self._index, words, math.ceil(len(words) * _SHARE_OF_WORDS)
        )
        return self.by_id([row for row, _ in scores.most_common(_MOST_FOUND)])

    def scores_for(self, text: str) -> Counter[int]:
        """For a longer text, of which a decision need have only two words."""
        return search(self._index, words_in(text), 2)

    def weights_for(self, name: str) -> dict[str, int]:
        query = "SELECT plan, weight FROM shaped WHERE name = ?"
        found = self._index.execute(query, (name,)) if is_storable(name) else ()
        return {plan: weight for plan, weight in found if plan in self.plans}

    def behind_file(self, name: str, only: set[str] | None = None) -> list[Recalled]:
        """By plan. In a plan, those that name the file come first, and those that name only others last."""
        weights = {plan: weight for plan, weight in self.weights_for(name).items() if only is None or plan in only}
        works, own = self._works_of(weights), set(words_in(name.rpartition("/")[2].partition(".")[0]))

        def rank(each: Recalled) -> tuple[object, ...]:
            work = each.summary.work
            bearing = -1 if each.bears_on(name) else bool(each.decided.files)
            shared = len(own.intersection(words_in(each.decided.text)))
            age = -max(works[work].places, default=math.inf)
            return (
                bool(each.superseded_by),
                -weights[each.plan],
                age,
                work,
                each.plan,
                bearing,
                not each.decided.is_persons,
                -shared,
            )

        return sorted((each for plan in weights for each in self.in_plan(plan)), key=rank)

    def behind_commit(self, name: str, commit: str | None) -> list[Recalled]:
        """Those of the work that changed the file in that commit, or has changed it with no commit yet."""
        works = list(self._works_of(self.weights_for(name)).values())
        chosen = (
            made_in(self._index, self._renames, commit, name, works)
            if commit
            else in_hand(self._index, self._root, works)
        )
        return self.behind_file(name, {plan for work in chosen for plan in work.plans})

    def _works_of(self, plans: dict[str, int]) -> dict[str, Work]:
        wanted = {self.plans[name].work for name in plans}
        return works_in(
            self._index, self._renames, {name: each for name, each in self.plans.items() if each.work in wanted}
        )

    @cached_property
    def _renames(self) -> Renames:
        return Renames(self._index)
