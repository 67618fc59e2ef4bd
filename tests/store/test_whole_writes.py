"""A write is whole or changes nothing, even when it is cut short."""

import itertools
import subprocess
import sys

import pytest
from click.testing import CliRunner

from support import fork
from workdoc_lsp.cli.main import workdoc

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits, links and file names")
OLD, NEW = "old\n", "new\n" * 5000
WRITES = {
    "replace": "files.replace_bytes(path, NEW.encode(), expected=b'old\\n')",
    "new": "files.create_file(path, NEW)",
}
# Forks once for each file operation that the write makes, and kills the child just before it.
KILLER = """
import itertools, os, pathlib, sys
from workdoc_lsp.store import files
NEW = "new\\n" * 5000
calls = itertools.count()
def kill_at_point(frame, event, call):
    if event == "c_call" and (call.__module__ in ("posix", "io", "_io") or hasattr(call.__self__, "fileno")):
        if next(calls) == point:
            os.kill(os.getpid(), 9)
for point in itertools.count():
    path = pathlib.Path(f"{point}.md")
    if sys.argv[1] == "replace":
        path.write_text("old\\n")
    if not os.fork():
        sys.setprofile(kill_at_point)
        exec(sys.argv[2])
        sys.setprofile(None)
        os._exit(0)
    if os.wait()[1] != 9:
        break
"""


def run(*arguments):
    return CliRunner().invoke(workdoc, arguments, color=True, catch_exceptions=False)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("write", WRITES)
def test_a_write_killed_at_any_point_leaves_the_old_file_or_the_new(tmp_path, write):
    subprocess.run([sys.executable, "-c", KILLER, write, WRITES[write]], check=True)
    last = max(int(path.stem) for path in tmp_path.glob("*.md"))
    texts = [path.read_text() if path.exists() else None for path in (tmp_path / f"{n}.md" for n in range(last + 1))]
    assert [text for text, _ in itertools.groupby(texts)] == [OLD if write == "replace" else None, NEW]


@pytest.mark.parametrize("command", ["answer a.md 1 B", "new b.md --task Export --backend rules"])
def test_a_full_disk_changes_nothing(tmp_path, command):
    (tmp_path / "a.md").write_text(fork(1))
    code = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (99, 99)); import workdoc_lsp.cli.main as m; m.main()"
    done = subprocess.run([sys.executable, "-B", "-c", code, *command.split()], capture_output=True, text=True)
    assert done.returncode == 2
    assert "nothing was written" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == [".git", "a.md"]
    assert (tmp_path / "a.md").read_text() == fork(1)


def test_links_and_read_only_files(tmp_path):
    plan, link = tmp_path / "a.md", tmp_path / "link.md"
    link.symlink_to(plan)
    assert run("new", "link.md", "--task", "Export", "--backend", "rules").exit_code == 2
    assert not plan.exists()
    plan.write_text(fork(1))
    plan.chmod(0o444)
    assert "read-only" in run("answer", "link.md", "1", "B").output
    assert plan.read_text() == fork(1)
    plan.chmod(0o640)
    assert run("answer", "link.md", "1", "B").exit_code == 0
    assert (link.is_symlink(), plan.read_text(), plan.stat().st_mode & 0o777) == (True, fork(1, "B"), 0o640)
