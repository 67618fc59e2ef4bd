"""Offers an installed coding agent as the backend, and saves the user's choice."""

import tomlkit

from workdoc_lsp.passes.backends.selection import choose_backend, installed_agents
from workdoc_lsp.passes.spending import record_consent
from workdoc_lsp.store.files import is_there, read_text, replace_bytes
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.settings import AgentSettings, load_settings, user_settings_path

_NAMES = {"claude": "Claude Code", "codex": "Codex"}


def backends_on_offer(settings: AgentSettings) -> dict[str, str]:
    """Backend names by display name. Empty unless the backend is `auto`."""
    return {_NAMES[name]: name for name in installed_agents()} if settings.backend == "auto" else {}


def use_backend(name: str, project: Project) -> None:
    """Saves the backend in the user's settings, and records the consent just given to send this project to it."""
    path = user_settings_path()
    load_settings()  # Raises a clear error if the file is invalid.
    settings = tomlkit.parse(read_text(path) if is_there(path) else "")
    settings.setdefault("agent", tomlkit.table())["backend"] = name
    replace_bytes(path, tomlkit.dumps(settings).encode())
    record_consent(project, choose_backend(load_settings().agent))
