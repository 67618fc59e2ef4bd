"""Finds programs, and says whether a process runs. Unlike `processes.py`, it does not load asyncio."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH")


def find_program(name: str) -> str | None:
    """By absolute path or on PATH, and never relative to the working folder, which may be a cloned repository."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if path.is_absolute():
        return shutil.which(path)
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()] if path.name == name else []
    found = (shutil.which(name, path=folder) for folder in folders)
    return next((program for program in found if program and Path(program).is_absolute()), None)


def without_relative_paths(environment: Mapping[str, str]) -> dict[str, str]:
    """Drops relative entries from search paths, or `#!/usr/bin/env node` could start the working folder's `node`."""
    cleaned = dict(environment)
    for name in cleaned.keys() & _SEARCH_PATHS:
        folders = [folder for folder in cleaned.pop(name).split(os.pathsep) if Path(folder).is_absolute()]
        if folders:
            cleaned[name] = os.pathsep.join(folders)
    return cleaned


def is_running(pid: int) -> bool:
    try:
        if sys.platform == "win32":  # Signal 0 is Ctrl-C there.
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_TIMEOUT
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
