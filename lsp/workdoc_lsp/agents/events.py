"""Our own form of what a coding agent tells a hook, and of what the hook replies. Adapters translate both.

Every hook loads this, so these are plain classes: `typing` and `dataclasses` take a tenth of an idle hook to import.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    EventKind = Literal["start", "prompt", "before-tool", "dialog", "after-tool", "stop", "interrupt", "end"]
    """`dialog` is sent while the agent asks the person whether a tool may run."""
    ReplyKind = Literal["refuse", "ask", "allow", "context", "tell", "wake", "warn"]
    """`allow` skips the agent's own prompt. `tell` prolongs its turn, and `wake` starts one from the background.
    `warn` is for the person's eyes."""
    Change = Callable[[str], str | None]
    """Maps a file's text to its new text, or to None if the file is deleted."""


class Edits:
    """A tool call that changes files."""

    def __init__(self, *changes: tuple[str, Change]) -> None:
        self.changes = changes
        """Each file's name, which may be relative to the event's folder, with what would become of it."""


class Reads:
    """A tool call that reads a file."""

    def __init__(self, file: str) -> None:
        self.file = file


class ShellLine:
    """A tool call that runs a line in a shell."""

    def __init__(self, text: str, shell: Literal["bash", "powershell"] = "bash") -> None:
        self.text, self.shell = text, shell


class McpCall:
    """A call of one of our MCP tools."""

    def __init__(self, name: str, arguments: dict[str, Any]) -> None:
        self.name, self.arguments = name, arguments


class Question:
    """One question that the agent put to the person in a dialog of its own, with their answer."""

    def __init__(self, text: str, options: dict[str, str], answer: str, note: str = "") -> None:
        self.text, self.answer, self.note = text, answer, note
        self.options = options
        """Each option's description, by its label."""


class Answers:
    """A tool call that has asked the person some questions."""

    def __init__(self, *questions: Question) -> None:
        self.questions = questions


class PlanExit:
    """A tool call that presents a plan in order to leave plan mode."""

    def __init__(self, file: str) -> None:
        self.file = file


class Scheduling:
    """A tool call by which the agent has a prompt sent to itself later, as if the person had typed it."""

    def __init__(self, prompt: str) -> None:
        self.prompt = prompt


ToolCall = Edits | Reads | ShellLine | McpCall | Answers | PlanExit | Scheduling


class Event:
    """Something that has happened in a conversation, or is about to."""

    def __init__(
        self,
        kind: EventKind,
        conversation: str,
        folder: str,
        *,
        transcript: str = "",
        tool: ToolCall | None = None,
        prompt: str | None = None,
        in_plan_mode: bool = False,
        follows: Literal["latest", "ended"] | None = None,
        subagent: str = "",
        is_compacted: bool = False,
        turn: str = "",
    ) -> None:
        self.kind, self.conversation, self.folder, self.transcript = kind, conversation, folder or ".", transcript
        self.tool, self.in_plan_mode = tool, in_plan_mode
        self.prompt = prompt
        """What the person typed. None if the prompt came from the agent's own machinery."""
        self.is_compacted = is_compacted
        """For a start: the conversation goes on from a summary, and has lost what it was told."""
        self.turn = turn
        """The agent's name for the turn that this is part of, if it gives one."""
        self.subagent = subagent
        """A subagent shares its conversation's plans, but not what that has been told."""
        self.follows = follows
        """For a start: it takes the place of the latest conversation in this process, or only if that has `ended`."""


class Reply:
    """What a hook says to an event."""

    def __init__(self, kind: ReplyKind, text: str = "", context: str = "") -> None:
        self.kind, self.text = kind, text
        self.context = context
        """For the model, beside a decision on a tool call."""
