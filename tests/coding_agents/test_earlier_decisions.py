"""In each published agent, an earlier decision reaches the model before it edits the file."""

import sys
from pathlib import Path

import pytest

from support.coding_agents import ClaudeCode, Codex, Copilot
from support.history import DECISION, decide_on_queue, succeeds

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs tmux"),
    pytest.mark.usefixtures("in_repository"),
]


@pytest.mark.parametrize("kind", [ClaudeCode, Codex, Copilot])
def test_the_model_hears_it_with_the_file_and_only_once(kind):
    decide_on_queue()
    succeeds("init")
    path = Path.cwd() / "jobs.py"
    with kind(Path.cwd()) as agent:
        read = {
            ClaudeCode: lambda: agent.use("Read", file_path=str(path)),
            Codex: lambda: agent.run("cat jobs.py"),
            Copilot: lambda: agent.use("view", path=str(path)),
        }[kind]
        assert DECISION not in agent.chat("Speed up the jobs")
        assert DECISION in read() and path.read_text() == "import os\ntable = 1\n"
        if kind is ClaudeCode:
            after = agent.use("Edit", file_path=str(path), old_string="table = 1", new_string="table = 2")
            assert "table = 2" in path.read_text() and DECISION not in after
        assert DECISION not in read()
