"""The adapter for GitHub Copilot CLI.

It also runs the hooks in `.claude/settings.json`. No adapter claims those events, so that none counts twice.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import partial

from workdoc_lsp.agents.adapters.adapter import (
    ONE_RUN_SECONDS,
    Adapter,
    Hook,
    ancestor,
    command_line,
    print_json,
    table_at,
    text_at,
    user_folder,
)
from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.agents.events import Edits, Event, McpCall, Reads, Reply, ShellLine, ToolCall
from workdoc_lsp.agents.patches import edits_in_patch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

    from workdoc_lsp.agents.events import EventKind

_TOOLS = "create|edit|str_replace_editor|apply_patch|bash|powershell|.*workdoc.*"
# Its events have no name. Each is known by the first of these fields that it has.
_KINDS: dict[str, EventKind] = {
    "toolResult": "after-tool",
    "toolName": "before-tool",
    "stopReason": "stop",
    "prompt": "prompt",
    "source": "start",
    "reason": "end",
}


class Copilot(Adapter):
    name = "Copilot CLI"
    conversation_variable = "COPILOT_AGENT_SESSION_ID"
    hooks = (
        Hook("sessionStart"),
        Hook("userPromptSubmitted"),
        Hook("sessionEnd"),
        Hook("preToolUse", _TOOLS),
        Hook("postToolUse", f"view|{_TOOLS}"),
        Hook("agentStop", settings={"timeout": ONE_RUN_SECONDS + 60}),
    )
    waits_in = "command"
    how_to_run_in_background = 'with mode "async"'

    @classmethod
    def skills_folder(cls, root: Path | None) -> Path:
        return (root or user_folder()) / ".agents/skills"

    @classmethod
    def hooks_file(cls, root: Path | None) -> Path:
        return (root / ".github" if root else _own_folder()) / "hooks/workdoc.json"

    @classmethod
    def settings_files(cls, root: Path) -> list[Path]:
        settings = [root / ".github/copilot" / name for name in ("settings.json", "settings.local.json")]
        settings += [_own_folder() / name for name in ("settings.json", "config.json")]
        return [cls.hooks_file(None), cls.hooks_file(root), *settings]

    def is_sender(self) -> bool:
        return "sessionId" in self._fields and isinstance(self._fields.get("timestamp"), int | float)

    def read(self) -> Event | None:
        fields = self._fields
        if not (kind := next((kind for field, kind in _KINDS.items() if field in fields), None)):
            return None
        conversation, prompt = text_at(fields, "sessionId"), text_at(fields, "prompt")
        if parent := text_at(fields, "parentAgentId"):  # A subagent has an id of its own, and may start another.
            conversation = Conversation(conversation).join(parent)
            if kind not in ("before-tool", "after-tool"):
                return None
        own = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        return Event(
            kind,
            conversation,
            text_at(fields, "cwd"),
            transcript=os.path.join(own, "session-state", conversation, "events.jsonl"),
            tool=self._tool(),
            prompt=None if prompt.lstrip().startswith("<") else prompt,  # Notifications come in a tag.
            follows="ended" if fields.get("source") == "new" else None,  # It can have several at once.
            subagent=text_at(fields, "sessionId") if parent else "",
        )

    def _tool(self) -> ToolCall | None:
        name, given = text_at(self._fields, "toolName"), self._arguments()
        if name == "apply_patch":
            return edits_in_patch(text_at(given, "input") or text_at(given, "patch"))
        if name in ("bash", "powershell"):
            return ShellLine(text_at(given, "command"), "bash" if name == "bash" else "powershell")
        if "view" in (name, given.get("command")):
            return Reads(text_at(given, "path"))
        if name in ("create", "edit", "str_replace_editor"):
            return Edits((text_at(given, "path"), partial(_edited, given)))
        return McpCall(name.rpartition("-")[2], given) if "workdoc" in name else None

    def _arguments(self) -> dict[str, Any]:
        """They come as an object, as its JSON, or as the bare text of a patch."""
        if not (text := text_at(self._fields, "toolArgs")):
            return table_at(self._fields, "toolArgs")
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(text), dict):
                return parsed
        return {"input": text}

    def send(self, reply: Reply) -> int:
        if reply.kind == "allow":  # It would overrule the user's own deny rules.
            return 0
        if reply.kind == "tell":
            return print_json({"decision": "block", "reason": reply.text})
        if reply.kind == "context":
            return print_json({"additionalContext": reply.text})
        if reply.kind == "warn":
            return print_json({"type": "progress", "message": reply.text})
        decision = "deny" if reply.kind == "refuse" else reply.kind
        return print_json({"permissionDecision": decision, "permissionDecisionReason": reply.text})

    def is_one_run(self) -> bool:
        """Only its command line says so."""
        return any(each.partition("=")[0] in ("-p", "--prompt") for each in command_line(self.pid()))

    def pid(self) -> int | None:
        return process.pid if (process := ancestor("copilot")) else None


def _own_folder() -> Path:
    return user_folder(".copilot", "COPILOT_HOME")


def _edited(given: dict[str, Any], text: str) -> str:
    text, new = text.replace("\r\n", "\n"), text_at(given, "new_str")
    if "file_text" in given:
        return text_at(given, "file_text")
    if isinstance(line := given.get("insert_line"), int):
        lines = text.split("\n")
        return "\n".join([*lines[:line], new, *lines[line:]])
    return text.replace(text_at(given, "old_str"), new, 1)
