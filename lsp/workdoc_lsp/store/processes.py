"""Runs other programs, and ends them together with everything that they started."""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

T = TypeVar("T")

_KEPT_BYTES = 4_000_000
_POLL_SECONDS = 0.02


class Finished(NamedTuple):
    """The exit status and the output of a program."""

    status: int | None
    """None if it ran out of time."""
    output: str
    errors: str


def on_ending_signals(end: Callable[[], object]) -> None:
    """Calls `end` on SIGTERM, SIGHUP or SIGBREAK, unless the process was told to ignore it, as by `nohup`."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, lambda *_: loop.call_soon_threadsafe(end))
    else:
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                loop.add_signal_handler(number, end)


def run_until_ended(work: Awaitable[T]) -> T:
    """Runs `work`. Ctrl-C or an ending signal cancels it, so that it can clean up, and raises KeyboardInterrupt."""

    async def cancellable() -> T:
        task = asyncio.ensure_future(work)
        on_ending_signals(task.cancel)
        return await task

    try:
        return asyncio.run(cancellable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


async def run_process(
    command: str | Sequence[str],
    folder: Path,
    seconds: float,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Runs a program with a time limit, and a string through the system's shell.

    Output goes to files, which neither fill up like a pipe nor wait for a grandchild to close them.
    """
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        # With asyncio's own subprocesses, a cancellation during the start would miss the program's children.
        process = subprocess.Popen(  # noqa: ASYNC220
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=environment,
            stdin=given,
            stdout=output,
            stderr=errors,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        deadline = time.monotonic() + seconds
        try:
            with _ended_with_us(process.pid):
                while (status := process.poll()) is None and time.monotonic() < deadline:  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_SECONDS)
        finally:
            _end_group(process.pid)
            process.kill()
            process.wait()
        return Finished(status, _tail(output), _tail(errors))


@contextmanager
def _ended_with_us(group: int) -> Iterator[None]:
    """SIGKILL leaves us no time to clean up. So a shell waits for our pipe to close, and then ends the group."""
    if sys.platform == "win32":
        yield
        return
    command = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{group}"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True) as shell:
        try:
            yield
        finally:
            shell.kill()


def _end_group(pid: int) -> None:
    if sys.platform == "win32":
        taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/T", "/F", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _tail(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _KEPT_BYTES, 0))
    return file.read().decode(errors="replace")
