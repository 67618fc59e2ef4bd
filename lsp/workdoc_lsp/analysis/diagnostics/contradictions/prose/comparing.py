"""Whether two claims cannot both hold, and which pairs are worth asking about."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from workdoc_lsp.analysis.diagnostics.contradictions.prose.claims import Claim, claims_in
from workdoc_lsp.analysis.diagnostics.contradictions.prose.words import (
    CONVEYING,
    MEANS,
    MEASURES,
    PREPOSITIONS,
    SETTINGS,
)

_MOST_RIVALS = 12


class Conflict(NamedTuple):
    earlier: int
    later: int
    earlier_text: str
    later_text: str
    is_word_for_word: bool
    """The two differ in little but the point at issue."""


class _Overlap:
    """How the subjects of two claims compare, leaving out the words that say nothing for the rule at hand."""

    def __init__(self, one: Claim, other: Claim, ignored: frozenset[str]) -> None:
        self.claims = one, other
        self.shared = one.subject & other.subject
        self.size = len(self.shared - ignored)
        self.own = one.subject - other.subject - ignored, other.subject - one.subject - ignored
        self.least_own = min(map(len, self.own))

    def qualifiers(self, side: int) -> set[str]:
        """The shared words that one side narrows: "read timeout" is not "timeout"."""
        words = self.claims[side].words
        narrowed = (word for word in words if not word.link and not word.is_name and word.previous in self.own[side])
        return {word.stem for word in narrowed} & self.shared

    def _slots(self, side: int) -> set[tuple[str, str]]:
        slots = {("before", stem) for stem in self.qualifiers(side)}
        for index, word in enumerate(self.claims[side].words):
            if word.stem not in self.own[side]:
                continue
            if word.link in ("for", "on", "in", "at"):
                slots.add(("where", ""))
            elif index == 1 and self.claims[side].words[0].is_name:
                slots.add(("before", "what a named thing does"))
            elif word.previous in self.shared or (not word.previous.isalnum() and word.link != ","):
                slots.add(("after", word.previous))
        return slots

    @property
    def is_contrast(self) -> bool:
        """Each has a word of its own in the same place, as two tiers, two attributes or two environments would.

        In long or reordered paraphrases that happens by chance, so there only two qualifiers of one word count.
        """
        places = self._slots(0) & self._slots(1)
        one, other = (claim.subject & SETTINGS for claim in self.claims)
        if (one and other and one - other and other - one) or any(kind == "before" for kind, _ in places):
            return True
        return (bool(places) and self.least_own <= 2 and self.is_parallel) or bool(
            (one ^ other) and max(map(len, self.own)) <= 2
        )

    @property
    def is_parallel(self) -> bool:
        """The shared words come in the same order, and both claims start with one of them or neither does."""
        one, other = (
            list(dict.fromkeys(w.stem for w in claim.words if w.stem in self.shared)) for claim in self.claims
        )
        return one == other and len({claim.words[0].stem in self.shared for claim in self.claims}) == 1

    @property
    def shares_phrase(self) -> bool:
        """Two shared words stand together in both."""
        one, other = (
            {frozenset([word.previous, word.stem]) for word in claim.words if word.link != ","} for claim in self.claims
        )
        return any(phrase <= self.shared for phrase in one & other)

    @property
    def is_special_case(self) -> bool:
        """One says just what the other does, of a narrower thing."""
        return any(self.qualifiers(side) and len(self.own[side]) == 1 and not self.own[1 - side] for side in (0, 1))


def _names(claim: Claim, other: Claim) -> frozenset[str]:
    return claim.names - other.subject


def _is_respelling(one: str, other: str) -> bool:
    """As Postgres is of PostgreSQL, and `worker1` is not of `worker12`."""
    short, long = sorted((one, other), key=len)
    return len(short) > 4 and long.startswith(short) and long.isalpha()


def _is_one_choice(claim: Claim, names: frozenset[str]) -> bool:
    """One name, perhaps of several words, and not the doer: "`a` calls the parser" says nothing against `b`."""
    starts = [word for word in claim.words if word.stem in names and not (word.previous in names and not word.link)]
    is_doer = claim.words[0].stem in names and bool(re.match(r"`[^`]+` (?!is\b)", claim.text))
    return len(starts) == 1 and not is_doer


def _followers(one: Claim, other: Claim) -> set[str]:
    shared = one.subject & other.subject
    return {word.stem for word in (*one.words, *other.words) if word.previous in shared and not word.link}


def _values_differ(one: Claim, other: Claim) -> bool:
    # An amount that both state, such as a year, is part of the subject.
    common = set(one.quantities) & set(other.quantities)
    pairs = [
        (a, b)
        for a in set(one.quantities) - common
        for b in set(other.quantities) - common
        if a.dimension == b.dimension
    ]
    if not pairs or not all(a.excludes(b) for a, b in pairs) or one.is_ban or other.is_ban:
        return False
    names = _names(one, other), _names(other, one)
    spellings = frozenset(name for a in names[0] for b in names[1] if _is_respelling(a, b) for name in (a, b))
    if names[0] - spellings and names[1] - spellings:
        return False
    overlap = _Overlap(one, other, MEASURES | spellings)
    if overlap.is_contrast or overlap.is_special_case:
        return False
    # In "3 attempts" the unit says what is counted, as one more shared word would.
    size = overlap.size + any(a.dimension == "tries" for a, _ in pairs) + bool(common)
    if size == 2:
        return overlap.least_own <= (3 if not overlap.is_parallel else 2 if overlap.shares_phrase else 0)
    return size > 2 and overlap.least_own <= size + 1


def _choices_differ(one: Claim, other: Claim) -> bool:
    if one.is_ban or other.is_ban or (one.quantities and other.quantities):
        return False
    first, second = _names(one, other), _names(other, one)
    if not (first and second) or any(a[:4] == b[:4] for a in first for b in second):
        return False
    overlap = _Overlap(one, other, (MEANS - (one.subject & other.subject)) | first | second)
    # A name before a shared word says which one is meant, as in "German customers".
    named = _Overlap(one, other, (one.subject | other.subject) - first - second)
    if overlap.is_contrast or overlap.is_special_case or named.qualifiers(0) or named.qualifiers(1):
        return False
    if not (_is_one_choice(one, first) and _is_one_choice(other, second)):
        return False
    if all(word.is_name for word in one.words if word.stem in overlap.shared):
        return False
    if overlap.size == 2:
        # "Monitor the database with X" gives X another job than "The database runs on Y".
        nouns = {
            word.stem for claim in (one, other) for word in claim.words if word.previous and word.link in ("", "of")
        }
        is_all_nouns = (overlap.own[0] | overlap.own[1]) <= nouns - _followers(one, other)
        is_reworded = 1 <= overlap.least_own <= 2 and not overlap.is_parallel
        return is_reworded or (overlap.least_own <= 1 and is_all_nouns)
    return overlap.size > 2 and overlap.least_own <= 2


def _forbids(ban: Claim, other: Claim) -> bool:
    if not ban.is_ban or not other.is_plainly_positive or not set(ban.quantities) <= set(other.quantities):
        return False
    if {"before", "after"} & {word.link for word in ban.words}:
        return False  # It bans an order of events, which we cannot read.
    overlap = _Overlap(ban, other, frozenset())
    own = overlap.own[0]
    if own & SETTINGS or _names(ban, other) or ban.negated in own - CONVEYING:
        return False
    if own and (overlap.is_contrast or (overlap.qualifiers(0) and not overlap.own[1])):
        return False
    if overlap.size > 2:
        return len(own) < overlap.size
    # With so little shared, the ban's one other word must not be where it applies: "no hashes in the response".
    is_scoped = any(word.stem in own and word.link in PREPOSITIONS for word in ban.words)
    is_close = not own or (len(own) == 1 and overlap.shares_phrase and not is_scoped and not overlap.qualifiers(0))
    # "Password attempts" are not passwords.
    is_compound = overlap.qualifiers(1) and _followers(ban, other) & overlap.own[1]
    return overlap.size == 2 and is_close and not is_compound


def clash(one: Claim, other: Claim) -> bool:
    return _values_differ(one, other) or _choices_differ(one, other) or _forbids(one, other) or _forbids(other, one)


@lru_cache(maxsize=4)
def find_conflicts(statements: tuple[str, ...]) -> tuple[Conflict, ...]:
    """Each statement is reported against at most one other."""
    owners: dict[Claim, int] = {}
    for index, statement in enumerate(statements):
        for claim in claims_in(statement):
            owners.setdefault(claim, index)
    conflicts: dict[int, Conflict] = {}
    for earlier, later in _candidates(list(owners)):
        if owners[earlier] != owners[later] and owners[later] not in conflicts and clash(earlier, later):
            is_close = len((earlier.subject ^ later.subject) - MEASURES - MEANS) <= 2
            conflicts[owners[later]] = Conflict(owners[earlier], owners[later], earlier.text, later.text, is_close)
    return tuple(conflicts.values())


def _candidates(claims: Sequence[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Claims clash only if one's subject is almost within the other's, so their rarest shared words find them."""
    holders: dict[str, list[int]] = {}
    for index, claim in enumerate(claims):
        for word in claim.subject:
            holders.setdefault(word, []).append(index)
    pairs: set[tuple[int, int]] = set()
    for index, claim in enumerate(claims):
        known = sorted((len(holders[word]), word) for word in claim.subject if len(holders[word]) > 1)
        for _, word in known[:2]:
            pairs.update(
                (min(index, rival), max(index, rival)) for rival in holders[word][:_MOST_RIVALS] if rival != index
            )
    return ((claims[first], claims[second]) for first, second in sorted(pairs))
