"""Chooses the backend from the user's settings."""

import os
from pathlib import Path

from workdoc_grammar.markdown.text import listed
from workdoc_lsp.passes.backends import presets
from workdoc_lsp.passes.backends.backend import Backend
from workdoc_lsp.passes.backends.command import CommandBackend, own_command
from workdoc_lsp.passes.backends.rules import RulesBackend
from workdoc_lsp.store.programs import find_program
from workdoc_lsp.store.settings import AgentSettings

_PROGRAMS = {"claude": presets.claude, "codex": presets.codex, "command": own_command}


def choose_backend(settings: AgentSettings) -> Backend:
    """The backend that the settings name. Keep it off the event loop: importing the SDK takes a second or two."""
    if program := _PROGRAMS.get(settings.backend):
        return CommandBackend(settings.backend, program(settings), settings)
    if settings.backend == "rules" or (settings.backend == "auto" and not _may_have_credentials()):
        return RulesBackend()
    from workdoc_lsp.passes.backends.anthropic_api import AnthropicBackend, find_endpoint

    endpoint = find_endpoint()
    is_wanted = endpoint.has_credentials or settings.backend == "anthropic"
    return AnthropicBackend(settings, endpoint) if is_wanted else RulesBackend()


def _may_have_credentials() -> bool:
    """Whether the SDK's variables or folder exist. Without either, there is no need to load it."""
    bases = [os.environ.get("XDG_CONFIG_HOME"), os.environ.get("APPDATA"), Path.home() / ".config"]
    has_folder = any(Path(base, "anthropic").exists() for base in bases if base)
    return has_folder or any(name.startswith("ANTHROPIC_") and name != "ANTHROPIC_BASE_URL" for name in os.environ)


def installed_agents() -> list[str]:
    return [name for name in ("claude", "codex") if find_program(name)]


def how_to_get_a_model() -> str:
    if agents := installed_agents():
        return f"set agent.backend to {listed(agents, 'or')} (installed here), or set ANTHROPIC_API_KEY"
    return "set ANTHROPIC_API_KEY, or install Claude Code or Codex and set agent.backend to claude or codex"
