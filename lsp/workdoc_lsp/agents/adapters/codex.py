"""The adapter for Codex."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from workdoc_lsp.agents.adapters.adapter import ONE_RUN_SECONDS, OUR_TOOLS, SESSION_HOOKS, WEEK_SECONDS, Adapter, Hook
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.processes import find_program

_QUEUE_SECONDS = 30


class Codex(Adapter):
    name = "Codex"
    conversation_variable = "CODEX_THREAD_ID"
    hooks = (
        *SESSION_HOOKS,
        *(Hook(event, f"^(apply_patch|Bash|{OUR_TOOLS})$") for event in ("PreToolUse", "PostToolUse")),
        Hook("Stop", settings={"timeout": ONE_RUN_SECONDS + 60}),
        Hook("Stop", settings={"async": True, "timeout": WEEK_SECONDS}, arguments=" --background"),
    )
    can_ask = False  # Codex treats "ask" as a failed hook, and runs the tool.
    waits_in_stop_hook = False

    def skills_folder(self, root: Path | None) -> Path:
        return (root or Path.home()) / ".agents/skills"

    def hooks_file(self, root: Path | None) -> Path:
        home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()
        return (root / ".codex" if root else home) / "hooks.json"

    def settings_files(self, root: Path) -> list[Path]:
        hooks = [self.hooks_file(None), self.hooks_file(root)]
        return [*hooks, *(each.with_name("config.toml") for each in hooks)]

    def has_sent(self, event: dict[str, Any]) -> bool:
        return "turn_id" in event

    def is_one_run(self, event: dict[str, Any]) -> bool:
        """Only the first line of the transcript says whether this is `codex exec`."""
        path = Path(event.get("transcript_path") or "")
        with suppress(OSError, ValueError, LookupError, TypeError), path.open("rb") as file:
            return bool(json.loads(file.readline())["payload"]["source"] == "exec")
        return False

    def tell(self, text: str) -> int:
        print(json.dumps({"decision": "block", "reason": text}))
        return 0

    def wake(self, event: dict[str, Any], text: str, folder: Path) -> None:
        """Queues a message, which starts a turn. Codex ignores what a background hook prints."""
        if not (program := find_program("codex")):
            raise WorkspaceError("`codex` is not on PATH")
        command = [program, "queue", f"--thread={event['session_id']}", f"--message={text}"]
        subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_QUEUE_SECONDS, check=True
        )
