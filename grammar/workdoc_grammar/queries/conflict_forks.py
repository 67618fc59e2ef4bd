"""Joins two branches' versions of one fork. Every answer stays, and differing ones follow each other."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.queries.conflict_blocks import Block, blocks_of, join, without_comments, written
from workdoc_grammar.queries.conflicts import UnmendableError, Version
from workdoc_grammar.threads.answers import read_answer
from workdoc_grammar.threads.forks.fork import Fork, Slot
from workdoc_grammar.threads.supersession import split_marks

Doubt = Literal["answers", "question"]
"""Why a fork must be asked again: its answers differ, or its question changed under one."""


class ForkIn(NamedTuple):
    """A fork, and where it is in one version."""

    version: Version
    part: int
    fork: Fork

    def blocks(self, start: int, end: int | None = None) -> list[Block]:
        return blocks_of(self.version, self.part, start, end)

    def room_above(self, end: int) -> Sequence[str]:
        lines = self.fork.section.lines
        return lines[content_end(lines, 1, end) : end]

    @property
    def edges(self) -> list[int]:
        """The first line of each slot, and of what follows the last."""
        fork = self.fork
        return [*(slot.line for slot in fork.slots), len(fork.section.lines) if fork.rule is None else fork.rule]

    @property
    def question(self) -> list[Block]:
        return self.blocks(self.fork.heading.end, self.edges[0])

    @property
    def notes(self) -> list[Block]:
        """Its rule, and what is below that."""
        return self.blocks(self.edges[-1])

    def slot(self, index: int) -> list[Block]:
        return self.blocks(*self.edges[index : index + 2])


def question_of(fork: Fork) -> tuple[str, str]:
    end = fork.slots[0].line if fork.slots else fork.end
    return wording(fork.title), wording(fork.section.own_text(fork.heading.end, end))


def join_forks(ours: ForkIn, theirs: ForkIn, base: ForkIn | None) -> tuple[list[str], Doubt | None]:
    origin = ours.version.origins[ours.version.plan.starts[ours.part]]
    if ours.fork.number != theirs.fork.number:
        raise UnmendableError(f"the branches give {ours.fork.name} different numbers", origin)
    questions = question_of(ours.fork), question_of(theirs.fork)
    is_reworded = questions[0] != questions[1]
    if is_reworded and not (base and question_of(base.fork) in questions):
        raise UnmendableError(f"the branches word {ours.fork.name} differently", origin)
    ahead = _ahead(ours, theirs)
    lead = ahead or ours
    titled = (theirs if base and question_of(base.fork) == questions[0] else ours) if is_reworded else lead
    newline, heading = ours.version.plan.newline, titled.fork.section.lines[: titled.fork.heading.end]
    blocks = join(ours.question, theirs.question, base.question if base else None)
    blocks += _slots(ours, theirs, ahead)
    lines = [*heading, *written(blocks, newline, above=heading[-1])]
    if notes := join(ours.notes, theirs.notes, base.notes if base else None):
        lines += (ahead and ahead.room_above(ahead.edges[-1])) or [newline]
        lines += written(notes, newline)
    ending = max((each.room_above(len(each.fork.section.lines)) for each in (ours, theirs)), key=len)
    is_answered = any(each.fork.answer.text or each.fork.resolution for each in (ours, theirs))
    return [*lines, *ending], "answers" if not ahead else "question" if is_reworded and is_answered else None


def _is_blank(slot: Slot) -> bool:
    return slot.kind == "input" and read_answer(slot.source, (), None).kind == "empty"


def _covers(slot: Slot, other: Slot) -> bool:
    """Whether `slot` says all that `other` does. The date of a seal does not count."""
    if slot.kind != other.kind or _is_blank(other):
        return slot.kind == other.kind
    (words, marks), (others, other_marks) = (
        split_marks(each.source + (each.sealed.below if each.sealed else "")) for each in (slot, other)
    )
    return wording(words) == wording(others) and set(marks) >= set(other_marks)


def _ahead(ours: ForkIn, theirs: ForkIn) -> ForkIn | None:
    """The side whose slots go on from the other's. Of two that are level, it is the less settled."""
    ahead = [
        one
        for one, other in ((ours, theirs), (theirs, ours))
        if len(one.fork.slots) >= len(other.fork.slots) and all(map(_covers, one.fork.slots, other.fork.slots))
    ]
    return min(ahead, key=lambda each: each.fork.heading.marker is Marker.SETTLED, default=None)


def _slots(ours: ForkIn, theirs: ForkIn, ahead: ForkIn | None) -> list[Block]:
    one, other = (theirs, ours) if ahead is theirs else (ours, theirs)
    blocks: list[Block] = []
    shared = 0
    for slot, others in zip(one.fork.slots, other.fork.slots, strict=False):
        if not (_covers(slot, others) or _covers(others, slot)):
            break
        fuller, lesser = (one, other) if _covers(slot, others) else (other, one)
        # With the lesser as the base, it adds only its comments.
        blocks += join(fuller.slot(shared), lesser.slot(shared), without_comments(lesser.slot(shared)))
        shared += 1
    for side in (one, other):
        for index, slot in enumerate(side.fork.slots[shared:], shared):
            own = side.slot(index)
            is_spare = not ahead and slot is side.fork.slots[-1] and _is_blank(slot) and own == without_comments(own)
            blocks += [] if is_spare else own
    return blocks
