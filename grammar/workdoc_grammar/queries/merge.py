"""Joins two texts of a plan that began as one. Neither side loses a line, and ours stay in their own section."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from workdoc_grammar.markdown.text import bare, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import as_asked
from workdoc_grammar.threads.forks.fork import Fork

_LEAST_LIKENESS = 0.6
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese put no spaces between words."""
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_PHRASE = re.compile(rf" |[{_UNSPACED}]{{5}}")
_LONG_WORD = re.compile(r"\w{5}")
_MOST_PAIRS = 2500
_MOST_LINES_COMPARED_IN_FULL = 2000


class Merged(NamedTuple):
    text: str
    clashes: list[int]
    """The lines at which both sides had changed the same text, and where both versions now stand."""


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]
    is_ours: bool


def merge(base: Plan, ours: Plan, theirs: Plan) -> Merged:
    """In the order of `theirs` and the line ends of `ours`, whose version comes first.

    Forks look alike line by line, so sections are paired first. One that only we still have stays whole.
    """
    old, other = _sections(base), _sections(theirs)
    ours_in = _our_hunks(base, ours)
    partners = section_partners(base, theirs)
    # What they added stands below the section that it follows, where it meets the same addition of ours.
    added: dict[int, list[str]] = defaultdict(list)
    order, above = [], -1
    for index, lines in enumerate(other):
        if index in partners:
            order.append(above := partners[index])
        else:
            added[above] += lines
    for index in sorted(set(range(len(old))) - set(order)):
        order.insert(order.index(index - 1) + 1 if index else 0, index)
    theirs_for = {own: other[index] for index, own in partners.items()}
    result, clashes = list(added[-1]), []
    for index in order:
        lines, hunks = old[index], ours_in[index]
        if index in theirs_for:
            hunks = hunks + _hunks(lines, theirs_for[index], is_ours=False)
            hunks += [_Hunk(len(lines), len(lines), added[index], False)] if added[index] else []
            lines, own = _joined(lines, _with_one_heading(lines, hunks) if base.parts[index].fork else hunks)
        else:
            lines, own = (kept := _applied(lines, 0, len(lines), hunks) if hunks else []), [0] if kept else []
        clashes += [len(result) + line for line in own]
        result += lines
    is_ended = not ours.line_count or bare(last := ours.line(ours.line_count - 1)) != last
    return Merged(ours.newline.join(result) + (ours.newline if result and is_ended else ""), clashes)


def _sections(plan: Plan) -> list[list[str]]:
    return [[bare(line) for line in part.section.lines] for part in plan.parts]


def _our_hunks(base: Plan, ours: Plan) -> dict[int, list[_Hunk]]:
    """By section of `base`, in its positions. Typing is local, so our side needs no pairing."""
    found: dict[int, list[_Hunk]] = defaultdict(list)
    old, new = ([bare(line) for line in split_lines(plan.text)] for plan in (base, ours))
    for start, end, lines, _ in _hunks(old, new, is_ours=True):
        first = base.index_at(start - 1 if start == end else start)
        for index in range(first, max(base.index_at(end - 1), first) + 1):
            top, bottom = base.starts[index : index + 2]
            own = lines if index == first else []
            found[index].append(_Hunk(max(start, top) - top, min(end, bottom) - top, own, True))
    return found


def section_partners(base: Plan, theirs: Plan) -> dict[int, int]:
    """For each section of `theirs` that was there before, its index in `base`."""
    partners: dict[int, int] = {}
    names: list[Callable[[Plan], list[Hashable]]] = [_by_questions, _by_text, _by_title, _by_options, _by_place]
    for name in names:
        free: dict[Hashable, list[int]] = defaultdict(list)
        taken = set(partners.values())
        for index, key in enumerate(name(base)):
            if key is not None and index not in taken:
                free[key].append(index)
        for index, key in enumerate(name(theirs)):
            if index not in partners and free.get(key):
                partners[index] = free[key].pop(0)
    for _, index, own in sorted(_alike(base, theirs, partners), reverse=True):
        if -index not in partners and -own not in partners.values():
            partners[-index] = -own
    return partners


def _by_questions(plan: Plan) -> list[Hashable]:
    asked: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for thread in plan.threads:
        if thread.kind != "comment":
            asked[plan.index_at(plan.line_of(thread))] += (as_asked(thread),)
    return [asked.get(index) for index in range(len(plan.parts))]


def _by_text(plan: Plan) -> list[Hashable]:
    return list(map(tuple, _sections(plan)))


