"""Which of an agent's workdoc commands skip its permission prompt, and which always ask."""

import json
import shutil
from pathlib import Path

import pytest

from support import claude_session, workdoc
from support.repository import PLAN, STEPS, amend, approved, plan_text

pytestmark = pytest.mark.usefixtures("in_repository")
NEXT = f"workdoc next {PLAN}"


def hook(kind, **fields):
    event = {"hook_event_name": kind, "cwd": str(Path.cwd()), **claude_session(), **fields}
    result = workdoc("hook", stdin=json.dumps(event))
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout or "{}").get("hookSpecificOutput", {})


def decision(line, tool="Bash", **fields):
    """None leaves it to the agent's own rules."""
    return hook("PreToolUse", tool_name=tool, tool_input={"command": line}, **fields).get("permissionDecision")


def test_a_lone_command_that_runs_nothing_is_allowed():
    Path(PLAN).write_text(STEPS, "utf-8")
    lines = ["status", f"gate {PLAN} --done", f"step {PLAN} 1 in_progress", f"apply {PLAN} <<'EOF'\n{{}}\nEOF"]
    assert [decision(f"workdoc {line}") for line in lines] == ["allow"] * 4


def test_nothing_else_is(tmp_path):
    approved()
    shutil.copy(PLAN, tmp_path)
    lines = [f"gate {PLAN} && ls", f"next {PLAN}; ls", f"pass {PLAN}", f"review {PLAN}", f"watch {PLAN}", "init"]
    assert {decision(f"workdoc {line}") for line in lines} == {None}
    assert decision(f"workdoc status . {tmp_path}") is None
    assert decision(f"workdoc apply ../{PLAN}") is None
    assert decision(NEXT, "PowerShell") is None
    assert decision(NEXT, permission_mode="plan") is None
    assert decision(f"workdoc show {PLAN}", permission_mode="plan") == "allow"


def test_commands_run_unasked_only_while_this_users_approval_stands():
    Path(PLAN).write_text(STEPS, "utf-8")
    assert decision(NEXT) is None
    workdoc("approve", PLAN)
    assert decision(NEXT) == decision(f"workdoc verify {PLAN} 1 --yes") == "allow"
    amend(step=1, verify="`true`")
    workdoc("amendment", PLAN, "--accept")
    assert decision(NEXT) == "allow"
    Path(PLAN).write_text(plan_text().replace("grep -q two b.txt", "rm b.txt"), "utf-8")
    assert decision(f"{NEXT} --yes") is None


def test_a_cloned_approval_allows_nothing_until_all_its_commands_are_shown(home):
    approved()
    shutil.rmtree(home / ".cache")
    assert decision(NEXT) is None
    amend(step=1, verify="`true`")
    workdoc("amendment", PLAN, "--accept")
    assert decision(NEXT) is None
    assert "$ grep -q three c.txt" in workdoc("approve", PLAN).stdout
    assert decision(NEXT) == "allow"


def test_a_yes_in_plan_modes_dialog_allows_no_command():
    Path(PLAN).write_text(STEPS, "utf-8")
    hook("PostToolUse", tool_name="ExitPlanMode", tool_input={}, tool_response={"filePath": str(Path(PLAN).absolute())})
    assert workdoc("gate", PLAN).returncode == 0 and decision(NEXT) is None


def test_an_approval_whose_terms_only_the_agent_saw_allows_no_command(monkeypatch):
    Path(PLAN).write_text(STEPS, "utf-8")
    assert decision(f"workdoc approve {PLAN}") == "ask"
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    assert workdoc("approve", PLAN).returncode == 0 and decision(NEXT) is None


@pytest.mark.parametrize("command", ["approve", "accept", "close", "amendment --accept", "amendment --decline", "$(x)"])
def test_the_persons_commands_ask_wherever_they_stand(command):
    approved()
    assert decision(f'workdoc status && echo "$(workdoc {command} {PLAN})"') == "ask"
