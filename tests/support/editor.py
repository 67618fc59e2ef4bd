"""A fake editor that drives the real `workdoc serve`. Its buffer shares no code with the server's."""

import asyncio
import os
import re
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import pytest
from lsprotocol import types
from pytest_lsp import LanguageClient
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from support import WORKDOC

PATIENCE_SECONDS = 30
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n|\r|\n")


async def until(condition):
    """The first true value of `condition()`."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return value


class Buffer:
    """An open document. Places in it are named by the text that is there."""

    def __init__(self, editor, uri, text, path):
        self.editor, self.uri, self.text, self.path = editor, uri, text, path
        self.version = 0 if editor.is_neovim else 1
        self._client = editor.client
        self._codec, self._unit = _CODECS[editor.encoding]
        self._history = []

    @property
    def id(self):
        return types.TextDocumentIdentifier(self.uri)

    @property
    def lines(self):
        return _LINE_END.split(self.text)

    def position(self, offset):
        before = _LINE_END.split(self.text[:offset])
        return types.Position(len(before) - 1, len(before[-1].encode(self._codec)) // self._unit)

    def offset(self, position):
        starts = [0, *(end.end() for end in _LINE_END.finditer(self.text))]
        if position.line >= len(starts):
            return len(self.text)
        # Strict decoding, so that a position inside a character fails the test.
        before = self.lines[position.line].encode(self._codec)[: position.character * self._unit]
        return starts[position.line] + len(before.decode(self._codec))

    def at(self, needle):
        return self.position(self.text.index(needle))

    def text_in(self, span):
        return self.text[self.offset(span.start) : self.offset(span.end)]

    def replace(self, old, new, *, after=""):
        """Types `new` over the first `old` that follows `after`."""
        start = self.text.index(old, self.text.index(after) + len(after))
        self._edit([(start, start + len(old), new)])

    def type(self, text, *, after):
        self.replace("", text, after=after)

    def answer(self, number, text):
        """Types at the top of a numbered fork's first Input."""
        slot = re.search(rf"^#+ \S+ {number}\. .*?^#+ Input(\r?\n)", self.text, re.M | re.S)
        self._edit([(slot.end(), slot.end(), f"{slot[1]}{text}{slot[1]}")])

    def apply(self, edit):
        """Applies a WorkspaceEdit as one undo step."""
        edits = edit.document_changes[0].edits if edit.document_changes else edit.changes[self.uri]
        self._edit([(self.offset(e.range.start), self.offset(e.range.end), e.new_text) for e in edits])

    def undo(self):
        self.reload(self._history.pop())

    def reload(self, text):
        """Sends the whole text as one change."""
        self.text = text
        self._changed([types.TextDocumentContentChangeWholeDocument(text)])

    def _edit(self, edits):
        self._history.append(self.text)
        changes = []
        for start, end, new in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            span = types.Range(self.position(start), self.position(end))
            changes.append(types.TextDocumentContentChangePartial(range=span, text=new))
            self.text = self.text[:start] + new + self.text[end:]
        self._changed(changes)

    def _changed(self, changes):
        # Neovim's version is its change counter, which is past 1 once a file has been read.
        self.version = max(self.version, 2) + 1 if self.editor.is_neovim else self.version + 1
        name = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self._client.text_document_did_change(types.DidChangeTextDocumentParams(name, changes))

    def save(self, reason=types.TextDocumentSaveReason.Manual):
        self._client.text_document_will_save(types.WillSaveTextDocumentParams(self.id, reason))
        if self.path:
            self.path.write_bytes(self.text.encode())
        self._client.text_document_did_save(types.DidSaveTextDocumentParams(self.id))

    def report_save_again(self):
        """The end of the second of two saves that overlapped."""
        self._client.text_document_did_save(types.DidSaveTextDocumentParams(self.id))

    def autosave(self):
        reasons = types.TextDocumentSaveReason
        self.save(reasons.Manual if self.editor.is_neovim else reasons.AfterDelay)

    def close(self):
        self.editor.buffers.remove(self)
        self._client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    def reopen(self, text):
        """After `close`. Neovim reloads a buffer so, and also undoes that."""
        self.text, self.version = text, self.version + 1
        self.editor.buffers.append(self)
        item = types.TextDocumentItem(self.uri, "markdown", self.version, text)
        self._client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    async def symbols(self):
        return list(await self._client.text_document_document_symbol_async(types.DocumentSymbolParams(self.id)))

    async def diagnostics(self):
        """Waits for those of the present version."""
        published = self.editor.published
        await until(lambda: self.uri in published and published[self.uri].version == self.version)
        return list(published[self.uri].diagnostics)

    async def actions(self, needle, only=None):
        """The code actions at `needle`, by title."""
        place = types.Range(self.at(needle), self.at(needle))
        params = types.CodeActionParams(self.id, place, types.CodeActionContext([], only))
        return {action.title: action for action in await self._client.text_document_code_action_async(params)}

    async def act(self, needle, title):
        """Applies the one action at `needle` whose title starts with `title`."""
        [action] = [action for name, action in (await self.actions(needle)).items() if name.startswith(title)]
        self.apply(action.edit)

    async def lenses(self):
        """The commands of all its lenses, by title."""
        found = await self._client.text_document_code_lens_async(types.CodeLensParams(self.id))
        return {lens.command.title: lens.command for lens in found}

    async def click(self, title):
        command = (await self.lenses())[title]
        return await self.editor.command(command.command, *command.arguments)

    async def command(self, name, **arguments):
        return await self.editor.command(name, {"uri": self.uri, **arguments})


