"""What differs between coding agents, in one file each. A new agent is one more `Adapter` in `ADAPTERS`."""

from __future__ import annotations

import os

from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.agents.adapters.claude_code import ClaudeCode
from workdoc_lsp.agents.adapters.codex import Codex
from workdoc_lsp.agents.adapters.copilot import Copilot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from workdoc_lsp.handover.holder import Agent

ADAPTERS: tuple[type[Adapter], ...] = (ClaudeCode, Codex, Copilot)


def adapter_for(fields: dict[str, Any]) -> Adapter | None:
    """The adapter of the agent that sent an event, or None for an agent that we do not know."""
    return next((adapter for each in ADAPTERS if (adapter := each(fields)).is_sender()), None)


def agent_running_us() -> Agent:
    """The coding agent that started this process, or an anonymous `Agent` if none did."""
    from workdoc_lsp.handover.holder import Agent

    for each in reversed(ADAPTERS):  # The later ones are more often started by an earlier one.
        if conversation := os.environ.get(each.conversation_variable):
            return Agent(each.name, conversation)
    return Agent()
