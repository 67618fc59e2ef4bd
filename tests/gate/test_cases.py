"""Runs the cases in `cases/`. Each is a script that starts in the project of `prelude.sh`, and ends with a verdict."""

import os
import subprocess
import tomllib
from pathlib import Path

import pytest

from support import WORKDOC, program

CASES = Path(__file__).parent / "cases"
EXIT_CODES = {"continue": (0,), "hold": (1, 3)}


@pytest.mark.parametrize(
    "case",
    [case for path in sorted(CASES.glob("*.toml")) for case in tomllib.loads(path.read_text("utf-8"))["case"]],
    ids=lambda case: case["name"],
)
def test_case(case, home):
    program("git")
    program("perl")
    script = (CASES / "prelude.sh").read_text() + case["script"]
    path = {"PATH": f"{Path(WORKDOC).parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
    done = subprocess.run([program("bash"), "-c", script], cwd=home, env=os.environ | path, **options)
    assert done.returncode in EXIT_CODES[case["want"]], done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    assert case.get("says", "") in done.stdout.rpartition("\nask\n")[2].rpartition("\nstop\n")[2] + done.stderr
