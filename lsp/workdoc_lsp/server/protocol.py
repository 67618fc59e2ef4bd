"""Where we step outside pygls: its text buffer miscounts lines, and its serialiser is too slow for outlines."""

import json
from collections.abc import Generator
from contextlib import suppress
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol, lsp_method


class Raw(NamedTuple):
    """A result that is JSON text already."""

    json: str


def raw(value: object) -> Raw:
    return Raw(json.dumps(value))


class Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_OPEN], (params,), None

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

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

    def notify_json(self, method: str, params: object) -> None:
        self._write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}))

    def _send_data(self, data: Any) -> None:
        self._write(json.dumps(data, default=self._serialize_message))

    def _write(self, body: str) -> None:
        data = body.encode()
        # The editor has gone. pygls would report that by writing again, without end.
        with suppress(BrokenPipeError, ValueError):
            if self.writer:
                self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
