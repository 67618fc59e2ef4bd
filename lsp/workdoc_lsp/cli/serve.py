"""`workdoc serve`."""

import click


@click.command("serve")
@click.option("--stdio", is_flag=True, expose_value=False, help="The only transport; accepted because editors pass it.")
def serve() -> None:
    """Run the language server on standard input and output."""
    from workdoc_lsp.server.app import serve

    raise click.exceptions.Exit(serve())
