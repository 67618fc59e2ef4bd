"""For the tests of a hurried person in VS Code, whose keys outrun the server or the extension."""

import os
import shlex
import time
from contextlib import contextmanager

import psutil
from playwright.sync_api import expect

from support import WORKDOC
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse

BACKUP = "# Plan\n\n### ❗ 1. Keep a backup?\n\n- **A.** Yes.\n- **B.** No.\n\n#### Input\n\n\n\n---\n"
SWAPPED = BACKUP.replace("Yes.", "?!").replace("No.", "Yes.").replace("?!", "No.")
TWO = BACKUP + "\n" + BACKUP.replace("# Plan\n\n", "").replace("1. Keep", "2. Test")
_HOLD = """async () => {
    await new Promise((sent) => setTimeout(sent, 100));
    const [send, held] = [WebSocket.prototype.send, []];
    WebSocket.prototype.send = function (data) { held.push(() => send.call(this, data)); };
    window.release = () => { WebSocket.prototype.send = send; held.forEach((each) => each()); };
}"""
_RELEASE = "() => { release(); return new Promise((sent) => setTimeout(sent, 100)); }"


@contextmanager
def stopped_server(code):
    """Gives a function that lets it run for an instant, and the editor act on that."""

    def let_run():
        server.resume()
        time.sleep(0.01)
        server.suspend()
        time.sleep(0.15)

    server = psutil.Process(code.servers()[0]["pid"])
    server.suspend()
    try:
        yield let_run
    finally:
        server.resume()


@contextmanager
def starting_server(code):
    """The server starts anew, but only once the function that this gives is called."""
    gate, server = code.folder / "gate", code.folder / "slow-server"
    gate.unlink(missing_ok=True)
    os.mkfifo(gate)
    server.write_text(f'#!/bin/sh\nread go < {shlex.quote(str(gate))}\nexec {shlex.quote(WORKDOC)} "$@"\n')
    server.chmod(0o755)
    code.configure({"workdoc.server.path": str(server)})
    try:
        until(lambda: any(str(server) in each["cmdline"] for each in code.servers()))
        yield lambda: gate.write_text("go\n")
    finally:
        slow = {each["pid"] for each in code.servers()}
        code.configure({})
        until(lambda: {each["pid"] for each in code.servers()} - slow)


@contextmanager
def stopped_extensions(code):
    """The editor goes on taking keys, as it does while a slow machine keeps the extension waiting."""
    host = psutil.Process(code.servers()[0]["pid"]).parent()
    host.suspend()
    try:
        yield
    finally:
        host.resume()


@contextmanager
def held_reports(code):
    """The editor hears the extension, which hears nothing back. Gives a function that sends all so far."""

    def send_held():
        with stopped_extensions(code):
            code.page.evaluate(_RELEASE)
            code.page.evaluate(_HOLD)

    code.page.evaluate(_HOLD)
    try:
        yield send_held
    finally:
        with stopped_extensions(code):
            code.page.evaluate(_RELEASE)


def forks_in(path):
    return parse(text_of(path)).forks


def open_comment_box(code):
    code.chord("m")
    expect(code.page.locator(".quick-input-title", has_text="Comment")).to_be_visible()


def caught_up(code):
    """The box for a comment shows once every key before it has had its turn."""
    open_comment_box(code)
    code.press("Escape")


def saved_text(code, path):
    """The mark shows that the file is from this save."""
    caught_up(code)
    code.press("ControlOrMeta+End")
    code.type("QQQ")
    expect(code.line("QQQ")).to_be_visible()
    code.save()
    on_disk(path, "QQQ")
    return text_of(path).replace("QQQ", "")


def saved_answers(code, path):
    return [each.answer.text for each in parse(saved_text(code, path)).forks]
