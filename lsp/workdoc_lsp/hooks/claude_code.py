"""What only Claude Code's transcript tells. No hook fires when the person says no in one of its dialogs."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any


class Transcript:
    def __init__(self, path: str | None) -> None:
        self._path = Path(path or "")
        self._start = self._path.stat().st_size if self._path.is_file() else 0

    def has_new_refusal(self) -> bool:
        return any(entry.get("toolDenialKind") == "user-rejected" for entry in self._entries(self._start))

    def typed_in_dialogs(self) -> list[str]:
        return [words for entry in self._entries(0) if isinstance(words := entry.get("userFeedback"), str)]

    def _entries(self, offset: int) -> list[dict[str, Any]]:
        """Only those of a tool that was not allowed to run."""
        entries = []
        with suppress(OSError, ValueError), self._path.open("rb") as file:
            file.seek(offset)
            entries = [json.loads(line) for line in file if b'"toolDenialKind"' in line and line.endswith(b"\n")]
        return entries
