"""The program's entry. A hook runs before each of an agent's edits, so it goes round the command line's libraries."""

import sys


def main() -> None:
    if sys.argv[1:] in (["hook"], ["hook", "--background"]):
        from workdoc_lsp.hooks.entry import serve

        sys.exit(serve(in_background=len(sys.argv) > 2))
    from workdoc_lsp.cli.main import main

    main()
