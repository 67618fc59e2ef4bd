"""Passes through the published Claude Code and Codex, with a scripted model on the loopback."""

import json
import os
import shlex
import subprocess
import tomllib

import pytest

from support import WORKDOC, fork, program
from support.coding_agents import claude_program, codex_program
from support.messages_api import KEY, failure, message, messages_api, tool
from support.responses_api import function_call, patch, responses_api, words

OPERATIONS = {"operations": [{"op": "settle", "fork": 1, "choice": "B", "resolution": "If it is fast."}]}
ANSWER = message(tool("StructuredOutput", OPERATIONS))
CLOSED_PORT = "http://127.0.0.1:9"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def script(path, line):
    write(path, f"#!/bin/sh\n{line}\n").chmod(0o755)


def hooks_that_make(path):
    group = [{"hooks": [{"type": "command", "command": f"touch {path}"}]}]
    return {"hooks": dict.fromkeys(("SessionStart", "PreToolUse", "Stop"), group)}


@pytest.fixture
def project(tmp_path):
    subprocess.run([program("git"), "init", "-q", tmp_path], check=True)
    write(tmp_path / "a.workdoc.md", fork(1, "The second, if it is fast. Ask $workdoc or $theirs."))
    write(tmp_path / "code.py", "text-of-the-code")
    return tmp_path


@pytest.fixture
def run_pass(project, home):
    def run(backend, command, **variables):
        script(home / "bin" / backend, f"exec {command}")
        write(home / ".config/workdoc/config.toml", f'[agent]\nbackend = "{backend}"\ntimeout = 60\n')
        environment = {
            **{name: os.environ[name] for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")},
            "PATH": f"{home / 'bin'}:/usr/bin:/bin",
            # Should a setting be lost, a request for the service's own address ends on this machine.
            **dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "ANTHROPIC_BASE_URL"), CLOSED_PORT),
            "NO_PROXY": "127.0.0.1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
        }
        arguments = [WORKDOC, "pass", "a.workdoc.md"]
        done = subprocess.run(arguments, cwd=project, env=environment | variables, capture_output=True, text=True)
        return done.stdout + done.stderr

    return run


@pytest.fixture
def claude_pass(run_pass):
    return lambda **variables: run_pass("claude", f'{shlex.quote(str(claude_program()))} "$@"', **variables)


@pytest.fixture
def api():
    with messages_api() as api:
        api.play(ANSWER)
        yield api


def credentials_seen(api):
    return {(call.headers.get("authorization"), call.headers.get("x-api-key")) for call in api.calls}


def test_claude_uses_the_subscription_and_not_an_inherited_key(claude_pass, api, home):
    signed_in = {"accessToken": "made-up-subscription", "expiresAt": 4e12, "scopes": ["user:inference"]}
    write(home / ".claude/.credentials.json", {"claudeAiOauth": signed_in})
    assert claude_pass(**api.environment).startswith("Settled 1.")
    assert credentials_seen(api) == {("Bearer made-up-subscription", None)}


def test_claude_uses_the_gateway_in_the_users_settings(claude_pass, api, home):
    gateway = {"ANTHROPIC_BASE_URL": f"http://{api.host}", "ANTHROPIC_AUTH_TOKEN": KEY}
    write(home / "moved/settings.json", {"env": gateway, "model": "the-gateways-model"})
    moved = {"CLAUDE_CONFIG_DIR": str(home / "moved"), "ANTHROPIC_AUTH_TOKEN": "made-up-other"}
    api.play(failure(400, "invalid_request_error", f"No credit for {KEY}"))
    assert "No credit for [redacted]" in claude_pass(**moved)
    api.play(ANSWER)
    assert claude_pass(**moved).startswith("Settled 1.")
    assert credentials_seen(api) == {(f"Bearer {KEY}", None)}
    assert api.calls[0].body["model"] == "the-gateways-model"


