"""`workdoc wait` beside an editor: whose save rule counts, and who is the backend."""

import asyncio
import json
import stat
import subprocess
import sys

import pytest

from support import WORKDOC, claude_session, fork, workdoc
from support.editor import until
from support.messages_api import messages_api, submit
from workdoc_lsp.store.settings import user_settings_path

PLAN = "# Plan\n\n" + fork(1) + fork(2)


@pytest.fixture
def api():
    with messages_api() as api:
        yield api


@pytest.fixture
async def open_plan(start_editor, api, tmp_path):
    (tmp_path / ".git").mkdir()

    async def open_plan(before_save=None, **settings):
        options = {"notifications": True, "agent": {"onSave": "manual", **settings}}
        editor = await start_editor(options=options, env=api.environment)
        return editor.heed_notifications(before_save).open("a.workdoc.md", PLAN)

    return open_plan


@pytest.fixture
async def wait():
    waiters = []

    async def wait(buffer, *, is_at_once=False, quiet_period=0.1):
        arguments = ["wait", buffer.path, "--quiet-period", str(quiet_period), "--format", "json"]
        waiters.append(await asyncio.create_subprocess_exec(WORKDOC, *arguments, stdout=subprocess.PIPE))
        await until(lambda: is_at_once or buffer.editor.agent_of(buffer) == "waiting")
        return waiters[-1]

    yield wait
    for waiter in waiters:
        if waiter.returncode is None:
            waiter.kill()
        await waiter.wait()


async def news(waiter):
    output, _ = await asyncio.wait_for(waiter.communicate(), 30)
    return [(each["kind"], each["state"]) for each in json.loads(output)["news"]]


async def stays_asleep(waiter):
    await asyncio.sleep(1)
    return waiter.returncode is None


async def test_an_explicit_save_wakes_it_and_no_model_is_called(open_plan, wait, api):
    buffer = await open_plan()
    waiter = await wait(buffer)
    assert "has a.workdoc.md" in await buffer.editor.message()
    buffer.answer(1, "B")
    buffer.answer(2, "the first, but")
    buffer.autosave()
    assert await stays_asleep(waiter)
    buffer.save()
    assert await news(waiter) == [("answer", "settled"), ("answer", "answered")]
    assert await buffer.editor.message() == "Settled 1. Your coding agent has been told."
    await until(lambda: buffer.editor.agent_of(buffer) == "working")
    buffer.type(" slower", after="the first, but")
    buffer.save()
    assert "is at work" in await buffer.editor.message()
    assert await news(await wait(buffer, is_at_once=True)) == [("answer", "answered")]
    assert not api.calls


async def test_the_last_action_wakes_it_though_a_formatter_changes_what_is_saved(open_plan, wait):
    buffer = await open_plan(before_save=lambda buffer: buffer.replace("# Plan\n", "# Plan\n\n"))
    await buffer.act("1. Question", "Choose B")
    await until(lambda: "✅ 1." in buffer.path.read_text("utf-8"))
    waiter = await wait(buffer, quiet_period=600)
    await buffer.act("2. Question", "Choose B")
    assert await news(waiter) == [("answer", "settled")]
    await until(lambda: "has been told" in " ".join(buffer.editor.messages))


async def test_a_key_wakes_it_with_no_quiet_period_though_a_fork_is_left(open_plan, wait):
    buffer = await open_plan()
    waiter = await wait(buffer, quiet_period=600)
    await buffer.act("1. Question", "Choose B")
    assert await news(waiter) == [("answer", "settled")]


async def test_a_key_hands_over_no_words_that_were_only_autosaved(open_plan, wait):
    buffer = await open_plan()
    waiter = await wait(buffer, quiet_period=600)
    buffer.answer(2, "half a tho")
    buffer.autosave()
    assert await stays_asleep(waiter)
    await buffer.act("1. Question", "Choose B")
    assert await news(waiter) == [("answer", "settled")]


async def test_once_it_has_gone_a_save_works_as_before(open_plan, wait, api):
    buffer = await open_plan()
    (await wait(buffer)).kill()
    await until(lambda: any("has left" in message for message in buffer.editor.messages))
    api.play(submit({"op": "settle", "fork": 1, "resolution": "Slowly."}))
    buffer.answer(1, "slowly")
    buffer.save()
    await until(lambda: "Slowly." in buffer.text)


async def test_with_saves_off_only_run_pass_wakes_it(open_plan, wait, api):
    buffer = await open_plan(onSave="off")
    waiter = await wait(buffer)
    buffer.answer(1, "slowly")
    buffer.save()
    assert await stays_asleep(waiter)
    buffer.type(" and surely", after="slowly")
    assert "has been told" in (await buffer.command("workdoc.agentPass"))["message"]
    assert await news(waiter) == [("answer", "answered"), ("pass", None)]
    assert "slowly and surely" in buffer.path.read_text("utf-8") and not api.calls


