"""The table of tools."""

from collections.abc import Mapping
from typing import NamedTuple

from workdoc_grammar.work.step import MARKS, StepState

_TICKS: dict[StepState, str] = {"pending": " ", "done": "x"}


class Dialect(NamedTuple):
    name: str
    tool: str
    path: str | None = None
    """A pattern for where the tool keeps its plans."""
    marks: Mapping[StepState, str] = MARKS
    """The boxes that its own tooling understands, and so the only ones that we write."""
    also_reads: Mapping[str, StepState] = {"~": "in_progress"}
    numbers_steps: bool = True
    """Whether what is numbered is a step, in a plan with no boxes."""

    @property
    def is_foreign(self) -> bool:
        return self.name != "workdoc"

    @property
    def states(self) -> dict[str, StepState]:
        return {**self.also_reads, **{mark: state for state, mark in self.marks.items()}, "X": "done"}


_USUAL: dict[str, StepState] = {"/": "in_progress", "~": "in_progress", "-": "skipped"}

WORKDOC = Dialect("workdoc", "workdoc")
CLAUDE_CODE = Dialect("claude-code", "Claude Code", r"/\.claude/plans/")
SPEC_KIT = Dialect(
    "spec-kit", "spec-kit", r"/specs/\d{3,}-[^/]+/(?:spec|plan|tasks)\.md$", _TICKS, _USUAL, numbers_steps=False
)
KIRO = Dialect("kiro", "Kiro", r"/\.kiro/specs/", {**_TICKS, "in_progress": "-"}, {"~": "pending"}, numbers_steps=False)
OPENSPEC = Dialect("openspec", "OpenSpec", r"/openspec/changes/[^/]+/", _TICKS, {}, numbers_steps=False)
CURSOR = Dialect("cursor", "Cursor", r"/\.cursor/plans/", _TICKS, _USUAL)
AI_DLC = Dialect("ai-dlc", "AI-DLC", r"/aidlc-docs/", _TICKS, _USUAL, numbers_steps=False)
EXECPLAN = Dialect("execplan", "ExecPlan", None, _TICKS, _USUAL)
SUPERPOWERS = Dialect("superpowers", "superpowers", None, _TICKS, _USUAL)
PLANNOTATOR = Dialect("plannotator", "Plannotator")
GENERIC = Dialect("generic", "Markdown")

BY_PATH = (CLAUDE_CODE, SPEC_KIT, KIRO, OPENSPEC, CURSOR, AI_DLC)
