"""`workdoc hook`, for its help and usage errors. `launch.py` runs a real hook without loading Click."""

import click

from workdoc_lsp.agents.hook import serve


@click.command("hook")
@click.option("--background", is_flag=True, help="Wait for news, and wake the agent with it.")
def hook(background: bool) -> None:
    """Serve one hook event of Claude Code, Codex or Copilot CLI.

    It wakes the agent on your saves, and holds it to the gate. If it fails, the agent goes on. `workdoc init`
    installs it.
    """
    raise click.exceptions.Exit(serve(in_background=background))
