"""Overrides parts of pygls, which miscounts lines, is too slow for outlines, and leaves bad requests unanswered."""

import asyncio
import json
import logging
from collections import deque
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

_TEXT_CHANGES = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE)
"""These go past pygls, whose own buffer miscounts lines and copies the whole file at each change."""


class Raw(NamedTuple):
    """A result that is JSON text already."""

    json: str


def raw(value: object) -> Raw:
    return Raw(json.dumps(value))


def _document_of(message: dict[str, Any]) -> str:
    match message.get("params"):
        case {"textDocument": {"uri": str(uri)}} | {"arguments": [{"uri": str(uri)}, *_]}:
            return uri
    return ""


class Protocol(LanguageServerProtocol):
    """The pygls protocol, with our own dispatch, text synchronisation and raw JSON replies."""

    is_initialised = False
    was_shut_down = False

    @cached_property
    def _held(self) -> dict[str, deque[dict[str, Any]]]:
        return {}

    def hold(self, uri: str) -> None:
        """Keeps back the messages about one document, in order, until `release`."""
        self._held[uri] = self._held.get(uri, deque()).copy()

    async def release(self, uri: str) -> None:
        """Handles the held messages. If one opens the document again, that opening takes over the rest."""
        waiting = self._held[uri]
        while waiting and self._held[uri] is waiting:
            self._dispatch(waiting.popleft())
            await asyncio.sleep(0)  # Let an async handler start before the text changes.
        if self._held[uri] is waiting:
            del self._held[uri]

    def receive(self, body: bytes) -> bool:
        """Handles one message, whatever it holds. False if it says to exit."""
        try:
            message = json.loads(body.decode(errors="replace"))
        except (ValueError, RecursionError):
            self._refuse(None, types.ErrorCodes.ParseError, "The message is not JSON.")
            return True
        message = message if isinstance(message, dict) else {}
        method, number = message.get("method"), message.get("id")
        if method == types.EXIT:
            return False
        has_id = isinstance(number, int | str)
        is_well_formed = isinstance(method, str) and (has_id or "id" not in message)
        if method is None and message.keys() & {"result", "error"}:
            if has_id and not self._handled(message):
                error = types.ResponseError(types.ErrorCodes.ParseError, "The editor's reply is malformed.")
                self._handle_response(message["id"], None, error)
        elif not is_well_formed or message.get("jsonrpc") != self.VERSION:
            self._refuse(number if has_id else None, types.ErrorCodes.InvalidRequest, "This is not JSON-RPC 2.0.")
        elif self.was_shut_down:
            if has_id:
                self._refuse(number, types.ErrorCodes.InvalidRequest, "The server has shut down.")
        elif not self.is_initialised and method != types.INITIALIZE:
            if has_id:
                self._refuse(number, types.ErrorCodes.ServerNotInitialized, "Send `initialize` first.")
        elif self._held and (uri := _document_of(message)) in self._held:
            self._held[uri].append(message)
        elif self._dispatch(message):
            self.is_initialised = True
            self.was_shut_down = method == types.SHUTDOWN
        return True

    def _dispatch(self, message: dict[str, Any]) -> bool:
        is_handled = self._handled({"params": None, **message})
        if not is_handled and "id" in message:
            why = f"The parameters do not fit {message['method']}."
            self._refuse(message["id"], types.ErrorCodes.InvalidParams, why)
        return is_handled

    def _handled(self, message: dict[str, Any]) -> bool:
        try:
            structured = self.structure_message({"jsonrpc": self.VERSION, **message})
            # pygls tells the kinds of message apart by runtime protocols, at a tenth of the cost of a keystroke.
            if "method" not in message:
                self.handle_message(structured)
            elif structured.method in _TEXT_CHANGES and "id" not in message:
                self.fm.features[structured.method](structured.params)
            elif "id" in message:
                copy_context().run(self._handle_request, structured.id, structured.method, structured.params)
            else:
                copy_context().run(self._handle_notification, structured.method, structured.params)
        except JsonRpcException:  # pygls has logged it.
            return False
        except Exception:
            logging.getLogger(__name__).exception("A message could not be handled.")
            return False
        return True

    def _refuse(self, number: object, code: types.ErrorCodes, why: str) -> None:
        self._write(json.dumps({"jsonrpc": "2.0", "id": number, "error": {"code": code.value, "message": why}}))

    def _check_handler_result(self, future: Any) -> None:
        super()._check_handler_result(future)
        # pygls keeps the future of every notification that it has handled.
        for message_id in [key for key, kept in self._request_futures.items() if kept is future]:
            del self._request_futures[message_id]

    def _send_response(self, msg_id: str | int, result: Any = None, error: types.ResponseError | None = None) -> None:
        if isinstance(result, Raw):
            self._write(f'{{"jsonrpc":"2.0","id":{json.dumps(msg_id)},"result":{result.json}}}')
        else:
            super()._send_response(msg_id, result, error)

    def as_workspace_edit(self, edit: dict[str, Any]) -> types.WorkspaceEdit:
        return self._converter.structure(edit, types.WorkspaceEdit)

    def notify_json(self, method: str, params: object) -> None:
        encoded = params.json if isinstance(params, Raw) else json.dumps(params)
        self._write(f'{{"jsonrpc":"2.0","method":"{method}","params":{encoded}}}')

    def _send_data(self, data: Any) -> None:
        self._write(json.dumps(data, default=self._serialize_message))

    def _write(self, body: str) -> None:
        data = body.encode()
        # The editor has gone. pygls would report that by writing again, without end.
        with suppress(OSError, ValueError):
            if self.writer:
                self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
