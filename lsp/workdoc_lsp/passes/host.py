"""What a coordinator needs of the editor or the terminal."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.errors import PassError
from workdoc_lsp.passes.report import Report
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.settings import AgentSettings


class Host(Protocol):
    """The side that faces the user."""

    def configuration(self) -> tuple[AgentSettings, Project]: ...

    def working(
        self, forks: list[Fork], sends: bool, cancel: Callable[[], object]
    ) -> AbstractAsyncContextManager[Callable[[str], None]]:
        """Shows that a pass has these forks in hand, and gives a way to show its progress. It `sends` to a model."""

    async def consents(self, question: str, topic: str) -> bool:
        """Asks the user. A refusal stands for the same `topic` until the program restarts."""

    def finished(self, result: Report | PassError) -> None: ...
