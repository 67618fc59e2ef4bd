"""The published Copilot CLI, which no hook can wake, and which also runs the hooks that are meant for Claude Code."""

import sys

import psutil
import pytest

from support import fork, sh, workdoc
from support.coding_agents import Copilot, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")

NAME = "job.workdoc.md"
PLAN = f"# Job\n\n## Steps\n\n- [ ] 1. Create `job.py`\n  - Verify: `test -f job.py`\n\n## Forks\n\n{fork(1)}"


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    sh(root, "git init -q")
    assert workdoc("init", cwd=root).returncode == 0
    return root


def test_it_is_told_once_to_wait_and_its_chat_stays_usable(root):
    with Copilot(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        agent.stop()
        assert f"workdoc wait {NAME}" in agent.hears()
        agent.stop("I would rather not.")
        assert agent.stays_quiet()
        assert "take the second way" in agent.chat("For fork 1, take the second way please")
        assert "is answered" in agent.run(f"workdoc answer {NAME} 1 'take the second way'")
        agent.begin("bash", command=f"workdoc approve {NAME}", description="Approve")
        agent.shows("This command approves the plan")


def test_its_edits_and_its_subagents_are_held(root):
    (root / NAME).write_text(PLAN, "utf-8")
    (root / "old.py").write_text("old\n")
    with Copilot(root) as agent:
        agent.chat("Do the job")
        assert f"{NAME}: the user's turn" in str(agent.calls[-1].body)
        agent.run(f"workdoc gate {NAME}")
        assert "refused" in agent.use("edit", path=str(root / "old.py"), old_str="old", new_str="new")
        agent.use("task", description="Job", prompt="Write it", agent_type="general-purpose", name="job", mode="sync")
        assert "refused" in agent.write("job.py", "pass\n")
        agent.stop("I was refused.")
        assert "I was refused" in agent.hears()
        agent.begin("edit", path=str(root / NAME), old_str="#### Input\n", new_str="#### Input\n\nWrite it\n")
        agent.shows("where only the user speaks")
    assert (root / "old.py").read_text() == "old\n" and not (root / "job.py").exists()


def test_a_run_with_no_chat_waits_only_while_it_is_the_persons_turn(root):
    with Copilot(root, only="Plan the job") as agent:
        agent.hears()
        agent.write(NAME, f"# Job\n\n{fork(1)}")
        agent.stop()
        until(lambda: "is waiting" in workdoc("status", NAME, cwd=root).stdout)
        workdoc("answer", NAME, 1, "B", cwd=root)
        assert "is settled" in agent.hears()
        agent.stop()
        until(lambda: not psutil.pid_exists(agent.pid) or psutil.Process(agent.pid).status() == "zombie")


def test_with_only_claude_codes_hooks_it_is_left_alone(root):
    (root / ".github/hooks/workdoc.json").unlink()
    with Copilot(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        agent.run(f"workdoc gate {NAME}")
        agent.stop()
        assert "Are you there" in agent.chat("Are you there?")


def test_the_users_own_deny_rule_holds_and_a_failure_is_shown(root):
    (root / NAME).write_text(PLAN, "utf-8")
    with Copilot(root, "--deny-tool", "shell(workdoc)") as agent:
        agent.chat("Look at the job")
        assert "denied" in agent.run(f"workdoc gate {NAME}")
        (root / ".workdoc.toml").write_text("[")
        agent.stop()
        agent.shows("workdoc's hook failed")