class Editor:
    def __init__(self, root, like, encoding):
        self.root = root
        self.is_neovim = {"vscode": False, "neovim": True}[like]
        self.encoding = encoding or ("utf-8" if self.is_neovim else "utf-16")
        self.buffers = []
        self.published = {}
        """The last publishDiagnostics of each URI."""
        self.states = {}
        """The last planState of each URI."""
        self.edits = []
        """Every applyEdit, applied or not."""
        self.before_edit = []
        """Functions, one of which is called and dropped just before each applyEdit is looked at."""
        self.read_only = False
        self.questions = []
        self.reply = None
        """The title of the button to press on a showMessageRequest. None dismisses it."""
        self.client = LanguageClient()
        self._read = 0
        handlers = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self.published.update({params.uri: params}),
            types.WORKSPACE_APPLY_EDIT: lambda params: self._apply_edit(params),
            types.WINDOW_SHOW_MESSAGE_REQUEST: lambda params: self._ask(params),
        }
        register_lsp_features(self.client, DEFAULT_CLIENT_FEATURES | handlers)

    def heed_notifications(self, before_save=None):
        """As our plug-ins do."""

        def save(params):
            [buffer] = [buffer for buffer in self.buffers if buffer.uri == params.uri]
            if buffer.version == params.version:
                if before_save:
                    before_save(buffer)
                buffer.save(types.TextDocumentSaveReason.AfterDelay)

        def reload(params):
            [buffer] = [buffer for buffer in self.buffers if buffer.uri == params.uri]
            buffer.reload(buffer.path.read_bytes().decode())

        self.client.feature("workdoc/save")(save)
        self.client.feature("workdoc/reload")(reload)
        self.client.feature("workdoc/plansChanged")(lambda params: None)
        self.client.feature("workdoc/planState")(lambda params: self.states.update({params.uri: params}))
        return self

    def agent_of(self, buffer):
        """The state of the coding agent that has it."""
        agent = getattr(self.states.get(buffer.uri), "agent", None)
        return agent and agent.state

    @property
    def messages(self):
        return [message.message for message in self.client.messages]

    @property
    def progress(self):
        return [report for reports in self.client.progress_reports.values() for report in reports]

    def open(self, name, text=None):
        """Opens a path, a name in the root or a URI. `text` is written to the file first, if there is one."""
        path = None if isinstance(name, str) and ":" in name else self.root / name
        if path and text is not None:
            path.write_bytes(text.encode())
        buffer = Buffer(self, path.as_uri() if path else name, path.read_bytes().decode() if path else text, path)
        self.buffers.append(buffer)
        self.published.pop(buffer.uri, None)
        item = types.TextDocumentItem(buffer.uri, "markdown", buffer.version, buffer.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return buffer

    def configure(self, settings):
        """Changes the `workdoc` section, and leaves the server to fetch it."""
        self.client.set_configuration(settings, section="workdoc")
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    async def command(self, name, *arguments):
        return await self.client.workspace_execute_command_async(types.ExecuteCommandParams(name, list(arguments)))

    async def message(self):
        """Waits for the next message that has not been read. Every pass ends with one."""
        await until(lambda: len(self.messages) > self._read)
        self._read += 1
        return self.messages[self._read - 1]

    async def sync(self):
        """Returns once the server has handled all that was sent, and our replies to what that made it ask."""
        for _ in range(2):
            await self.command("workdoc.nextInput", {"uri": "untitled:not-open"})

    async def stays_quiet(self, seconds=0.4):
        """Whether no unread message and no new edit turns up. A slow machine cannot make this false."""
        edits = len(self.edits)
        await self.sync()
        await asyncio.sleep(seconds)
        await self.sync()
        return len(self.messages) == self._read and len(self.edits) == edits

    def _ask(self, params):
        self.questions.append(params)
        return next((action for action in params.actions or () if action.title == self.reply), None)

    def _apply_edit(self, params):
        self.edits.append(params)
        if self.before_edit:
            self.before_edit.pop(0)()
        named = params.edit.document_changes and params.edit.document_changes[0].text_document
        uri, version = (named.uri, named.version) if named else (next(iter(params.edit.changes)), None)
        buffer = next((buffer for buffer in self.buffers if buffer.uri == uri), None)
        if not buffer or self.read_only:
            return types.ApplyWorkspaceEditResult(applied=False)
        # Neovim does not check version 0, and says that it applied an edit that it skipped.
        stale = bool(version) and buffer.version > version if self.is_neovim else version not in (None, buffer.version)
        if not stale:
            buffer.apply(params.edit)
        return types.ApplyWorkspaceEditResult(applied=self.is_neovim or not stale)

    def _initialize_params(self, options, nested, without, asks=False):
        edits = {} if self.is_neovim else {"documentChanges": True}
        params = {
            "processId": os.getpid(),
            "clientInfo": {"name": "Neovim" if self.is_neovim else "Visual Studio Code"},
            "rootUri": self.root.as_uri(),
            "workspaceFolders": [{"uri": self.root.as_uri(), "name": self.root.name}],
            "initializationOptions": options,
            "capabilities": {
                "general": {"positionEncodings": [self.encoding]},
                "workspace": {"applyEdit": True, "configuration": True, "workspaceEdit": edits},
                "window": {"workDoneProgress": True, "showDocument": {"support": True}},
                "textDocument": {
                    "synchronization": {"willSave": True, "didSave": True},
                    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
                    "documentSymbol": {"hierarchicalDocumentSymbolSupport": nested},
                },
            },
        }
        if asks:
            params["capabilities"]["window"]["showMessage"] = {"messageActionItem": {}}
        for group, name in without:
            del params["capabilities"][group][name]
        return self.client.protocol._converter.structure(params, types.InitializeParams)


@asynccontextmanager
async def running_editor(
    root: Path, *, like="vscode", encoding=None, nested=True, options=None, env=None, without=(), asks=False
):
    """`like` is "vscode" or "neovim". `options` are the initializationOptions; `env` adds to the environment.

    `without` names capabilities to leave out, each by its group and name. With `asks`, it says that it shows buttons.
    """
    editor = Editor(root, like, encoding)
    client = editor.client
    await client.start_io(WORKDOC, "serve", cwd=root, env=os.environ | (env or {}))
    try:
        editor.server = await client.initialize_session(editor._initialize_params(options, nested, without, asks))
        yield editor
        async with asyncio.timeout(PATIENCE_SECONDS):
            await client.shutdown_session()
        assert client.error is None
    finally:
        if client._server.returncode is None:
            client._server.kill()
        await client.stop()


@pytest.fixture
async def start_editor(tmp_path, home):
    """`await start_editor(**keywords)` gives a `running_editor` on `tmp_path` until the test ends."""
    async with AsyncExitStack() as stack:
        yield lambda **keywords: stack.enter_async_context(running_editor(tmp_path, **keywords))
