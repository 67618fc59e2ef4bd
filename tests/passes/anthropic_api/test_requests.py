"""What a pass sends to the API."""

import json

import pytest

from support import fork
from support.messages_api import KEY, message, submit, text, thinking, tool
from support.model_pass import PLAN, SETTLE, configure, fails, open_plan, run

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_model_reads_the_project_and_the_closing_line_counts_every_turn(editor, api):
    buffer = open_plan(editor)
    (buffer.path.parent / "jobs.py").write_text("ATTEMPTS = 3\n")
    (buffer.path.parent / ".env").write_text("PASSWORD=swordfish\n")
    looking = [thinking("Hm.", "signed"), text("Looking."), tool("list_files", {}), tool("search", {"text": "= 3"})]
    reading = [tool("read_file", {"path": "jobs.py"}), tool("read_file", {"path": ".env"})]
    api.play(message(*looking, fresh=10, stored=2000), message(*reading, cached=2000), submit(SETTLE, cached=3000))
    assert await run(buffer) == "Settled 1. Still open: 2 questions. Used 9,010 tokens in (5,000 cached) and 150 out."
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


async def test_a_plan_over_the_limit_is_not_sent(editor, api):
    await configure(editor, maxPromptTokens=100)
    await fails(editor, "too large to send.* Split the plan")
    assert not api.calls
