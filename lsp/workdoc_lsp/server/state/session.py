"""The server's session: the state that all requests share, and the ways to send messages to the editor."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from workdoc_grammar.errors import require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.queries.diff import edits_between
from workdoc_grammar.threads.thread import Cursor
from workdoc_lsp import __version__
from workdoc_lsp.lint.checking import settings_warnings
from workdoc_lsp.server.state.document import Document, OwedSave, document_key, path_of
from workdoc_lsp.server.state.outside_writes import is_same
from workdoc_lsp.server.wire.capabilities import Client
from workdoc_lsp.server.wire.positions import Json, Positions
from workdoc_lsp.server.wire.protocol import Protocol
from workdoc_lsp.store.project import Project, Projects

if TYPE_CHECKING:
    from workdoc_lsp.gate.progress import GateView
    from workdoc_lsp.handover.holder import Holder

_MOST_SAVES_ASKED = 20
TYPING_PAUSE_SECONDS = 0.25
"""How long an edit that typing has overtaken waits before it is tried again."""
TAKES_NO_EDITS = "this editor takes no edits from a server; use its code actions, or the `workdoc` command"


def unlinked(message: str) -> str:
    """Breaks Markdown links, since VS Code would show `[text](command:…)` as a link that runs the command."""
    return message.replace("](", "] (")


class ConsentQuestion(NamedTuple):
    """A request for consent to send a project to a model."""

    text: str
    root: Path
    answer: asyncio.Future[bool]
    askings: list[object]
    """One for each time that it has been put."""


def button(title: str, command: str, uri: str, **arguments: object) -> Json:
    return {"title": title, "command": command, "arguments": [{"uri": uri, **arguments}]}


class Session(LanguageServer):
    """The language server for one editor, with its open documents and settings."""

    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("workdoc", __version__, protocol_cls=Protocol)
        self.inbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        """The editor's messages, and then None."""
        self.client = Client()
        self.positions = Positions()
        self.documents: dict[str, Document] = {}
        self.just_closed: dict[str, Document] = {}
        self.initial_options: dict[str, Any] = {}
        self.editor_settings: dict[str, Any] = {}
        self.in_hand: dict[str, set[str]] = {}
        """The refs of the forks that a running pass works on, by document key."""
        self.holders: dict[str, Holder | None] = {}
        """The coding agent that has each plan, by document key."""
        self.presented: set[str] = set()
        """The keys of the plans, open or not, that an agent presents to leave plan mode."""
        self.gates: dict[str, GateView | None] = {}
        """The gate's last verdict on each plan, open or listed, by document key."""
        self.has_code_changed = False
        """Set after a check or a verdict, so that the project is looked at afresh."""
        self.on_start: list[Callable[[], None]] = []
        self.on_change: list[Callable[[Document], None]] = []
        self.on_request: list[Callable[[Document], None]] = []
        """Called when the person has asked for a pass other than by saving, as by requesting changes."""
        self.questions: dict[str, ConsentQuestion] = {}
        """Requests for consent, by topic."""
        self.stalled: set[str] = set()
        """The keys of the documents in which something waits that a pass has failed to deal with."""
        self.last_passes: dict[str, tuple[Plan, Plan]] = {}
        """The text before and after the last pass that changed it, by document key."""
        self.last_used: tuple[str, int] | None = None
        """A URI and a line, for editors that send commands with no arguments."""
        self.wants_advice = True
        """Whether the advice on how to get a model has yet to be shown. It is shown once."""
        self._said: set[str] = set()
        self._chores: set[asyncio.Task[None]] = set()

    def start(self, chore: Coroutine[None, None, None]) -> None:
        """Runs work that no request waits for."""
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    def every(self, seconds: float, look: Callable[[], Awaitable[None]]) -> None:
        """Calls `look` at intervals from start-up on, even after a round that fails."""

        async def poll() -> None:
            while True:
                await asyncio.sleep(seconds)
                try:
                    await look()
                except Exception:
                    logging.getLogger(__name__).exception("A round of polling failed.")

        self.on_start.append(lambda: self.start(poll()))

    def leave(self) -> None:
        self.inbox.put_nowait(None)

    def document(self, uri: str) -> Document | None:
        return self.documents.get(document_key(uri))

    def plan_document(self, uri: str) -> Document | None:
        """The open document, if it is a plan. On all other Markdown the server is silent."""
        document = self.document(uri)
        return document if document and document.is_plan else None

    @property
    def folders(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        return [path for uri in uris if uri and (path := path_of(uri))]

    def open_question(self, document: Document) -> ConsentQuestion | None:
        waiting = (each for each in self.questions.values() if not each.answer.done())
        return next((each for each in waiting if each.root == document.project.root), None)

    def project_of(self, path: Path | None) -> Project:
        """Read afresh. The user is told once of anything wrong with its settings."""
        folders = self.folders
        projects = Projects(folders, folders[0] if folders else None)
        project = projects.of(path) if path else projects.current
        for problem in filter(None, [project.error, *settings_warnings(project)]):
            self.warn_once(problem)
        return project

    def say(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, unlinked(message)))

    async def ask(self, question: str, titles: list[str]) -> str | None:
        """The title of the button that was pressed. None also where the editor cannot ask."""
        choices = [types.MessageActionItem(title) for title in titles]
        params = types.ShowMessageRequestParams(types.MessageType.Info, unlinked(question), choices)
        with suppress(JsonRpcException):
            choice = await self.window_show_message_request_async(params)
            return choice.title if choice else None
        return None

    def point_to(self, uri: str, plan: Plan, cursor: Cursor, *, reveal: bool) -> Json:
        """The place, both as a Position and as a Location. With `reveal`, the editor is asked to go there.

        It names its thread, and the version in which it holds. That is None where the text has moved on.
        """
        position = self.positions.to_client(plan, cursor.line, cursor.column)
        if reveal and self.client.show_document:
            self.last_used, at = (uri, cursor.line), types.Position(**position)
            self.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=types.Range(at, at)))
        document, thread = self.document(uri), plan.thread_at(cursor.line, cursor.column)
        version = self.identify(document)["version"] if document and is_same(plan, document.plan) else None
        about = {"version": version, "asked": thread and asked_in(plan)[thread]}
        return {**position, "uri": uri, "range": {"start": position, "end": position}, **about}

    def tell(self, method: str, params: Json) -> None:
        if self.client.notifications:
            self.protocol.notify_json(method, params)

    def ask_to_save(self, document: Document, *, counts: bool = False) -> None:
        """Asks the editor to save. That save starts no pass, unless it `counts`."""
        if self.client.notifications:
            document.saves_asked = [*document.saves_asked[-_MOST_SAVES_ASKED:], (document.plan, counts)]
            document.save_asked_at, document.owed = time.monotonic(), OwedSave(document.plan, counts, document.version)
            self.tell("workdoc/save", self.identify(document))

    def identify(self, document: Document) -> Json:
        # Neovim would apply a stale edit of version 0. It checks 1, and its first change is numbered above that.
        version = max(document.version, 1) if self.client.ignores_version_zero else document.version
        return {"uri": document.uri, "version": version}

    def offer(
        self,
        message: str,
        kind: types.MessageType,
        buttons: Sequence[Json],
        detail: str = "",
        *,
        needs_key: bool = False,
    ) -> None:
        """Shows a message whose buttons are our commands. A client that cannot show them gets the message alone."""
        if self.client.prompts:
            notice = {"type": kind.value, "message": unlinked(message), "buttons": buttons, "detail": detail}
            self.tell("workdoc/notice", notice | {"needsApiKey": needs_key})
        else:
            self.say(message, kind)

    def warn_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.say(message, types.MessageType.Warning)

    def workspace_edit(self, document: Document, after: Plan) -> Json:
        """One edit of one document, so that it is one undo step and its version is checked."""
        before = document.plan
        edits = [
            {"range": self.positions.range(before, edit.span), "newText": edit.text}
            for edit in edits_between(before, after, typed_at=document.last_edited_line)
        ]
        if not self.client.versioned_edits:
            return {"changes": {document.uri: edits}}
        return {"documentChanges": [{"textDocument": self.identify(document), "edits": edits}]}

    async def apply_edit(self, document: Document, after: Plan, label: str) -> bool:
        """Whether the editor says that it applied the edit. Only `didChange` can confirm that."""
        return await self.send_edit(self.workspace_edit(document, after), label)

    async def send_edit(self, edit: Json, label: str) -> bool:
        require(self.client.applies_edits, TAKES_NO_EDITS)
        params = types.ApplyWorkspaceEditParams(self.protocol.as_workspace_edit(edit), label)
        return (await self.workspace_apply_edit_async(params)).applied
