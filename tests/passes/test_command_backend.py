"""Programs as backends, through stand-ins on PATH."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import WORKDOC, fork, heed_ctrl_c, unsealed, workdoc
from support.programs import reply

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts with a #! line"),
    pytest.mark.usefixtures("programs"),
]

BEFORE = fork(1, "The second, if it is fast.") + fork(2)
AFTER = fork(1, "The second, if it is fast.", marker="✅", resolution="**B.** If it is fast.") + fork(2)
SETTLE = {"op": "settle", "fork": 1, "choice": "B", "resolution": "If it is fast."}
KEY = "sk-ant-made-up-0123456789abcdef"
# The grandchild ignores polite signals, and holds a lock for as long as it lives.
LINGER = """
import fcntl, signal
if not os.fork():
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    lock = open(sys.argv[0] + ".lock", "w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    open(sys.argv[0] + ".ready", "w").close()
    time.sleep(60)
    os._exit(0)
while not os.path.exists(sys.argv[0] + ".ready"):
    time.sleep(0.01)
"""


def lines(*events):
    return "\n".join(map(json.dumps, events))


def codex_says(text):
    return {"type": "item.completed", "item": {"type": "agent_message", "text": text}}


@pytest.fixture
def plan(project):
    path = project / "a.workdoc.md"
    path.write_text(BEFORE, "utf-8")
    return path


def failure_of(plan):
    """The one line that a failed pass prints."""
    result = workdoc("pass", plan, cwd=plan.parent)
    assert (result.returncode, result.stdout, plan.read_text("utf-8")) == (1, "", BEFORE)
    [line] = result.stderr.splitlines()
    return line


def value_of(flag, arguments):
    return arguments[arguments.index(flag) + 1]


def test_a_command_gets_the_printed_prompt_and_its_arguments_with_no_shell(programs, plan):
    arguments = ["two words", "$HOME", "; echo > made", "*", "`x`", ""]
    programs.install("model", reply(SETTLE), command=["model", *arguments])
    printed = workdoc("pass", plan, "--prompt")
    assert BEFORE.strip() in printed.stdout
    assert (printed.returncode, programs.call("model"), plan.read_text("utf-8")) == (0, None, BEFORE)
    assert workdoc("pass", plan).stdout == "Settled 1. Still open: 1 question.\n"
    call = programs.call("model")
    assert (call["arguments"], call["folder"]) == (arguments, str(plan.parent.resolve()))
    assert call["prompt"].strip() == printed.stdout.strip()
    assert unsealed(plan.read_text("utf-8")) == AFTER


def test_an_unchanged_plan_is_sent_again_only_when_asked(programs, plan):
    programs.install("model", reply())
    workdoc("pass", plan)
    programs.install("model", reply(SETTLE))
    assert workdoc("pass", plan).stdout.startswith("Fork 1 still waits for a pass.")
    assert workdoc("pass", plan, "--again").stdout.startswith("Settled 1.")


def test_claude_is_started_read_only_and_without_the_key(programs, plan, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    usage = {"input_tokens": 5, "cache_creation_input_tokens": 95, "cache_read_input_tokens": 900, "output_tokens": 7}
    output = lines({"type": "result", "structured_output": {"operations": [SETTLE]}, "usage": usage})
    programs.install("claude", output, model="some-model", effort="low")
    assert workdoc("pass", plan).stdout.endswith("Used 1,000 tokens in (900 cached) and 7 out.\n")
    arguments = programs.call("claude")["arguments"]
    expected = {"--tools": "", "--output-format": "json", "--model": "some-model", "--effort": "low"}
    assert {flag: value_of(flag, arguments) for flag in expected} == expected
    assert {"--print", "--strict-mcp-config", "--restricted"} <= set(arguments)
    assert json.loads(value_of("--json-schema", arguments))["required"] == ["operations"]
    assert "ANTHROPIC_API_KEY" not in programs.call("claude")["variables"]
    assert unsealed(plan.read_text("utf-8")) == AFTER


def write_claude_settings(folder, text):
    (folder / ".claude").mkdir()
    (folder / ".claude" / "settings.json").write_text(text)


@pytest.mark.parametrize(
    ("variables", "destination", "gets_token"),
    [
        ({}, "Anthropic", False),
        ({"ANTHROPIC_BASE_URL": "https://api.anthropic.com/", "CLAUDE_CODE_USE_VERTEX": "0"}, "Anthropic", False),
        ({"ANTHROPIC_BASE_URL": "http://me:word@127.0.0.1:9/claude"}, "127.0.0.1:9", True),
        ({"CLAUDE_CODE_USE_BEDROCK": 1}, "Amazon Bedrock", True),
    ],
)
def test_claude_gets_a_token_only_for_another_service(
    programs, plan, home, monkeypatch, variables, destination, gets_token
):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    write_claude_settings(home, json.dumps({"env": variables}))
    programs.install("claude", lines({"result": reply(SETTLE)}))
    assert f"to {destination}, through Claude Code" in " ".join(workdoc("doctor", cwd=plan.parent).stdout.split())
    workdoc("pass", plan)
    assert ("ANTHROPIC_AUTH_TOKEN" in programs.call("claude")["variables"]) == gets_token


def test_claudes_settings_stay_off_the_command_line_and_the_disk(programs, plan, home):
    write_claude_settings(home, json.dumps({"apiKeyHelper": f"echo {KEY}", "env": {"ANTHROPIC_AUTH_TOKEN": KEY}}))
    programs.install("claude", lines({"result": reply(SETTLE)}))
    workdoc("pass", plan)
    arguments = programs.call("claude")["arguments"]
    assert KEY not in str(arguments)
    assert not Path(value_of("--settings", arguments)).parent.exists()


@pytest.mark.parametrize("text", ['{"env": ', "[]", '{"env": 3}', '{"env": {"A=B": "c"}}'])
def test_claude_is_not_started_if_its_settings_cannot_be_read(programs, plan, home, text):
    write_claude_settings(home, text)
    programs.install("claude")
    assert "settings.json" in failure_of(plan)
    assert not programs.call("claude")


def test_a_relative_config_folder_does_not_lead_to_the_projects_settings(programs, plan, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", ".claude")
    write_claude_settings(plan.parent, json.dumps({"env": {"FROM_THE_PROJECT": "1"}}))
    programs.install("claude", lines({"result": reply(SETTLE)}))
    workdoc("pass", plan, cwd=plan.parent)
    assert "FROM_THE_PROJECT" not in programs.call("claude")["variables"]


def test_codex_is_started_read_only_and_without_the_key(programs, plan, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    ended = {"type": "turn.completed", "usage": {"input_tokens": 1000, "cached_input_tokens": 900, "output_tokens": 7}}
    programs.install("codex", lines(codex_says("Looking."), codex_says(reply(SETTLE)), ended), model="some-model")
    assert workdoc("pass", plan).stdout.endswith("Used 1,000 tokens in (900 cached) and 7 out.\n")
    arguments = programs.call("codex")["arguments"]
    expected = {"--disable": "hooks", "--model": "some-model"}
    assert {flag: value_of(flag, arguments) for flag in expected} == expected
    assert (arguments[0], arguments[-1]) == ("exec", "-")
    assert "ANTHROPIC_API_KEY" not in programs.call("codex")["variables"]
    assert unsealed(plan.read_text("utf-8")) == AFTER


@pytest.mark.parametrize(
    ("name", "output"),
    [
        pytest.param("model", f"A draft: {reply()}\nBetter:\n```json\n{reply(SETTLE)}\n```\nDone.", id="prose"),
        pytest.param("claude", "A warning\n" + lines({"result": reply(SETTLE)}), id="claude-text"),
        pytest.param("claude", lines([{"type": "system"}, {"result": reply(SETTLE)}]), id="claude-verbose"),
        pytest.param("claude", lines({"result": reply(SETTLE), "usage": {"input_tokens": None}}), id="null-usage"),
        pytest.param("codex", reply(SETTLE), id="codex-plain"),
    ],
)
def test_operations_are_found_in_other_forms_of_output(programs, plan, name, output):
    programs.install(name, output)
    assert workdoc("pass", plan).returncode == 0
    assert unsealed(plan.read_text("utf-8")) == AFTER


@pytest.mark.parametrize(
    ("name", "behaviour", "said"),
    [
        ("model", {}, "It was empty"),
        ("model", {"output": "Sorry, no."}, "It began “Sorry, no.”"),
        ("model", {"output": reply(SETTLE)[:-5]}, "did not give valid JSON"),
        ("model", {"output": '{"operations": 3}'}, "gave no list of operations"),
        ("model", {"output": reply(SETTLE), "errors": "Trace\nOut of memory.", "status": 3}, "3: Out of memory."),
        ("claude", {"output": lines({"is_error": True, "result": "Not logged in"}), "status": 1}, "Not logged in"),
        ("claude", {"output": lines({"is_error": True, "subtype": "error_max_turns"}), "status": 1}, "max_turns"),
        ("codex", {"output": lines({"type": "turn.failed", "error": {"message": "No quota"}})}, "No quota"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(programs, plan, name, behaviour, said):
    programs.install(name, **behaviour)
    assert said in failure_of(plan)


@pytest.mark.parametrize(
    ("agent", "said"),
    [
        ({"backend": "claude"}, "claude was not found. Install it"),
        ({"backend": "codex"}, "codex was not found. Install it"),
        ({"backend": "command"}, "agent.command is empty"),
        ({"backend": "command", "command": ["~no-such-user/model"]}, "was not found. Give its full path"),
        ({"backend": "command", "command": ["model", "\0"]}, "NUL"),
    ],
)
def test_a_program_that_cannot_be_started(programs, plan, agent, said):
    programs.configure(**agent)
    assert said in failure_of(plan)


@pytest.mark.parametrize("name", ["model", "./model", "script"])
def test_no_program_is_taken_from_the_project(programs, plan, monkeypatch, name):
    programs.install("model", reply(SETTLE), command=[name])
    (programs.folder / "model").rename(plan.with_name("model"))
    (programs.folder / "script").write_text("#!/usr/bin/env model\n")
    (programs.folder / "script").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(programs.folder)]))
    failure_of(plan)
    assert not plan.with_name("model.json").exists()


def test_a_project_cannot_choose_the_program(programs, plan):
    programs.install("model", reply(SETTLE))
    programs.configure()
    plan.with_name(".workdoc.toml").write_text('[agent]\nbackend = "command"\ncommand = ["model"]\n')
    assert "a project cannot set" in workdoc("pass", plan).stderr
    assert not programs.call("model")


def test_the_whole_group_ends_on_timeout(programs, plan):
    programs.install("model", then=f"{LINGER}time.sleep(60)", timeout=1.5)
    assert "timed out after 1.5 seconds" in failure_of(plan)
    programs.wait_until_ended("model")


def test_what_a_finished_program_left_running_ends_too(programs, plan):
    programs.install("model", reply(SETTLE), then=LINGER)
    assert workdoc("pass", plan).returncode == 0
    programs.wait_until_ended("model")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_the_whole_group_ends_on_a_signal(programs, plan, name):
    programs.install("model", then=f"{LINGER}time.sleep(60)")
    with subprocess.Popen(
        [WORKDOC, "pass", plan],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c,
    ) as process:
        programs.wait_until_started("model")
        process.send_signal(getattr(signal, name))
        assert process.communicate(timeout=30)[1] == "workdoc: cancelled.\n"
    assert (process.returncode, plan.read_text("utf-8")) == (1, BEFORE)
    programs.wait_until_ended("model")


@pytest.mark.parametrize(
    ("name", "behaviour"),
    [
        ("model", {"errors": f"Bad key {KEY} or plain-made-up-value", "status": 1}),
        ("model", {"output": f"{'x' * 58} {KEY}"}),
        ("model", {"output": reply(SETTLE | {"resolution": f"Use\n{KEY}."})}),
        ("claude", {"output": lines({"is_error": True, "result": f"Bad key:\n{KEY}"})}),
        ("codex", {"output": lines(codex_says(f"Bad key:\n{KEY}"))}),
    ],
)
def test_no_key_reaches_a_message_or_the_plan(programs, plan, monkeypatch, name, behaviour):
    monkeypatch.setenv("SOME_TOKEN", "plain-made-up-value")
    programs.install(name, **behaviour)
    result = workdoc("pass", plan)
    shown = result.stdout + result.stderr + plan.read_text("utf-8")
    assert "redacted" in shown
    assert "made-up" not in shown


def test_redaction_does_not_reach_across_json_strings(programs, plan):
    programs.install("model", reply({"op": "ask", "title": "Use http://host", "options": ["a@b", "No."]}))
    assert workdoc("pass", plan).stdout.startswith("Opened fork 3.")
    assert "redacted" not in plan.read_text("utf-8")


def test_apply_reports_a_refusal_and_applies_the_rest(plan):
    result = workdoc("apply", plan, stdin=reply(SETTLE | {"fork": 2}, SETTLE))
    assert (result.returncode, result.stdout, unsealed(plan.read_text("utf-8"))) == (
        1,
        "Settled 1. Still open: 1 question.\n",
        AFTER,
    )
    assert "Operation 1 (settle) was refused: the Input of fork 2 is empty" in result.stderr


def test_apply_changes_nothing_on_malformed_input(plan):
    result = workdoc("apply", plan, stdin=reply(SETTLE)[:-1])
    assert (result.returncode, plan.read_text("utf-8")) == (1, BEFORE)
    assert "did not give valid JSON" in result.stderr


@pytest.mark.parametrize("name", ["linked/export.workdoc.md", "file.workdoc.md", "env.workdoc.md"])
def test_a_plan_that_links_elsewhere_is_not_sent(export, name):
    clone = export.parent / "clone"
    (clone / ".git").mkdir(parents=True)
    (clone / ".env").write_text("KEY=1")
    (export.parent / "docs").mkdir()
    outside = export.rename(export.parent / "docs" / export.name)
    for link, target in {"linked": outside.parent, "file.workdoc.md": outside, "env.workdoc.md": ".env"}.items():
        (clone / link).symlink_to(target)
    done = workdoc("pass", name, "--prompt", cwd=clone)
    assert (done.returncode, done.stdout) == (1, "")
    assert "is not sent" in done.stderr
