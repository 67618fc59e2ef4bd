"""Which conversation has which plan."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork, workdoc
from support.hook_events import PLAN, hook, run, tied, write


def test_only_a_tied_conversation_is_held(tmp_path):
    Path(PLAN).write_text(fork(1), "utf-8")
    assert run(f"cat {PLAN}; workdoc status {PLAN}") == write("app.py") == "allow"
    assert run(f"cd vendor && uv run workdoc wait '../{PLAN}' --timeout 5 2>&1") == "allow"
    assert write("app.py").startswith("deny") and "waits for the human's answer" in write("README.md")
    assert write("app.py", session="two") == write(str(tmp_path.parent / "notes.txt")) == "allow"
    assert write("b.workdoc.md", fork(1)) == "allow"
    for name in (PLAN, "b.workdoc.md"):
        Path(name).write_text(fork(1), "utf-8")
        assert write("app.py").startswith("deny")
        workdoc("untie", name)
    assert write("app.py") == "allow"


@pytest.mark.parametrize("name", [f'"$PWD/{PLAN}"', "*.workdoc.md"])
def test_the_shells_names_for_a_plan_tie_it(name):
    Path(PLAN).write_text(fork(1), "utf-8")
    run(f"workdoc gate {name}")
    assert write("app.py").startswith("deny")


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_plan_belongs_to_its_conversations_project_wherever_claude_keeps_it(home, monkeypatch, is_moved):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    path = Path("drafts/otter.md").absolute() if is_moved else home / "elsewhere/plans/otter.md"
    path.parent.mkdir(parents=True)
    if is_moved:
        Path(".claude").mkdir()
        Path(".claude/settings.json").write_text('{"plansDirectory": "./drafts"}')
    path.write_text("# Cache\n\n## Steps\n\n1. Look\n   - Verify: `test -f app.py`\n")
    hook("PostToolUse", tool_name="ExitPlanMode", tool_input={}, tool_response={"filePath": str(path)})
    assert "Approved by Ada" in path.read_text() and workdoc("verify", path, "--yes", cwd=home).returncode == 0


def test_an_idle_hook_loads_none_of_the_product():
    event = {
        "hook_event_name": "PreToolUse",
        **claude_session(),
        "tool_name": "Edit",
        "tool_input": {"file_path": "a"},
    }
    command, environment = [sys.executable, WORKDOC, "hook"], os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    loaded = subprocess.run(command, input=json.dumps(event), env=environment, capture_output=True, text=True).stderr
    assert "agents.hook" in loaded
    assert not any(name in loaded for name in ("click", "mistune", "store.files", "pathlib", "typing", "subprocess"))


def test_another_tools_plan_holds_only_an_agent_that_asked_the_gate():
    Path("rfcs").mkdir()
    text = "# Cache\n\n## Open questions\n\n- Which store?\n"
    assert write("rfcs/cache.md", text) == "allow"
    Path("rfcs/cache.md").write_text(text, "utf-8")
    assert write("app.py") == "allow"
    assert run("workdoc gate rfcs/cache.md") == "allow"
    assert write("app.py").startswith("deny")


@pytest.mark.parametrize("inherited", ["", "the one that started it"])
def test_an_agent_that_we_do_not_know_is_left_alone(inherited, monkeypatch):
    tied(fork(1))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", inherited)
    edit = {"tool_name": "Write", "tool_input": {"file_path": "app.py", "content": ""}}
    for kind in ("SessionStart", "PreToolUse", "Stop", "stop"):
        event = {"hook_event_name": kind, "session_id": "one", "cwd": str(Path.cwd()), **edit}
        result = workdoc("hook", stdin=json.dumps(event))
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
