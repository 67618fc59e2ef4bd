"""Real Claude Code with no allow rules: a whole plan needs no permission, and one workdoc command a step."""

import json
import shutil
import sys

import pytest

from support import fork, workdoc
from support.coding_agents import ClaudeCode, until
from support.repository import PLAN, STEPS, make_repository

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")
NEXT = f"workdoc next {PLAN}"


@pytest.fixture
def root(tmp_path):
    root = make_repository(tmp_path / "project")
    assert workdoc("init", cwd=root).returncode == 0
    return root


def apply(*operations):
    return f"workdoc apply {PLAN} <<'EOF'\n{json.dumps({'operations': operations})}\nEOF"


def test_three_forks_an_approval_three_steps_and_an_amendment(root):
    """A prompt would wait for a key, and nothing here presses one."""

    def person(command, *arguments):
        agent.stop()
        until(lambda: "is waiting" in workdoc("status", PLAN, cwd=root).stdout)
        assert workdoc(command, PLAN, *arguments, cwd=root).returncode == 0
        return agent.hears()

    def write(name, text):
        agent.use("Read", file_path=str(root / name))
        agent.write(name, text)
        assert (root / name).read_text() == text

    words = {"a.txt": "one", "b.txt": "two", "c.txt": "three"}
    steps = [
        {"op": "add_step", "action": "edit", "target": name, "text": "say it", "verify": f"`grep -q {word} {name}`"}
        for name, word in words.items()
    ]
    with ClaudeCode(root, allowed=None) as agent:
        agent.chat("Plan the job")
        agent.write(PLAN, f"# Job\n\n## Forks\n\n{fork(1)}{fork(2)}{fork(3)}")
        assert "Fork 3" in person("accept")
        assert "Planned" in agent.run(apply(*steps, {"op": "note", "key": "unchanged", "text": "rates.txt"}))
        assert "Approved" in person("approve")

        assert "Go on with step 1" in agent.run(NEXT)
        write("a.txt", "one")
        assert "Go on with step 2" in agent.run(NEXT)
        write("b.txt", "two")
        assert "Go on with step 3" in agent.run(NEXT)
        agent.use("Read", file_path=str(root / "rates.txt"))
        assert "`amend`" in agent.write("rates.txt", "new")
        assert "Proposed" in agent.run(apply({"op": "amend", "reason": "It has the rate.", "allow": ["rates.txt"]}))
        assert "Finish step 3" in person("amendment", "--accept")
        write("rates.txt", "new")
        write("c.txt", "three")
        assert "Every step is finished" in agent.run(NEXT)
        agent.stop("Done.")
        assert agent.stays_quiet()


@pytest.mark.parametrize("is_cloned", [False, True], ids=["a second command", "a cloned approval"])
def test_what_the_person_has_not_agreed_to_still_prompts(root, home, is_cloned):
    (root / PLAN).write_text(STEPS, "utf-8")
    workdoc("approve", PLAN, cwd=root)
    if is_cloned:
        shutil.rmtree(home / ".cache")
    with ClaudeCode(root, allowed=None) as agent:
        agent.chat("Do the job")
        agent.begin("Bash", command=NEXT if is_cloned else f"{NEXT} && sh job.sh")
        agent.shows("Do you want to proceed?")
        assert "[/]" not in (root / PLAN).read_text("utf-8")
