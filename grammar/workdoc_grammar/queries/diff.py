"""Computes the smallest text edits that turn one Plan into another."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from os.path import commonprefix

from workdoc_grammar.markdown.text import Span, TextEdit, bare
from workdoc_grammar.plan import Part, Plan


def edits_between(before: Plan, after: Plan, *, typed_at: int | None = None) -> list[TextEdit]:
    """In document order, and all in `before`'s positions.

    Forks look alike, so the smallest edits may turn one into another. The one at line `typed_at` is kept as it is.
    """
    cuts = [(0, 0), *_around_fork(before, after, typed_at), (len(before.parts), len(after.parts))]
    return [
        edit
        for (start, new_start), (end, new_end) in pairwise(cuts)
        for index, old, new in _changed_runs(before.parts[start:end], after.parts[new_start:new_end])
        for edit in _line_edits(before.starts[start + index], _lines(old), _lines(new))
    ]


def _around_fork(before: Plan, after: Plan, line: int | None) -> list[tuple[int, int]]:
    """Where the fork at this line starts and ends among the parts of each, if it is still asked."""
    if line is None or not (fork := before.fork_at(line)):
        return []
    index = before.index_at(line)
    is_ended = (last := before.parts[index].section.lines[-1]) != bare(last)  # Or no line can be added below it.
    for place in sorted(range(len(after.parts)), key=lambda each: abs(each - index)):
        if (other := after.parts[place].fork) and other.title == fork.title:
            return [(index, place), (index + 1, place + 1)] if is_ended else [(index, place)]
    return []


def _changed_runs(old: Sequence[Part], new: Sequence[Part]) -> Iterator[tuple[int, Sequence[Part], Sequence[Part]]]:
    """What lies between the parts that both snapshots share."""
    places = {part.section: index for index, part in enumerate(old)}
    shared = [(places[part.section], index) for index, part in enumerate(new) if part.section in places]
    old_start = new_start = 0
    for old_end, new_end in [*shared, (len(old), len(new))]:
        if old_end < old_start:
            continue
        if old_end - old_start == new_end - new_start:
            for offset in range(old_end - old_start):
                yield old_start + offset, [old[old_start + offset]], [new[new_start + offset]]
        else:
            yield old_start, old[old_start:old_end], new[new_start:new_end]
        old_start, new_start = old_end + 1, new_end + 1


def _lines(parts: Sequence[Part]) -> list[str]:
    return [line for part in parts for line in part.section.lines]


def _line_edits(first: int, old: list[str], new: list[str]) -> Iterator[TextEdit]:
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        # Changed lines pair up one to one, so that a new marker replaces the old marker and no more.
        while start < end and new_start < new_end:
            yield _within_line(first + start, old[start], new[new_start])
            start, new_start = start + 1, new_start + 1
        if start == end == len(old) and old and old[-1] == bare(old[-1]) and new_start < new_end:
            last = first + end - 1
            yield TextEdit(Span(last, len(old[-1]), last, len(old[-1])), "".join(new[new_start:new_end]))
        elif start < end or new_start < new_end:
            yield TextEdit(Span(first + start, 0, first + end, 0), "".join(new[new_start:new_end]))


def _within_line(line: int, old: str, new: str) -> TextEdit:
    old_text, new_text = bare(old), bare(new)
    prefix = len(commonprefix([old_text, new_text]))  # noqa: RUF071 - characters, not a path
    if old[len(old_text) :] != new[len(new_text) :]:
        end = (line, len(old)) if old == old_text else (line + 1, 0)
        return TextEdit(Span(line, prefix, *end), new[prefix:])
    suffix = len(commonprefix([old_text[prefix:][::-1], new_text[prefix:][::-1]]))  # noqa: RUF071
    return TextEdit(Span(line, prefix, line, len(old_text) - suffix), new_text[prefix : len(new_text) - suffix])
