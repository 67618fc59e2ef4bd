"""The least LSP client that can time a server. A reply's time is when its last byte arrives, before it is parsed."""

import json
import queue
import subprocess
import threading
import time

import psutil

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}


class Client:
    def __init__(self, command, root, environment=None):
        self.started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=root, env=environment, **pipes)
        self._inbox, self._last_id = queue.Queue(), 0
        threading.Thread(target=self._read, daemon=True).start()
        folders = [{"uri": root.as_uri(), "name": root.name}]
        params = {
            "processId": None,
            "rootUri": root.as_uri(),
            "workspaceFolders": folders,
            "capabilities": CAPABILITIES,
            "initializationOptions": {"notifications": True},
        }
        sync = self.request("initialize", params)[1]["capabilities"].get("textDocumentSync", 2)
        self.is_incremental = (sync.get("change") if isinstance(sync, dict) else sync) == 2
        self.notify("initialized", {})

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            length = 0
            while header.strip():
                name, _, value = header.partition(b":")
                length = int(value) if name.lower() == b"content-length" else length
                header = stream.readline()
            body = stream.read(length)
            self._inbox.put((time.perf_counter(), body))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params):
        self._send(method=method, params=params)

    def wait_for(self, is_wanted, seconds=120):
        while True:
            arrived, body = self._inbox.get(timeout=seconds)
            message = json.loads(body)
            if is_wanted(message):
                return arrived, message
            if "method" in message and "id" in message:
                self._send(id=message["id"], result=None)

    def request(self, method, params):
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        arrived, reply = self.wait_for(lambda message: message.get("id") == self._last_id and "method" not in message)
        return arrived, reply.get("result")

    def drain(self, seconds):
        """Returns once the server has said nothing for that long."""
        try:
            self.wait_for(lambda _: False, seconds)
        except queue.Empty:
            return

    @property
    def megabytes(self):
        process = psutil.Process(self.process.pid)
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class Typist:
    """Types at the end of the first line below the middle that starts with `lead`: a letter, then Enter, in turn."""

    def __init__(self, client, path, text, lead="B, as long"):
        self.client, self.id = client, {"uri": path.as_uri()}
        self.lines, self.version = text.split("\n"), 1
        middle = len(self.lines) // 2
        self.line = next(n for n in range(middle, len(self.lines)) if self.lines[n].startswith(lead))
        self._last_heading = max(
            n for n, line in enumerate(self.lines) if line.startswith(("## ", "### ", "#### Input"))
        )
        item = {**self.id, "languageId": "markdown", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": item})

    def press(self):
        """Gives the time at which the key was sent."""
        self.version += 1
        key, place = "\n" if self.version % 2 else "x", {"line": self.line, "character": len(self.lines[self.line])}
        if key == "\n":
            self.line, self._last_heading = self.line + 1, self._last_heading + 1
            self.lines.insert(self.line, "")
        else:
            self.lines[self.line] += key
        incremental = {"range": {"start": place, "end": place}, "text": key}
        change = incremental if self.client.is_incremental else {"text": "\n".join(self.lines)}
        sent = time.perf_counter()
        params = {"textDocument": {**self.id, "version": self.version}, "contentChanges": [change]}
        self.client.notify("textDocument/didChange", params)
        return sent

    def outline(self):
        """The time at which a current outline arrived."""
        while True:
            arrived, symbols = self.client.request("textDocument/documentSymbol", {"textDocument": self.id})
            if self._last_heading in _start_lines(symbols or []):
                return arrived


def _start_lines(symbols):
    lines = set()
    for symbol in symbols[-3:]:
        lines |= {(symbol.get("range") or symbol["location"]["range"])["start"]["line"]}
        lines |= _start_lines(symbol.get("children") or [])
    return lines
