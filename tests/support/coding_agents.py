"""The published Claude Code, Codex and Copilot CLI, each in a terminal, with the test as its model.

They are the copies that `make test` installs, started with an empty environment and a home of their own.
"""

import json
import os
import queue
import shlex
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from support import ROOT, WORKDOC, messages_api, program, responses_api

_PACKAGES = ROOT / "tests" / "coding_agents" / "node_modules"
PATIENCE_SECONDS = 60


def _installed(pattern):
    found = next(_PACKAGES.glob(pattern), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the coding agents are not installed; run `make test`")
    return found


def claude_program():
    return _installed("@anthropic-ai/claude-code-*/claude")


def codex_program():
    return _installed("@openai/codex-*/vendor/*/bin/codex")


def copilot_program():
    return _installed("@github/copilot-*/copilot")


def until(condition, evidence=lambda: ""):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Timed out.\n{evidence()}"
        time.sleep(0.05)
    return value


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(_strings, value)) if isinstance(value, list) else str(value)


class _Agent(ExitStack):
    """Each move answers the request that waits, and gives what the next request newly tells the model."""

    search_path = f"{Path(WORKDOC).parent}:/usr/bin:/bin"

    @classmethod
    def without_workdoc_on_path(cls):
        return type(cls.__name__, (cls,), {"search_path": "/usr/bin:/bin"})

    def __init__(self, root):
        super().__init__()
        self.root, self.home = root, Path(os.environ["HOME"])
        self._requests, self._moves = queue.Queue(), queue.Queue()
        self._socket = Path(self.enter_context(tempfile.TemporaryDirectory())) / "tmux"
        self.environment = {
            **{name: os.environ[name] for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")},
            "PATH": self.search_path,
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            # Whatever is not meant for the scripted model finds a closed port on this machine.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), "http://127.0.0.1:9"),
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
        }

    def _start(self, *command):
        settings = [f"{name}={value}" for name, value in self.environment.items()]
        line = shlex.join(["exec", "env", "-i", *settings, *map(str, command)])
        self._tmux("-f", os.devnull, "new-session", "-d", "-x", "160", "-y", "60", "-c", self.root, line)
        self.callback(self._moves.put, self._words("The test is over."))
        self.callback(self._tmux, "kill-server")
        self.pid = int(self._tmux("display-message", "-p", "#{pane_pid}"))

    def _tmux(self, *arguments):
        command = [program("tmux"), "-u", "-S", self._socket, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout

    def _next_move(self, news):
        self._requests.put(_strings(news))
        return self._moves.get()

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p", "-J")

    def shows(self, text):
        until(lambda: text in " ".join(self.screen.split()), lambda: self.screen)

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def choose(self, *keys):
        """In a dialog, which ignores an Enter that comes as soon as it opens."""
        for key in keys:
            time.sleep(1)
            self.press(key)

    def type(self, text):
        self.press("-l", text)
        self.shows(text)
        time.sleep(0.3)  # A key that comes at once counts as part of a paste.
        self.press("Enter")

    def chat(self, text):
        self.type(text)
        return self.hears()

    def hears(self):
        until(lambda: not self._requests.empty(), lambda: self.screen)
        return self._requests.get()

    def stays_quiet(self, seconds=1.5):
        """A slow machine cannot make this false."""
        time.sleep(seconds)
        return self._requests.empty()

    def move(self, reply):
        self._moves.put(reply)

    def _move_and_hear(self, reply):
        self.move(reply)
        return self.hears()

    def stop(self, text="Over to you."):
        self.move(self._words(text))


class _MessagesAgent(_Agent):
    """An agent whose model speaks the Messages API."""

    def __init__(self, root):
        super().__init__(root)
        self._api = self.enter_context(messages_api.messages_api())
        self._api.block_on_close, self._api.reply = False, self._reply
        self.calls = self._api.calls

    def _reply(self, call):
        if not any(tool.get("name") in ("Read", "view") for tool in call.body.get("tools", [])):
            return self._words("A title")
        messages = call.body["messages"]
        last = max((index for index, each in enumerate(messages) if each["role"] == "assistant"), default=-1)
        return self._next_move(messages[last + 1 :])

    def _words(self, text):
        return messages_api.message(messages_api.text(text), stop="end_turn")

    def begin(self, name, /, **arguments):
        self.move(messages_api.message(messages_api.tool(name, arguments)))

    def use(self, name, /, **arguments):
        self.begin(name, **arguments)
        return self.hears()


class ClaudeCode(_MessagesAgent):
    def __init__(self, root, *arguments, mode="acceptEdits", only=None, allowed="Bash,mcp__workdoc"):
        """With `only`, it is one run on that prompt, and has no chat."""
        super().__init__(root)
        self.environment = self._api.environment | self.environment
        self.environment |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        known = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [messages_api.KEY[-20:]]},
            "projects": {str(root): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude.json").write_text(json.dumps(known))
        program = (claude_program(), "-p", only) if only else (claude_program(),)
        self._start(*program, "--permission-mode", mode, *(["--allowedTools", allowed] if allowed else []), *arguments)
        if not only:
            self.shows("❯")

    def run(self, command):
        return self.use("Bash", command=command)

    def write(self, name, text):
        return self.use("Write", file_path=str(self.root / name), content=text)


class Copilot(_MessagesAgent):
    name = "Copilot CLI"

    def __init__(self, root, *arguments, only=None):
        super().__init__(root)
        self.environment |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",  # This also trusts the folder, and so its hooks.
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": f"http://{self._api.host}",
            "COPILOT_PROVIDER_API_KEY": messages_api.KEY,
            # It unpacks over 200 MB, which need not be done for each test.
            "COPILOT_PKG_CACHE_HOME": str(_PACKAGES / ".cache"),
        }
        self._start(copilot_program(), *(("-p", only) if only else ()), *arguments)
        if not only:
            self.shows("❯")

    def run(self, command):
        return self.use("bash", command=command, description="A command")

    def write(self, name, text):
        return self.use("create", path=str(self.root / name), file_text=text)


class Codex(_Agent):
    name = "Codex"

    def __init__(self, root, only=None):
        super().__init__(root)
        api = self.enter_context(responses_api.responses_api(self._reply))
        self.calls = api.requests
        (self.home / ".codex").mkdir(exist_ok=True)
        (config := self.home / ".codex/config.toml").touch()
        config.write_text(
            'check_for_update_on_startup = false\napproval_policy = "never"\nsandbox_mode = "danger-full-access"\n'
            f'{api.config}[analytics]\nenabled = false\n[projects."{root}"]\ntrust_level = "trusted"\n'
            f"{config.read_text()}"
        )
        # Its commands run in a login shell, whose system profile may set PATH anew.
        (self.home / ".profile").write_text(f"export PATH={shlex.quote(self.environment['PATH'])}\n")
        self._start(codex_program(), *(("exec", only) if only else ()), "--dangerously-bypass-hook-trust")
        if not only:
            self.shows("›")

    def _reply(self, body):
        if body.get("text", {}).get("format"):
            return self._words("A title")
        ours = [
            index
            for index, item in enumerate(body["input"])
            if item.get("role") == "assistant" or item.get("type") in ("function_call", "custom_tool_call")
        ]
        return self._next_move(body["input"][max(ours, default=-1) + 1 :])

    def _words(self, text):
        return responses_api.words(text)

    def run(self, command):
        return self._move_and_hear(responses_api.function_call("exec_command", {"cmd": command}))

    def write(self, name, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return self._move_and_hear(responses_api.patch(f"*** Begin Patch\n*** Add File: {name}\n{added}*** End Patch"))
