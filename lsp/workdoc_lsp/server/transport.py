"""Reads the editor's messages from standard input until it exits or disconnects, and then cancels all work."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

from pygls.io_ import StdoutWriter

from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.processes import on_ending_signals

# Not tied to the start of a line: what is left of a broken message runs straight into the next header.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,9})\s*\n", re.I)
_CHUNK_BYTES = 65536


async def run(session: Session) -> int:
    """Serves the session, and returns the exit code."""
    session.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    on_ending_signals(session.leave)
    _read_into(session.inbox)
    try:
        while (body := await session.inbox.get()) is not None:
            if not session.protocol.receive(body):
                break
            await asyncio.sleep(0)  # Let an async handler start before the text changes.
    finally:
        await _end_tasks()
    return 0 if session.protocol.was_shut_down else 1


def _read_into(inbox: "asyncio.Queue[bytes | None]") -> None:
    """On the event loop where that can watch the input, since a thread adds a tenth to the time of a keystroke."""
    loop, source, messages = asyncio.get_running_loop(), sys.stdin.fileno(), _Messages()

    def take(chunk: bytes) -> None:
        for body in messages.completed_by(chunk) if chunk else [None]:
            inbox.put_nowait(body)

    def on_readable() -> None:
        take(chunk := _read(source))
        if not chunk:
            loop.remove_reader(source)

    def follow() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            while chunk := _read(source):
                loop.call_soon_threadsafe(take, chunk)
            loop.call_soon_threadsafe(take, b"")

    try:
        loop.add_reader(source, on_readable)
    except (NotImplementedError, OSError):  # On Windows, or from a file.
        threading.Thread(target=follow, daemon=True).start()


def _read(source: int) -> bytes:
    with suppress(OSError):
        return os.read(source, _CHUNK_BYTES)
    return b""


class _Messages:
    """Cuts the input into the bodies of messages."""

    def __init__(self) -> None:
        self._unread = bytearray()
        self._length: int | None = None
        self._is_in_body = False

    def completed_by(self, chunk: bytes) -> Iterator[bytes]:
        self._unread += chunk
        while True:
            if self._is_in_body and self._length is not None:
                if len(self._unread) < self._length:
                    return
                yield self._taken(self._length)
                self._length, self._is_in_body = None, False
            elif not (line := self._taken(self._unread.find(b"\n") + 1)):
                return
            elif header := _LENGTH.search(line[-100:]):
                self._length = int(header[1])
            else:
                self._is_in_body = self._length is not None and not line.strip()

    def _taken(self, count: int) -> bytes:
        taken = bytes(self._unread[:count])
        del self._unread[:count]
        return taken


async def _end_tasks() -> None:
    """Cancels all tasks, which ends their programs. It loops, since a pass that ends may start the next."""
    while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=1)
