"""Reads the editor's messages from standard input until it exits or disconnects, and then cancels all work."""

import asyncio
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from pygls.io_ import StdoutWriter

from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.processes import on_ending_signals

# Not tied to the start of a line: what is left of a broken message runs straight into the next header.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,9})\s*\n", re.I)


async def run(session: Session) -> int:
    """Serves the session, and returns the exit code."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        # Not `sys.stdin`, whose lock Python needs in order to exit.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            for body in _bodies(stream):
                deliver(body)
        deliver(None)

    def deliver(body: bytes | None) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(session.inbox.put_nowait, body)

    session.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    on_ending_signals(session.leave)
    threading.Thread(target=read, daemon=True).start()
    try:
        while (body := await session.inbox.get()) is not None:
            if not session.protocol.receive(body):
                break
            await asyncio.sleep(0)  # Let an async handler start before the text changes.
    finally:
        await _end_tasks()
    return 0 if session.protocol.was_shut_down else 1


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    length = None
    for line in stream:
        if header := _LENGTH.search(line[-100:]):
            length = int(header[1])
        elif length is not None and not line.strip():
            yield stream.read(length)
            length = None


async def _end_tasks() -> None:
    """Cancels all tasks, which ends their programs. It loops, since a pass that ends may start the next."""
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=1)
