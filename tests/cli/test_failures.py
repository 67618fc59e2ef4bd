"""What goes wrong around a command ends in one line, and never in a verdict's exit code."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork, workdoc

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "a.plan.md").write_text("Approval gate: none\n\n## Steps\n\n- [ ] 1. One\n  - Verify: `true`\n")
    return tmp_path / "a.plan.md"


def shell(plan, script):
    command = ["/bin/sh", "-c", script, WORKDOC, plan]
    result = subprocess.run(command, cwd=plan.parent, input="", capture_output=True, text=True, timeout=60)
    assert "Traceback" not in result.stderr and "Exception ignored" not in result.stderr
    return result


def patched(plan, patch, command):
    script = f"{patch}\nfrom workdoc_lsp.cli.main import main\nmain()"
    return subprocess.run([sys.executable, "-c", script, command, plan], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("command", ['gate "$1"', "check", "init", "new --task Tidy", "watch", "status"])
def test_a_deleted_working_folder(plan, command):
    result = shell(plan, f'mkdir gone; cd gone; rmdir ../gone; "$0" {command}')
    assert result.returncode == 2 and "working folder" in result.stderr


@full_disk
@pytest.mark.parametrize("command", ['gate "$1"', 'gate "$1" 2>&1', "--help", "watch", "gate missing.md", "gate"])
def test_a_full_disk(plan, command):
    assert shell(plan, f'"$0" >/dev/full {command}').returncode == 2
    assert shell(plan, f'"$0" >/dev/full 2>/dev/full {command}').returncode == 2


@pytest.mark.parametrize("command", ["check -", 'apply "$1"', 'verify "$1"'])
def test_closed_input(plan, command):
    assert shell(plan, f'"$0" {command} <&-').returncode == 2


def test_a_verdict_needs_no_stream(plan):
    assert shell(plan, '"$0" gate "$1" <&- >&- 2>&-').returncode == 0


def test_a_reader_that_has_left(plan):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as out:
        result = subprocess.run([WORKDOC, "gate", plan], stdout=out, stderr=subprocess.PIPE, timeout=60)
    assert (result.returncode, result.stderr) == (2, b"")


@full_disk
def test_the_hook_never_fails(plan):
    leaving = {"tool_name": "ExitPlanMode", "tool_input": {"planFilePath": "a.plan.md"}}
    event = json.dumps({"hook_event_name": "PreToolUse", **claude_session(), **leaving})
    plan.write_text(fork(1))
    for script in ('"$0" hook <&-', f"echo '{event}' | \"$0\" hook >/dev/full", 'mkdir x; cd x; rmdir ../x; "$0" hook'):
        assert shell(plan, script).returncode == 0


def test_approving_with_no_user_name(plan, monkeypatch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    result = patched(plan, "import pwd; pwd.getpwuid = {}.__getitem__", "approve")
    assert result.returncode == 2 and "git config user.name" in result.stderr
    assert "Approved" not in plan.read_text()


def test_a_fault_of_ours(plan):
    result = patched(plan, "import workdoc_lsp.gate.asking as gate; gate.rule_on = None", "gate")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (4, "", 1)
    assert "internal error: TypeError" in result.stderr


@pytest.mark.parametrize("command", ["pass", "pass --diff", "apply"])
def test_no_pass_runs_over_a_merge_conflict(plan, command):
    plan.write_text(text := fork(1, "A") + fork(2, "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs"), "utf-8")
    result = workdoc(*command.split(), plan, stdin='{"operations": [{"op": "settle", "fork": 1, "resolution": "A."}]}')
    assert result.returncode == 1 and "merge conflict at line" in result.stderr
    assert plan.read_text("utf-8") == text
