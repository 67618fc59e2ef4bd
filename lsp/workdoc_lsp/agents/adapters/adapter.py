"""The interface to one kind of coding agent: where its files are, how to read its events, and how to wake it."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

ONE_RUN_SECONDS = 600
"""How long a non-interactive run waits for the person. It is short, since a script may be waiting for the run."""
WEEK_SECONDS = 7 * 24 * 3600
OUR_TOOLS = "mcp__.*workdoc.*"


class Hook(NamedTuple):
    """One entry in an agent's settings that runs `workdoc hook`."""

    event: str
    matcher: str | None = None
    settings: dict[str, object] = {}  # noqa: RUF012
    arguments: str = ""


SESSION_HOOKS = (Hook("SessionStart", settings={"timeout": 20}), Hook("UserPromptSubmit"), Hook("SessionEnd"))


class Adapter(ABC):
    """Describes one kind of coding agent. In each method, `root` is a project, or None for the user's own set-up."""

    name: ClassVar[str]
    conversation_variable: ClassVar[str]
    """The environment variable that holds the conversation's id in commands that the agent runs."""
    hooks: ClassVar[tuple[Hook, ...]]
    can_ask: ClassVar[bool] = True
    """Whether a hook can make the agent ask the person before a tool runs."""
    waits_in_stop_hook: ClassVar[bool] = True
    """False if the Stop hook blocks the chat. A background hook then waits for the person and calls `wake`."""

    @abstractmethod
    def skills_folder(self, root: Path | None) -> Path: ...

    @abstractmethod
    def hooks_file(self, root: Path | None) -> Path: ...

    @abstractmethod
    def settings_files(self, root: Path) -> list[Path]:
        """Every file in which our hooks could be switched off, including the user's own."""

    @abstractmethod
    def has_sent(self, event: dict[str, Any]) -> bool: ...

    @abstractmethod
    def is_one_run(self, event: dict[str, Any]) -> bool:
        """Whether the agent runs non-interactively, so that its process cannot end while our hook waits."""

    @abstractmethod
    def tell(self, text: str) -> int:
        """Sends `text` to the agent from the Stop hook, and returns that hook's exit code."""

    def wake(self, event: dict[str, Any], text: str, folder: Path) -> None:
        """Starts a turn from a hook in the background."""
        raise NotImplementedError(f"{self.name} is woken by the hook that ends its turn")

    def pid(self) -> int | None:
        return None

    def is_in_plan_mode(self, event: dict[str, Any]) -> bool:
        return False
