"""Follows docs/walkthrough.md. A block that is not a console writes or edits the plan."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, WORKDOC, program

VARIES = re.compile(r"\b\d{4}-\d\d-\d\d\b|\b[0-9a-f]{7,8}\b")


def patched(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
    assert text.count(old) == 1, old
    return text.replace(old, new)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_walkthrough_does_what_it_shows(tmp_path, home, monkeypatch):
    program("git")
    (home / ".gitconfig").write_text("[user]\nname = Your Name\nemail = you@example.com\n")
    monkeypatch.setenv("PATH", str(Path(WORKDOC).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "120")
    plan = tmp_path / "greet.workdoc.md"
    page = (ROOT / "docs" / "walkthrough.md").read_text()
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", page, re.M | re.S):
        if language != "console":
            plan.write_text(patched(plan.read_text(), block) if language == "diff" else block)
            continue
        for entry in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, shown = entry.split("\n", 1)
            ran = subprocess.run(["sh", "-c", f"exec 2>&1; {command}"], cwd=tmp_path, stdout=subprocess.PIPE, text=True)
            assert VARIES.sub("…", ran.stdout) == VARIES.sub("…", shown), command
    assert "- [x] 2." in plan.read_text()
