"""Shows a pass to the person in the editor."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.errors import CancelledPassError, PassError, WorkspaceError
from workdoc_lsp.passes.report import Report
from workdoc_lsp.server.editor.progress import progress
from workdoc_lsp.server.features.lifecycle import announce
from workdoc_lsp.server.features.plan_state import send_plan_state
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session, unlinked
from workdoc_lsp.workspace.project import Project
from workdoc_lsp.workspace.settings import AgentSettings, load_settings

SEND = "Send"
DO_NOT_SEND = "Use rules only"


class EditorHost:
    def __init__(self, session: Session, document: Document) -> None:
        self._session = session
        self._key = document_key(document.uri)
        self._path = document.path

    def configuration(self) -> tuple[AgentSettings, Project]:
        settings = load_settings(self._session.editor_settings)
        for warning in settings.warnings:
            self._session.warn_once(warning)
        return settings.agent, self._session.project_of(self._path).sound()

    async def consents(self, question: str, topic: str) -> bool:
        """A question cannot be taken off the screen, so it outlives its pass, and a project's plans share it."""
        questions = self._session.questions
        if topic not in questions:
            questions[topic] = asyncio.create_task(self._ask(question, topic))
        return await asyncio.shield(questions[topic])

    async def _ask(self, question: str, topic: str) -> bool:
        choices = [types.MessageActionItem(SEND), types.MessageActionItem(DO_NOT_SEND)]
        params = types.ShowMessageRequestParams(types.MessageType.Info, unlinked(question), choices)
        try:
            choice = await self._session.window_show_message_request_async(params)
        except JsonRpcException:
            choice = None
            self._session.warn_once("This editor cannot ask before sending. Set agent.onSave to manual to allow it.")
        if not choice or choice.title != SEND:
            self._session.declined.add(topic)
            self._session.wants_advice = False
        return topic not in self._session.declined

    @asynccontextmanager
    async def working(
        self, forks: list[Fork], sends: bool, cancel: Callable[[], object]
    ) -> AsyncIterator[Callable[[str], None]]:
        self._session.in_hand[self._key] = {fork.ref for fork in forks}
        self._show_state()
        try:
            async with progress(self._session, "workdoc pass", cancel, shown=sends) as report:
                yield report
        finally:
            del self._session.in_hand[self._key]
            self._show_state()

    def _show_state(self) -> None:
        if document := self._session.documents.get(self._key):
            send_plan_state(self._session, document)
        if self._session.client.lens_refresh:
            self._session.workspace_code_lens_refresh(None)

    def finished(self, result: Report | PassError) -> None:
        if isinstance(result, PassError):
            cancelled = isinstance(result, CancelledPassError)
            self._session.say(str(result), types.MessageType.Info if cancelled else types.MessageType.Error)
        else:
            kind = types.MessageType.Warning if result.refusals else types.MessageType.Info
            if document := self._session.documents.get(self._key):
                document.forget_findings()  # What was unread has been read.
                announce(self._session, document)
            if result.changed:
                self._session.last_passes[self._key] = result.before, result.after
            if not self._session.wants_advice:
                result = result._replace(advice="")
            elif result.advice:
                self._session.wants_advice = False
                self._session.start(self._offer_backend())
            self._session.say(result.in_full, kind)

    async def _offer_backend(self) -> None:
        choosing = await asyncio.to_thread(import_module, "workdoc_lsp.service.choosing")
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
