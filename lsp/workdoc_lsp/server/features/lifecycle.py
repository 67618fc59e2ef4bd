"""Start-up, settings, and the opening, changing and closing of documents."""

import asyncio
from typing import Any

from lsprotocol import types

from workdoc_lsp.server.state.document import Document, document_key, path_of
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.capabilities import read_client
from workdoc_lsp.server.wire.positions import Positions
from workdoc_lsp.store.files import TOO_LARGE
from workdoc_lsp.store.programs import is_running

_EDITOR_CHECK_SECONDS = 1
REOPEN_SECONDS = 2
_SLOW_TO_OPEN = 50_000
"""In characters. A longer text is parsed in the background, and only the messages about it wait."""


def register(session: Session) -> None:
    @session.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.client = read_client(params)
        encoding = session.workspace.position_encoding
        session.positions = Positions(getattr(encoding, "value", encoding) or "utf-16")
        session.initial_options = session.editor_settings = _section(params.initialization_options)
        # From inside a container the editor's process cannot be seen, which must not count as its death.
        if params.process_id and is_running(params.process_id):
            _leave_with(session, params.process_id)

    @session.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        _fetch_settings(session)
        for listener in session.on_start:
            listener()

    @session.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        # What is pushed may be nothing, or only other servers' settings.
        if isinstance(params.settings, dict) and params.settings.keys() & {"workdoc", "agent"}:
            _use_settings(session, _section(params.settings))
        else:
            _fetch_settings(session)

    @session.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        project = session.project_of(path_of(item.uri))
        closed = session.just_closed.pop(document_key(item.uri), None)
        if len(item.text) < _SLOW_TO_OPEN:
            _add(session, Document(item, project), closed)
            return

        async def open_aside() -> None:
            try:
                _add(session, await asyncio.to_thread(Document, item, project), closed)
            finally:
                await session.protocol.release(item.uri)

        session.protocol.hold(item.uri)
        session.start(open_aside())

    @session.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := session.document(params.text_document.uri):
            document.change(params, session.positions)
            session.last_used = document.uri, document.last_edited_line
            announce(session, document)

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if document := session.documents.pop(key := document_key(params.text_document.uri), None):
            document.is_plan = False
            session.just_closed[key] = document
            asyncio.get_running_loop().call_later(REOPEN_SECONDS, _forget_closed, session, document)
            document.forget_findings()
            announce(session, document)


def _forget_closed(session: Session, document: Document) -> None:
    if session.just_closed.get(key := document_key(document.uri)) is document:
        del session.just_closed[key]


def _add(session: Session, document: Document, closed: Document | None) -> None:
    if replaced := session.document(document.uri):
        replaced.forget_findings()
    if closed and closed.disk and document.disk:
        document.disk = closed.disk
        document.disk.reopened(closed.plan, document.plan)
    session.documents[document_key(document.uri)] = document
    session.last_used = document.uri, 0
    announce(session, document)


def _leave_with(session: Session, editor: int) -> None:
    if is_running(editor):
        asyncio.get_running_loop().call_later(_EDITOR_CHECK_SECONDS, _leave_with, session, editor)
    else:
        session.leave()


def announce(session: Session, document: Document) -> None:
    if document.needs_refusal:
        document.needs_refusal = False
        session.say(f"{document.path or document.uri}: {TOO_LARGE}.", types.MessageType.Warning)
    for listener in session.on_change:
        listener(document)


def _section(settings: Any) -> dict[str, Any]:
    section = settings.get("workdoc", settings) if isinstance(settings, dict) else None
    return section if isinstance(section, dict) else {}


def _use_settings(session: Session, section: dict[str, Any]) -> None:
    """Lays the configuration over the initialisation options, key by key."""
    layers = [layer.get("agent") for layer in (session.initial_options, section)]
    agent = {
        key: value for layer in layers if isinstance(layer, dict) for key, value in layer.items() if value is not None
    }
    session.editor_settings = {"agent": agent}


def _fetch_settings(session: Session) -> None:
    if session.client.configuration:
        params = types.ConfigurationParams([types.ConfigurationItem(section="workdoc")])
        session.workspace_configuration(params, lambda found: _use_settings(session, _section(found and found[0])))