async def test_wakes_count_towards_the_hourly_cap_but_a_verdict_does_not(open_plan, wait):
    buffer = await open_plan(passesPerHour=1)
    waiter = await wait(buffer)
    buffer.answer(1, "A")
    await buffer.editor.sync()  # Or the server finds the save on disk before it hears of the typing.
    buffer.save()
    assert await news(waiter)
    await until(lambda: buffer.editor.agent_of(buffer) == "working")
    waiter = await wait(buffer)
    buffer.answer(2, "A")
    await buffer.editor.sync()
    buffer.save()
    await until(lambda: any("this hour" in message for message in buffer.editor.messages))
    assert await stays_asleep(waiter)
    assert (await buffer.command("workdoc.act", action="approve"))["ok"]
    assert ("verdict", None) in await news(waiter)


async def test_a_save_from_before_it_started_is_not_missed(open_plan, wait):
    buffer = await open_plan(backend="rules")
    buffer.answer(1, "B")
    buffer.save()
    await buffer.editor.message()
    assert await news(await wait(buffer, is_at_once=True)) == [("answer", "settled")]


async def test_the_editor_offers_to_open_a_plan_that_is_presented(open_plan, home, tmp_path):
    editor = (await open_plan()).editor
    editor.reply = "Open"
    path = home / ".claude/plans/calm-otter.md"
    path.parent.mkdir(parents=True)
    path.write_text("# Cache\n")
    event = {"hook_event_name": "PermissionRequest", "tool_name": "ExitPlanMode", "cwd": str(tmp_path)}
    event |= {**claude_session(), "tool_input": {"planFilePath": str(path)}}
    hook = await asyncio.create_subprocess_exec(WORKDOC, "hook", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    reply = asyncio.create_task(hook.communicate(json.dumps(event).encode()))
    [shown] = await until(lambda: editor.client.shown_documents)
    assert (editor.questions[0].message, shown.uri) == ("Claude Code presents “Cache”.", path.as_uri())
    await editor.open(path).command("workdoc.act", action="approve")
    assert json.loads((await reply)[0])["hookSpecificOutput"]["decision"]["behavior"] == "allow"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a script as a program")
async def test_an_installed_agent_becomes_the_model_in_one_click(start_editor, home):
    program = home / "bin/claude"
    program.parent.mkdir()
    reply = {"structured_output": {"operations": [{"op": "settle", "fork": 1, "resolution": "Slowly."}]}}
    program.write_text(f"#!/bin/sh\necho '{json.dumps(reply)}'\n")
    program.chmod(stat.S_IRWXU)
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text("# Mine\n[agent]\ntimeout = 70\n")
    editor = await start_editor(env={"PATH": str(program.parent)})
    editor.reply = "Use Claude Code"
    buffer = editor.open("a.workdoc.md", PLAN)
    buffer.answer(1, "slowly")
    buffer.save()
    await until(lambda: "Slowly." in buffer.text)
    assert user_settings_path().read_text() == '# Mine\n[agent]\ntimeout = 70\nbackend = "claude"\n'
    assert len(editor.questions) == 1


async def test_an_outside_write_joins_unsaved_typing(open_plan):
    buffer = await open_plan(backend="rules")
    await buffer.diagnostics()
    known = buffer.path.stat().st_mtime_ns
    buffer.answer(1, "half a thou")
    buffer.replace("# Plan", "# My plan")
    workdoc("answer", buffer.path, 2, "from the chat")
    await until(lambda: "from the chat" in buffer.text)
    assert buffer.path.stat().st_mtime_ns != known  # So the editor's own guard stands.
    buffer.path.write_text(buffer.path.read_text("utf-8").replace("# Plan", "# Its plan"), "utf-8")
    assert "Both versions are kept, at line 1" in await buffer.editor.message()
    assert buffer.text.startswith("# My plan\n# Its plan\n") and buffer.text.count("half a thou") == 1
    assert "half a thou" not in buffer.path.read_text("utf-8")


async def test_no_verdict_is_given_on_text_that_the_disk_has_left_behind(open_plan):
    buffer = await open_plan(backend="rules")
    await buffer.diagnostics()
    buffer.path.write_text(PLAN + "Also drop the table.\n", "utf-8")
    assert not (await buffer.command("workdoc.act", action="reject", why="no"))["ok"]
    assert "changed on disk" in await buffer.editor.message()
