"""The program's entry. A hook runs before each of an agent's edits, so it goes round the command line's libraries."""

import gc
import sys

# Plans hold no cycles, and a search of a long one for them takes longer than many keys.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if sys.argv[1:] in (["hook"], ["hook", "--background"]):
        from workdoc_lsp.agents.hook import serve

        sys.exit(serve(in_background=len(sys.argv) > 2))
    from workdoc_lsp.cli.main import main

    main()
