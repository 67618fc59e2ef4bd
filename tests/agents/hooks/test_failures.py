"""A hook that cannot do its work still holds the agent."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork
from support.hook_events import PLAN, WORK, hook, run, tied, use, write


def test_a_hook_that_fails_holds_every_edit_and_elsewhere_says_so_once():
    tied(fork(1))
    Path(".workdoc.toml").write_text("[")
    for reply in (write("app.py"), write("app.py")):
        assert reply.startswith("ask") and "not valid TOML" in reply
    replies = [hook("Stop", turn_id="1") for _ in "12"]
    assert list(replies[0]) == ["systemMessage"] and "not valid TOML" in replies[0]["systemMessage"] and not replies[1]


def test_with_a_file_for_a_cache_folder_only_an_agent_with_a_plan_is_held(home):
    (home / ".cache").touch()
    assert "hook failed" in hook("UserPromptSubmit", prompt="Go on")["systemMessage"]
    assert write("app.py") == "allow"
    Path(PLAN).write_text(WORK, "utf-8")
    assert run(f"workdoc gate {PLAN}").startswith("ask") and "could not check" in write("app.py")
    assert use("apply_patch", {"command": "*** Add File: app.py\n+pass"}, turn_id="1").startswith("deny")


@pytest.mark.parametrize("text", ['{"plans": {"', '{"plans": 1}'])
def test_a_corrupt_record_holds_its_conversation_until_the_gate_is_asked_again(home, text):
    tied(WORK)
    [record] = home.glob(".cache/workdoc/conversations/*.json")
    record.write_text(text)
    assert write("app.py").startswith("ask") and write("app.py", session="two") == "allow"
    assert run(f"workdoc gate {PLAN}") == "allow" and "not approved" in write("app.py")


def test_with_a_file_for_the_plans_state_an_agent_is_still_tied_and_held():
    Path(".workdoc").touch()
    Path(PLAN).write_text(WORK, "utf-8")
    assert run(f"workdoc gate {PLAN}").startswith("ask")
    assert write("app.py").startswith("deny") and write("app.py", session="two") == "allow"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
def test_a_tie_that_could_not_be_written_still_holds_it():
    Path(PLAN).write_text(WORK, "utf-8")
    event = {"hook_event_name": "PreToolUse", **claude_session(), "tool_name": "Write"}
    event["tool_input"] = {"file_path": PLAN, "content": WORK}
    command = ["/bin/sh", "-c", 'ulimit -f 0; exec "$0" -B "$1" hook', sys.executable, WORKDOC]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    assert "could not check" in done.stdout
    assert write("app.py").startswith("ask")
