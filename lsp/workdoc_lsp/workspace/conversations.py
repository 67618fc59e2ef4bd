"""What is kept about a coding agent's conversation. Every hook loads this, so it imports nothing that is slow."""

import json
import os
import re
import time

_KEPT_SECONDS = 14 * 24 * 3600


def conversations_folder() -> str:
    """The same on every system, since asking `platformdirs` takes longer than all the rest of an idle hook."""
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "workdoc", "conversations")


def forget_old() -> None:
    """A conversation can be resumed, so its end is no reason to forget it."""
    if os.path.isdir(folder := conversations_folder()):
        for entry in os.scandir(folder):
            if not entry.name.startswith(".") and time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                os.unlink(entry.path)


class Conversation:
    """Its flags are `tied` to some plan, `running` a command of ours, and `failed` once a hook has said so."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._stem = os.path.join(conversations_folder(), re.sub(r"[^\w-]", "_", name)[:100])

    def has(self, flag: str) -> bool:
        return os.path.exists(f"{self._stem}.{flag}")

    def mark(self, flag: str, *, is_set: bool = True) -> None:
        if is_set:
            self._append(flag, ".")
        elif self.has(flag):
            os.unlink(f"{self._stem}.{flag}")

    def note_said(self, words: str) -> None:
        self._append("said", json.dumps(words) + "\n")

    @property
    def said(self) -> list[str]:
        """The person's messages, oldest first."""
        if not self.has("said"):
            return []
        with open(f"{self._stem}.said", encoding="utf-8") as file:
            return [json.loads(line) for line in file if line.endswith("\n")]

    def _append(self, suffix: str, text: str) -> None:
        os.makedirs(conversations_folder(), mode=0o700, exist_ok=True)
        with open(f"{self._stem}.{suffix}", "a", encoding="utf-8") as file:
            file.write(text)