def _by_title(plan: Plan) -> list[Hashable]:
    return [part.section.headings[0].title if part.section.headings else "" for part in plan.parts]


def _by_options(plan: Plan) -> list[Hashable]:
    """Finds a fork whose title has been reworded."""
    return [part.fork and _options_key(part.fork) for part in plan.parts]


def _options_key(fork: Fork) -> Hashable:
    """Single words count only with the fork's number. Short ones, such as Yes and No, could answer any question."""
    texts = tuple(each.text for each in fork.options)
    if any(map(_PHRASE.search, texts)):
        return texts
    return (fork.number, texts) if any(map(_LONG_WORD.search, texts)) else None


def _by_place(plan: Plan) -> list[Hashable]:
    """Finds the plan's opening section, whatever its title has become."""
    return ["opening"] if plan.parts and not any(plan.index_at(plan.line_of(each)) == 0 for each in plan.forks) else []


def _alike(base: Plan, theirs: Plan, partners: dict[int, int]) -> Iterator[tuple[float, int, int]]:
    """How alike each pair of the sections that are left is, with their indexes negated, so that earlier ones win."""
    old, new = set(range(len(base.parts))) - set(partners.values()), set(range(len(theirs.parts))) - set(partners)
    for own in old if len(old) * len(new) <= _MOST_PAIRS else ():
        for index in new:
            one, other = _words(base, own), _words(theirs, index)
            likeness = len(one & other) / max(len(one), len(other), 1)
            if likeness >= _LEAST_LIKENESS:
                yield likeness, -index, -own


def _words(plan: Plan, index: int) -> set[str]:
    """Of a fork, only those of its question and options: the rest reads much the same in every fork."""
    part = plan.parts[index]
    texts = [part.fork.title, *(each.text for each in part.fork.options)] if part.fork else part.section.lines
    return {word for text in texts for word in _WORD.findall(text.casefold())}


def _hunks(old: list[str], new: list[str], *, is_ours: bool) -> list[_Hunk]:
    """What both begin and end with is left out first, so that a change is found where it was made."""
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    tail = next((index for index in range(most - head) if old[-1 - index] != new[-1 - index]), most - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    changes = SequenceMatcher(None, old, new, autojunk=len(old) > _MOST_LINES_COMPARED_IN_FULL).get_opcodes()
    return [_Hunk(head + start, head + end, new[a:b], is_ours) for tag, start, end, a, b in changes if tag != "equal"]


def _with_one_heading(old: list[str], hunks: list[_Hunk]) -> list[_Hunk]:
    """Two headings would make two forks, so they are joined word by word: our marker, say, with their number."""
    both = [hunk for hunk in hunks if hunk.start == 0 < hunk.end and hunk.lines]
    if len(both) < 2:
        return hunks
    words = old[0].split(" ")
    changes = [each for hunk in both for each in _hunks(words, hunk.lines[0].split(" "), is_ours=hunk.is_ours)]
    heading, clashes = _joined(words, changes)
    if clashes:
        return hunks
    below = [_Hunk(1, hunk.end, hunk.lines[1:], hunk.is_ours) for hunk in both if hunk.end > 1 or hunk.lines[1:]]
    return [_Hunk(0, 1, [" ".join(heading)], True), *below, *(hunk for hunk in hunks if hunk not in both)]


def _joined(old: list[str], hunks: list[_Hunk]) -> tuple[list[str], list[int]]:
    result: list[str] = []
    clashes, position = [], 0
    for group in _overlapping(sorted(hunks, key=lambda hunk: hunk[:2])):
        start, end = group[0].start, max(hunk.end for hunk in group)
        result += old[position:start]
        sides = [[hunk for hunk in group if hunk.is_ours == is_ours] for is_ours in (True, False)]
        first, last = (_applied(old, start, end, side) for side in (sides[0] or sides[1], sides[1] or sides[0]))
        if first != last:
            clashes.append(len(result))
        result += first if first == last else _both(first, last)
        position = end
    return [*result, *old[position:]], clashes


def _overlapping(hunks: list[_Hunk]) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    for hunk in hunks:
        if groups and any(hunk.start < each.end or hunk[:2] == each[:2] for each in groups[-1]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _applied(old: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    lines = []
    for hunk in hunks:
        lines += [*old[start : hunk.start], *hunk.lines]
        start = hunk.end
    return [*lines, *old[start:end]]


def _both(ours: list[str], theirs: list[str]) -> list[str]:
    """What the two have in common stands once."""
    lines = []
    for tag, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        lines += ours[a:b] if tag == "equal" else [*ours[a:b], *theirs[c:d]]
    return lines
