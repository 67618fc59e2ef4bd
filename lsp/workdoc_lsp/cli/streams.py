"""Keeps standard streams that are closed or full from breaking the program."""

import io
import os
import sys


def prepare_streams() -> None:
    # Python gives None for a closed one. Reading the stand-in fails, since input that is missing is not empty.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), mode, encoding="utf-8"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def drop_unwritten() -> None:
    """Python would try once more as it exits, and put a code of its own in place of ours."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        except ValueError:
            pass  # It was closed, and so holds nothing.
