"""The input of a pass."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_grammar.errors import require
from workdoc_grammar.markdown.text import listed, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.statements import Side, earlier_side
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.passes.operations.rebasing import DiffLines
from workdoc_lsp.store.project import Project

Purpose = Literal["pass", "draft", "review", "audit"]


class Request(NamedTuple):
    """What a backend is asked to work on: a snapshot of the plan, and its context."""

    plan: Plan
    name: str
    project: Project
    on_progress: Callable[[str], None] = lambda _: None
    unsaved: Collection[Thread] = ()
    """The threads that were typed in since the save that started this pass, and may be unfinished."""
    purpose: Purpose = "pass"
    read: Plan | None = None
    """The plan as a model last saw it. What the person has typed since may be a remark."""
    diff: str = ""
    """For an audit: the work, or one part of it."""
    diff_lines: DiffLines = dict
    path: Path | None = None
    """The plan's file, so that its own decisions are not taken for earlier ones."""

    def find_earlier(self, quote: str, within: str | None) -> Side | None:
        from workdoc_lsp.memory.precedents import precedents_quoted  # Slow to load, and seldom needed.

        found = precedents_quoted(self.project, self.path, quote, within)
        places = listed([each.place for each in found[:3]])
        require(len(found) < 2, f"“{shorten(quote)}” is in the decisions at {places}; quote more, from its question on")
        return earlier_side(found[0].plan, quote) if found else None
