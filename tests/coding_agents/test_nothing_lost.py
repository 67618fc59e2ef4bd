"""What is decided in the published agents' own dialogs reaches the plan, and outlasts the conversation."""

import re
import sys
from pathlib import Path

import pytest

from support import fork, sh, workdoc
from support.coding_agents import ClaudeCode, Codex, Copilot, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")

NAME = "job.workdoc.md"
PLAN = (
    "# Job\n\n## Files\n\n- Unchanged: `rates.txt`\n\n## Steps\n\n1. Create `job.py`\n   - Verify: `test -f job.py`\n"
)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    sh(root, "git init -q -b main")
    assert workdoc("init", cwd=root).returncode == 0
    sh(root, "touch rates.txt; git add .; git commit -qm start")
    return root


def ask(agent, question, *labels):
    options = [{"label": label, "description": f"Use {label}"} for label in labels]
    agent.begin(
        "AskUserQuestion", questions=[{"question": question, "header": "Job", "multiSelect": False, "options": options}]
    )
    agent.shows(f"Use {labels[-1]}")


def both_are_tied(agent):
    """Nothing on the screen says when the hooks of a new conversation have run."""
    return len(list(agent.home.glob(".cache/workdoc/conversations/*.tied"))) == 2


def test_answers_from_before_and_after_the_draft_become_settled_forks(root):
    with ClaudeCode(root) as agent:
        agent.chat("Plan the job")
        ask(agent, "Which store?", "Redis", "Disk")
        agent.press("Down", "Down")
        agent.type("a plain dict will do")
        agent.hears()
        assert f"is now in {NAME}" in agent.write(NAME, PLAN)
        ask(agent, "Which region?", "Europe", "Asia")
        agent.choose("Down", "Enter")
        assert f"is now in {NAME}" in agent.hears()
        agent.stop()
        until(lambda: "is waiting" in workdoc("status", NAME, cwd=root).stdout)
        assert agent.stays_quiet()
    text = (root / NAME).read_text("utf-8")
    assert "✅ 1. Which store?" in text and "#### Input\n\na plain dict will do\n" in text
    assert "✅ 2. Which region?" in text and "#### Resolution\n\n**B.** Asia: Use Asia" in text


@pytest.mark.parametrize("command", ["/clear", "/branch"])
def test_claude_code_is_still_woken_and_held(root, command):
    with ClaudeCode(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, f"{PLAN}\n{fork(1)}")
        agent.stop()
        until(lambda: "is waiting" in workdoc("status", NAME, cwd=root).stdout)
        agent.type(command)
        until(lambda: both_are_tied(agent))
        workdoc("answer", NAME, 1, "B", cwd=root)
        assert "is settled: “B”" in agent.hears()
        assert "which hold you too" in str(agent.calls[-1].body)
        assert "not approved" in agent.write("job.py", "pass\n")


@pytest.mark.parametrize("kind", [Codex, Copilot])
def test_the_others_are_still_held_after_clear(root, kind):
    with kind(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        agent.stop()
        if kind is Copilot:
            agent.hears()
            agent.stop()
        agent.shows("Over to you.")
        until(lambda: "esc" not in agent.screen.lower(), lambda: agent.screen)
        agent.type("/clear")
        until(lambda: "Over to you." not in agent.screen, lambda: agent.screen)
        agent.chat("Do the job")
        until(lambda: both_are_tied(agent))
        assert "not approved" in agent.write("job.py", "pass\n")


def in_plan_mode(root):
    settings = '{"showClearContextOnPlanAccept": true, "disableAutoMode": "disable"}'
    return ClaudeCode(root, "--settings", settings, mode="plan")


def presented_by(agent):
    path = re.search(r"/\S+/plans/\S+\.md", agent.chat("Plan the job"))[0]
    agent.write(path, PLAN)
    agent.begin("ExitPlanMode")
    until(lambda: "is waiting" in workdoc("status", path, cwd=agent.root).stdout)
    agent.shows("1. Yes, clear context")
    return Path(path)


def test_yes_with_a_clear_context_is_recorded_and_the_kept_plan_is_finished(root):
    with in_plan_mode(root) as agent:
        path = presented_by(agent)
        agent.choose("Enter")
        assert "Implement the following plan" in agent.hears()
        assert "lists rates.txt as unchanged" in agent.write("rates.txt", "0\n")
        assert "Approved by" in path.read_text("utf-8")
        agent.run(f"workdoc next {path}")
        assert workdoc("keep", path, cwd=root).returncode == 0
        agent.write("job.py", "pass\n")
        assert "continue" in agent.run(f"workdoc next {path} --yes")
    assert workdoc("gate", "plans/job.md", "--done", cwd=root).returncode == 0


def test_escape_and_then_clear_is_no_yes(root):
    with in_plan_mode(root) as agent:
        path = presented_by(agent)
        agent.press("Escape")
        until(lambda: "Yes, clear context" not in agent.screen)
        agent.type("/clear")
        until(lambda: list(agent.home.glob(".cache/workdoc/conversations/*.cleared")))
        agent.chat("Implement the following plan: Job")
        agent.run(f"workdoc status {path}")
    assert "Approved" not in path.read_text("utf-8")


def test_an_answer_in_plan_mode_is_in_the_plan_that_is_approved(root):
    with in_plan_mode(root) as agent:
        path = Path(re.search(r"/\S+/plans/\S+\.md", agent.chat("Plan the job"))[0])
        ask(agent, "Which store?", "Redis", "Disk")
        agent.choose("Enter")
        agent.hears()
        agent.write(path, PLAN)
        agent.begin("ExitPlanMode")
        agent.shows("1. Yes, clear context")
        agent.choose("Down", "Enter")
        assert "approval is recorded" in agent.hears()
    assert "✅ 1. Which store?" in path.read_text("utf-8")
    assert workdoc("gate", path, cwd=root).stdout.startswith("continue")
