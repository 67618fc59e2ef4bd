"""The program's entry point. A hook runs before each edit of an agent, so it bypasses the slow imports of the CLI."""

import gc
import sys

# Plans hold no reference cycles, and a garbage collection over a long one is slow.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if sys.argv[1:] in (["hook"], ["hook", "--background"]):
        from workdoc_lsp.agents.hook import serve

        sys.exit(serve(in_background=len(sys.argv) > 2))
    from workdoc_lsp.cli.main import main

    main()
