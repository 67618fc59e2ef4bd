import os
import time

import pytest

from support import workdoc
from support.plan_file import PlanFile

PLAN = "# Lend books\n\n## Steps\n\n- [x] Add a shelf\n- [ ] Add a desk\n\n## Open questions\n\n1. How long?\n"


@pytest.fixture
def plan(home):
    path = home / ".claude" / "plans" / "calm-otter.md"
    path.parent.mkdir(parents=True)
    path.write_text(PLAN)
    return path


def test_status_gives_title_tool_and_age(plan, tmp_path):
    then = time.time() - 3.2 * 86400
    os.utime(plan, (then, then))
    title, facts, waiting = workdoc("status", plan.parent, cwd=tmp_path).stdout.splitlines()
    assert title.startswith("Lend books")
    assert facts.endswith("1 of 2 steps done · Claude Code · 3 days ago")
    assert waiting.endswith("How long?")


@pytest.mark.parametrize(("command", "code"), [("show", 0), ("gate", 1), ("check", 1)])
def test_commands_name_the_open_question_and_change_nothing(plan, command, code):
    result = workdoc(command, plan, cwd=plan.parent)
    assert (result.returncode, "How long?" in result.stdout, plan.read_text()) == (code, True, PLAN)


@pytest.mark.parametrize("command", ["gate", "check"])
def test_an_answer_is_all_that_they_ask_for(plan, command):
    plan.write_text(PLAN + "   - **Answer:** A week\n")
    assert workdoc(command, plan, cwd=plan.parent).returncode == 0


def test_step_ticks_in_place(plan):
    assert workdoc("step", plan, "2", "done", cwd=plan.parent).returncode == 0
    assert plan.read_text() == PLAN.replace("[ ]", "[x]")


def test_an_agents_command_file_is_no_plan(tmp_path):
    text = "---\ndescription: Make a plan.\n---\n\n## User Input\n\n$ARGUMENTS\n\n## Outline\n\n1. Read the spec.\n"
    plan = PlanFile(tmp_path, ".claude/commands/speckit.plan.md", text)
    assert plan.status == []
