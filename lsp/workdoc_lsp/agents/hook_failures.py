"""Answers a tool call that the guard could not judge. An agent that has a plan is never let through in silence."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from workdoc_lsp.agents.adapters import adapter_for
from workdoc_lsp.agents.briefing import SIGNATURE, whose_turn_line
from workdoc_lsp.agents.conversations import Conversation
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.memory.finding_plans import Finder, projects_from
from workdoc_lsp.store.settings import load_settings


def hold_back(event: dict[str, Any], conversation: Conversation, why: str) -> bool:
    """Returns whether it did. The person is asked, or the call is refused where the agent cannot ask."""
    with suppress(WorkspaceError):
        if load_settings().agent.guard == "off":
            return False
    has_plan = conversation.has("tied") or ".workdoc.md" in json.dumps(event.get("tool_input"))
    if not has_plan and not _has_unfinished_plan(Path(event.get("cwd") or ".").absolute()):
        return False
    reason = f"{SIGNATURE} The guard could not check this call against the plan: {why}. Tell the user."
    decision = "ask" if adapter_for(event).can_ask else "deny"
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    print(json.dumps({"hookSpecificOutput": output}))
    return True


def _has_unfinished_plan(folder: Path) -> bool:
    """The conversation's own record cannot be relied on, so any plan of the project may be this agent's."""
    projects = projects_from(folder)
    if Path.home().is_relative_to(root := projects.current.root):
        return False
    plans = Finder(projects, lambda _: None, spares_plans=True).plans([root], str)
    return any(whose_turn_line(found.plan, "") for found in plans)