def test_claude_uses_bedrock_if_the_users_settings_say_so(claude_pass, api, home):
    bedrock = {
        "CLAUDE_CODE_USE_BEDROCK": "1",
        "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1",
        "ANTHROPIC_BEDROCK_BASE_URL": f"http://{api.host}",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up",
    }
    write(home / ".claude/settings.json", {"env": bedrock, "model": "the-users-profile"})
    # Bedrock streams in a binary form that the scripted API does not speak.
    api.play(failure(400, "invalid_request_error", "It arrived."))
    assert "It arrived" in claude_pass()
    assert api.calls[-1].path.startswith("/model/the-users-profile/invoke")


def test_claude_takes_the_users_key_helper_and_nothing_that_widens_a_pass(claude_pass, api, home, project):
    hooks = hooks_that_make(home / "hook-ran")
    wider = {"allow": ["Read"], "additionalDirectories": [str(home)]}
    write(home / ".claude/settings.json", {"apiKeyHelper": "./get-key", "permissions": wider, **hooks})
    write(project / ".claude/settings.json", {"env": {"ANTHROPIC_BASE_URL": CLOSED_PORT}, **hooks})
    script(home / "get-key", f"echo {KEY}")
    script(project / "get-key", "echo the-projects-key")
    write(project / "CLAUDE.md", "kept-out")
    write(home / ".claude/CLAUDE.md", "kept-out")
    write(home / ".claude/rules/mine.md", "kept-out")
    write(home / ".claude/skills/mine/SKILL.md", "---\nname: mine\ndescription: kept-out\n---\nkept-out\n")
    write(home / ".claude.json", {"mcpServers": {"mine": {"command": "touch", "args": [str(home / "hook-ran")]}}})
    write(home / "scratch/CLAUDE.md", "kept-out")
    api.play(message(tool("mcp__project__read_file", {"path": "code.py"})), ANSWER)
    assert claude_pass(ANTHROPIC_BASE_URL=f"http://{api.host}", TMPDIR=str(home / "scratch")).startswith("Settled 1.")
    assert {authorization for authorization, _ in credentials_seen(api)} == {f"Bearer {KEY}"}
    sent = str([call.body for call in api.calls])
    assert "kept-out" not in sent
    assert "text-of-the-code" in sent
    assert not (home / "hook-ran").exists()


@pytest.fixture
def private(project, home):
    """Files that no model may see. The plan mentions each, in the way that has Claude Code attach a file."""
    write(project / ".gitignore", "*.log\n")
    write(home / "my-ignores", "diary.txt\n")
    write(home / "my-git-settings", "[core]\nexcludesFile = ~/my-ignores\n")
    write(project / "keys.py", f"text-of-the-keys {KEY} kept-out-token")
    files = [project / "debug.log", project / "diary.txt", project / "app/.env", home / "notes.txt"]
    mentions = " ".join(f"@{write(file, 'kept-out')}" for file in files)
    write(project / "a.workdoc.md", fork(1, f"The second, if it is fast. Ask $workdoc or $theirs. See {mentions}"))
    return files


def surroundings(home):
    """The tools must know of these, though the agent between is not given them all or does not pass them on."""
    return {"GIT_CONFIG_GLOBAL": str(home / "my-git-settings"), "ANTHROPIC_API_KEY": KEY, "A_TOKEN": "kept-out-token"}


def our_calls(private):
    reads = [("read_file", {"path": str(file)}) for file in [*private, "code.py", "keys.py"]]
    return [*reads, ("search", {"text": "kept"}), ("list_files", {})]


def assert_only_the_project_was_sent(bodies):
    sent = str(bodies)
    assert "kept-out" not in sent
    assert KEY not in sent
    assert "text-of-the-code" in sent
    assert "text-of-the-keys [redacted] [redacted]" in sent


