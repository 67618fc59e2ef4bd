"""Stores the state of a coding agent's conversation. Every hook loads this, so it imports nothing slow."""

import json
import os
import re
import sys
import time
from contextlib import suppress

_KEPT_SECONDS = 14 * 24 * 3600
_WAKE = "wake"


def conversations_folder() -> str:
    """The same path on every system, since importing `platformdirs` takes longer than the rest of an idle hook."""
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "workdoc", "conversations")


def forget_old() -> None:
    """Deletes state by age, since an ended conversation can be resumed, and any plain text that old releases kept."""
    entries = list(os.scandir(folder)) if os.path.isdir(folder := conversations_folder()) else []
    has_words = any(entry.name.endswith(".said") for entry in entries)
    for entry in (entry for entry in entries if not entry.name.startswith(".")):
        with suppress(OSError, ValueError):  # Another hook may be at the same work.
            if entry.name.endswith(".said") or time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                os.unlink(entry.path)
            elif has_words and entry.name.endswith(".json"):
                _drop_reminders(entry.path)


def _drop_reminders(path: str) -> None:
    with open(path, "r+", encoding="utf-8") as file:
        if isinstance(record := json.load(file), dict) and record.pop("reminded", None):
            file.seek(0)
            file.write(json.dumps(record))
            file.truncate()


class Conversation:
    """One conversation's flags, and digests of the person's messages in it.

    The flags are `tied` to some plan, `running` a workdoc command, `presenting` a plan to leave plan mode, `cleared`
    if it took the place of one that was presenting, `indexed` if its project had an index when it began, and `failed`
    once a hook has reported a failure.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._stem = os.path.join(conversations_folder(), re.sub(r"[^\w-]", "_", name)[:100])

    def has(self, flag: str) -> bool:
        return os.path.exists(f"{self._stem}.{flag}")

    def require_usable(self) -> None:
        """Raises OSError if a flag could not have been kept, or could not be read. Its absence then says nothing."""
        folder = conversations_folder()
        while not os.path.lexists(folder):
            folder = os.path.dirname(folder) or "."
        is_full = sys.platform != "win32" and not os.statvfs(folder).f_bavail
        if is_full or not os.path.isdir(folder) or not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            raise OSError(f"{folder} is {'on a full disk' if is_full else 'no folder that workdoc can read and write'}")

    def mark(self, flag: str, *, is_set: bool = True) -> None:
        if is_set:
            self._append(flag, ".")
        elif self.has(flag):
            with suppress(FileNotFoundError):  # A twin of this hook may have been quicker.
                os.unlink(f"{self._stem}.{flag}")

    def join(self, parent: str) -> str:
        """Records this as a subagent of `parent`, and returns the conversation that both belong to."""
        top = Conversation(parent).recall("within") or parent
        with suppress(OSError):  # The guard reports a folder that it cannot use.
            if not self.has("within"):
                self._append("within", top)
        return top

    def recall(self, topic: str) -> str:
        with suppress(OSError, ValueError), open(f"{self._stem}.{topic}", encoding="utf-8") as file:
            return file.read()
        return ""

    def note_scheduled(self, prompt: str) -> None:
        self._append("scheduled", f"{self.digest(prompt)}\n")

    def note_turn(self, turn: str) -> None:
        self._append("turns", f"{turn}\n")

    def note_wake(self) -> None:
        """A wake waits in the agent's queue, and then comes as a prompt."""
        self.note_turn(_WAKE)

    def goes_on_after(self, turn: str) -> bool:
        """Whether another turn is queued, or has begun. The hook that ends a turn may run late."""
        turns = self.recall("turns").splitlines()
        return turns[-1:] == [_WAKE] or (turn in turns and turn != turns[-1])

    def note_told(self, keys: list[str]) -> None:
        self._append("told", "".join(f"{key}\n" for key in keys))

    def note_prompt(self, prompt: str) -> None:
        """A prompt that the agent scheduled for itself is not the person's."""
        if self.digest(prompt) not in self.recall("scheduled"):
            self.note_said(prompt)

    def note_said(self, *parts: str) -> None:
        """Keeps a digest of each part of one message. Digests of single words would give the text away."""
        self._append("digests", " ".join(map(self.digest, parts)) + "\n")

    @property
    def messages(self) -> list[list[str]]:
        """The digests of the person's messages, oldest first."""
        if not self.has("digests"):
            return []
        with open(f"{self._stem}.digests", encoding="utf-8") as file:
            return [line.split() for line in file if line.endswith("\n")]

    def sign(self, line: str) -> list[list[str]]:
        """Adds a line to the list of the hooks that have run, and returns the words of each line."""
        self._append("hooks", f"{line}\n")
        with open(f"{self._stem}.hooks", encoding="utf-8") as file:
            return [each.split() for each in file if each.endswith("\n")]

    def digest(self, words: str) -> str:
        import hashlib

        return hashlib.sha256(f"{self.name}\0{' '.join(words.split())}".encode(errors="replace")).hexdigest()

    def _append(self, suffix: str, text: str) -> None:
        os.makedirs(conversations_folder(), mode=0o700, exist_ok=True)
        with open(f"{self._stem}.{suffix}", "a", encoding="utf-8") as file:
            file.write(text)
