"""Each way to install, through the published agents: the plug-in, the link, all at once, and no workdoc at all."""

import os
import subprocess
import sys

import pytest

from support import ROOT, fork, sh, workdoc
from support.coding_agents import ClaudeCode, Codex, Copilot, claude_program, codex_program, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")

NAME = "job.workdoc.md"
LINK = "~/.local/share/workdoc/bin/workdoc"
PLAN = f"# Job\n\n## Steps\n\n- [ ] 1. Create `job.py`\n  - Verify: `test -f job.py`\n\n## Forks\n\n{fork(1)}"


@pytest.fixture
def root(tmp_path):
    sh(tmp_path, "git init -q")
    return tmp_path


def manage(agent, *arguments):
    closed = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), "http://127.0.0.1:9")
    environment = {"HOME": os.environ["HOME"], "PATH": "/usr/bin:/bin", **closed}
    result = subprocess.run(
        [agent, "plugin", *arguments], env=environment, cwd=environment["HOME"], capture_output=True
    )
    assert result.returncode == 0, result
    return result.stdout.decode()


def install_plugin(kind):
    agent, verb = (claude_program(), "install") if kind is ClaudeCode else (codex_program(), "add")
    manage(agent, "marketplace", "add", ROOT)
    manage(agent, verb, "workdoc@workdoc")


def person(root, *arguments):
    result = workdoc(*arguments, cwd=root)
    assert result.returncode == 0, result
    return result.stdout


def is_held_and_woken_once(agent, root):
    agent.write(NAME, PLAN)
    assert agent.write("job.py", "pass\n").count("waits for the human's answer") == 1
    agent.stop()
    until(lambda: "is waiting" in person(root, "status", NAME))
    person(root, "answer", NAME, 1, "the second, but trim it")
    return agent.hears().count("“the second, but trim it”") == 1 and not (root / "job.py").exists()


def test_claude_code_finds_the_marketplace_and_the_plugin_valid():
    assert "passed" in manage(claude_program(), "validate", "--strict", ROOT)
    assert "workdoc:workdoc" in manage(claude_program(), "validate", "--strict", ROOT / "plugin")


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_the_plugin_alone_teaches_holds_and_wakes(root, kind):
    install_plugin(kind)
    name = "Claude Code" if kind is ClaudeCode else "Codex"
    assert f"the hooks for {name}: the plug-in" in person(root, "doctor")
    with kind(root) as agent:
        assert "workdoc:workdoc" in agent.chat("Plan the job")
        assert is_held_and_woken_once(agent, root)


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_with_the_plugin_and_both_settings_each_event_counts_once(root, kind):
    install_plugin(kind)
    person(root, "init")
    person(root, "init", "--user")
    (root / "earlier.workdoc.md").write_text(fork(1), "utf-8")
    with kind(root) as agent:
        assert agent.chat("Plan the job").count("earlier.workdoc.md:") == 1
        assert is_held_and_woken_once(agent, root)
        agent.stop()
        assert agent.hears().count("The next action") == 1
        agent.stop()
        assert agent.stays_quiet()


@pytest.mark.parametrize(("kind", "name"), [(ClaudeCode, "workdoc"), (Codex, LINK)])
def test_an_agent_runs_a_workdoc_that_is_not_on_path(root, kind, name):
    person(root, "init", "--user")
    with kind.without_workdoc_on_path()(root) as agent:
        assert (f"run `{name}`" in agent.chat("Plan the job")) == (name != "workdoc")
        assert is_held_and_woken_once(agent, root)
        assert "Question 1?" in agent.run(f"{name} status {NAME}")
        if kind is Codex:
            assert "takes the user's own yes" in agent.run(f"{name} approve {NAME}")


def test_copilot_is_held_once_through_the_link(root):
    person(root, "init")
    person(root, "init", "--user")
    with Copilot.without_workdoc_on_path()(root) as agent:
        assert agent.chat("Plan the job").count(f"run `{LINK}`") == 1
        agent.write(NAME, PLAN)
        assert "waits for the human's answer" in agent.write("job.py", "pass\n")
        assert "Question 1?" in agent.run(f"{LINK} status {NAME}")


@pytest.mark.parametrize("kind", [ClaudeCode, Codex, Copilot])
def test_a_teammate_with_no_workdoc_notices_nothing(root, kind):
    person(root, "init")
    with kind.without_workdoc_on_path()(root) as agent:
        agent.chat("Do the job")
        agent.write("job.py", "pass\n")
        assert "pass" in agent.run("cat job.py") and (root / "job.py").exists()
        agent.stop("All done.")
        agent.shows("All done.")
        assert agent.stays_quiet() and "hook" not in agent.screen.lower().replace("hook-trust", ""), agent.screen


def test_the_plugin_says_that_the_program_is_missing(root):
    install_plugin(ClaudeCode)
    with ClaudeCode.without_workdoc_on_path()(root) as agent:
        agent.shows("does nothing until the workdoc program is installed")
        assert "Do the job" in agent.chat("Do the job")
