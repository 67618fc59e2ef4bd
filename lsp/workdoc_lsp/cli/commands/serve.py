"""`workdoc serve`: starts the language server."""

import gc

import click


@click.command("serve")
@click.option("--stdio", is_flag=True, expose_value=False, help="The only transport; accepted because editors pass it.")
def serve() -> None:
    """Run the language server on standard input and output."""
    # What loads here lives as long as the server, so looking through it for garbage only delays the first outline.
    gc.disable()
    from workdoc_lsp.server.app import serve

    gc.freeze()
    gc.enable()
    raise click.exceptions.Exit(serve())
