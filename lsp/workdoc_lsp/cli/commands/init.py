"""`workdoc init` and `completion`: set up coding agents and shell completion."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from workdoc_lsp.agents.installing import install, remove
from workdoc_lsp.agents.program_link import link_path
from workdoc_lsp.cli.terminal import complain, safe, show
from workdoc_lsp.memory.finding_plans import projects_from_here
from workdoc_lsp.store.programs import find_program

_SAID = {
    "there": "Already there: {what}, in {name}",
    "left": "Left alone: {name} has been edited. --force overrules that.",
    "added": "Added {what}, in {name}",
    "upgraded": "Upgraded {what}, in {name}",
    "replaced": "Replaced {what}, in {name}",
    "removed": "Removed {what}, from {name}",
    "absent": "Not there: {what}",
}


@click.command("init")
@click.option("--user", is_flag=True, help="Install in your home folder, for all projects.")
@click.option("--force", is_flag=True, help="Replace or remove a skill that has been edited.")
@click.option("--upgrade", "only_upgrade", is_flag=True, help="Upgrade what is installed, and add nothing.")
@click.option("--remove", "is_removal", is_flag=True, help="Take out what init added.")
def init(user: bool, force: bool, only_upgrade: bool, is_removal: bool) -> None:
    """Install the skill and the hooks for Claude Code, Codex and Copilot CLI.

    It upgrades an earlier installation, and keeps all other settings. With --user it also links to this program,
    so that agents find it though it is not on PATH.
    """
    if only_upgrade and is_removal:
        raise click.UsageError("give --upgrade or --remove, not both")
    root = None if user else projects_from_here().current.root
    results = list(remove(root, force=force) if is_removal else install(root, force=force, only_upgrade=only_upgrade))
    for what, path, outcome in results:
        base = root or Path.home()
        name = f"{'' if root else '~/'}{path.relative_to(base).as_posix()}" if base in path.parents else path
        show(safe(_SAID[outcome].format(what=what, name=name)))
    if any(result.outcome in ("added", "upgraded") for result in results):
        show('Restart your agent, and say "Plan this in a workdoc: ...". Codex first asks you to trust the hooks.')
    if root and not is_removal and not find_program("workdoc") and not link_path().is_file():
        complain("`workdoc` is not on PATH, so the hooks will do nothing. `workdoc init --user` lets them find it.")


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
