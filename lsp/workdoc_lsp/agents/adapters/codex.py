"""The adapter for Codex."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from workdoc_lsp.agents.adapters.adapter import (
    ONE_RUN_SECONDS,
    WEEK_SECONDS,
    Adapter,
    Hook,
    ancestor,
    print_json,
    table_at,
    text_at,
    user_folder,
)
from workdoc_lsp.agents.events import Event, McpCall, Reply, ShellLine, ToolCall
from workdoc_lsp.agents.patches import edits_in_patch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

    from workdoc_lsp.agents.events import EventKind

_KINDS: dict[str, EventKind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "Stop": "stop",
    "Interrupt": "interrupt",
    "SessionEnd": "end",
}
_NO_PROMPT = "Ask them to do it, in their editor or their own terminal, or give their exact words."
_QUEUE_SECONDS = 30


class Codex(Adapter):
    name = "Codex"
    conversation_variable = "CODEX_THREAD_ID"
    windows_command_field = "commandWindows"
    plugin_folder = ".codex-plugin"
    hooks = (
        Hook("SessionStart", settings={"timeout": 20}),
        Hook("UserPromptSubmit"),
        Hook("SessionEnd"),
        Hook("Interrupt"),
        *(Hook(event, "^(apply_patch|Bash|mcp__.*workdoc.*)$") for event in ("PreToolUse", "PostToolUse")),
        Hook("Stop", settings={"timeout": ONE_RUN_SECONDS + 60}),
        Hook("Stop", settings={"async": True, "timeout": WEEK_SECONDS}, arguments=" --background"),
    )
    waits_in = "background-hook"

    @classmethod
    def skills_folder(cls, root: Path | None) -> Path:
        return (root or user_folder()) / ".agents/skills"

    @classmethod
    def hooks_file(cls, root: Path | None) -> Path:
        return (root / ".codex" if root else user_folder(".codex", "CODEX_HOME")) / "hooks.json"

    @classmethod
    def settings_files(cls, root: Path) -> list[Path]:
        hooks = [cls.hooks_file(None), cls.hooks_file(root)]
        return [*hooks, *(each.with_name("config.toml") for each in hooks)]

    @classmethod
    def enabled_plugins(cls, root: Path) -> list[str]:
        import tomllib

        with suppress(OSError, ValueError, RecursionError):
            plugins = table_at(
                tomllib.loads(cls.hooks_file(None).with_name("config.toml").read_text("utf-8")), "plugins"
            )
            return [name for name in plugins if table_at(plugins, name).get("enabled", True)]
        return []

    def is_sender(self) -> bool:
        """The start and the end of a conversation belong to no turn."""
        transcript = os.path.basename(text_at(self._fields, "transcript_path"))
        return "turn_id" in self._fields or transcript.startswith("rollout-")

    def read(self) -> Event | None:
        fields = self._fields
        if not (kind := _KINDS.get(text_at(fields, "hook_event_name"))):
            return None
        prompt = text_at(fields, "prompt")
        return Event(
            kind,
            text_at(fields, "session_id"),
            text_at(fields, "cwd"),
            transcript=text_at(fields, "transcript_path"),
            tool=self._tool(),
            # Notifications come in a tag, and a subagent's prompts from the agent.
            prompt=None if prompt.lstrip().startswith("<") or fields.get("agent_id") else prompt,
            follows="latest" if fields.get("source") in ("clear", "fork") else None,
            subagent=text_at(fields, "agent_id"),
            is_compacted=fields.get("source") == "compact",
            turn=text_at(fields, "turn_id"),
        )

    def _tool(self) -> ToolCall | None:
        name, given = text_at(self._fields, "tool_name"), table_at(self._fields, "tool_input")
        if name == "apply_patch":
            return edits_in_patch(text_at(given, "command"))
        if name == "Bash":  # That is its name for any shell.
            return ShellLine(text_at(given, "command"), "powershell" if os.name == "nt" else "bash")
        return McpCall(name.rpartition("__")[2], given) if name.startswith("mcp__") else None

    def send(self, reply: Reply) -> int:
        if reply.kind == "allow":  # It prompts only to leave its sandbox, which is not for us to allow.
            return 0
        if reply.kind == "wake":
            self._queue(reply.text)
            return 0
        if reply.kind == "tell":
            return print_json({"decision": "block", "reason": reply.text})
        if reply.kind == "warn":
            return print_json({"systemMessage": reply.text})
        if reply.kind == "context":
            output = {"additionalContext": reply.text}
        else:  # It treats "ask" as a failed hook, and runs the tool.
            reason = f"{reply.text} {_NO_PROMPT}" if reply.kind == "ask" else reply.text
            output = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return print_json({"hookSpecificOutput": {"hookEventName": self._fields["hook_event_name"], **output}})

    def is_one_run(self) -> bool:
        """Only the first line of the transcript says whether this is `codex exec`."""
        path = text_at(self._fields, "transcript_path")
        with suppress(OSError, ValueError, LookupError, TypeError), open(path, "rb") as file:
            return bool(json.loads(file.readline())["payload"]["source"] == "exec")
        return False

    def pid(self) -> int | None:
        return process.pid if (process := ancestor("codex")) else None

    def _queue(self, text: str) -> None:
        """Queues a message, which starts a turn. Codex ignores what a background hook prints.

        It runs the very program that runs us. An editor's copy is not on PATH, and on Windows npm's is there as a
        script for cmd.exe, which would take parts of the text for commands.
        """
        import subprocess

        from workdoc_lsp.errors import WorkspaceError

        if not (process := ancestor("codex")):
            raise WorkspaceError("no `codex` program started this hook")
        command = [process.exe(), "queue", f"--thread={self._fields['session_id']}", f"--message={text}"]
        folder = text_at(self._fields, "cwd") or None
        subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_QUEUE_SECONDS, check=True
        )