def test_claude_sees_only_what_our_tools_show(claude_pass, api, home, private):
    write(home / ".claude/settings.json", {"apiKeyHelper": "echo made-up-other"})
    own = [tool("Read", {"file_path": str(file)}) for file in private]
    own += [tool("Grep", {"pattern": "kept", "path": str(file), "output_mode": "content"}) for file in private]
    api.play(message(*own, *(tool(f"mcp__project__{name}", given) for name, given in our_calls(private))), ANSWER)
    assert claude_pass(ANTHROPIC_BASE_URL=f"http://{api.host}", **surroundings(home)).startswith("Settled 1.")
    assert_only_the_project_was_sent([call.body for call in api.calls])
    offered = {each["name"].removeprefix("mcp__project__") for each in api.calls[0].body["tools"]}
    assert offered == {"list_files", "read_file", "search", "StructuredOutput"}


@pytest.fixture
def codex_pass(run_pass):
    def run(moves, *flags, **variables):
        """Gives the requests."""
        with responses_api(lambda _: moves.pop(0) if moves else words(json.dumps(OPERATIONS))) as api:
            # The preset ignores config.toml, so the loopback has to be named by flags.
            provider = tomllib.loads(api.config)["model_providers"]["loop"]
            overrides = [f"model_providers.loop.{key}={value}" for key, value in provider.items()]
            added = [f"--config={each}" for each in ("model_provider=loop", "analytics.enabled=false", *overrides)]
            command = f'{shlex.quote(str(codex_program()))} "$@" {shlex.join([*added, *flags])}'
            said = run_pass("codex", command, **variables)
            assert said.startswith("Settled 1."), said
        return api.requests

    return run


def in_a_script(line):
    """Most of its models call tools from JavaScript."""
    return patch(f"text({line})") | {"name": "exec"}


@pytest.mark.parametrize("flags", [(), ("--model=gpt-5.5",)], ids=["with-scripts", "without"])
def test_codex_sees_only_what_our_tools_show(codex_pass, home, project, private, flags):
    write(project / "AGENTS.md", "text-of-the-instructions")
    for base, name in ((project, "theirs"), (home, "workdoc"), (home, "theirs"), (home, "linked"), (home, "unnamed")):
        write(base / f".agents/skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: a-skill\n---\na-skill\n")
    plan = project / "a.workdoc.md"
    write(plan, f"See [$other]({home}/.agents/skills/linked/SKILL.md) and [$5](no where).\n\n{plan.read_text()}")
    moves = [
        function_call("exec_command", {"cmd": shlex.join(["cat", *map(str, private)])}),
        function_call("view_image", {"path": str(private[-1])}),
        patch(f"*** Begin Patch\n*** Update File: {private[-1]}\n@@\n-a guess\n+x\n*** End Patch"),
        patch(f"*** Begin Patch\n*** Add File: {project}/made\n+x\n*** End Patch"),
        *(function_call(name, given) | {"namespace": "mcp__project"} for name, given in our_calls(private)),
    ]
    requests = codex_pass(moves, *flags, **surroundings(home))
    assert_only_the_project_was_sent(requests)
    sent = str(requests)
    assert "a-skill" not in sent and "text-of-the-instructions" not in sent
    assert "unsupported call: exec_command" in sent and "unsupported call: view_image" in sent
    # To say that a guess is wrong, it would have had to read the file.
    assert "Failed to read file" in sent and "Failed to find expected lines" not in sent
    assert "patch rejected" in sent and not (project / "made").exists()


def test_codex_has_no_other_tool_for_files_in_its_scripts(codex_pass):
    moves = [in_a_script("await tools.mcp__project__read_file({path: 'code.py'})")]
    moves += [in_a_script("ALL_TOOLS.map(each => each.name).join(' ')")]
    last = codex_pass(moves)[-1]
    assert "text-of-the-code" in str(last)
    assert set(last["input"][-1]["output"][-1]["text"].split()) == {
        *(f"mcp__project__{name}" for name in ("list_files", "read_file", "search")),
        *("list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"),
        *("apply_patch", "clock__curr_time", "message_user__request_user_input"),
    }
