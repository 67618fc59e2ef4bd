"""`workdoc doctor`."""

import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

import click

from workdoc_grammar.text import listed
from workdoc_lsp.agent.backend import PassError
from workdoc_lsp.agent.command_backend import CommandBackend
from workdoc_lsp.agent.secrets import redact
from workdoc_lsp.agent.selection import choose_backend, how_to_get_a_model
from workdoc_lsp.cli.passing import settings_with
from workdoc_lsp.cli.plans import announced, root_of
from workdoc_lsp.cli.terminal import FAILED, paint, safe, show
from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.files import is_there
from workdoc_lsp.workspace.processes import find_program
from workdoc_lsp.workspace.project import SETTINGS_FILE, Project, load_project
from workdoc_lsp.workspace.settings import AgentSettings, toml_key, user_settings_path
from workdoc_lsp.workspace.setup import pieces


@click.command("doctor")
@click.pass_context
def doctor(context: click.Context) -> None:
    """Explain the set-up, and what to do about anything missing.

    It sends nothing and runs no backend. Exits with 1 if the chosen backend could not run.
    """
    settings, project = settings_with(None), announced(load_project(root_of(Path())))
    _heading("Your settings", user_settings_path(), "An editor's own settings override these while it runs a pass.")
    for setting in fields(AgentSettings):
        origin = settings.origins.get(setting.name, "default")
        _setting(f"agent.{toml_key(setting.name)}", getattr(settings.agent, setting.name), origin)
    show()
    _heading("The project's settings", project.root / SETTINGS_FILE)
    for setting in fields(Project):
        if key := setting.metadata.get("key"):
            value, default = (getattr(each, setting.name) for each in (project, Project(project.root)))
            _setting(key, value, "default" if value == default else SETTINGS_FILE)
    can_run, explanation = _backend(settings.agent)
    show(f"\n{paint('Backend', bold=True)}\n  {paint(redact(explanation), fg=None if can_run else 'red')}")
    show(f"\n{paint('Tools', bold=True)}")
    for line in _tools(project.root):
        show(safe(f"  {line}"))
    context.exit(0 if can_run else FAILED)


def _heading(title: str, path: Path, remark: str = "") -> None:
    show(f"{paint(title, bold=True)}  {safe(str(path))}{'' if is_there(path) else ' (not there)'}")
    if remark:
        show(f"  {paint(remark, dim=True)}")


def _setting(key: str, value: object, origin: str) -> None:
    shown = "not set" if value is None else redact(json.dumps(value, ensure_ascii=False))
    show(f"  {key:<24} {safe(shown):<22} {paint(origin, dim=True)}")


def _backend(settings: AgentSettings) -> tuple[bool, str]:
    try:
        backend = choose_backend(settings)
    except PassError as error:
        return False, str(error)
    found = "found" if backend.destination else "found no"
    why = f"agent.backend is {settings.backend}" + f" and the Anthropic SDK {found} credentials" * (
        settings.backend == "auto"
    )
    chosen = f"{backend.name}, because {why}."
    if backend.name == "rules":
        return True, f"{chosen} It settles plain answers and sends nothing. For a model, {how_to_get_a_model()}."
    if isinstance(backend, CommandBackend) and not find_program(backend.program.arguments[0]):
        return False, f"{chosen} But {backend.program.arguments[0]} is not on PATH: install it, or give its full path."
    if backend.name == "anthropic":
        from workdoc_lsp.agent.anthropic_backend import AnthropicBackend

        if isinstance(backend, AnthropicBackend) and not backend.endpoint.has_credentials:
            return False, f"{chosen} But there are no credentials: set ANTHROPIC_API_KEY."
    return True, f"{chosen} A pass sends the plan to {backend.destination}."


def _tools(root: Path) -> Iterator[str]:
    for name, need in (
        ("workdoc", "editors, agents and the hook look for it there"),
        ("git", "drift and evidence need it"),
    ):
        yield f"{name}: {find_program(name) or f'not on PATH, and {need}'}"
    try:
        pairs = list(zip(pieces(root), pieces(Path.home()), strict=True))
    except WorkspaceError as error:
        yield f"the skill and the hook: {error}"
        return
    for in_project, in_home in pairs:
        places = [str(piece.path) for piece in dict.fromkeys([in_project, in_home]) if piece.content is None]
        differs = in_project.replaces_edits or in_home.replaces_edits
        missing = (
            f"differs from this version's; `workdoc init{'' if in_project.replaces_edits else ' --user'} --force` "
            "replaces it"
            if differs
            else "missing; `workdoc init` adds it"
        )
        yield f"{in_project.what}: {listed(places) or missing}"
