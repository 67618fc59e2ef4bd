"""What workdoc must know of a coding agent: where its files are, how to read its events, and how to wake it."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

ONE_RUN_SECONDS = 600
"""How long a run with no chat is kept waiting for the person. A script may be waiting for it to end."""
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
    """In each method, `root` is a project, or None for the user's own set-up."""

    name: ClassVar[str]
    conversation_variable: ClassVar[str]
    """It holds the conversation's id in the commands that the agent runs."""
    hooks: ClassVar[tuple[Hook, ...]]
    can_ask: ClassVar[bool] = True
    """A hook can have it ask the person before a tool runs."""
    waits_in_stop_hook: ClassVar[bool] = True
    """If not, a chat waits for that hook, so a second one waits for the person and calls `wake`."""

    @abstractmethod
    def skills_folder(self, root: Path | None) -> Path: ...

    @abstractmethod
    def hooks_file(self, root: Path | None) -> Path: ...

    @abstractmethod
    def settings_files(self, root: Path) -> list[Path]:
        """All in which our hooks could be switched off, the user's own too."""

    @abstractmethod
    def has_sent(self, event: dict[str, Any]) -> bool: ...

    @abstractmethod
    def is_one_run(self, event: dict[str, Any]) -> bool:
        """Whether it runs with no chat, and so does not end while we wait."""

    @abstractmethod
    def tell(self, text: str) -> int:
        """Says it from the hook that ends a turn, and gives that hook's exit code."""

    def wake(self, event: dict[str, Any], text: str, folder: Path) -> None:
        """Starts a turn from a hook in the background."""
        raise NotImplementedError(f"{self.name} is woken by the hook that ends its turn")

    def pid(self) -> int | None:
        return None

    def is_in_plan_mode(self, event: dict[str, Any]) -> bool:
        return False
