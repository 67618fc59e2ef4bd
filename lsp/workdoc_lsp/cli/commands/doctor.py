"""`workdoc doctor`: prints the settings, the backend and what is installed."""

from collections.abc import Iterable
from pathlib import Path

import click

from workdoc_lsp.cli.backends import settings_with
from workdoc_lsp.cli.plans import finder
from workdoc_lsp.cli.terminal import FAILED, paint, safe, show
from workdoc_lsp.doctor import Setting, explain_backend, explain_tools, project_settings, user_settings
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.project import SETTINGS_FILE
from workdoc_lsp.store.settings import user_settings_path


@click.command("doctor")
@click.pass_context
def doctor(context: click.Context) -> None:
    """Explain the set-up, and what to do about anything missing.

    It sends nothing and runs no backend. Exits with 1 if the chosen backend could not run.
    """
    settings, project = settings_with(None), finder().project_in(Path())
    _heading("Your settings", user_settings_path(), "An editor's own settings override these while it runs a pass.")
    _show_settings(user_settings(settings))
    show()
    _heading("The project's settings", project.root / SETTINGS_FILE)
    _show_settings(project_settings(project))
    can_run, explanation = explain_backend(settings.agent)
    show(f"\n{paint('Backend', bold=True)}\n  {paint(explanation, fg=None if can_run else 'red')}")
    show(f"\n{paint('Tools', bold=True)}")
    for line in explain_tools(project.root):
        show(safe(f"  {line}"))
    context.exit(0 if can_run else FAILED)


def _heading(title: str, path: Path, remark: str = "") -> None:
    show(f"{paint(title, bold=True)}  {safe(str(path))}{'' if is_there(path) else ' (not there)'}")
    if remark:
        show(f"  {paint(remark, dim=True)}")


def _show_settings(settings: Iterable[Setting]) -> None:
    for key, value, origin in settings:
        show(f"  {key:<24} {safe(value):<22} {paint(origin, dim=True)}")
