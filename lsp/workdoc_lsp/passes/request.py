"""What a pass is asked to work on."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.thread import Thread
from workdoc_lsp.store.project import Project

Purpose = Literal["pass", "draft", "review"]


class Request(NamedTuple):
    plan: Plan
    name: str
    project: Project
    on_progress: Callable[[str], None] = lambda _: None
    unsaved: Collection[Thread] = ()
    """Typed in since the save that started this pass, and perhaps only half typed."""
    purpose: Purpose = "pass"
    read: Plan | None = None
    """The plan as a model last saw it. What the person has typed since may be a remark."""
