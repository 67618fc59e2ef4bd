"""The published Codex and Copilot CLI each go through the same plan, with the test as their model and their person."""

import sys

import pytest

from support import fork, sh, workdoc
from support.coding_agents import Codex, Copilot, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")

NAME = "job.workdoc.md"
PLAN = (
    f"# Job\n\n## Files\n\n- Unchanged: `rates.txt`\n\n## Forks\n\n{fork(1)}## Steps\n\n"
    "- [ ] 1. Create `job.py`\n  - Verify: `test -f job.py`\n"
    "- [ ] 2. Create `cron.txt`\n  - Verify: `test -f cron.txt`\n"
)


@pytest.mark.parametrize("kind", [Codex, Copilot])
def test_held_before_approval_told_of_an_answer_and_finished_with_next(tmp_path, kind):
    root = tmp_path / "project"
    root.mkdir()
    sh(root, "git init -q -b main")
    assert workdoc("init", cwd=root).returncode == 0
    sh(root, "touch rates.txt; git add .; git commit -qm start")

    def hand_over(*command):
        """Ends the agent's turn, runs the person's command, and gives what the agent is woken with."""
        agent.stop()
        if kind is Copilot:
            assert f'`workdoc wait {NAME}` with mode "async"' in agent.hears()
            agent.use("bash", command=f"workdoc wait {NAME}", description="Wait", mode="async")
            until(lambda: "is waiting" in workdoc("status", NAME, cwd=root).stdout)
            agent.stop()
        until(lambda: f"{agent.name} is waiting" in workdoc("status", NAME, cwd=root).stdout)
        assert agent.stays_quiet()
        assert workdoc(*command, cwd=root).returncode == 0
        return agent.hears()

    with kind(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        assert "waits for the human's answer" in agent.write("job.py", "pass\n")
        assert "is settled: “B”" in hand_over("answer", NAME, 1, "B")
        assert "not approved" in agent.write("job.py", "pass\n")
        assert not (root / "job.py").exists()
        assert "Approved" in hand_over("approve", NAME)

        assert "Create `job.py`" in agent.run(f"workdoc next {NAME}")
        agent.write("job.py", "pass\n")
        assert "Create `cron.txt`" in agent.run(f"workdoc next {NAME}")
        agent.write("cron.txt", "@daily\n")
        assert "continue" in agent.run(f"workdoc next {NAME}")
        agent.stop("Done.")
        assert agent.stays_quiet()
    assert workdoc("gate", NAME, "--done", cwd=root).stdout.startswith("continue")
