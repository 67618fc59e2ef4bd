"""Shows a pass to the person in the editor."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from lsprotocol import types

from workdoc_grammar.fork import Fork
from workdoc_lsp.agent.backend import Backend, PassError
from workdoc_lsp.passes.coordinator import CancelledPassError
from workdoc_lsp.passes.report import Report
from workdoc_lsp.server.document import Document, document_key
from workdoc_lsp.server.session import Session
from workdoc_lsp.workspace.project import Project, load_project
from workdoc_lsp.workspace.settings import AgentSettings, load_settings


class EditorHost:
    def __init__(self, session: Session, document: Document) -> None:
        self._session = session
        self._key = document_key(document.uri)
        self._path = document.path

    def configuration(self) -> tuple[AgentSettings, Project]:
        settings = load_settings(self._session.editor_settings)
        for warning in settings.warnings:
            self._session.warn_once(warning)
        return settings.agent, load_project(self._session.root_of(self._path))

    @asynccontextmanager
    async def working(self, forks: list[Fork], backend: Backend) -> AsyncIterator[Callable[[str], None]]:
        self._session.in_hand[self._key] = set(forks)
        try:
            yield lambda _: None
        finally:
            del self._session.in_hand[self._key]

    def finished(self, result: Report | PassError) -> None:
        if isinstance(result, PassError):
            cancelled = isinstance(result, CancelledPassError)
            self._session.say(str(result), types.MessageType.Info if cancelled else types.MessageType.Error)
        else:
            kind = types.MessageType.Warning if result.refusals else types.MessageType.Info
            self._session.say(" ".join([result.summary, *result.refusals]), kind)
