"""What tests share."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
WORKDOC = shutil.which("workdoc", path=Path(sys.executable).parent)


def workdoc(*arguments, cwd=None, stdin="", timeout=120):
    """Runs the real command."""
    command = [WORKDOC, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=timeout)


def claude_session(name="one"):
    """The fields by which a hook's event is known to be Claude Code's."""
    return {"session_id": name, "transcript_path": str(Path.home() / f".claude/projects/a/{name}.jsonl")}


def program(name):
    """The path of a program that a test needs. Without it the test is skipped, or fails in CI."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def sh(folder, script):
    """Runs a script in which git can commit."""
    program("git")
    who = {f"GIT_{role}_{key}": "ada" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    subprocess.run(["/bin/sh", "-ec", script], cwd=folder, env=os.environ | who, check=True)


def unsealed(text):
    """Without the dated line that ends each Resolution, for comparing with a text that is written out."""
    return re.sub(
        r"(\r\n|\r|\n)\1\*Settled on \d{4}-\d\d-\d\d (?:by \w+ )?\([0-9a-f]{6}\)(?:, but changed since)?\.\*", "", text
    )


def fork(number, answer="", *, marker="❗", resolution="", title=None):
    """A fork in the written form, with options A and B, recommending A."""
    parts = [
        f"### {marker} {number}. {title or f'Question {number}?'}",
        "- **A.** The first way.\n- **B.** The second way.",
        "**Recommendation:** A. It is simpler.",
        "#### Input",
        answer,
        resolution and f"#### Resolution\n\n{resolution}",
        "---",
    ]
    return "".join(f"{part}\n\n" for part in parts if part)


def forks_about(*subjects):
    """A plan whose forks differ only in their titles."""
    return "# Plan\n\n" + "".join(fork(number, title=f"About {each}?") for number, each in enumerate(subjects, 1))


def heed_ctrl_c():
    """For `preexec_fn`. Tests that are run as a background job inherit a signal that is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
