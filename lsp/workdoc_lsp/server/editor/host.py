"""Shows a pass's progress, questions and result in the editor."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module

from lsprotocol import types

from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.errors import ApiKeyError, CancelledPassError, PassError, WorkspaceError
from workdoc_lsp.passes.report import Report
from workdoc_lsp.server.editor import consent
from workdoc_lsp.server.editor.progress import progress
from workdoc_lsp.server.features.lifecycle import announce
from workdoc_lsp.server.features.plan_state import refresh_states
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import ConsentQuestion, Session, button
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.settings import AgentSettings, load_settings


class EditorHost:
    """The `Host` of the passes on one open document."""

    def __init__(self, session: Session, document: Document) -> None:
        self._session = session
        self._key = document_key(document.uri)
        self._path, self._uri = document.path, document.uri

    def configuration(self) -> tuple[AgentSettings, Project]:
        settings = load_settings(self._session.editor_settings)
        for warning in settings.warnings:
            self._session.warn_once(warning)
        return settings.agent, self._session.project_of(self._path).require_valid()

    async def consents(self, question: str, topic: str) -> bool:
        """Asks for consent. A prompt cannot be withdrawn, so it outlives its pass and a project's plans share it."""
        session = self._session
        if topic not in session.questions:
            root, answer = session.project_of(self._path).root, asyncio.get_running_loop().create_future()
            session.questions[topic] = ConsentQuestion(question, root, answer, [])
            session.start(consent.put(session, session.questions[topic]))
        return await asyncio.shield(session.questions[topic].answer)

    @asynccontextmanager
    async def working(
        self, forks: list[Fork], sends: bool, cancel: Callable[[], object]
    ) -> AsyncIterator[Callable[[str], None]]:
        self._session.in_hand[self._key] = {fork.ref for fork in forks}
        refresh_states(self._session)
        try:
            async with progress(self._session, "workdoc pass", cancel, shown=sends) as report:
                yield report
        finally:
            del self._session.in_hand[self._key]
            refresh_states(self._session)

    def finished(self, result: Report | PassError) -> None:
        session = self._session
        is_stalled = isinstance(result, PassError) or result.is_stalled
        (session.stalled.add if is_stalled else session.stalled.discard)(self._key)
        buttons = [button("Retry", "workdoc.agentPass", self._uri, again=True)] if is_stalled else []
        if document := session.documents.get(self._key):
            document.forget_findings()  # Findings about unread edits are now out of date.
            announce(session, document)
        refresh_states(session)
        if isinstance(result, PassError):
            kind = types.MessageType.Info if isinstance(result, CancelledPassError) else types.MessageType.Error
            session.offer(str(result), kind, buttons, needs_key=isinstance(result, ApiKeyError))
            return
        if result.changed:
            session.last_passes[self._key] = result.before, result.after
        for fork in result.after.forks[len(result.before.forks) :][:1]:
            buttons.append(
                button(
                    f"Go to {fork.name}", "workdoc.act", self._uri, action="go", ref=str(fork.number), fork=fork.number
                )
            )
        if not session.wants_advice:
            result = result._replace(advice="")
        elif result.advice:
            session.wants_advice = False
            session.start(self._offer_backend())
        session.offer(result.in_full, types.MessageType.Warning if result.refusals else types.MessageType.Info, buttons)

    async def _offer_backend(self) -> None:
        choosing = await asyncio.to_thread(import_module, "workdoc_lsp.passes.choosing_backend")
        try:
            settings, project = self.configuration()
            buttons = {f"Use {name}": backend for name, backend in choosing.backends_on_offer(settings).items()}
            question = (
                f"An agent that you have installed can be the model. Plans in {project.root.name}, and the files that "
                "it reads, then go to it on each save with news, at the cost of your account with it."
            )
            if buttons and (pressed := await self._session.ask(question, list(buttons))) in buttons:
                await asyncio.to_thread(choosing.use_backend, buttons[str(pressed)], project)
                if document := self._session.documents.get(self._key):
                    for listener in self._session.on_request:
                        listener(document)
        except (WorkspaceError, PassError) as error:
            self._session.say(str(error), types.MessageType.Error)
