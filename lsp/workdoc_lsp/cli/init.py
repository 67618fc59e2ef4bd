"""`workdoc init` and `workdoc completion`."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from workdoc_lsp.cli.plans import root_of
from workdoc_lsp.cli.terminal import complain, safe, show
from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.files import replace_bytes
from workdoc_lsp.workspace.processes import find_program
from workdoc_lsp.workspace.project import Project
from workdoc_lsp.workspace.setup import pieces


@click.command("init")
@click.option("--user", is_flag=True, help="Install in your home folder, for all projects.")
@click.option("--force", is_flag=True, help="Replace a skill that differs, such as an older or an edited one.")
def init(user: bool, force: bool) -> None:
    """Install the skill and the hook for coding agents.

    The skill is for Claude Code and Codex, and the hook for Claude Code. Existing settings are kept.
    """
    base = Path.home() if user else root_of(Path())
    needed = pieces(base)
    for piece in () if user else needed:
        if not Project(base).holds(piece.path):
            raise WorkspaceError(f"{piece.path}: a link leads it out of the project; nothing was written")
    for what, path, content, replaces_edits in needed:
        name = f"{'~/' * user}{path.relative_to(base).as_posix()}"
        if content is None:
            show(safe(f"Already there: {what}, in {name}"))
        elif replaces_edits and not force:
            show(safe(f"Left alone: {name} differs from this version's skill. --force replaces it."))
        else:
            replace_bytes(path, content.encode(errors="backslashreplace"))
            show(safe(f"{'Replaced' if replaces_edits else 'Added'} {what}, in {name}"))
    if not find_program("workdoc"):
        complain("`workdoc` is not on PATH, so agents and the hook will not find it.")


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell.

    For bash, put this in ~/.bashrc: eval "$(workdoc completion bash)"
    """
    script = get_completion_class(shell)
    assert script
    show(script(context.find_root().command, {}, "workdoc", "_WORKDOC_COMPLETE").source())
