"""`workdoc mcp`: starts the MCP server."""

import click


@click.command("mcp")
def mcp() -> None:
    """Serve a coding agent over MCP, on standard input and output.

    Its tools are the agent's side of this command, for the plans of the working folder's project. None approves a
    plan, and only `next` runs commands: those that you approved.
    """
    from workdoc_lsp.mcp.server import serve  # The SDK takes seconds to load, and --help imports every command.

    serve()
