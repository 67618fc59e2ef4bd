"""The program's entry point. A hook runs before each edit of an agent, so it bypasses the slow imports of the CLI."""

import gc
import sys


def main() -> None:
    # Modules and plans make many objects and few cycles, and a garbage collection over a long plan is slow.
    gc.set_threshold(50_000, 20, 100)
    if sys.argv[1:] in (["hook"], ["hook", "--background"]):
        from workdoc_lsp.agents.hook import serve

        sys.exit(serve(in_background=len(sys.argv) > 2))
    from workdoc_lsp.cli.main import main

    main()
