"""Compares two versions of a plan, by block and by word."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.contents import Content, contents
from workdoc_grammar.queries.fingerprint import content_digest

_LEAST_LIKENESS = 0.4
_MOST_PAIRS = 2500
_MANY_BLOCKS = 2000
_LIST_MARKS = pattern(r"^(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})\s+)+")
_STEP_NUMBER = pattern(r"(?<=[sS]tep)\d+")


class Asker(NamedTuple):
    """The comment, answer or request that a change was made for."""

    kind: str
    """`comment`, `fork`, `question`, `remark`, or `changes` for a request for changes."""
    ref: str
    text: str


class Words(NamedTuple):
    """A run of words in a word diff."""

    kind: Literal["same", "removed", "added"]
    text: str


class Difference(NamedTuple):
    """One block that was added, removed, changed or moved."""

    kind: Literal["added", "removed", "changed", "moved"]
    line: int
    """In the later text. For a block that is gone, about where it was."""
    old: Content | None
    new: Content | None

    @property
    def block(self) -> Content:
        block = self.new or self.old
        assert block
        return block

    @property
    def key(self) -> str:
        """The key under which its `Asker` is stored."""
        return digest(("" if self.new else "gone ") + self.block.key)

    @property
    def earlier_key(self) -> str | None:
        """The `key` of the change that wrote the block that this one changes."""
        return self.old and digest(self.old.key)

    @property
    def words(self) -> list[Words]:
        old, new = (block.text.split() if block else [] for block in (self.old, self.new))
        found = []
        for tag, start, end, new_start, new_end in _matcher(old, new).get_opcodes():
            if tag != "equal" and start < end:
                found.append(Words("removed", " ".join(old[start:end])))
            if new_start < new_end:
                found.append(Words("same" if tag == "equal" else "added", " ".join(new[new_start:new_end])))
        return found


def differences(before: Plan, after: Plan) -> list[Difference]:
    """The blocks that differ, in the order of `after`."""
    same = list(_equal_parts(before, after))
    old, new = contents(before, {index for index, _ in same}), contents(after, {index for _, index in same})
    opcodes = list(_opcodes(old, new))
    kept = [pair for tag, a, b, c, d in opcodes if tag == "equal" for pair in zip(old[a:b], new[c:d], strict=True)]
    runs = [(old[a:b], new[c:d], c) for tag, a, b, c, d in opcodes if tag != "equal"]
    gone: dict[str, list[Content]] = {}
    for block in (block for removed, _, _ in runs for block in removed):
        gone.setdefault(block.key, []).append(block)
    found = [
        Difference("changed", now.line, was, now)
        for was, now in kept
        if was.key != now.key or (was.text != now.text and _differ_in_signs(was, now, before, after))
    ]
    moved = set()
    for block in (block for _, added, _ in runs for block in added):
        if gone.get(block.key):
            found.append(Difference("moved", block.line, gone[block.key].pop(0), block))
            moved |= {id(found[-1].old), id(block)}
    for removed, added, place in runs:
        line = new[min(place, len(new) - 1)].line if new else 0
        found += _paired([b for b in removed if id(b) not in moved], [b for b in added if id(b) not in moved], line)
    return sorted(found, key=lambda difference: (difference.line, difference.new is not None))


def _opcodes(old: list[Content], new: list[Content]) -> Iterator[tuple[str, int, int, int, int]]:
    """As difflib gives them. It is slow on long texts, so those go section by section if they have the same ones."""
    sections = [[list(own) for _, own in groupby(blocks, lambda block: block.heading)] for blocks in (old, new)]
    was, now = ([own[0].heading for own in each] for each in sections)
    at, new_at = 0, 0
    for pair in zip(*sections, strict=True) if len(old) > _MANY_BLOCKS and was == now else [(old, new)]:
        # A block that only follows a renumbering is still the same block, so it anchors the comparison.
        one, other = ([_STEP_NUMBER.sub("", block.key) for block in blocks] for blocks in pair)
        for tag, a, b, c, d in SequenceMatcher(None, one, other, autojunk=len(one) > _MANY_BLOCKS).get_opcodes():
            yield tag, at + a, at + b, new_at + c, new_at + d
        at, new_at = at + len(one), new_at + len(other)


def unread_edits(read: Plan, now: Plan) -> list[Difference]:
    """What was typed since `read`, other than in a thread."""
    return [difference for difference in differences(read, now) if not difference.block.is_in_thread]


def added_spans(plan: Plan, edits: Iterable[Difference]) -> list[Span]:
    """Where in `plan` the runs of words are that those edits added."""
    spans = []
    for edit in edits:
        if edit.new and edit.kind != "moved":
            lines = range(edit.new.line, edit.new.end)
            words = [(line, word) for line in lines for word in re.finditer(r"\S+", plan.shown_line(line))]
            old = edit.old.text.split() if edit.old else []
            for tag, _, _, start, end in _matcher(old, [word[0] for _, word in words]).get_opcodes():
                if tag != "equal" and start < end:
                    (line, first), (end_line, last) = words[start], words[end - 1]
                    spans.append(Span(line, first.start(), end_line, last.end()))
    return spans


def _differ_in_signs(was: Content, now: Content, before: Plan, after: Plan) -> bool:
    """Whether they differ in spaces or signs that a key ignores and an approval covers, as in `rm -rf build /tmp`."""
    if content_digest(before) == content_digest(after):
        return False
    old, new = (content_digest(parse(_LIST_MARKS.sub("", block.text))) for block in (was, now))
    return old != new


def _equal_parts(before: Plan, after: Plan) -> Iterator[tuple[int, int]]:
    """Index pairs of the sections that both plans begin and end with, less one at each end as context."""
    old, new = ([part.section.lines for part in plan.parts] for plan in (before, after))
    shortest = min(len(old), len(new))
    head = next((index for index in range(shortest) if old[index] != new[index]), shortest)
    tail = next((index for index in range(shortest - head) if old[-1 - index] != new[-1 - index]), shortest - head)
    yield from ((index, index) for index in range(head - 1))
    yield from ((len(old) - 1 - index, len(new) - 1 - index) for index in range(tail - 1))


def _matcher(old: list[str], new: list[str]) -> "SequenceMatcher[str]":
    """Compares words, ignoring emphasis and a final full stop unless nothing else differs."""
    one, other = ([wording(f"a{word}")[1:].rstrip(".") for word in words] for words in (old, new))
    one, other = (old, new) if one == other else (one, other)
    return SequenceMatcher(None, one, other, autojunk=len(old) > 2000)


def _paired(removed: list[Content], added: list[Content], line: int) -> Iterator[Difference]:
    """Reports an added block that resembles a removed one as a change, and the rest as added or removed."""
    left = list(removed)
    for block in added:
        partner = None
        if left and len(removed) * len(added) <= _MOST_PAIRS:
            likeness, index = max((_likeness(old, block), -index) for index, old in enumerate(left))
            if likeness >= _LEAST_LIKENESS or len(removed) == len(added) == 1:
                partner = left.pop(-index)
        yield Difference("changed" if partner else "added", block.line, partner, block)
    yield from (Difference("removed", line, block, None) for block in left)


def _likeness(old: Content, new: Content) -> float:
    """The share of the shorter block's words that the other has too."""
    one, other = (set(comparable(block.text).split()) for block in (old, new))
    return len(one & other) / max(min(len(one), len(other)), 1)
