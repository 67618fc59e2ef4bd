"""`workdoc init` and `workdoc completion`."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from workdoc_lsp.cli.terminal import complain, safe, show
from workdoc_lsp.service.installing import install
from workdoc_lsp.service.plans import projects_from_here
from workdoc_lsp.workspace.processes import find_program

_SAID = {
    "there": "Already there: {what}, in {name}",
    "left": "Left alone: {name} differs from this version's skill. --force replaces it.",
    "added": "Added {what}, in {name}",
    "replaced": "Replaced {what}, in {name}",
}


@click.command("init")
@click.option("--user", is_flag=True, help="Install in your home folder, for all projects.")
@click.option("--force", is_flag=True, help="Replace a skill that differs, such as an older or an edited one.")
def init(user: bool, force: bool) -> None:
    """Install the skill and the hook for coding agents.

    The skill is for Claude Code and Codex, and the hook for Claude Code. Existing settings are kept.
    """
    base = Path.home() if user else projects_from_here().current.root
    for piece, outcome in install(base, is_project=not user, force=force):
        name = ("~/" if user else "") + piece.path.relative_to(base).as_posix()
        show(safe(_SAID[outcome].format(what=piece.what, name=name)))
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
