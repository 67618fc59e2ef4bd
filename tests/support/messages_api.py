"""A loopback server that speaks the streaming Messages API from a script. It serves from threads of its own."""

import json
import select
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "made-up-key-0123456789"
"""Not shaped like a real key, so that only knowing its value can hide it."""


@dataclass
class Response:
    events: list = field(default_factory=list)
    status: int = 200
    body: str = ""
    """Sent in place of the events."""
    headers: dict = field(default_factory=dict)
    is_cut: bool = False
    """The connection drops after the events, with the HTTP body unfinished."""
    gate: threading.Event | None = None
    """The stream stalls after its first event, until this is set."""

    def held(self):
        self.gate = threading.Event()
        return self


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    hung_up: bool = False
    """Whether the client closed the connection while its response was held."""

    @property
    def task(self):
        return self.body["messages"][0]["content"][0]["text"]


def text(words):
    return {"type": "text", "text": ""}, [{"type": "text_delta", "text": words}]


def thinking(words, signature):
    deltas = [{"type": "thinking_delta", "thinking": words}, {"type": "signature_delta", "signature": signature}]
    return {"type": "thinking", "thinking": "", "signature": ""}, deltas


def tool(name, arguments):
    """`arguments` that are a string go out as they are, so that they can be broken JSON."""
    raw = arguments if isinstance(arguments, str) else json.dumps(arguments)
    deltas = [{"type": "input_json_delta", "partial_json": raw[at : at + 20]} for at in range(0, len(raw), 20)]
    return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": {}}, deltas


def message(*blocks, stop="tool_use", fresh=1000, stored=0, cached=0, written=50):
    usage = {"input_tokens": fresh, "cache_creation_input_tokens": stored, "cache_read_input_tokens": cached}
    start = {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
    }
    events = [{"type": "message_start", "message": {**start, "usage": {**usage, "output_tokens": 1}}}, {"type": "ping"}]
    for index, (block, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": written}})
    return Response([*events, {"type": "message_stop"}])


def submit(*operations, **keywords):
    return message(tool("submit_pass", {"operations": operations}), **keywords)


def error(kind, said):
    """The body of a failed request, and also an event in a stream."""
    return {"type": "error", "error": {"type": kind, "message": said}}


def failure(status, kind, said="No.", *, retry_seconds=0.001):
    headers = {"retry-after-ms": str(round(retry_seconds * 1000))}
    return Response(status=status, body=json.dumps(error(kind, said)), headers=headers)


class MessagesApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.environment = {"ANTHROPIC_BASE_URL": f"http://{self.host}", "ANTHROPIC_API_KEY": KEY, "no_proxy": "*"}
        self.is_closing = False
        self.play()

    def play(self, *responses):
        """Forgets earlier calls. Each call takes the next response, and the last one repeats."""
        self.script = list(responses) or [failure(400, "invalid_request_error", "No call was expected.")]
        self.calls = []

    def reply(self, call):
        return self.script.pop(0) if len(self.script) > 1 else self.script[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.calls.append(call)
        response = self.server.reply(call)
        with suppress(ConnectionError):
            self._respond(call, response)

    def _respond(self, call, response):
        self.send_response(response.status)
        kind = "application/json" if response.body else "text/event-stream"
        headers = {"content-type": kind, "transfer-encoding": "chunked", "connection": "close"}
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        events = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in response.events]
        for chunk in map(str.encode, [response.body] if response.body else events):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            while response.gate and not response.gate.is_set():
                # The request has been read, so all that is left to read is the end of the connection.
                call.hung_up = bool(select.select([self.connection], [], [], 0.01)[0])
                if call.hung_up or self.server.is_closing:
                    return
        if not response.is_cut:
            self.wfile.write(b"0\r\n\r\n")


@contextmanager
def messages_api():
    with MessagesApi() as api:
        thread = threading.Thread(target=api.serve_forever, args=(0.02,), daemon=True)
        thread.start()
        try:
            yield api
        finally:
            api.is_closing = True
            api.shutdown()
            thread.join()
