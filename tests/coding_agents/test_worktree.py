"""The published Claude Code works through a plan in a worktree of its own, while the plan lies in the main checkout."""

import sys

import pytest

from support import sh, workdoc
from support.coding_agents import ClaudeCode

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")

PLAN = (
    "# Job\n\n## Files\n\n- Unchanged: `rates.txt`\n\n"
    "## Steps\n\n- [ ] 1. Create `job.py`\n  - Verify: `test -f job.py`\n"
)


def test_the_work_is_guarded_verified_and_finished_in_the_worktree(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    sh(root, "git init -q -b main")
    assert workdoc("init", cwd=root).returncode == 0
    sh(root, "touch rates.txt; git add .; git commit -qm start")
    (plan := root / "job.workdoc.md").write_text(PLAN, "utf-8")
    assert workdoc("approve", plan, cwd=root).returncode == 0
    (root / "job.py").write_text("# Someone's draft, in the main checkout.\n")
    with ClaudeCode(root, "--worktree", "job") as agent:
        agent.chat("Do the job")
        assert "continue" in agent.run(f"workdoc gate {plan}")
        assert "It lists rates.txt as unchanged" in agent.write(".claude/worktrees/job/rates.txt", "0\n")
        assert "failed with status 1" in agent.run(f"workdoc verify {plan} --yes")
        agent.write(".claude/worktrees/job/job.py", "pass\n")
        (root / "rates.txt").write_text("Someone's change, in the main checkout.\n")
        done = agent.run(f"workdoc verify {plan} --yes && workdoc step {plan} 1 done && workdoc gate {plan} --done")
        assert "all the evidence is in" in done
    assert workdoc("gate", plan, "--done", cwd=root).stdout.startswith("stop")
