"""Joins two branches' versions of a stretch of text block by block, so that what hangs on a block stays with it."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from workdoc_grammar.layout.pieces import pieces_of
from workdoc_grammar.layout.row_reader import TICK_DATE
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import content_end, one_line, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.queries.conflicts import UnmendableError, Version

_BOX = pattern(r"(\s*(?:[-*+]|\d{1,9}[.)]|#{1,6})\s+)\[([ xX/~-])\]")
_NUMBER = pattern(r"(?:[-*+] )?\W*(T?\d[\w.]*)")
_EVIDENCE = pattern(r"[\s*_+-]*evidence[*_]*:[\s*_]*(?P<failed>failed\b)?", re.I)
_MARKER = pattern(r"[❗✅]\ufe0f?")
_PROGRESS = " /x"
_LEAST_LIKENESS = 0.6
_ONLY_EVER_ADDED = ("comment", "evidence", "verdict", "rule")


@dataclass
class Block:
    """A paragraph, list item, comment or the like, with its comments and whatever is nested in it."""

    kind: str
    lines: Sequence[str]
    gap: Sequence[str]
    """The blank lines above it."""
    above: str
    """The line above those."""
    origin: int
    is_step: bool = False
    children: list["Block"] = field(default_factory=list)

    @property
    def box(self) -> str | None:
        found = _BOX.match(self.lines[0])
        return found[2].lower() if found else None

    @property
    def key(self) -> str:
        """Its text without what marks progress."""
        text = "".join(self.lines)
        if self.kind in ("fence", "other"):
            return text.rstrip()
        if self.kind == "comment":
            return wording(_MARKER.sub("", text, count=1))
        return one_line(TICK_DATE.sub("", _BOX.sub(r"\1", text, count=1)) if self.box else text)

    @property
    def whole(self) -> tuple[object, ...]:
        return self.key, self.box, [each.whole for each in self.children]

    @property
    def name(self) -> str:
        return f"“{shorten(self.key.lstrip('-*+# '), 40)}”"


class Gap(NamedTuple):
    """The indexes of what only one side has, and then of the next thing that both have."""

    ours: range
    theirs: range
    shared: tuple[int, int] | None


def blocks_of(version: Version, index: int, start: int = 0, end: int | None = None) -> list[Block]:
    """The blocks between two lines of the section at `index`."""
    plan = version.plan
    section, at = plan.parts[index].section, plan.starts[index]
    lines, end = section.lines, len(section.lines) if end is None else end
    kinds: dict[int, str] = {piece.start: piece.kind for piece in pieces_of(section)}
    kinds |= {span.line: "comment" for span, _ in section.comments if span.line in section.comment_lines}
    first = next((line for line in range(start, end) if lines[line].strip()), end)
    starts = sorted({first, end, *(line for line in kinds if first <= line < end)})
    top: list[Block] = []
    nest: list[Block] = []
    for line, following in pairwise(starts):
        gap, kind = content_end(lines, start, line), kinds.get(line, "paragraph")
        if kind in ("item", "paragraph") and _EVIDENCE.match(lines[line]):
            kind = "evidence"
        elif kind != "comment" and any(at + line in each.lines for each in plan.work.approvals):
            kind = "verdict"
        own, step = lines[line : content_end(lines, line, following)], plan.work.step_at(at + line)
        block = Block(kind, own, lines[gap:line], plan.line(at + gap - 1), version.origins[at + line])
        block.is_step = bool(step and step.line == at + line)
        while kind != "comment" and nest and not (_is_item(nest[-1]) and _margin(nest[-1]) < _margin(block)):
            nest.pop()
        (nest[-1].children if nest else top).append(block)
        nest += [] if kind == "comment" else [block]
    return top


def _is_item(block: Block) -> bool:
    return block.kind == "item" or block.lines[0].lstrip().startswith(("- ", "* ", "+ "))


def _margin(block: Block) -> int:
    return len(block.lines[0]) - len(block.lines[0].lstrip())


def _walked(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _walked(block.children)


def written(blocks: Sequence[Block], newline: str, *, above: str = "") -> list[str]:
    """Blocks that were not neighbours get a blank line between them, unless they are items of a list."""
    lines: list[str] = []
    last: Block | None = None
    for block in _walked(blocks):
        previous = lines[-1] if lines else above
        is_listed = last and ((_is_item(last) and _is_item(block)) or last.kind == block.kind == "row")
        is_new_neighbour = previous.strip() and previous.strip() != block.above.strip()
        needs_room = is_new_neighbour and not is_listed and (not last or last.kind != "heading")
        lines += [*(block.gap or [newline] * bool(needs_room)), *block.lines]
        last = block
    return lines


def without_comments(blocks: Sequence[Block]) -> list[Block]:
    return [replace(each, children=without_comments(each.children)) for each in blocks if each.kind != "comment"]


def numbered(keys: Iterable[Hashable]) -> list[Hashable]:
    """Makes keys that repeat distinct."""
    seen: Counter[Hashable] = Counter()
    found: list[Hashable] = []
    for key in keys:
        seen[key] += 1
        found.append((key, seen[key]))
    return found


def gaps(pairs: Iterable[tuple[int, int]], sizes: tuple[int, int], origins: Sequence[int]) -> Iterator[Gap]:
    """Walks two lists along the `pairs` of indexes that they share. `origins` are the lines of the first."""
    one = other = 0
    for pair in sorted(pairs):
        if pair[1] < other:
            raise UnmendableError("the branches have this text in different orders", origins[pair[0]])
        yield Gap(range(one, pair[0]), range(other, pair[1]), pair)
        one, other = pair[0] + 1, pair[1] + 1
    yield Gap(range(one, sizes[0]), range(other, sizes[1]), None)


def join(ours: Sequence[Block], theirs: Sequence[Block], base: Sequence[Block] | None) -> list[Block]:
    """With no `base`, only what is never taken out of a plan counts as added."""
    old = {each.key: each for each in base or ()}
    result: list[Block] = []
    for gap in gaps(_pairs(ours, theirs, old), (len(ours), len(theirs)), [each.origin for each in ours]):
        runs = [[side[at] for at in own] for side, own in ((ours, gap.ours), (theirs, gap.theirs))]
        _require_no_rewording(runs, [*ours, *theirs], base)
        result += _in_order(*([each for each in run if not _was_removed(each, old)] for run in runs))
        if gap.shared:
            one, other = ours[gap.shared[0]], theirs[gap.shared[1]]
            was = old.get(one.key) or old.get(other.key)
            below = None if base is None else was.children if was else []
            result.append(replace(_joined(one, other, was), children=join(one.children, other.children, below)))
    return result


def _pairs(ours: Sequence[Block], theirs: Sequence[Block], old: dict[str, Block]) -> list[tuple[int, int]]:
    places = {key: at for at, key in enumerate(numbered(each.key for each in theirs))}
    pairs = {at: places[key] for at, key in enumerate(numbered(each.key for each in ours)) if key in places}
    free = sorted(set(range(len(theirs))) - set(pairs.values()))
    for at, one in enumerate(ours):
        if at not in pairs and (later := [each for each in free if _is_later_form(one, theirs[each], old)]):
            pairs[at] = later[0]
            free.remove(later[0])
    return list(pairs.items())


def _is_later_form(one: Block, other: Block, old: dict[str, Block]) -> bool:
    """Whether one branch went on with this comment, or reworded this block, and the other did not."""
    if one.kind != other.kind:
        return False
    if one.kind == "comment":
        said = ([wording(line) for line in each.lines[1:]] for each in (one, other))
        starts = {replace(each, lines=each.lines[:1]).key for each in (one, other)}
        return len(starts) == 1 and all(a == b for a, b in zip(*(filter(None, each) for each in said), strict=False))
    if one.kind in _ONLY_EVER_ADDED or (one.key in old) == (other.key in old):
        return False
    if one.is_step and _number(one):
        return _number(one) == _number(other)
    return SequenceMatcher(None, one.key.split(), other.key.split()).ratio() >= _LEAST_LIKENESS


def _number(block: Block) -> str | None:
    return found[1] if (found := _NUMBER.match(block.key)) else None


def _joined(one: Block, other: Block, was: Block | None) -> Block:
    if one.kind == "comment":
        return max(one, other, key=lambda each: (len(each.key), "✅" not in each.lines[0]))
    boxed = one if one.box == other.box else _further(one, other, was)
    if one.key == other.key:
        return boxed
    reworded = other if was and one.key == was.key else one
    if reworded.box == boxed.box:
        return reworded
    raise UnmendableError(f"one branch reworded {reworded.name}, and the other changed its box", one.origin)


def _further(one: Block, other: Block, was: Block | None) -> Block:
    if was and was.box in (one.box, other.box):
        return other if was.box == one.box else one
    if one.is_step and {one.box, other.box} <= set(_PROGRESS):
        return max(one, other, key=lambda each: _PROGRESS.index(each.box or " "))
    raise UnmendableError(f"the branches differ on the box of {one.name}", one.origin)


def _require_no_rewording(runs: list[list[Block]], present: Sequence[Block], base: Sequence[Block] | None) -> None:
    old, kept = {each.key for each in base or ()}, {each.key for each in present}
    ours, theirs = ([each for each in run if each.kind not in _ONLY_EVER_ADDED and each.key not in old] for run in runs)
    if not (new := [*ours, *theirs]):
        return
    if base is None:
        what = "word this differently" if ours and theirs else f"differ in {new[0].name}, which one may have removed"
        raise UnmendableError(f"the branches {what}", new[0].origin)
    for gone in (each for each in base if each.key not in kept and each.kind not in _ONLY_EVER_ADDED):
        if gone.kind in {each.kind for each in new}:
            raise UnmendableError(f"both branches changed {gone.name}", new[0].origin)
    taken = {_number(each) for each in ours if each.is_step} - {None}
    if same := next((each for each in theirs if each.is_step and _number(each) in taken), None):
        raise UnmendableError(f"both branches added a step {str(_number(same)).rstrip('.')}", same.origin)


def _was_removed(block: Block, old: dict[str, Block]) -> bool:
    """For a block that only one side has. Comments and verdicts stay whatever the other did."""
    if block.key not in old or block.kind in ("comment", "verdict", "rule"):
        return False
    if block.whole != old[block.key].whole:
        raise UnmendableError(f"one branch removed {block.name}, and the other added to it", block.origin)
    return True


def _in_order(ours: list[Block], theirs: list[Block]) -> list[Block]:
    """What is about the block above comes first. The last record counts, so the side that ends in a no comes last."""
    runs, result = sorted([ours, theirs], key=_rank), []
    for kinds in (("comment",), _ONLY_EVER_ADDED):
        for run in runs:
            while run and run[0].kind in kinds:
                result.append(run.pop(0))
    return [*result, *runs[0], *runs[1]]


def _rank(run: list[Block]) -> tuple[bool, bool]:
    records = [each.key for each in run if each.kind in ("evidence", "verdict")] or [""]
    evidence = _EVIDENCE.match(records[-1])
    says_no = evidence["failed"] if evidence else records[-1].startswith(("Changes requested", "Rejected"))
    return not records[0].startswith(("Revised on", "Answered on")), bool(says_no)
