"""Shows how far the reading of a project has come, once that takes long enough to notice."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from workdoc_lsp.cli.terminal import show
from workdoc_lsp.store.markdown_files import OnProgress

_PATIENCE_SECONDS = 1
_REDRAW_SECONDS = 0.1
_ERASE = "\r\x1b[K"


@contextmanager
def indexing_progress() -> Iterator[OnProgress]:
    """A terminal gets a count, which is then erased. Anything else gets one line."""
    due, is_shown, is_terminal = time.monotonic() + _PATIENCE_SECONDS, False, sys.stderr.isatty()

    def report(done: int, total: int) -> None:
        nonlocal due, is_shown
        if time.monotonic() < due or (is_shown and not is_terminal):
            return
        due, is_shown = time.monotonic() + _REDRAW_SECONDS, True
        words = f"Indexing the project's plans and history, once: {done:,} of {total:,}"
        if is_terminal:
            print(_ERASE + words, end="", file=sys.stderr, flush=True)
        else:
            show(words, err=True)

    try:
        yield report
    finally:
        if is_shown and is_terminal:
            print(_ERASE, end="", file=sys.stderr, flush=True)
