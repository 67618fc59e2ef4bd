"""Counts a plan's steps section by section, so that a keystroke need not visit them all."""

from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.layout.passages import Run
from workdoc_grammar.work.step import Step


class Tally(NamedTuple):
    """Counts of steps, by state and by form."""

    total: int = 0
    skipped: int = 0
    done: int = 0
    """Without those whose check failed."""
    numbered_items: int = 0
    headings: int = 0
    zeros: int = 0
    ones: int = 0

    @property
    def counts_again(self) -> bool:
        """Whether the numbers start over. Any other number that stands twice is a slip."""
        return self.ones > 1 or self.zeros > 1


def tally_of(runs: Sequence[Run[Step]]) -> Tally:
    return Tally(*map(sum, zip(*(reading.read(_tally) for _, reading in runs), strict=True)))


def _tally(steps: Sequence[Step]) -> Tally:
    numbers = [step.number for step in steps]
    return Tally(
        len(steps),
        sum(step.state == "skipped" for step in steps),
        sum(step.state == "done" and not step.failures for step in steps),
        sum(step.row.number is not None for step in steps),
        sum(step.row.kind == "heading" for step in steps),
        numbers.count("0"),
        numbers.count("1"),
    )
