"""The adapter for Claude Code, and a reader of its transcript."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from workdoc_lsp.agents.adapters.adapter import OUR_TOOLS, SESSION_HOOKS, WEEK_SECONDS, Adapter, Hook
from workdoc_lsp.store.project import claude_folder, claude_settings_paths

_WAKES = 2


class ClaudeCode(Adapter):
    name = "Claude Code"
    conversation_variable = "CLAUDE_CODE_SESSION_ID"
    hooks = (
        *SESSION_HOOKS,
        Hook("PreToolUse", f"^(Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|{OUR_TOOLS})$"),
        Hook("PreToolUse", "ExitPlanMode"),
        Hook("PostToolUse", f"^(Write|Bash|PowerShell|ExitPlanMode|AskUserQuestion|{OUR_TOOLS})$"),
        Hook("PermissionRequest", "ExitPlanMode", {"timeout": WEEK_SECONDS}),
        Hook("Stop", settings={"asyncRewake": True, "timeout": WEEK_SECONDS}),
    )

    def skills_folder(self, root: Path | None) -> Path:
        return self.hooks_file(root).with_name("skills")

    def hooks_file(self, root: Path | None) -> Path:
        return (root / ".claude" if root else claude_folder()) / "settings.json"

    def settings_files(self, root: Path) -> list[Path]:
        return claude_settings_paths(root)

    def has_sent(self, event: dict[str, Any]) -> bool:
        return True

    def is_one_run(self, event: dict[str, Any]) -> bool:
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"

    def tell(self, text: str) -> int:
        sys.stderr.buffer.write(text.encode(errors="replace"))
        sys.stderr.flush()
        return _WAKES

    def pid(self) -> int | None:
        return int(pid) if (pid := os.environ.get("CLAUDE_PID", "")).isdecimal() else None

    def is_in_plan_mode(self, event: dict[str, Any]) -> bool:
        return event.get("permission_mode") == "plan"


class Transcript:
    """Reads the person's refusals from Claude Code's transcript, since no hook fires for a no in a dialog."""

    def __init__(self, path: str | None) -> None:
        self._path = Path(path or "")
        self._start = self._path.stat().st_size if self._path.is_file() else 0

    def has_new_refusal(self) -> bool:
        return any(entry.get("toolDenialKind") == "user-rejected" for entry in self._entries(self._start))

    def typed_in_dialogs(self) -> list[str]:
        return [words for entry in self._entries(0) if isinstance(words := entry.get("userFeedback"), str)]

    def _entries(self, offset: int) -> list[dict[str, Any]]:
        """The entries from `offset` on that record a denied tool call."""
        entries = []
        with suppress(OSError, ValueError), self._path.open("rb") as file:
            file.seek(offset)
            entries = [json.loads(line) for line in file if b'"toolDenialKind"' in line and line.endswith(b"\n")]
        return entries
