"""The real server, over a raw pipe, with an editor that misbehaves or disappears."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from support import WORKDOC, fork

PLAN = fork(1) + fork(2)


class Wire:
    def __init__(self, root, *, prelude="", editor=None, options=None):
        code = f"{prelude}\nfrom workdoc_lsp.cli.main import main\nmain()"
        command = [sys.executable, "-c", code, "serve"] if prelude else [WORKDOC, "serve"]
        self.process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.id, self.heard = {"uri": (root / "a.workdoc.md").as_uri()}, []
        completion = {"completionItem": {"snippetSupport": True}}
        capabilities = {"workspace": {"applyEdit": True}, "textDocument": {"completion": completion}}
        self.ask("initialize", processId=editor, capabilities=capabilities, initializationOptions=options)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.__exit__(*error)

    def write(self, body, header=b"Content-Length: %d\r\n\r\n"):
        self.process.stdin.write(header % len(body) + body)
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def until(self, is_wanted):
        while True:
            length = int(self.process.stdout.readline().split()[1])
            self.heard.append(json.loads(self.process.stdout.read(length + 2)))
            if is_wanted(self.heard[-1]):
                return self.heard[-1]

    def reply(self):
        return self.until(lambda message: "method" not in message)

    def ask(self, method, **params):
        self.send(id=1, method=method, params=params or None)
        return self.reply()["result"]

    def about(self, feature, **params):
        return self.ask(f"textDocument/{feature}", textDocument=self.id, **params)

    def names(self):
        return [symbol["name"] for symbol in self.about("documentSymbol") if symbol["kind"] == 10]

    def open(self, text):
        item = {**self.id, "languageId": "markdown", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": item})

    def edit(self, start, end, text):
        changes = [{"range": {"start": at(*start), "end": at(*end)}, "text": text}]
        params = {"textDocument": {**self.id, "version": 2}, "contentChanges": changes}
        self.send(method="textDocument/didChange", params=params)

    def said(self):
        return [each["params"]["message"] for each in self.heard if each.get("method") == "window/showMessage"]


def at(line, character):
    return {"line": line, "character": character}


def test_it_answers_after_malformed_messages(tmp_path):
    with Wire(tmp_path) as wire:
        wire.open(PLAN)
        for body in (b"{", b"", b"\xff", b"[" * 100_000, b"[]", b"7", b"{}", b'{"id":[],"method":"x"}'):
            wire.write(body)
            assert wire.reply()["error"]["code"] in (-32700, -32600)
        for method, params, code in [
            (7, {}, -32600),
            ("no/such", None, -32601),
            ("textDocument/hover", None, -32602),
            ("textDocument/hover", {"textDocument": wire.id, "position": at(-1, "x")}, -32602),
            ("workspace/executeCommand", {"command": "workdoc.act", "arguments": [7]}, -32602),
        ]:
            wire.send(id="bad", method=method, params=params)
            reply = wire.reply()
            assert (reply["id"], reply["error"]["code"]) == ("bad", code)
        for header in (b"Content-Length: -%d\r\n\r\n", b"Content-Length: 9999999999%d\r\n\r\n", b"\xff%d"):
            wire.write(b"{}", header)
            assert len(wire.names()) == 2
        wire.send(method="textDocument/didChange", params=[7])
        wire.send(method="$/cancelRequest")
        wire.send(id=99, error=7)
        wire.write(b'{"jsonrpc":"2.0","id":5,"method":"shutdown"}', b"content-length:%d\nOther: x\n\n")
        assert wire.reply()["id"] == 5
        wire.send(id=6, method="workspace/symbol", params={"query": ""})
        assert wire.reply()["error"]["code"] == -32600


def test_it_answers_on_odd_places_and_text_with_a_rule_that_throws(tmp_path):
    prelude = (
        "from types import SimpleNamespace\nfrom workdoc_lsp.lint.engine import RULES\n"
        "RULES['unanswered-fork'] = SimpleNamespace(code='x', is_convention=False, check_files=None, check=None)"
    )
    with Wire(tmp_path, prelude=prelude) as wire:
        wire.open(fork(1, title="\ud800ab") + fork(1))
        found = wire.until(lambda message: "diagnostics" in message.get("params", {}))["params"]["diagnostics"]
        assert {each["code"] for each in found} == {"duplicate-number", "failed-rule"}
        wire.edit((0, 11), (0, 11), "x")
        wire.edit((9999, 9999), (999, 0), "\udfff")
        assert wire.names()[0] == "❗ 1. \ud800axb"
        for uri in (wire.id["uri"], "file:///unknown.md", "file:///%00", ""):
            wire.id, far = {"uri": uri}, at(2**31 - 1, 2**31 - 1)
            wire.edit((999, 0), (999, 0), "x")
            for feature in ("hover", "definition", "completion", "codeLens", "foldingRange", "documentLink"):
                wire.about(feature, position=far)
            wire.about("codeAction", range={"start": far, "end": at(0, 999)}, context={"diagnostics": []})
        assert wire.said() == []


def test_a_document_over_the_limit_is_refused_until_it_is_small(tmp_path):
    ballast = ("é" * 5000 + "\n") * 1000
    with Wire(tmp_path) as wire:
        wire.open(ballast + PLAN)
        wire.edit((1000, 9), (1000, 9), "My ")
        assert wire.names() == []
        [message] = wire.said()
        assert "a.workdoc.md: larger than the limit of 10 MB" in message
        for _ in range(2):
            wire.edit((0, 0), (1000, 0), "")
            assert wire.names() == ["❗ 1. My Question 1?", "❗ 2. Question 2?"]
            wire.edit((0, 0), (0, 0), ballast)
            assert wire.names() == []
        assert len(wire.said()) == 3


def test_memory_stays_flat(tmp_path):
    """Set WORKDOC_EDITS for a longer run."""

    def blocks_after(edits):
        for _ in range(edits // 2):
            for end, text in (((6, 0), "x\n"), ((7, 0), "")):
                wire.edit((6, 0), end, text)
                wire.names()
        wire.heard.clear()
        return wire.ask("blocks")

    prelude = (
        "import gc, sys\nfrom workdoc_lsp.server.features import links\nreal = links.register\n"
        "count = lambda _: (gc.collect(), sys.getallocatedblocks())[1]\n"
        "links.register = lambda session: (real(session), session.feature('blocks')(count))"
    )
    edits = int(os.environ.get("WORKDOC_EDITS", "2000"))
    with Wire(tmp_path, prelude=prelude) as wire:
        wire.open(PLAN)
        wire.until(lambda message: "diagnostics" in message.get("params", {}))
        before = blocks_after(200)
        assert blocks_after(edits) - before < 1500


def test_a_plans_text_stays_text(tmp_path):
    evil = r"\[a\](command:b) <img src=c> $(zap) ${1:d}"
    with Wire(tmp_path) as wire:
        wire.open("See fork 1\n\n\n" + fork(1, title=evil).replace("The first way.", "$(zap) " + evil))
        hover = wire.about("hover", position=at(0, 9))["contents"]["value"]
        card = wire.ask("workspace/executeCommand", command="workdoc.card", arguments=[wire.id])["markdown"]
        for markdown in (hover, card):
            assert "zap" in markdown
            assert not re.search(r"(?<!\\)[\[\]$]|(?<!\\)<img", markdown)
        titles = " ".join(lens["command"]["title"] for lens in wire.about("codeLens"))
        assert "$ (zap)" in titles
        assert "$(" not in titles
        items = [item for place in (at(0, 9), at(1, 0), at(11, 0)) for item in wire.about("completion", position=place)]
        assert any("zap" in item["label"] for item in items)
        assert not any("zap" in item["textEdit"]["newText"] for item in items)
        arguments = [{**wire.id, "action": "[a](b)", "position": at(3, 0)}]
        wire.ask("workspace/executeCommand", command="workdoc.act", arguments=arguments)
        assert "[a] (b)" in wire.said()[-1]


LINGER = """import os, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
with open("pids.new", "w") as file:
    print(os.getpid(), child.pid, file=file)
