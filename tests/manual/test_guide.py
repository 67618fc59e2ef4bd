"""docs/guide.md does what it shows."""

import runpy
import sys

import pytest

from support import ROOT, program


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_each_command_prints_what_the_guide_shows(tmp_path, home):
    program("git")
    demo = runpy.run_path(str(ROOT / "docs" / "demo.py"))
    for move in demo["follow"](tmp_path, home):
        assert demo["VARIES"].sub("…", move.printed) == demo["VARIES"].sub("…", move.shown), move.text
    assert "Accepted by Your Name" in (tmp_path / demo["PLAN"]).read_text("utf-8")
