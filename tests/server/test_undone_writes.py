"""Another program's write comes back after an undo, once, whatever else happens in that moment."""

import asyncio
import os
import time

import pytest
from lsprotocol import types

from support.editor import until
from workdoc_lsp.server.features.lifecycle import REOPEN_SECONDS
from workdoc_lsp.store.last_base import LastBase, keep_base, recall_base


def plan(*names, note=""):
    return f"# Plan\n\n{note}" + "".join(
        f"### ❗ {number}. About {name}?\n\n- **A.** Yes to {name}.\n\n#### Input\n\n---\n\n"
        for number, name in enumerate(names, 1)
    )


FIRST, SECOND = plan("tea", "milk", "jam"), plan("milk", "tea", "jam", note="One.\n\n")
THIRD = plan("jam", "milk", "tea", note="One.\n\nTwo.\n\n")


@pytest.fixture
async def buffer(start_editor):
    buffer = (await start_editor()).open("a.workdoc.md", FIRST)
    await buffer.editor.sync()
    return buffer


async def reload(buffer, text):
    buffer.close()
    buffer.path.write_text(text, "utf-8")
    buffer.reopen(text)
    await buffer.editor.sync()


async def undo_to(buffer, text):
    buffer.reload(text)
    return await buffer.command("workdoc.undone")


async def test_after_a_reload_is_undone_with_an_older_base_on_record(buffer):
    await reload(buffer, SECOND)
    await reload(buffer, THIRD)
    buffer.reload(SECOND)
    await until(lambda: recall_base(buffer.path))
    keep_base(buffer.path, LastBase(SECOND, None))
    buffer.close()
    buffer.reopen(SECOND)
    assert await buffer.command("workdoc.undone")
    await until(lambda: "Two." in buffer.text)
    assert buffer.text == THIRD


async def test_after_a_reload_by_hand_straight_after_the_undo(buffer):
    await reload(buffer, THIRD)
    buffer.editor.read_only = True
    assert await undo_to(buffer, FIRST)
    buffer.close()
    buffer.reopen(THIRD)
    await buffer.editor.sync()
    buffer.editor.read_only = False
    await asyncio.sleep(1)
    assert buffer.text == THIRD


async def test_after_reloads_that_follow_each_other_for_some_time(buffer):
    await reload(buffer, SECOND)
    end = time.monotonic() + REOPEN_SECONDS + 0.5
    while time.monotonic() < end:
        buffer.close()
        await asyncio.sleep(0.05)
        buffer.reopen(SECOND)
    assert await undo_to(buffer, FIRST)


async def test_after_an_undo_that_overtakes_the_edit_and_brings_one_of_its_forks(buffer):
    await reload(buffer, SECOND)
    await reload(buffer, THIRD)

    def undo_again():
        buffer.reload(FIRST)
        buffer.editor.client.workspace_execute_command(
            types.ExecuteCommandParams("workdoc.undone", [{"uri": buffer.uri}])
        )

    buffer.editor.before_edit.append(undo_again)
    assert await undo_to(buffer, SECOND)
    await until(lambda: buffer.text == THIRD)


async def test_the_last_key_before_a_save_that_is_heard_of_late_is_no_write(buffer):
    """Or an undo of that key would be put back, and the answer settled."""
    client, time_before = buffer.editor.client, buffer.path.stat().st_mtime_ns
    buffer.path.write_text(answered := FIRST.replace("Input\n", "Input\nA\n", 1), "utf-8")
    os.utime(buffer.path, ns=(time_before, time_before + 10**9))
    buffer.reload(answered)
    client.protocol.notify("workdoc/fileTime", {"uri": buffer.uri, "modified": str(time_before)})
    saving = types.WillSaveTextDocumentParams(buffer.id, types.TextDocumentSaveReason.AfterDelay)
    client.text_document_will_save(saving)
    await client.text_document_will_save_wait_until_async(saving)
    buffer.report_save_again()
    assert not await undo_to(buffer, FIRST)
    await asyncio.sleep(1)
    assert buffer.text == FIRST
