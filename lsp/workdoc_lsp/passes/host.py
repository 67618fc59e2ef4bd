"""The interface through which a coordinator talks to the user, in an editor or a terminal."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.errors import PassError
from workdoc_lsp.passes.report import Report
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.settings import AgentSettings


class Host(Protocol):
    """Gives a coordinator its settings, and shows its progress, questions and results."""

    def configuration(self) -> tuple[AgentSettings, Project]: ...

    def working(
        self, forks: list[Fork], sends: bool, cancel: Callable[[], object]
    ) -> AbstractAsyncContextManager[Callable[[str], None]]:
        """Shows that a pass works on `forks`, and yields a progress callback. `sends` is whether a model is called."""

    async def consents(self, question: str, topic: str) -> bool:
        """Asks the user. A refusal stands for the same `topic` until the program restarts."""

    def finished(self, result: Report | PassError) -> None: ...
