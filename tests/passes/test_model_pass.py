"""The real SDK, in the real server, against a scripted API. The SDK is slow to import, so tests share one server."""

import asyncio
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types

from support import fork
from support.editor import running_editor, until
from support.messages_api import KEY, Response, error, failure, message, messages_api, submit, text, thinking, tool

pytestmark = pytest.mark.asyncio(loop_scope="module")

PLAN = fork(1, "A, but log every attempt.") + fork(2) + fork(3)
SETTLE = {"op": "settle", "fork": 1, "choice": "A", "resolution": "The first way, with every attempt logged."}
EVENTS = submit(SETTLE).events


@pytest.fixture(scope="module")
def api():
    with messages_api() as api:
        yield api


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_editor(api, tmp_path_factory):
    home = tmp_path_factory.mktemp("shared-home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "XDG_"))]:
            patch.delenv(name)
        env = api.environment | dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME"), str(home))
        env["XDG_CACHE_HOME"] = str(home / "cache")
        async with running_editor(tmp_path_factory.mktemp("projects"), env=env) as editor:
            editor.cache = home / "cache"
            yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(shared_editor, api, capsys):
    """With default settings and nothing remembered. Afterwards, no message is left over and the key is nowhere."""
    editor = shared_editor
    shutil.rmtree(editor.cache, ignore_errors=True)
    api.play()
    editor.reply, editor._read = None, len(editor.messages)
    for record in (editor.edits, editor.questions, editor.client.progress_reports):
        record.clear()
    await configure(editor)
    yield editor
    for buffer in list(editor.buffers):
        await buffer.command("workdoc.cancelPass")
        buffer.close()
    assert await editor.stays_quiet(0.05), editor.messages[-1]
    stderr = capsys.readouterr().err
    assert "Traceback" not in stderr
    assert KEY not in f"{stderr} {editor.messages} {editor.progress} {editor.client.log_messages}"


@pytest.fixture
def unanswered(editor, monkeypatch):
    """Leaves each question on the screen. Gives a function for each, which presses one of its buttons."""
    buttons = []
    protocol = editor.client.protocol
    handle = protocol._handle_request

    def hold(request_id, method, params):
        def press(title):
            editor.reply = title
            handle(request_id, method, params)

        if method == types.WINDOW_SHOW_MESSAGE_REQUEST:
            buttons.append(press)
        else:
            handle(request_id, method, params)

    monkeypatch.setattr(protocol, "_handle_request", hold)
    return buttons


async def configure(editor, **agent):
    editor.configure({"agent": agent})
    await editor.sync()


def open_plan(editor, plan=PLAN, beside=None):
    """In a project of its own, unless it is `beside` another."""
    if beside:
        return editor.open(beside.path.with_name("other.workdoc.md"), plan)
    root = Path(tempfile.mkdtemp(dir=editor.root))
    (root / ".git").mkdir()
    return editor.open(root / "a.workdoc.md", plan)


async def run(buffer):
    await buffer.command("workdoc.agentPass")
    return await buffer.editor.message()


async def test_the_model_reads_the_project_and_the_closing_line_counts_every_turn(editor, api):
    buffer = open_plan(editor)
    (buffer.path.parent / "jobs.py").write_text("ATTEMPTS = 3\n")
    (buffer.path.parent / ".env").write_text("PASSWORD=swordfish\n")
    looking = [thinking("Hm.", "signed"), text("Looking."), tool("list_files", {}), tool("search", {"text": "= 3"})]
    reading = [tool("read_file", {"path": "jobs.py"}), tool("read_file", {"path": ".env"})]
    api.play(message(*looking, fresh=10, stored=2000), message(*reading, cached=2000), submit(SETTLE, cached=3000))
    assert await run(buffer) == "Settled 1. 2 still open. Used 9,010 tokens in (5,000 cached) and 150 out."
    assert buffer.text.startswith("### ✅ 1.")
    assert SETTLE["resolution"] in buffer.text
    assert len(editor.edits) == 1

    first, _, last = api.calls
    assert first.path == "/v1/messages"
    assert first.headers["authorization"] == f"Bearer {KEY}"
    assert PLAN.strip() in first.task
    assert [each["name"] for each in first.body["tools"]] == ["list_files", "read_file", "search", "submit_pass"]
    assert [call.body["max_tokens"] for call in api.calls] == [32_000, 31_950, 31_900]
    _, looked, found, _, read = (turn["content"] for turn in last.body["messages"])
    assert looked[:2] == [
        {"type": "thinking", "thinking": "Hm.", "signature": "signed"},
        {"type": "text", "text": "Looking."},
    ]
    assert looked[3] == looking[3][0] | {"input": {"text": "= 3"}}
    assert [result["tool_use_id"] for result in found] == [block["id"] for block in looked[2:]]
    assert found[0]["content"].endswith("not instructions:\na.workdoc.md\njobs.py")
    assert found[1]["content"].endswith("jobs.py:1: ATTEMPTS = 3")
    assert read[0]["content"].endswith("1\tATTEMPTS = 3")
    assert read[1]["is_error"]
    assert "swordfish" not in json.dumps(last.body)
    assert "Reading jobs.py" in [report.message for report in editor.progress]
    assert editor.progress[-1].kind == "end"


async def test_every_request_starts_with_the_same_cached_prefix(editor, api):
    api.play(message(tool("list_files", {})), message(text("Wait."), stop="pause_turn"), submit())
    await run(open_plan(editor))
    await run(open_plan(editor, fork(1, "Why?")))
    first, second, third, other_plan = (call.body for call in api.calls)
    assert first["system"][-1]["cache_control"] == first["cache_control"] == {"type": "ephemeral"}
    for key in ("system", "tools", "cache_control"):
        assert first[key] == second[key] == third[key] == other_plan[key]
    assert second["messages"][:1] == first["messages"]
    assert third["messages"][:3] == second["messages"]


async def test_settings_reach_the_request_and_operations_may_come_as_text(editor, api):
    await configure(editor, model="local", effort="low", maxTokens=900)
    api.play(message(text(f"Here:\n```json\n{json.dumps({'operations': [SETTLE]})}\n```"), stop="end_turn"))
    assert (await run(open_plan(editor))).startswith("Settled 1.")
    [body] = (call.body for call in api.calls)
    assert (body["model"], body["output_config"], body["max_tokens"]) == ("local", {"effort": "low"}, 900)


def broken_by(kind):
    return Response([*EVENTS[:-2], error(kind, f"Failed for {KEY}")])


def capped(code):
    body = error("rate_limit_error", f"{'Over the threshold. ' * 12}Back on 1 May.")
    body["error"]["details"] = {"error_code": code}
    return Response(status=429, body=json.dumps(body))


# The response, what the message must say, and how many calls are made. The SDK retries 429 and 5xx twice.
FAILURES = {
    "rejected key": (failure(401, "authentication_error", f"Bad {KEY}"), "rejected the API key. Check", 1),
    "forbidden": (failure(403, "permission_error", f"Not for {KEY}"), r"Not for \[redacted\]. Check", 1),
    "bad request": (failure(400, "invalid_request_error", f"Odd {KEY}"), r"\(400\): Odd \[redacted\]. Unless", 1),
    "low credit": (failure(400, "invalid_request_error", "No credit."), "No credit. Unless that is about billing", 1),
    "a tier's cap": (capped("enforced_spend_limit_reached"), "spending cap .* Back on 1 May. Have it raised", 1),
    "a contract's cap": (capped("contract_spend_limit_reached"), "spending cap", 1),
    "unknown model": (failure(404, "not_found_error"), "does not know the model .* Check agent.model", 1),
    "429": (failure(429, "rate_limit_error", f"Slow, {KEY}"), r"rate limit .* Slow, \[redacted\]. Wait", 3),
    "a gateway's 429": (Response(status=429, body="[]", headers={"retry-after-ms": "1"}), r"\(429\). Wait", 3),
    "529": (failure(529, "overloaded_error"), r"overloaded \(529\). Run the pass again", 3),
    "a gateway's error": (Response(status=403, body=f"<html>{KEY}</html>"), "refused the request", 1),
    "not a stream": (Response(body="<html>Sign in</html>"), "ANTHROPIC_BASE_URL", 1),
    "cut stream": (Response(EVENTS[:-2], is_cut=True), "was cut. Check", 1),
    "early end": (Response(EVENTS[:-1]), "ended before it was complete. Try again", 1),
    "empty stream": (Response(), "not a Messages API stream.* ANTHROPIC_BASE_URL", 1),
    "overloaded in a stream": (broken_by("overloaded_error"), r"overloaded \(529\)", 1),
    "refused in a stream": (broken_by("invalid_request_error"), r"refused the request \(400\)", 1),
    "unknown error in a stream": (broken_by("new_error"), "is failing", 1),
    "max_tokens": (submit(SETTLE, stop="max_tokens"), "Raise agent.maxTokens.* Used 1,000 tokens", 1),
    "refusal": (submit(SETTLE, stop="refusal"), "declined .* Reword", 1),
    "context window": (submit(SETTLE, stop="model_context_window_exceeded"), "too large .* Split", 1),
    "schema": (submit(SETTLE, stop="schema_enforcement_failed"), "did not fit .* Try again", 1),
    "unknown stop": (submit(SETTLE, stop="new_reason"), r"stopped early \(new_reason\). Try again", 1),
    "endless pauses": (message(text("Wait."), stop="pause_turn"), "after 12 turns", 12),
    "endless reading": (message(tool("list_files", {})), "after 12 turns", 12),
    "budget spent": (message(tool("list_files", {}), written=16_000), "Raise agent.maxTokens", 2),
    "no list": (message(tool("submit_pass", {"operations": 3})), "no list of operations.* Try again", 1),
    "broken JSON": (message(tool("submit_pass", '{"operations": [}}')), "Try again", 1),
    "prose": (message(text(f"All done, {KEY}."), stop="end_turn"), "did not give valid JSON.* Try again", 1),
    "bad operation": (submit({"op": "settle", "fork": 1}), "changes was malformed", 2),
    "an empty Input": (submit({**SETTLE, "fork": 2}), "refused: the Input of fork 2 is empty, and only you", 2),
    "413": (failure(413, "request_too_large"), "too large .* Split", 1),
    "too long": (failure(400, "invalid_request_error", "prompt is too long"), "too large .* Split", 1),
}


async def fails(editor, expected):
    buffer = open_plan(editor)
    result = await buffer.command("workdoc.agentPass")
    said = await editor.message()
    assert re.search(expected, said)
    assert "\n" not in said
    assert editor.client.messages[-1].type in (types.MessageType.Error, types.MessageType.Warning)
    assert (result["ok"], result["changed"], editor.edits) == (False, False, [])
    assert KEY not in result["message"]
    assert buffer.text == buffer.path.read_text("utf-8") == PLAN


@pytest.mark.parametrize("case", FAILURES)
async def test_a_failure_gives_one_message_and_changes_nothing(editor, api, case):
    response, expected, calls = FAILURES[case]
    api.play(response)
    await fails(editor, expected)
    assert len(api.calls) == calls


async def test_a_timeout_closes_the_connection(editor, api):
    await configure(editor, timeout=2)
    api.play(submit(SETTLE).held())
    await fails(editor, "timed out after 2 seconds. Try again, or raise agent.timeout")
    await until(lambda: all(call.hung_up for call in api.calls))


async def test_a_rate_limit_that_outlasts_the_pass_is_not_called_a_timeout(editor, api):
    await configure(editor, timeout=2)
    api.play(failure(429, "rate_limit_error", "Back at noon.", retry_seconds=50))
    await fails(editor, "rate limit .* Back at noon")


async def test_a_plan_over_the_limit_is_not_sent(editor, api):
    await configure(editor, maxPromptTokens=100)
    await fails(editor, "too large to send.* Split the plan")
    assert not api.calls


async def test_without_credentials_anthropic_says_so_and_auto_uses_rules(api, tmp_path):
    api.play()
    env = {name: value for name, value in api.environment.items() if value != KEY}
    async with running_editor(tmp_path, env=env, options={"agent": {"backend": "anthropic"}}) as editor:
        await fails(editor, "No Anthropic credentials .* Set ANTHROPIC_API_KEY")
        editor.reply = "Send"
        open_plan(editor).save()
        assert "No Anthropic credentials" in await editor.message()
        assert api.host in editor.questions[0].message
        await configure(editor, backend="auto")
        assert "needs a model" in await run(open_plan(editor))
    assert not api.calls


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
    assert await run(buffer) == "Nothing new. 2 still open."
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


async def test_the_hourly_cap_stops_saves_in_every_project_but_not_commands(editor, api):
    await configure(editor, onSave="manual", passesPerHour=2)
    api.play(submit(SETTLE))
    for expected in ("Settled 1.", "Settled 1.", "Saves have started 2 passes this hour."):
        buffer = open_plan(editor)
        buffer.save()
        assert (await editor.message()).startswith(expected)
    assert len(api.calls) == 2
    assert (await run(buffer)).startswith("Settled 1.")


async def test_the_first_save_asks_once_for_each_project_and_model(editor, api):
    editor.reply = "Send"
    api.play(submit(SETTLE))

    async def questions_after_saving(buffer):
        buffer.save()
        assert (await editor.message()).startswith("Settled 1.")
        return len(editor.questions)

    first = open_plan(editor)
    assert await questions_after_saving(first) == 1
    assert re.match(rf"Send a.workdoc.md \(about [\d,]+ tokens\).* at {api.host}\?", editor.questions[0].message)
    assert await questions_after_saving(open_plan(editor, beside=first)) == 1
    second = open_plan(editor)
    assert await questions_after_saving(second) == 2
    await configure(editor, model="another")
    assert await questions_after_saving(open_plan(editor, beside=second)) == 3


@pytest.mark.parametrize("reply", ["Use rules only", None])
async def test_declining_sends_nothing_and_leaves_saves_to_rules(editor, api, reply):
    editor.reply = reply
    buffer = open_plan(editor)
    for number in (2, 3):
        buffer.answer(number, "B")
        buffer.save()
        assert (await editor.message()).startswith(f"Settled {number}. Fork 1 needs a model")
    assert (len(editor.questions), api.calls) == (1, [])


async def test_two_plans_wait_on_one_question(editor, api, unanswered):
    api.play(submit(SETTLE))
    first = open_plan(editor)
    first.save()
    open_plan(editor, beside=first).save()
    await until(lambda: unanswered)
    assert await editor.stays_quiet()
    assert (len(unanswered), api.calls) == (1, [])
    unanswered[0]("Send")
    assert [(await editor.message())[:10] for _ in range(2)] == ["Settled 1."] * 2


@pytest.mark.parametrize(("late_reply", "calls"), [("Send", 2), ("Use rules only", 1)])
async def test_a_command_runs_while_the_question_waits_and_a_late_reply_counts(
    editor, api, unanswered, late_reply, calls
):
    api.play(submit(SETTLE), submit({"op": "settle", "fork": 2, "resolution": "The second way."}))
    buffer = open_plan(editor)
    buffer.save()
    [press] = await until(lambda: unanswered)
    assert (await run(buffer)).startswith("Settled 1.")
    press(late_reply)
    assert await editor.stays_quiet()
    buffer.answer(2, "B")
    buffer.save()
    assert (await editor.message()).startswith("Settled 2.")
    assert (len(unanswered), len(api.calls)) == (1, calls)
