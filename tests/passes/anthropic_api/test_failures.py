"""A pass that the API fails."""

import json

import pytest

from support.editor import running_editor, until
from support.messages_api import KEY, Response, error, failure, message, submit, text, tool
from support.model_pass import SETTLE, configure, fails, open_plan, run

pytestmark = pytest.mark.asyncio(loop_scope="module")

EVENTS = submit(SETTLE).events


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
