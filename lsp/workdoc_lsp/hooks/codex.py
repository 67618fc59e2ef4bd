"""Wakes Codex. It ignores what a background hook prints, but starts a turn for a message in its queue."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace.processes import find_program

_QUEUE_SECONDS = 30


def queue_message(conversation: str, text: str, folder: Path) -> None:
    if not (program := find_program("codex")):
        raise WorkspaceError("`codex` is not on PATH")
    command = [program, "queue", f"--thread={conversation}", f"--message={text}"]
    subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_QUEUE_SECONDS, check=True
    )


def is_exec(transcript: str | None) -> bool:
    """No event says so, but the first line of its transcript does."""
    with suppress(OSError, ValueError, LookupError, TypeError), Path(transcript or "").open("rb") as file:
        return bool(json.loads(file.readline())["payload"]["source"] == "exec")
    return False
