"""Gathers what `workdoc doctor` prints: settings, backend and installed tools. It sends nothing and shows no key."""

import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.text import listed
from workdoc_lsp.agents.setup import setup_files
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.passes.backends.command import CommandBackend
from workdoc_lsp.passes.backends.selection import choose_backend, how_to_get_a_model
from workdoc_lsp.store.processes import find_program
from workdoc_lsp.store.project import SETTINGS_FILE, Project
from workdoc_lsp.store.secrets import redact
from workdoc_lsp.store.settings import AgentSettings, Settings, toml_key


class Setting(NamedTuple):
    """One setting's value, and where that came from."""

    key: str
    value: str
    origin: str


def user_settings(settings: Settings) -> Iterator[Setting]:
    for setting in fields(AgentSettings):
        value = _shown(getattr(settings.agent, setting.name))
        yield Setting(f"agent.{toml_key(setting.name)}", value, settings.origins.get(setting.name, "default"))


def project_settings(project: Project) -> Iterator[Setting]:
    for setting in fields(Project):
        if key := setting.metadata.get("key"):
            value, default = (getattr(each, setting.name) for each in (project, Project(project.root)))
            yield Setting(key, _shown(value), "default" if value == default else SETTINGS_FILE)


def _shown(value: object) -> str:
    return "not set" if value is None else redact(json.dumps(value, ensure_ascii=False))


def explain_backend(settings: AgentSettings) -> tuple[bool, str]:
    """Whether the backend could run, and why it was chosen."""
    can_run, explanation = _backend(settings)
    return can_run, redact(explanation)


def _backend(settings: AgentSettings) -> tuple[bool, str]:
    try:
        backend = choose_backend(settings)
    except PassError as error:
        return False, str(error)
    why = f"agent.backend is {settings.backend}"
    if settings.backend == "auto":
        why += f" and the Anthropic SDK {'found' if backend.destination else 'found no'} credentials"
    chosen = f"{backend.name}, because {why}."
    if not backend.destination:
        return True, f"{chosen} It settles plain answers and sends nothing. For a model, {how_to_get_a_model()}."
    if isinstance(backend, CommandBackend) and not find_program(backend.program.arguments[0]):
        return False, f"{chosen} But {backend.program.arguments[0]} is not on PATH: install it, or give its full path."
    if backend.name == "anthropic":
        from workdoc_lsp.passes.backends.anthropic_api import AnthropicBackend

        if isinstance(backend, AnthropicBackend) and not backend.endpoint.has_credentials:
            return False, f"{chosen} But there are no credentials: set ANTHROPIC_API_KEY."
    return True, f"{chosen} A pass sends the plan to {backend.destination}."


def explain_tools(root: Path) -> Iterator[str]:
    for name, need in (
        ("workdoc", "editors, agents and the hook look for it there"),
        ("git", "drift and evidence need it"),
    ):
        yield f"{name}: {find_program(name) or f'not on PATH, and {need}'}"
    try:
        pairs = list(zip(setup_files(root), setup_files(None), strict=True))
    except WorkspaceError as error:
        yield f"the skill and the hooks: {error}"
        return
    for in_project, in_home in pairs:
        places = [
            str(piece.path)
            for piece in {each.path: each for each in (in_project, in_home)}.values()
            if piece.is_current
        ]
        missing = "missing; `workdoc init` adds it"
        if other := next((piece for piece in (in_project, in_home) if piece.is_installed), None):
            flags = ("" if other is in_project else " --user") + (" --force" if other.is_edited else "")
            missing = f"differs from this version's; `workdoc init{flags}` replaces it"
        yield f"{in_project.what}: {listed(places) or missing}"
