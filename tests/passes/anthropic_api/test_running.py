"""When a pass runs, and what happens while it does."""

import asyncio

import pytest
from lsprotocol import types

from support.editor import until
from support.messages_api import failure, submit
from support.model_pass import PLAN, SETTLE, configure, open_plan, run

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize("by", ["command", "progress bar"])
async def test_a_cancel_closes_the_connection_and_drops_waiting_saves(editor, api, by):
    await configure(editor, onSave="manual")
    api.play(submit(SETTLE).held())
    buffer = open_plan(editor)
    buffer.save()
    [call] = await until(lambda: api.calls)
    buffer.answer(2, "Why?")
    buffer.save()
    await editor.sync()
    assert editor.progress[0].cancellable
    assert not call.hung_up
    if by == "command":
        assert await buffer.command("workdoc.cancelPass")
    else:
        [token] = editor.client.progress_reports
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    assert await editor.message() == "The pass was cancelled."
    await until(lambda: call.hung_up)
    assert await editor.stays_quiet()
    assert (len(api.calls), editor.edits, editor.progress[-1].kind) == (1, [], "end")
    assert not any("⚠" in symbol.name for symbol in await buffer.symbols())


async def test_a_fork_in_hand_is_marked_in_the_outline_only(editor, api):
    api.play(response := submit(SETTLE).held())
    buffer = open_plan(editor)
    running = asyncio.create_task(run(buffer))
    await until(lambda: api.calls)
    assert [symbol.name.split()[0] for symbol in await buffer.symbols()] == ["⚠️", "❗", "❗"]
    assert (buffer.text, editor.edits) == (PLAN, [])
    response.gate.set()
    await running
    assert [symbol.name.split()[0] for symbol in await buffer.symbols()] == ["✅", "❗", "❗"]


async def test_saves_during_a_pass_fold_into_one_more(editor, api):
    await configure(editor, onSave="manual")
    api.play(first := submit(SETTLE).held(), submit({**SETTLE, "fork": 2}, {**SETTLE, "fork": 3}))
    buffer = open_plan(editor)
    buffer.save()
    await until(lambda: api.calls)
    for number in (2, 3):
        buffer.answer(number, f"A, with care {number}.")
        buffer.save()
        buffer.save()
    await editor.sync()
    first.gate.set()
    assert (await editor.message()).startswith("Settled 1.")
    assert (await editor.message()).startswith("Settled 2 and 3.")
    assert await editor.stays_quiet()
    assert len(api.calls) == 2
    assert all(f"A, with care {number}." in buffer.text for number in (2, 3))


async def test_a_second_pass_with_nothing_new_makes_no_call(editor, api):
    await configure(editor, onSave="always")
    api.play(submit(SETTLE))
    buffer = open_plan(editor)
    await run(buffer)
    buffer.autosave()
    buffer.save()
    assert await editor.stays_quiet()
    assert await run(buffer) == "Nothing new. Still open: 2 questions."
    assert len(api.calls) == 1


async def test_a_failed_pass_is_retried_by_a_command_but_not_by_a_save(editor, api):
    await configure(editor, onSave="manual")
    api.play(failure(401, "authentication_error"), submit(SETTLE))
    buffer = open_plan(editor)
    buffer.save()
    assert "rejected" in await editor.message()
    buffer.save()
    assert "still wait" in await editor.message()
    assert await editor.stays_quiet()
    assert len(api.calls) == 1
    assert (await run(buffer)).startswith("Settled 1.")
