"""What differs between coding agents, in one file each. A new agent is one more `Adapter` in `ADAPTERS`."""

import os
from typing import Any

from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.agents.adapters.claude_code import ClaudeCode
from workdoc_lsp.agents.adapters.codex import Codex
from workdoc_lsp.handover.holder import Agent

ADAPTERS: tuple[Adapter, ...] = (ClaudeCode(), Codex())
"""Searched last to first, since other agents imitate Claude Code's events and can run inside it."""


def adapter_for(event: dict[str, Any]) -> Adapter:
    return next(each for each in reversed(ADAPTERS) if each.has_sent(event))


def agent_running_us() -> Agent:
    """The coding agent that started this process, or an anonymous `Agent` if none did."""
    for each in reversed(ADAPTERS):
        if conversation := os.environ.get(each.conversation_variable):
            return Agent(each.name, conversation)
    return Agent()
