"""The whole loop through the published Claude Code and Codex. The test is the model, and also the person."""

import json
import re
import shlex
import subprocess
import sys

import psutil
import pytest

from support import WORKDOC, fork, program, workdoc
from support.coding_agents import ClaudeCode, Codex, claude_program, until
from support.messages_api import messages_api
from support.neovim import Neovim

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")

NAME = "job.workdoc.md"
STEPS = "## Steps\n\nApproval gate: before step 1\n\n- [ ] 1. Create `job.py`\n  - Verify: `test -f job.py`\n\n"
PLAN = f"# Job\n\n{STEPS}## Forks\n\n{fork(1)}"
SETTLE = {"op": "settle", "fork": 1, "choice": "B", "resolution": "The second way, trimmed."}


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    for line in ("init -q", "config user.name Ada"):
        subprocess.run([program("git"), *line.split()], cwd=root, check=True)
    assert workdoc("init", cwd=root).returncode == 0
    return root


@pytest.fixture(autouse=True)
def no_second_model(monkeypatch):
    """The person's own commands and editor have a key, and must not use it."""
    with messages_api() as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        yield
        assert not api.calls


def person(root, *arguments):
    result = workdoc(*arguments, cwd=root)
    assert result.returncode == 0, result
    return result.stdout


def hooks_of(agent):
    return [each for each in psutil.Process(agent.pid).children(recursive=True) if "hook" in _command(each)]


