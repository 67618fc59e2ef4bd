"""Joins two texts that began as one. Neither side loses a line."""

from difflib import SequenceMatcher
from typing import NamedTuple

from workdoc_grammar.markdown.text import bare, split_lines


class Merged(NamedTuple):
    text: str
    clashes: list[int]
    """The lines at which both sides had changed the same text, and where both versions now stand."""


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]
    is_ours: bool


def merge(base: str, ours: str, theirs: str) -> Merged:
    """In the line ends of `ours`, whose version comes first."""
    old, mine, other = ([bare(line) for line in split_lines(text)] for text in (base, ours, theirs))
    hunks = sorted([*_hunks(old, mine, is_ours=True), *_hunks(old, other, is_ours=False)], key=lambda hunk: hunk[:2])
    result: list[str] = []
    clashes, position = [], 0
    for group in _overlapping(hunks):
        start, end = group[0].start, max(hunk.end for hunk in group)
        result += old[position:start]
        sides = [[hunk for hunk in group if hunk.is_ours == is_ours] for is_ours in (True, False)]
        first, last = (_applied(old, start, end, side) for side in (sides[0] or sides[1], sides[1] or sides[0]))
        if first != last:
            clashes.append(len(result))
        result += first if first == last else _both(first, last)
        position = end
    newline = "\r\n" if "\r\n" in ours else "\n"
    lines = [*result, *old[position:]]
    return Merged(newline.join(lines) + (newline if lines and ours[-1:] in "\r\n" else ""), clashes)


def _hunks(old: list[str], new: list[str], *, is_ours: bool) -> list[_Hunk]:
    changes = SequenceMatcher(None, old, new, autojunk=len(old) > 2000).get_opcodes()
    return [_Hunk(start, end, new[a:b], is_ours) for tag, start, end, a, b in changes if tag != "equal"]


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
