"""Gathers what `workdoc doctor` prints: settings, backend and installed tools. It sends nothing and shows no key."""

import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.text import listed
from workdoc_lsp.agents.adapters import ADAPTERS
from workdoc_lsp.agents.adapters.adapter import Adapter
from workdoc_lsp.agents.program_link import has_link, link_path
from workdoc_lsp.agents.setup import SetupFile, setup_files
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.passes.backends.command import CommandBackend
from workdoc_lsp.passes.backends.selection import choose_backend, how_to_get_a_model
from workdoc_lsp.store.programs import find_program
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
    yield f"workdoc: {_where_workdoc_is()}"
    yield f"git: {find_program('git') or 'not on PATH, and drift and evidence need it'}"
    try:
        pairs = list(zip(setup_files(root), setup_files(None), strict=True))
    except WorkspaceError as error:
        yield f"the skill and the hooks: {error}"
        return
    with_plugin = [each for each in ADAPTERS if any(name.startswith("workdoc@") for name in each.enabled_plugins(root))]
    for in_project, in_home in pairs:
        places = [_explain_file(in_home, " --user")] if in_home.is_installed else []
        if in_project.is_installed and in_project.path != in_home.path:
            places.insert(0, _explain_file(in_project, ""))
        if served := [each.name for each in with_plugin if _is_read_by(each, in_project, root)]:
            places.append(f"the plug-in in {listed(served)}")
        yield f"{in_project.what}: {'; also '.join(places) or 'missing; `workdoc init` adds it'}"


def _is_read_by(agent: type[Adapter], piece: SetupFile, root: Path) -> bool:
    return piece.path == agent.hooks_file(root) or agent.skills_folder(root) in piece.path.parents


def _where_workdoc_is() -> str:
    if program := find_program("workdoc"):
        return program
    if link_path().is_file():
        return f"not on PATH. Hooks and agents use {link_path()}"
    broken = f", and {link_path()} leads nowhere" if has_link() else ""
    return f"not on PATH{broken}, so the hooks do nothing. `workdoc init --user` lets them find it"


def _explain_file(piece: SetupFile, flags: str) -> str:
    if not piece.is_current:
        flags += " --force" if piece.is_edited else ""
        return f"differs from this version's; `workdoc init{flags}` replaces it in {piece.path}"
    if piece.own_program:
        return f"{piece.path}, which runs `{piece.own_program}`, and fails on a machine that lacks it"
    return str(piece.path)
