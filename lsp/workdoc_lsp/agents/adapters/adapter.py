"""The interface to one kind of coding agent: where its files are, how to read its events, and how to reply.

Every hook loads the adapters, so they import anything slow only where they use it.
"""

from __future__ import annotations

import json
import os
from abc import ABC, abstractmethod
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path
    from typing import Any, ClassVar, Literal

    from psutil import Process

    from workdoc_lsp.agents.events import Event, Question, Reply

ONE_RUN_SECONDS = 600
"""How long a non-interactive run waits for the person. It is short, since a script may be waiting for the run."""
WEEK_SECONDS = 7 * 24 * 3600


class Hook:
    """One entry in an agent's settings that runs `workdoc hook`."""

    def __init__(
        self, event: str, matcher: str | None = None, settings: dict[str, object] | None = None, arguments: str = ""
    ) -> None:
        self.event, self.matcher, self.settings, self.arguments = event, matcher, settings or {}, arguments


class Adapter(ABC):
    """The class describes one kind of coding agent, and an instance translates one event that it sent.

    Wherever there is a `root`, it is a project, or None for the user's own set-up.
    """

    name: ClassVar[str]
    conversation_variable: ClassVar[str]
    """The environment variable that holds the conversation's id in commands that the agent runs."""
    windows_command_field: ClassVar[str] = ""
    """The field of a hook that takes the place of `command` on Windows, if there is one."""
    plugin_folder: ClassVar[str] = ""
    """Where it looks for a plug-in's manifest, if ours is for it."""
    hooks: ClassVar[tuple[Hook, ...]]
    waits_in: ClassVar[Literal["stop-hook", "background-hook", "command"]]
    """Where it can wait for the person while its chat stays usable. The command is `workdoc wait`, which we
    tell it to run in the background."""
    hears_of_files: ClassVar[Literal["before-tool", "after-tool"]] = "after-tool"
    """When it is told of the decisions behind a file that it reads or writes."""
    how_to_run_in_background: ClassVar[str] = "in the background"

    @classmethod
    @abstractmethod
    def skills_folder(cls, root: Path | None) -> Path: ...

    @classmethod
    @abstractmethod
    def hooks_file(cls, root: Path | None) -> Path: ...

    @classmethod
    @abstractmethod
    def settings_files(cls, root: Path) -> list[Path]:
        """Every file in which our hooks could be switched off, including the user's own."""

    @classmethod
    def plans_kept_apart(cls) -> list[Path]:
        """The plans that it keeps outside any project."""
        return []

    @classmethod
    def enabled_plugins(cls, root: Path) -> list[str]:
        """Each as `name@marketplace`."""
        return []

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    @abstractmethod
    def is_sender(self) -> bool:
        """Whether this agent sent the event. It takes a sign of its own, since agents run each other's hooks."""

    @abstractmethod
    def read(self) -> Event | None:
        """None for a kind of event that we have no use for."""

    @abstractmethod
    def send(self, reply: Reply) -> int:
        """Replies to the event, and returns the hook's exit code."""

    @abstractmethod
    def is_one_run(self) -> bool:
        """Whether the agent runs non-interactively, so that its process cannot end while our hook waits."""

    def add_to_path(self, folder_in_home: str) -> bool:
        """At a conversation's start: whether the agent's shell will now find the programs in that folder."""
        return False

    def pid(self) -> int | None:
        return None

    def watch_dialog(self) -> Callable[[], bool]:
        """A function that says whether the person has since said no in the agent's dialog."""
        return lambda: False

    def typed_in_dialogs(self) -> list[str]:
        """What the person has typed in the agent's dialogs, which no event reports."""
        return []

    def answers_so_far(self) -> list[Question]:
        """Each question that the person has answered in the agent's dialogs."""
        return []

    def plan_approved_before(self) -> str | None:
        """If this conversation began with a yes to a plan in the one before it, that plan's text."""
        return None

    def typed_as(self, transcribed: str) -> str:
        """A message as the person typed it, given its form in the transcript."""
        return transcribed


def text_at(fields: object, key: str) -> str:
    return value if isinstance(fields, dict) and isinstance(value := fields.get(key), str) else ""


def table_at(fields: object, key: str) -> dict[str, Any]:
    return value if isinstance(fields, dict) and isinstance(value := fields.get(key), dict) else {}


def tables_at(fields: object, key: str) -> list[dict[str, Any]]:
    values = fields.get(key) if isinstance(fields, dict) else None
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def print_json(value: object) -> int:
    """Unbuffered, so that a failure is raised here. At exit it would change the exit code, which refuses a tool."""
    data = f"{json.dumps(value)}\n".encode()
    while data:
        data = data[os.write(1, data) :]
    return 0


def user_folder(name: str = "", variable: str = "") -> Path:
    """The folder that the environment variable names, or else the one of that name in the user's home."""
    from pathlib import Path

    return Path(os.environ.get(variable) or Path.home() / name).absolute()


def ancestor(program: str) -> Process | None:
    """The nearest process above this one that runs the program."""
    import psutil

    for process in psutil.Process().parents():
        with suppress(psutil.Error):
            if os.path.basename(process.exe()).lower().startswith(program):
                return process
    return None


def command_line(pid: int | None) -> list[str]:
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).cmdline() if pid else []
    return []