def _command(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def is_waiting(root, plan=NAME):
    return "is waiting" in person(root, "status", plan)


def apply(*operations):
    return f"echo {shlex.quote(json.dumps({'operations': operations}))} | workdoc apply {NAME}"


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_from_the_first_fork_to_done(root, kind):
    with kind(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        assert "waits for the human's answer" in agent.write("job.py", "pass\n")
        assert not (root / "job.py").exists()
        agent.stop()
        until(lambda: is_waiting(root))

        assert "Are you there" in agent.chat("Are you there?")
        agent.stop("I am.")
        person(root, "answer", NAME, 1, "the second, but trim it")
        assert "“the second, but trim it”" in agent.hears()
        assert "Settled 1" in agent.run(apply(SETTLE))

        if kind is ClaudeCode:
            agent.begin("Bash", command=f"workdoc approve {NAME}")
            agent.shows("This command approves the plan")
            agent.press("Escape")
            agent.chat("No, wait for me")
        else:
            assert "takes the user's own yes" in agent.run(f"workdoc approve {NAME}")
        assert "Approved" not in (root / NAME).read_text("utf-8")
        agent.stop()
        until(lambda: is_waiting(root))
        assert agent.stays_quiet()

        person(root, "approve", NAME, "--note", "keep it short")
        assert "Approved: keep it short" in agent.hears()
        agent.stop("Noted.")
        assert "The next action" in agent.hears()
        agent.write("job.py", "pass\n")
        assert (root / "job.py").exists()
        assert "continue" in agent.run(
            f"workdoc verify {NAME} --yes && workdoc step {NAME} 1 done && workdoc gate {NAME} --done"
        )
        agent.stop("Done.")
        until(lambda: is_waiting(root))
        person(root, "comment", NAME, "Say what it is for", "--line", 1)
        ref = re.search(r"ref (\w+)", agent.hears())[1]
        agent.write("job.py", "# The job.\n")
        assert "The job" in (root / "job.py").read_text("utf-8")
        reply = {"op": "respond", "comment": ref, "text": "It says so now.", "close": True}
        assert "continue" in agent.run(f"{apply(reply)} && workdoc next {NAME}")
        agent.stop("Done.")
        until(lambda: is_waiting(root))
        person(root, "close", NAME)
        until(lambda: not hooks_of(agent))
        assert agent.stays_quiet()


@pytest.mark.parametrize("uses_a_tool", [False, True])
@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_an_answer_during_a_chat_is_told_before_any_reminder_of_it(root, kind, uses_a_tool):
    with kind(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        agent.stop()
        until(lambda: is_waiting(root))
        agent.chat("Are you there?")
        person(root, "answer", NAME, 1, "the second, but trim it")
        until(lambda: not hooks_of(agent))
        heard = agent.run("true") if uses_a_tool else ""
        if "trim it" not in heard:
            agent.stop("I am.")
            heard = agent.hears()
        assert "“the second, but trim it”" in heard and "reminded" not in heard
        assert "reminded" not in agent.run("sleep 2")
        agent.stop("Noted.")
        assert "reminded only once" in agent.hears()


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_a_run_with_no_chat_waits_only_while_it_is_the_persons_turn(root, kind):
    with kind(root, only="Plan the job") as agent:
        agent.hears()
        agent.write(NAME, f"# Job\n\n{fork(1)}")
        agent.stop()
        until(lambda: is_waiting(root))
        person(root, "answer", NAME, 1, "B")
        assert "is settled" in agent.hears()
        agent.stop()
        until(lambda: not psutil.pid_exists(agent.pid) or psutil.Process(agent.pid).status() == "zombie")


def test_a_run_that_an_editors_conversation_started_does_not_wait_on_its_own_turn(root):
    with ClaudeCode(root) as agent:
        (root / NAME).write_text(f"# Job\n\n{fork(1)}", "utf-8")
        person(root, "answer", NAME, 1, "B", "--resolution", "The second way.")
        agent.chat("Have it checked")
        agent.run(f"CLAUDE_CODE_ENTRYPOINT=sdk-ts {claude_program()} -p Check --allowedTools Bash")
        assert "continue" in agent.run(f"workdoc gate {NAME}")
        agent.stop("The inner run is over.")
        assert "The inner run is over." in agent.hears()


def test_codex_gives_the_plan_up_when_it_is_interrupted(root):
    with Codex(root) as agent:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN)
        assert "Codex" in person(root, "status", NAME)
        agent.press("Escape")
        until(lambda: "Codex" not in person(root, "status", NAME))


def test_leaving_neovim_with_the_save_wakes_it_at_once(root):
    (root / NAME).write_text(PLAN, "utf-8")
    command = [WORKDOC, "wait", NAME, "--quiet-period", "600", "--timeout", "60"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as waiter, Neovim(root) as neovim:
        neovim.open(root / NAME)
        neovim.wait(lambda: "is waiting" in neovim.status)
        neovim.nvim.input("/^#### Input<CR>o<CR>slowly<Esc>:wq<CR>")
        assert "slowly" in waiter.communicate()[0]


def test_neovim_is_the_editor(root):
    with ClaudeCode(root) as agent, Neovim(root) as neovim:
        agent.chat("Plan the job")
        agent.write(NAME, PLAN + fork(2))
        agent.stop()
        neovim.open(root / NAME)
        neovim.wait(lambda: "Claude Code is waiting" in neovim.status)
        neovim.type("/^#### Input<CR>o<CR>the second, but trim it<Esc>no<CR>A<Esc>:w<CR>")
        news = agent.hears()
        assert "Fork 1 (line 12) waits for you" in news and re.search(r"Fork 2 \(line \d+\) is settled", news)
        neovim.wait_for_message("Claude Code has been told")
        agent.run(apply(SETTLE))
        neovim.wait(lambda: "The second way, trimmed." in neovim.text)
        agent.stop()
        neovim.wait(lambda: "Claude Code is waiting" in neovim.status)
        neovim.read()
        neovim.type(":Workdoc approve<CR>y")
        assert "Approved" in agent.hears()
        waiting = psutil.Process(agent.pid)
        agent.stop()
        agent.hears()
        agent.stop()
        neovim.wait(lambda: "Claude Code is waiting" in neovim.status)
        hooks = hooks_of(agent)
        waiting.kill()
        neovim.wait_for_message("Claude Code has left")
        until(lambda: not any(map(_command, hooks)))


QUESTIONS = "# Cache\n\n## Steps\n\n1. Create `cache.py`\n2. Use it\n\n## Open questions\n\n- Which region?\n"


def present(agent, text):
    path = re.search(r"/\S+/plans/\S+\.md", agent.chat("Plan the cache"))[0]
    agent.write(path, text)
    agent.begin("ExitPlanMode")
    until(lambda: is_waiting(agent.root, path))
    return path


def test_plan_mode_is_answered_in_the_file(root, home):
    with ClaudeCode(root, mode="plan") as agent:
        path = present(agent, "# Cache\n\n## Steps\n\n1. Create `cache.py`\n")
        person(home, "comment", path, "Why a new file?", "--on", "Create")
        assert "Why a new file?" in agent.hears()
        agent.use("Read", file_path=path)
        reply = "✅ **Comment** on “Create”: Why a new file?\n   >\n   > **Reply:** Nothing else fits."
        agent.use("Edit", file_path=path, old_string="❗ **Comment** on “Create”: Why a new file?", new_string=reply)
        agent.begin("ExitPlanMode")
        until(lambda: is_waiting(root, path))
        person(home, "approve", path, "--reject", "too vague")
        assert "too vague" in agent.hears()
        assert "rejected this plan" in agent.use("ExitPlanMode")
        agent.use("Read", file_path=path)
        agent.use("Edit", file_path=path, old_string="`cache.py`", new_string="`cache.py`, with one dict")
        agent.begin("ExitPlanMode")
        until(lambda: is_waiting(root, path))
        person(home, "approve", path)
        assert "approved your plan" in agent.hears()
        assert person(root, "gate", path).startswith("continue")


def test_plan_mode_is_answered_in_the_terminal(root):
    with ClaudeCode(root, mode="plan") as agent:
        path = present(agent, QUESTIONS)
        agent.shows("Would you like to proceed?")
        agent.shows("No file is protected.")
        agent.press("Down", "Enter")  # The first yes is for a mode that needs the hosted service.
        assert "approval is recorded" in agent.hears()
        assert "Left open: “Which region?”" in (root / path).read_text("utf-8")
        assert person(root, "gate", path).startswith("continue")
        until(lambda: not hooks_of(agent))
        assert "Step 1 is done" in agent.run(f"workdoc step {path} 1 done")


def test_a_no_in_the_terminal_is_the_persons_word_and_swallows_no_news(root):
    with ClaudeCode(root, mode="plan") as agent:
        path = present(agent, f"# Cache\n\n{fork(1)}")
        agent.shows("Would you like to proceed?")
        agent.press("Down", "Down")
        agent.type("take the second way")
        agent.hears()
        until(lambda: not hooks_of(agent))
        relay = {"old_string": "#### Input\n", "new_string": "#### Input\n\ntake the second way\n"}
        assert "has been updated" in agent.use("Edit", file_path=path, **relay)
        person(root, "comment", path, "Why at all?", "--line", 1)
        agent.stop()
        assert "Why at all?" in agent.hears()


@pytest.mark.parametrize(("kind", "lead"), [(ClaudeCode, ""), (ClaudeCode, "/workdoc "), (Codex, "")])
def test_the_persons_words_are_relayed_though_the_cache_has_none(root, home, kind, lead):
    (root / NAME).write_text(PLAN, "utf-8")
    with kind(root) as agent:
        agent.chat(f"{lead}For fork 1, ask the swordfish first please")
        agent.run(f"workdoc answer {NAME} 1 'ask the swordfish first'")
    assert "ask the swordfish first" in (root / NAME).read_text("utf-8")
    assert not any(b"swordfish" in path.read_bytes() for path in home.glob(".cache/workdoc/**/*.*"))


def test_mcp(root):
    (root / NAME).write_text(PLAN + fork(2), "utf-8")
    servers = json.dumps({"mcpServers": {"workdoc": {"command": "workdoc", "args": ["mcp"], "alwaysLoad": True}}})
    with ClaudeCode(root, "--mcp-config", servers) as agent:
        assert f"{NAME}: the user's turn" in agent.chat("For fork 2, take the first way")
        assert "waits for the human's answer" in agent.use("mcp__workdoc__gate", file=NAME)
        assert "refused" in agent.write("job.py", "pass\n")
        relayed = {"fork": 2, "text": "take the first way", "resolution": "The first way.", "choice": "A"}
        assert "Fork 2 is settled" in agent.use("mcp__workdoc__answer", file=NAME, **relayed)
        agent.begin("mcp__workdoc__wait", file=NAME)
        until(lambda: is_waiting(root))
        person(root, "answer", NAME, 1, "the second, but trim it")
        assert "the second, but trim it" in agent.hears()
        assert "Settled 1" in agent.use("mcp__workdoc__apply", file=NAME, operations=[SETTLE])
        agent.begin("mcp__workdoc__answer", file=NAME, fork=1, text="words of its own")
        agent.shows("they did not say that here")
