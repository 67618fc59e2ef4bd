import codecs
import stat
import subprocess
import sys

import pytest

from support import fork, unsealed, workdoc

BEFORE = fork(1, "B")
AFTER = fork(1, "B", marker="✅", resolution="**B.** The second way.")
HOLD_THE_LOCK = """
import pathlib, sys
from workdoc_lsp.store.state import identity, try_lock
lock = try_lock(identity(pathlib.Path(sys.argv[1])), "pass")
print(bool(lock), flush=True)
sys.stdin.read()
"""


def test_a_pass_reports_in_a_line_and_a_second_writes_nothing(export):
    first = workdoc("pass", export)
    assert (first.returncode, first.stderr) == (
        0,
        "1 answer needs a model: set ANTHROPIC_API_KEY, or install Claude Code or Codex and set agent.backend to "
        "claude or codex. Without one, answer with only an option's letter.\n",
    )
    assert first.stdout == "Settled 2 and 5. Fork 4 needs a model or Mark resolved. Still open: 1 question.\n"
    written = export.read_bytes(), export.stat().st_mtime_ns
    assert workdoc("pass", export).stdout == "Fork 4 needs a model or Mark resolved. Still open: 1 question.\n"
    assert (export.read_bytes(), export.stat().st_mtime_ns) == written
    assert {path.name for path in export.parent.iterdir()} == {".git", ".workdoc", export.name}


def test_diff_writes_nothing(export):
    before = export.read_bytes()
    result = workdoc("pass", export, "--diff", "--backend", "rules")
    assert "-### ❗ 2. Where do jobs wait?\n+### ✅ 2. Where do jobs wait?\n" in result.stdout
    assert result.stderr.startswith("Not written: Settled 2 and 5.")
    assert (result.returncode, export.read_bytes()) == (0, before)


@pytest.mark.parametrize("bom", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_line_ends_and_bom_are_kept(export, bom, newline):
    export.write_bytes(bom + BEFORE.replace("\n", newline).encode())
    workdoc("pass", export)
    assert unsealed(export.read_bytes().decode()).encode() == bom + AFTER.replace("\n", newline).encode()


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755], ids=oct)
def test_mode_and_symlink_are_kept(export, mode):
    export.write_text(BEFORE, "utf-8")
    export.chmod(mode)
    link = export.with_name("link.md")
    link.symlink_to(export.name)
    workdoc("pass", link)
    assert link.is_symlink()
    assert (unsealed(export.read_text("utf-8")), stat.S_IMODE(export.stat().st_mode)) == (AFTER, mode)


def test_a_read_only_file_is_not_replaced(export):
    before = export.read_bytes()
    export.chmod(0o444)
    result = workdoc("pass", export)
    assert (result.returncode, result.stderr) == (2, f"workdoc: {export}: read-only; nothing was written\n")
    assert export.read_bytes() == before


def test_other_markdown_is_refused(tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n")
    result = workdoc("pass", "notes.md", cwd=tmp_path)
    assert result.returncode == 2
    assert "notes.md: not a plan" in result.stderr


def test_a_lock_holds_under_every_name_until_its_process_dies(export):
    before = export.read_bytes()
    link = export.with_name("link.md")
    link.symlink_to(export.name)
    command = [sys.executable, "-c", HOLD_THE_LOCK, link]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "True\n"
        result = workdoc("pass", export)
        assert (result.returncode, export.read_bytes()) == (1, before)
        assert "Another pass is running on export.workdoc.md" in result.stderr
        assert workdoc("pass", export, "--diff").returncode == 0
        holder.kill()
    assert workdoc("pass", export).stdout.startswith("Settled 2 and 5.")


def test_the_prompt_has_the_findings_that_need_the_project(export):
    export.write_text("## Steps\n\n- [ ] 1. Edit `src/gone.py`\n", "utf-8")
    assert "- missing-target: Step 1 edits src/gone.py" in workdoc("pass", export, "--prompt").stdout
