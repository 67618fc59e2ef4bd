"""Clients that advertise less than ours do, or that speak too early."""

import json
import subprocess

from lsprotocol import types

from support import WORKDOC, fork
from support.editor import until


def test_a_request_before_initialize_is_refused():
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "workdoc/plans", "params": {}})
    with subprocess.Popen([WORKDOC, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        server.stdin.flush()
        length = int(server.stdout.readline().split()[1])
        reply = json.loads(server.stdout.read(length + 2))
    assert reply["error"]["code"] == types.ErrorCodes.ServerNotInitialized


async def test_a_client_that_takes_no_edits_is_sent_none(start_editor):
    editor = await start_editor(without=[("workspace", "applyEdit")])
    buffer = editor.open("a.workdoc.md", fork(1))
    buffer.answer(1, "A")
    buffer.save()
    assert "takes no edits" in await editor.message()
    assert not (await editor.command("workdoc.act", {"uri": buffer.uri, "action": "resolve"}))["ok"]
    assert not editor.edits


async def test_a_client_without_action_literals_gets_commands(start_editor):
    editor = await start_editor(without=[("textDocument", "codeAction")])
    buffer = editor.open("a.workdoc.md", fork(1))
    place = types.Range(buffer.at("Question"), buffer.at("Question"))
    params = types.CodeActionParams(buffer.id, place, types.CodeActionContext([]))
    offers = await editor.client.text_document_code_action_async(params)
    assert {type(offer) for offer in offers} == {types.Command}
    accept = next(offer for offer in offers if offer.title.startswith("Accept"))
    await editor.command(accept.command, *accept.arguments)
    await until(lambda: "✅" in buffer.text)
