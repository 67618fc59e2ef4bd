"""The types that describe a tool's plan format. `tools.py` has a value for each tool."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import digits
from typing import Literal, NamedTuple

StepState = Literal["pending", "in_progress", "done", "skipped"]
MARKS: dict[StepState, str] = {"pending": " ", "in_progress": "/", "done": "x", "skipped": "-"}

StepSource = Literal[
    "todos", "headings", "leading headings", "boxes", "boxes of work", "numbered", "tables", "sections of work",
    "any numbered heading",
]  # fmt: skip
"""`headings` is a run of tasks or phases, which is `leading` unless boxes or a list give a better account of the work.

`boxes of work` leaves out acceptance criteria, and `numbered` means the steps that we would find in a plan of our own.
`sections of work` are numbered lists under looser names, such as "Migration plan".
"""
FREE_FORM: tuple[StepSource, ...] = (
    "todos", "leading headings", "boxes of work", "numbered", "tables", "sections of work"
)  # fmt: skip


class Fingerprint(NamedTuple):
    """The content by which a tool's plan is recognised at any path. Every field that is set must match."""

    words: tuple[str, ...] = ("",)
    """Lower-case phrases, which may be patterns after their first word. A text with none is rejected unparsed."""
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
    is_named_as_plan: bool = False
    """Other Markdown has the same signs, so its path must mark it as a plan too."""


@dataclass(frozen=True, eq=False)
class Dialect:
    """One tool's plan format: where its plans are, which checkboxes it uses, and where its steps are."""

    name: str
    tool: str
    path: str | None = None
    """A pattern for where the tool keeps its plans, in lower case."""
    fingerprint: Fingerprint | None = None
    beside: tuple[str, str] | None = None
    """The name of a file that is its plan, and that of the file which must lie beside it."""
    folder: str | None = None
    """A pattern for the folder whose documents are one piece of work: one has the decisions, and another the files."""
    notes: str | None = None
    """The name of a file in that folder which is no plan, but records decisions."""
    marks: Mapping[StepState, str] = field(default_factory=lambda: MARKS)
    """The checkbox marks that the tool understands, and so the only ones that we write."""
    also_reads: Mapping[str, StepState] = field(default_factory=lambda: {"~": "in_progress"})
    statuses: Mapping[StepState, str] = field(default_factory=dict)
    """The words that the tool looks for in a step's status."""
    steps: tuple[StepSource, ...] = FREE_FORM
    """Where its steps are looked for. The first source that has any counts."""
    home_folder: str | None = None
    """Where, below the user's home, it keeps the plans of all projects."""
    may_be_a_workdoc: bool = False
    """The tool has no fixed format, so a plan of its own that has forks is read as a workdoc."""
    is_foreign: bool = True
    needs_approval: bool = False
    """Its project holds every step until the plan is approved."""
    has_optional_steps: bool = False
    """A star after a checkbox marks the step as optional."""
    logs: tuple[str, ...] = ()
    """The headings, labels and keys of front matter under which its agent logs progress. No approval covers them."""
    tags: str = digits
    """Characters in brackets that are not checkbox marks, as in the citation `[1]`."""

    @cached_property
    def gated(self) -> "Dialect":
        return self if self.needs_approval else replace(self, needs_approval=True)

    @cached_property
    def states(self) -> dict[str, StepState]:
        """The step state for each checkbox mark. Any other mark means pending."""
        return {**self.also_reads, **{mark: state for state, mark in self.marks.items()}, "X": "done"}

    def state_of(self, mark: str | None) -> StepState | None:
        return None if mark is None or mark in self.tags else self.states.get(mark, "pending")
