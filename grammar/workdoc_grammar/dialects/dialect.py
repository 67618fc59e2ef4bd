"""What can be said of a tool, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import digits
from typing import Literal, NamedTuple

StepState = Literal["pending", "in_progress", "done", "skipped"]
MARKS: dict[StepState, str] = {"pending": " ", "in_progress": "/", "done": "x", "skipped": "-"}

StepSource = Literal["todos", "boxes", "numbered", "any numbered heading"]
"""`numbered` means the steps that we would find in a plan of our own."""


class Fingerprint(NamedTuple):
    """What gives a tool's plan away, wherever it lies. Every field that is set must hold."""

    words: tuple[str, ...] = ("",)
    """A text with none of these, in lower case, is turned away unparsed."""
    title: str | None = None
    """A pattern for the start of its title."""
    banner: str | None = None
    """A pattern for a quoted line near its top."""
    headings: frozenset[str] = frozenset()
    """Headings that it has, in lower case."""
    line_start: str | None = None
    has_boxes: bool = False
    has_todos: bool = False
    has_no_input: bool = False


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    tool: str
    path: str | None = None
    """A pattern for where the tool keeps its plans, in lower case."""
    fingerprint: Fingerprint | None = None
    marks: Mapping[StepState, str] = field(default_factory=lambda: MARKS)
    """The boxes that its own tooling understands, and so the only ones that we write."""
    also_reads: Mapping[str, StepState] = field(default_factory=lambda: {"~": "in_progress"})
    steps: tuple[StepSource, ...] = ("todos", "boxes", "numbered")
    """Where its steps are looked for. The first source that has any counts."""
    home_folder: str | None = None
    """Where, below the user's home, it keeps the plans of all projects."""
    may_be_a_workdoc: bool = False
    """Its agent writes plans freely, so one that has forks of its own is ours."""
    is_foreign: bool = True
    needs_approval: bool = False
    """Its project holds every step until the plan is approved."""
    has_optional_steps: bool = False
    """A star after a box says that the work is done without it."""
    tags: str = digits
    """What is no box though it stands in brackets, as the citation `[1]` is not."""

    @cached_property
    def gated(self) -> "Dialect":
        return self if self.needs_approval else replace(self, needs_approval=True)

    @cached_property
    def states(self) -> dict[str, StepState]:
        """What each box that it defines means. Any other is pending."""
        return {**self.also_reads, **{mark: state for state, mark in self.marks.items()}, "X": "done"}

    def state_of(self, mark: str | None) -> StepState | None:
        return None if mark is None or mark in self.tags else self.states.get(mark, "pending")
