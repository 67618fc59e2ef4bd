"""Runs other programs, and ends them together with everything that they started."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

_KEPT_BYTES = 4_000_000
_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH")


class Finished(NamedTuple):
    status: int | None
    """None if it ran out of time."""
    output: str
    errors: str


def find_program(name: str) -> str | None:
    """By absolute path or on PATH, and never relative to the working folder, which may be a cloned repository."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if path.is_absolute():
        return shutil.which(path)
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()] if path.name == name else []
    found = (shutil.which(name, path=folder) for folder in folders)
    return next((program for program in found if program and Path(program).is_absolute()), None)


def without_relative_paths(environment: Mapping[str, str]) -> dict[str, str]:
    """With `.` or an empty entry on its PATH, `#!/usr/bin/env node` would start the working folder's own `node`."""
    cleaned = dict(environment)
    for name in cleaned.keys() & _SEARCH_PATHS:
        folders = [folder for folder in cleaned.pop(name).split(os.pathsep) if Path(folder).is_absolute()]
        if folders:
            cleaned[name] = os.pathsep.join(folders)
    return cleaned


def ending_signals() -> list[signal.Signals]:
    """The polite requests to end, except one that this process was told to ignore, as by `nohup`."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    return [number for number in known if signal.getsignal(number) != signal.SIG_IGN]


async def run_process(
    arguments: Sequence[str],
    folder: Path,
    seconds: float,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Output goes to files, which neither fill up like a pipe nor wait for a grandchild to close them."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        process = await asyncio.create_subprocess_exec(
            *arguments, cwd=folder, env=environment, stdin=given, stdout=output, stderr=errors, start_new_session=True
        )
        status = None
        try:
            with suppress(TimeoutError):
                status = await asyncio.wait_for(process.wait(), seconds)
        finally:
            _end_group(process.pid)
            await process.wait()
        return Finished(status, _tail(output), _tail(errors))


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
