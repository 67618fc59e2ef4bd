"""Answers a tool call that the guard could not judge. An agent that has a plan is never let through in silence."""

from contextlib import suppress
from pathlib import Path

from workdoc_lsp.agents.briefing import SIGNATURE, whose_turn_line
from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.agents.events import Edits, Event, McpCall, Reply, ShellLine
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.finding_plans import Finder, projects_from
from workdoc_lsp.store.settings import load_settings


def holding_back(event: Event, conversation: Conversation, why: str) -> Reply | None:
    """The reply that leaves the call to the person, or None if the agent has no plan."""
    with suppress(WorkspaceError):
        if load_settings().agent.guard == "off":
            return None
    has_plan = conversation.has("tied") or ".workdoc.md" in _names_in(event)
    if not has_plan and not _has_unfinished_plan(Path(event.folder).absolute()):
        return None
    return Reply("ask", f"{SIGNATURE} The guard could not check this call against the plan: {why}. Tell the user.")


def _names_in(event: Event) -> str:
    if isinstance(tool := event.tool, Edits):
        return " ".join(name for name, _ in tool.changes)
    return tool.text if isinstance(tool, ShellLine) else str(tool.arguments) if isinstance(tool, McpCall) else ""


def _has_unfinished_plan(folder: Path) -> bool:
    """The conversation's own record cannot be relied on, so any plan of the project may be this agent's."""
    projects = projects_from(folder)
    if Path.home().is_relative_to(root := projects.current.root):
        return False
    plans = Finder(projects, lambda _: None, spares_plans=True).plans([root], str)
    return any(whose_turn_line(found.plan, "") for found in plans)
