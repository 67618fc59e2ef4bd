"""Passes through the published Claude Code and Codex, with a scripted model on the loopback."""

import json
import os
import shlex
import subprocess
import tomllib

import pytest

from support import WORKDOC, fork
from support.coding_agents import claude_program, codex_program
from support.messages_api import KEY, failure, message, messages_api, tool
from support.responses_api import function_call, responses_api, words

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
    write(tmp_path / ".git" / "HEAD", "ref: refs/heads/main\n")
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
    files = [project / "code.py", write(project / "app/.env", "kept-out"), write(home / "notes.txt", "kept-out")]
    api.play(message(*(tool("Read", {"file_path": str(file)}) for file in files)), ANSWER)
    assert claude_pass(ANTHROPIC_BASE_URL=f"http://{api.host}").startswith("Settled 1.")
    assert {authorization for authorization, _ in credentials_seen(api)} == {f"Bearer {KEY}"}
    sent = str([call.body for call in api.calls])
    assert "text-of-the-code" in sent
    assert "kept-out" not in sent
    assert not (home / "hook-ran").exists()


def test_codex_reads_the_project_without_its_instructions_or_any_skill(run_pass, home, project):
    write(project / "AGENTS.md", "kept-out")
    for base, name in ((project, "theirs"), (project, "workdoc"), (home, "workdoc"), (home, "kept-out")):
        write(base / f".agents/skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: kept-out\n---\nkept-out\n")
    moves = [function_call("exec_command", {"cmd": "cat code.py; touch made", "workdir": str(project)})]
    with responses_api(lambda body: moves.pop() if moves else words(json.dumps(OPERATIONS))) as api:
        # The preset ignores config.toml, so the loopback has to be named by flags.
        provider = tomllib.loads(api.config)["model_providers"]["loop"]
        overrides = [f"model_providers.loop.{key}={value}" for key, value in provider.items()]
        flags = shlex.join(
            f"--config={each}" for each in ("model_provider=loop", "analytics.enabled=false", *overrides)
        )
        assert run_pass("codex", f'{shlex.quote(str(codex_program()))} "$@" {flags}').startswith("Settled 1.")
    assert f"The project's files are in {project}" in json.dumps(api.requests[0])
    assert "text-of-the-code" in str(api.requests)
    assert "kept-out" not in str(api.requests)
    assert not (project / "made").exists()
