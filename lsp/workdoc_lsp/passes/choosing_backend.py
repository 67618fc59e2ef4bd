"""Makes an installed coding agent the backend."""

import tomlkit

from workdoc_lsp.passes.backends.selection import choose_backend, installed_agents
from workdoc_lsp.passes.spending import record_consent
from workdoc_lsp.store.files import is_there, read_text, replace_bytes
from workdoc_lsp.store.project import Project
from workdoc_lsp.store.settings import AgentSettings, load_settings, user_settings_path

_NAMES = {"claude": "Claude Code", "codex": "Codex"}


def backends_on_offer(settings: AgentSettings) -> dict[str, str]:
    """Each by its program's name. Whoever chose rules is offered nothing."""
    return {_NAMES[name]: name for name in installed_agents()} if settings.backend == "auto" else {}


def use_backend(name: str, project: Project) -> None:
    """From now on. The person has just agreed to send this project to it."""
    path = user_settings_path()
    load_settings()  # It names whatever is wrong with the file.
    settings = tomlkit.parse(read_text(path) if is_there(path) else "")
    settings.setdefault("agent", tomlkit.table())["backend"] = name
    replace_bytes(path, tomlkit.dumps(settings).encode())
    record_consent(project, choose_backend(load_settings().agent))
