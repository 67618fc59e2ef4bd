"""A loopback server that speaks the Responses API to Codex. `reply` is given each request's body."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def words(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def function_call(name, arguments):
    return {"type": "function_call", "call_id": uuid.uuid4().hex, "name": name, "arguments": json.dumps(arguments)}


def patch(text):
    return {"type": "custom_tool_call", "call_id": uuid.uuid4().hex, "name": "apply_patch", "input": text}


class ResponsesApi(ThreadingHTTPServer):
    def __init__(self, reply):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.requests = reply, []
        self.config = (
            'model_provider = "loop"\n[model_providers.loop]\nname = "loop"\nwire_api = "responses"\n'
            f'base_url = "http://127.0.0.1:{self.server_port}/v1"\n'
        )


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        usage = {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}
        events = [
            {"type": "response.created", "response": {"id": "resp_1"}},
            {"type": "response.output_item.done", "item": self.server.reply(body)},
            {"type": "response.completed", "response": {"id": "resp_1", "usage": usage}},
        ]
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode())


@contextmanager
def responses_api(reply):
    with ResponsesApi(reply) as api:
        api.block_on_close = False
        thread = threading.Thread(target=api.serve_forever, args=(0.02,), daemon=True)
        thread.start()
        try:
            yield api
        finally:
            api.shutdown()
            thread.join()
