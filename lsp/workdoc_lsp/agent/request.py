"""What a pass is asked to work on."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.workspace.project import Project


class Request(NamedTuple):
    plan: Plan
    name: str
    project: Project
    on_progress: Callable[[str], None] = lambda _: None
    unsaved: Collection[Fork] = ()
    """Typed in since the save that started this pass, and perhaps only half typed."""
    is_draft: bool = False
