"""`workdoc hook`."""

from contextlib import suppress

import click

from workdoc_lsp.cli.plans import read_standard_input
from workdoc_lsp.hooks.claude_code import reply_to


@click.command("hook")
def hook() -> None:
    """Serve Claude Code's PreToolUse hook.

    It keeps Claude Code in plan mode while its plan has an unsettled fork or an error. It never approves a plan,
    and lets pass whatever it does not understand. `workdoc init` installs it.
    """
    # A hook that fails must not stand between the user and their plan.
    with suppress(Exception):
        if reply := reply_to(read_standard_input()):
            click.echo(reply)
