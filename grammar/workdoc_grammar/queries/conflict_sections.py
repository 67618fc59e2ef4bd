"""Pairs the sections of two branches' versions of a plan, and joins them. A fork that one added stays whole."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.markdown.text import content_end, shorten
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Part, Plan
from workdoc_grammar.queries.conflict_blocks import blocks_of, gaps, join, numbered, written
from workdoc_grammar.queries.conflict_forks import Doubt, ForkIn, join_forks, question_of
from workdoc_grammar.queries.conflicts import UnmendableError, Version, Versions
from workdoc_grammar.threads.forks.fork import GUEST_FORKS, Fork

_LAST = ("workrecord", "approval")
_WRITTEN_BY_US = (*_LAST, "forks", wording(GUEST_FORKS).casefold())


class Joined(NamedTuple):
    """One section of the result, and the sections that it came from."""

    lines: Sequence[str]
    ours: Part | None
    theirs: Part | None
    doubt: Doubt | None = None

    @property
    def parts(self) -> list[Part]:
        return [each for each in (self.ours, self.theirs) if each]

    @property
    def forks(self) -> list[Fork]:
        return [each.fork for each in self.parts if each.fork]


def join_sections(versions: Versions) -> list[Joined]:
    ours, theirs, was = versions
    base = Version(was, [0] * was.line_count) if was else None
    pairs = _pairs(ours.plan, theirs.plan, was)
    _require_answers_in_place(versions, pairs)
    sizes = len(ours.plan.parts), len(theirs.plan.parts)
    result: list[Joined] = []
    for gap in gaps(pairs.items(), sizes, [_origin(ours, at) for at in range(sizes[0])]):
        one = [Joined(part.section.lines, part, None) for part in _added(ours, gap.ours, was)]
        other = [Joined(part.section.lines, None, part) for part in _added(theirs, gap.theirs, was)]
        _require_distinct(versions, gap.ours, gap.theirs)
        result += _in_order(one, other)
        result += [_joined(ours, theirs, base, *gap.shared)] if gap.shared else []
    return result


def _origin(version: Version, index: int) -> int:
    return next(iter(version.origins[version.plan.starts[index] :]), 0)


def _title(part: Part) -> str:
    title = wording(part.section.headings[0].title).casefold() if part.section.headings else ""
    return title.removeprefix("[x]").removeprefix("[]").removeprefix("[/]")


def _name(part: Part) -> Hashable:
    return bool(part.fork), _title(part)


def _pairs(ours: Plan, theirs: Plan, base: Plan | None) -> dict[int, int]:
    old = {_name(part): part for part in base.parts} if base else {}

    def by_title(part: Part) -> Hashable:
        """Two new forks with one title are two questions."""
        return None if base and part.fork and _name(part) not in old else _name(part)

    names: list[Callable[[Part], Hashable]] = [lambda part: part.fork and question_of(part.fork), by_title]
    pairs: dict[int, int] = {}
    for name in names:
        one, other = (
            {at: key for at, part in enumerate(plan.parts) if at not in taken and (key := name(part))}
            for plan, taken in ((ours, set(pairs)), (theirs, set(pairs.values())))
        )
        places = dict(zip(numbered(other.values()), other, strict=True))
        pairs |= {at: places[key] for at, key in zip(one, numbered(one.values()), strict=True) if key in places}
    # A fork that one side retitled keeps its number.
    paired = set(pairs.values())
    free = {part.fork.number: at for at, part in enumerate(theirs.parts) if part.fork and at not in paired}
    for at, part in enumerate(ours.parts):
        number = part.fork.number if part.fork and at not in pairs else None
        if number and number in free and (_name(part) in old) != (_name(theirs.parts[free[number]]) in old):
            pairs[at] = free.pop(number)
    return pairs


def _index_in(base: Plan | None, *parts: Part) -> int | None:
    """Where the section was. Of several with its title, it is the one that has most of its lines."""
    names, lines = set(map(_name, parts)), {line for part in parts for line in part.section.lines}
    found = {at: part for at, part in enumerate(base.parts if base else ()) if _name(part) in names}
    return max(found, key=lambda at: len(lines.intersection(found[at].section.lines)), default=None)


def _joined(ours: Version, theirs: Version, base: Version | None, index: int, others: int) -> Joined:
    one, other = ours.plan.parts[index], theirs.plan.parts[others]
    if one.section.lines == other.section.lines:
        return Joined(one.section.lines, one, other)
    at = _index_in(base and base.plan, one, other)
    if base and at is not None and base.plan.parts[at].section.lines in (one.section.lines, other.section.lines):
        changed = other if base.plan.parts[at].section.lines == one.section.lines else one
        return Joined(changed.section.lines, one, other)
    if one.fork and other.fork:
        was = ForkIn(base, at, fork) if base and at is not None and (fork := base.plan.parts[at].fork) else None
        lines, doubt = join_forks(ForkIn(ours, index, one.fork), ForkIn(theirs, others, other.fork), was)
        return Joined(lines, one, other, doubt)
    old = None if not base else [] if at is None else blocks_of(base, at)
    blocks = join(blocks_of(ours, index), blocks_of(theirs, others), old)
    room = [each[content_end(each, 0, len(each)) :] for each in (one.section.lines, other.section.lines)]
    return Joined([*written(blocks, ours.plan.newline), *max(room, key=len)], one, other)


def _added(version: Version, indexes: range, base: Plan | None) -> Iterator[Part]:
    """Of the sections that only this side has, those that the other did not remove."""
    for index in indexes:
        part = version.plan.parts[index]
        name = f"“{shorten(part.section.headings[0].title, 40)}”" if part.section.headings else "the opening"
        if not base and not part.fork and _title(part) not in _WRITTEN_BY_US:
            raise UnmendableError(f"the branches differ in {name}, which one may have removed", _origin(version, index))
        if not base or (at := _index_in(base, part)) is None:
            yield part
        elif wording("".join(part.section.lines)) != wording("".join(base.parts[at].section.lines)):
            raise UnmendableError(f"one branch removed {name}, and the other changed it", _origin(version, index))
        elif part.section.comments or (part.fork and part.fork.words):
            raise UnmendableError(f"one branch removed {name}, which has your words", _origin(version, index))


def _require_distinct(versions: Versions, ours: range, theirs: range) -> None:
    """Refuses two sections that seem new, but may be two wordings of one."""
    present = {_name(part) for side in versions[:2] for part in side.plan.parts}
    gone = [part for part in versions.base.parts if _name(part) not in present] if versions.base else []
    for version, indexes in ((versions.ours, ours), (versions.theirs, theirs)):
        for index in indexes:
            part = version.plan.parts[index]
            if any((old.fork and old.fork.number) == (part.fork and part.fork.number) for old in gone):
                raise UnmendableError("both branches changed this heading", _origin(version, index))
    for index in () if versions.base else ours:
        one = versions.ours.plan.parts[index].fork
        if one and any(_may_be_one(one, versions.theirs.plan.parts[at].fork) for at in theirs):
            raise UnmendableError(f"the branches may be rewording {one.name}", _origin(versions.ours, index))


def _may_be_one(one: Fork, other: Fork | None) -> bool:
    if not other or one.number != other.number or question_of(one)[1] != question_of(other)[1]:
        return False
    is_described = bool(one.options and one.section.own_text(one.heading.end, one.options[0].line).strip())
    is_answered_alike = [slot.text for slot in one.slots] == [slot.text for slot in other.slots]
    return is_described or (bool(one.words) and is_answered_alike)


def _require_answers_in_place(versions: Versions, pairs: dict[int, int]) -> None:
    """An answer outside the markers may belong to two new forks, but not to an old fork and a different one."""
    ours, theirs = (dict(_answer_lines(side)) for side in versions[:2])
    paired = set(pairs.values())
    # Whole branches have no line in common, and give all their lines one origin.
    for line in sorted(ours.keys() & theirs.keys()) if len(set(versions.ours.origins)) > 1 else ():
        if pairs.get(ours[line]) != theirs[line] and (ours[line] in pairs or theirs[line] in paired):
            raise UnmendableError(f"git left it unclear which fork line {line + 1} belongs to", line)


def _answer_lines(version: Version) -> Iterator[tuple[int, int]]:
    """The origin of each line of an answer or a comment, and the index of its section."""
    for index, part in enumerate(version.plan.parts):
        slots = part.fork.inputs if part.fork else ()
        for line in {*part.section.comment_lines, *(at for slot in slots for at in range(slot.body, slot.end))}:
            if wording(part.section.lines[line]):
                yield version.origins[version.plan.starts[index] + line], index


def _in_order(ours: list[Joined], theirs: list[Joined]) -> list[Joined]:
    """What belongs under the heading above comes before either side's new headings, and the records come last."""

    def level(each: Joined) -> int:
        headings = each.parts[0].section.headings
        return headings[0].level if headings else 7

    result = []
    top = min(map(level, [*ours, *theirs]), default=0)
    for run in (ours, theirs):
        while run and (level(run[0]) > top or run[0].forks):
            result.append(run.pop(0))
    runs = [*ours, *theirs]
    if ours and theirs:
        runs.sort(key=lambda each: _LAST.index(title) if (title := _title(each.parts[0])) in _LAST else -1)
    return [*result, *runs]
