"""Runs one check's command in a shell, and keeps its output in local state."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.work.checks import Verify
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.processes import run_process
from workdoc_lsp.store.secrets import redact
from workdoc_lsp.store.state import plan_store

_TAIL_LINES = 20
_KEPT_LINES = 200
_KEPT_RUNS = 50
_SUFFIX = "runs.json"


class Verified(NamedTuple):
    """How one run went."""

    passed: bool
    how: str
    output: list[str]

    @property
    def tail(self) -> list[str]:
        return self.output[-_TAIL_LINES:]


class LoggedRun(NamedTuple):
    """An earlier run, from local state."""

    step: str
    command: str
    time: str
    how: str
    output: str


async def run_check(verify: Verify, folder: Path, seconds: float) -> Verified:
    finished = await run_process(_invocation(str(verify.command)), folder, seconds)
    output = [line[:500] for line in (finished.output + finished.errors).rstrip().splitlines()[-_KEPT_LINES:]]
    if finished.status is None:
        return Verified(False, f"timed out after {seconds:g} seconds", output)
    if verify.must_fail:
        return Verified(finished.status != 0, "failed as expected" if finished.status else "did not fail", output)
    return Verified(
        not finished.status, f"failed with status {finished.status}" if finished.status else "passed", output
    )


def _shell() -> str:
    """Agents write their checks for Bash."""
    return shutil.which("bash") or "/bin/sh"


def _invocation(command: str) -> str | list[str]:
    if sys.platform == "win32":
        return " && ".join(filter(str.strip, command.splitlines()))
    return [_shell(), "-c", _script(command)]


def _script(command: str) -> str:
    """Each command of a fence must succeed. `set -e` would overlook one such as `a && b`."""
    if "\n" not in command:
        return f"exec 2>&1\n{command}"
    return "exec 2>&1\nset -e\n" + "".join(f"{each}\n[ $? -eq 0 ] || exit 1\n" for each in _whole_commands(command))


def _whole_commands(script: str) -> Iterator[str]:
    """The shell itself says where a command ends, without running it."""
    lines: list[str] = []
    for line in script.splitlines():
        lines.append(line)
        group = "\n".join(["{", *lines, "}"])
        if not subprocess.run([_shell(), "-nc", group], capture_output=True, check=False).returncode:
            yield "\n".join(lines)
            lines = []
    yield "\n".join(lines)


def log_run(key: str, run: LoggedRun) -> None:
    if Path(key).is_absolute():
        with suppress(WorkspaceError):  # The plan has the result.
            runs = [*logged_runs(key), run._replace(output=redact(run.output))][-_KEPT_RUNS:]
            plan_store(key).keep_text(_SUFFIX, json.dumps(runs), like=Path(key))


def logged_runs(key: str) -> list[LoggedRun]:
    """Oldest first."""
    with suppress(ValueError, TypeError, RecursionError):
        return [LoggedRun(*map(str, each)) for each in json.loads(plan_store(key).text(_SUFFIX) or "[]")]
    return []
