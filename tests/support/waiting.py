"""Waits for what an editor does in its own time."""

import os
import time
from contextlib import suppress

PATIENCE = float(os.environ.get("WORKDOC_TEST_PATIENCE", "120"))


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition did not come true"
        time.sleep(0.05)
    return result


def text_of(path):
    """To save a file, an editor first empties it or moves it aside. A read may fall into that instant."""

    def read():
        with suppress(FileNotFoundError):
            return path.read_text("utf-8")

    return until(read)