os.rename("pids.new", "pids")
child.wait()
"""


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("work", "how"),
    [("pass", "close"), ("pass", "exit"), ("pass", "die"), ("verify", "shutdown"), ("verify", "terminate")],
)
def test_it_ends_with_its_editor_and_leaves_no_child(tmp_path, work, how):
    (tmp_path / "linger.py").write_text(LINGER)
    options = {"agent": {"backend": "command", "command": [sys.executable, "linger.py"]}}
    with (
        subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as editor,
        Wire(tmp_path, editor=editor.pid, options=options) as wire,
    ):
        wire.open(f'## Steps\n\n- [ ] 1. Wait\n  - Verify: `"{sys.executable}" linger.py`\n\n' + fork(1, "Hm, why?"))
        arguments = [{**wire.id, "action": "verify", "position": at(2, 0)}]
        command = "workdoc.agentPass" if work == "pass" else "workdoc.act"
        wire.send(id=2, method="workspace/executeCommand", params={"command": command, "arguments": arguments})
        if work == "verify":
            question = wire.until(lambda message: message.get("method") == "window/showMessageRequest")
            wire.send(id=question["id"], result={"title": "Run"})
        wait_until((tmp_path / "pids").exists)
        children = [psutil.Process(int(pid)) for pid in (tmp_path / "pids").read_text().split()]
        if how == "die":
            editor.communicate()
        elif how == "close":
            wire.process.stdin.close()
        elif how == "terminate":
            wire.process.terminate()
        else:
            if how == "shutdown":
                wire.send(id=3, method="shutdown")
            wire.send(method="exit")
        assert wire.process.wait(90) == (0 if how == "shutdown" else 1)
        wait_until(lambda: all(map(has_ended, children)))
