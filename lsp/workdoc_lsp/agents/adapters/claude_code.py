"""The adapter for Claude Code."""

from __future__ import annotations

import json
import os
import re
import sys
from contextlib import suppress
from functools import partial

from workdoc_lsp.agents.adapters.adapter import (
    WEEK_SECONDS,
    Adapter,
    Hook,
    command_line,
    print_json,
    table_at,
    tables_at,
    text_at,
)
from workdoc_lsp.agents.events import (
    Answers,
    Edits,
    Event,
    McpCall,
    PlanExit,
    Question,
    Reads,
    Reply,
    Scheduling,
    ShellLine,
    ToolCall,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path
    from typing import Any

    from workdoc_lsp.agents.events import EventKind

_OUR_TOOLS = "mcp__.*workdoc.*"
_SHELLS = "Bash|PowerShell|Monitor"
_SCHEDULERS = "CronCreate|ScheduleWakeup"
_SUCCESSORS = "clear|fork"
_KINDS: dict[str, EventKind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PermissionRequest": "dialog",
    "PostToolUse": "after-tool",
    "Stop": "stop",
    "SessionEnd": "end",
}
_WAKES = 2
_LATE_TENTHS_OF_A_SECOND = 30
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_SLASH_COMMAND = r"(?s)<command-name>([^<]*)</command-name>.*?<command-args>(.*)</command-args>"


class ClaudeCode(Adapter):
    name = "Claude Code"
    conversation_variable = "CLAUDE_CODE_SESSION_ID"
    plugin_folder = ".claude-plugin"
    hooks = (
        Hook("SessionStart", settings={"timeout": 20}),
        Hook("SessionStart", _SUCCESSORS, {"asyncRewake": True, "timeout": WEEK_SECONDS}, " --background"),
        Hook("UserPromptSubmit"),
        Hook("SessionEnd"),
        Hook("PreToolUse", f"^(Read|Write|Edit|MultiEdit|NotebookEdit|{_SHELLS}|{_SCHEDULERS}|{_OUR_TOOLS})$"),
        Hook("PreToolUse", "ExitPlanMode"),
        Hook("PostToolUse", f"^(Write|{_SHELLS}|ExitPlanMode|AskUserQuestion|{_OUR_TOOLS})$"),
        Hook("PermissionRequest", "ExitPlanMode", {"timeout": WEEK_SECONDS}),
        Hook("Stop", settings={"asyncRewake": True, "timeout": WEEK_SECONDS}),
    )
    waits_in = "stop-hook"
    hears_of_files = "before-tool"

    @classmethod
    def skills_folder(cls, root: Path | None) -> Path:
        return cls.hooks_file(root).with_name("skills")

    @classmethod
    def hooks_file(cls, root: Path | None) -> Path:
        from workdoc_lsp.store.project import claude_folder

        return (root / ".claude" if root else claude_folder()) / "settings.json"

    @classmethod
    def settings_files(cls, root: Path) -> list[Path]:
        from workdoc_lsp.store.project import claude_settings_paths

        return claude_settings_paths(root)

    @classmethod
    def plans_kept_apart(cls) -> list[Path]:
        return list(cls.hooks_file(None).with_name("plans").glob("*.md"))

    @classmethod
    def enabled_plugins(cls, root: Path) -> list[str]:
        states: dict[str, object] = {}
        for path in reversed(cls.settings_files(root)):
            with suppress(OSError, ValueError, RecursionError):
                states |= table_at(json.loads(path.read_bytes()), "enabledPlugins")
        return [name for name, is_enabled in states.items() if is_enabled]

    def is_sender(self) -> bool:
        """An agent that Claude Code started inherits the variable, but has a conversation of its own."""
        conversation = text_at(self._fields, "session_id")
        parts = text_at(self._fields, "transcript_path").replace("\\", "/").split("/")
        has_transcript = parts[-3:-2] == ["projects"] and parts[-1] == f"{conversation}.jsonl"
        return has_transcript or os.environ.get(self.conversation_variable) == conversation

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
            prompt=None if prompt.lstrip().startswith("<") else prompt,  # Notifications come in a tag.
            in_plan_mode=fields.get("permission_mode") == "plan",
            follows="latest" if fields.get("source") in _SUCCESSORS.split("|") else None,
            subagent=text_at(fields, "agent_id"),
            is_compacted=fields.get("source") == "compact",
            turn=text_at(fields, "prompt_id"),
        )

    def _tool(self) -> ToolCall | None:
        name, given = text_at(self._fields, "tool_name"), table_at(self._fields, "tool_input")
        result, file = table_at(self._fields, "tool_response"), text_at(given, "file_path")
        if name == "Read":
            return Reads(file)
        if name == "Write":
            return Edits((file, lambda _: text_at(given, "content")))
        if name in ("Edit", "MultiEdit"):
            return Edits((file, partial(_replaced, tables_at(given, "edits") or [given])))
        if name == "NotebookEdit":
            return Edits((text_at(given, "notebook_path"), lambda text: text))
        if name in _SHELLS.split("|"):
            return ShellLine(text_at(given, "command"), "powershell" if name == "PowerShell" else "bash")
        if name in _SCHEDULERS.split("|"):
            return Scheduling(text_at(given, "prompt"))
        if name == "AskUserQuestion":
            return Answers(*_questions(result))
        if name == "ExitPlanMode":
            file = text_at(result, "filePath") if result else text_at(given, "planFilePath")
            return PlanExit(file) if file and not result.get("isAgent") else None
        return McpCall(name.rpartition("__")[2], given) if name.startswith("mcp__") else None

    def send(self, reply: Reply) -> int:
        event, given = text_at(self._fields, "hook_event_name"), table_at(self._fields, "tool_input")
        output: dict[str, object]
        if reply.kind in ("tell", "wake"):
            sys.stderr.buffer.write(reply.text.encode(errors="replace"))
            sys.stderr.flush()
            return _WAKES
        if reply.kind == "warn":
            return print_json({"systemMessage": reply.text})
        if reply.kind == "context":
            output = {"additionalContext": reply.text}
        elif event == "PermissionRequest":  # An allow is ignored unless the input comes with it.
            allowed, refused = {"behavior": "allow", "updatedInput": given}, {"behavior": "deny", "message": reply.text}
            output = {"decision": allowed if reply.kind == "allow" else refused}
        elif reply.kind == "allow" and given.get("dangerouslyDisableSandbox"):
            return 0  # Whether a command may leave the sandbox is not for us to say.
        else:
            decision = "deny" if reply.kind == "refuse" else reply.kind
            output = {"permissionDecision": decision, "permissionDecisionReason": reply.text}
            if self._fields.get("tool_name") == "ExitPlanMode":  # Its dialog shows the reason only with the input.
                output["updatedInput"] = given
            if reply.context:
                output["additionalContext"] = reply.context
        return print_json({"hookSpecificOutput": {"hookEventName": event, **output}})

    def is_one_run(self) -> bool:
        """Its command line tells, since a run that another has started inherits `CLAUDE_CODE_ENTRYPOINT`."""
        arguments = command_line(self.pid())
        if any(each.startswith("--input-format") for each in arguments):  # An editor chats with it that way.
            return False
        return not {"-p", "--print"}.isdisjoint(arguments) or os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"

    def add_to_path(self, folder_in_home: str) -> bool:
        """It runs this file before each Bash command. On Windows it also has PowerShell, which reads none."""
        if not (path := os.environ.get("CLAUDE_ENV_FILE")):
            return False
        with open(path, "a", encoding="utf-8", newline="\n") as file:
            file.write(f'export PATH="$PATH:$HOME/{folder_in_home}"\n')
        return os.name != "nt"

    def pid(self) -> int | None:
        return int(pid) if (pid := os.environ.get("CLAUDE_PID", "")).isdecimal() else None

    def watch_dialog(self) -> Callable[[], bool]:
        """No hook fires for a no in a dialog, but the transcript records it."""
        path = text_at(self._fields, "transcript_path")
        start = os.path.getsize(path) if os.path.isfile(path) else 0
        return lambda: any(each["toolDenialKind"] == "user-rejected" for each in self._entries("toolDenialKind", start))

    def typed_in_dialogs(self) -> list[str]:
        return [words for each in self._entries("toolDenialKind") if (words := text_at(each, "userFeedback"))]

    def answers_so_far(self) -> list[Question]:
        results = (table_at(each, "toolUseResult") for each in self._entries("toolUseResult", sign="answers"))
        return [question for result in results for question in _questions(result)]

    def plan_approved_before(self) -> str | None:
        """No hook fires for “Yes, clear context”. The new transcript opens with the plan, a moment late."""
        import time

        for _ in range(_LATE_TENTHS_OF_A_SECOND):
            if first := next((each for each in self._entries("type", sign="user") if each["type"] == "user"), None):
                return text_at(first, "planContent") or None
            time.sleep(0.1)
        return None

    def typed_as(self, transcribed: str) -> str:
        command = transcribed.startswith("<command-") and re.search(_SLASH_COMMAND, transcribed)
        return " ".join(command.groups()) if command else transcribed

    def _entries(self, key: str, offset: int = 0, sign: str = "") -> list[dict[str, Any]]:
        """The transcript's entries that have this key, from `offset` on. Lines without `sign` are not parsed."""
        entries, sought = [], f'"{sign or key}"'.encode()
        with suppress(OSError, ValueError), open(text_at(self._fields, "transcript_path"), "rb") as file:
            file.seek(offset)
            entries = [json.loads(line) for line in file if sought in line and line.endswith(b"\n")]
        return [each for each in entries if isinstance(each, dict) and key in each]


def _replaced(edits: list[dict[str, Any]], text: str) -> str:
    text = text.replace("\r\n", "\n")  # As the agent is shown it.
    for edit in edits:
        old, new = text_at(edit, "old_string"), text_at(edit, "new_string")
        if old not in text and (start := text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))) >= 0:
            old = text[start : start + len(old)]  # It takes a straight quote for a curly one.
        text = text.replace(old, new, -1 if edit.get("replace_all") else 1)
    return text


def _questions(result: dict[str, Any]) -> list[Question]:
    asked = {text_at(each, "question"): tables_at(each, "options") for each in tables_at(result, "questions")}
    return [
        Question(
            text,
            {text_at(option, "label"): text_at(option, "description") for option in asked.get(text, [])},
            str(answer),
            text_at(table_at(table_at(result, "annotations"), text), "notes"),
        )
        for text, answer in table_at(result, "answers").items()
    ]
