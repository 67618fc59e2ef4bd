"""Keeps standard streams that are closed or full from breaking the program."""

import io
import os
import sys


def prepare_streams() -> None:
    # A closed stream is None. Its stand-in fails on reading, so that missing input is not taken for empty.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def drop_unwritten() -> None:
    """Discards output that cannot be flushed. Python would retry at exit, and replace our exit code."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        except ValueError:
            pass  # It was closed, and so holds nothing.
