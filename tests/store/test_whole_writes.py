"""A write is whole or changes nothing, even when it is cut short."""

import errno
import itertools
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from support import fork
from workdoc_lsp.cli.main import workdoc
from workdoc_lsp.store import files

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


WORK = "# Plan\n\n## Steps\n\n- [ ] 1. Edit `app.py`\n  - Verify: `true`\n\n"


@pytest.mark.parametrize("has_state", [False, True], ids=["first write", "later write"])
@pytest.mark.parametrize(
    ("command", "forks"),
    [
        ("answer a.workdoc.md 1 B", fork(1)),
        ("accept a.workdoc.md", fork(1)),
        ("pass a.workdoc.md --backend rules", fork(1, "B")),
        ("comment a.workdoc.md Why --line 1", ""),
        ("approve a.workdoc.md", ""),
        ("step a.workdoc.md 1 in_progress", ""),
        ("verify a.workdoc.md --yes", ""),
    ],
    ids=lambda value: value.partition(" ")[0].strip("#"),
)
def test_wherever_the_disk_fills_the_message_says_whether_the_plan_was_written(
    tmp_path, monkeypatch, command, forks, has_state
):
    fill, room = files._fill, [0]

    def fill_while_there_is_room(draft, *rest):
        room[0] -= 1
        if room[0] < 0:
            draft.touch()
            raise OSError(errno.ENOSPC, "No space left on device")
        fill(draft, *rest)

    monkeypatch.setattr(files, "_fill", fill_while_there_is_room)
    for writes in itertools.count():
        (tmp_path / f"{writes}/.git").mkdir(parents=True)
        monkeypatch.chdir(tmp_path / str(writes))
        plan, room[0] = Path("a.workdoc.md"), 99
        plan.write_text(WORK + forks, "utf-8")
        if has_state:
            run("wait", "a.workdoc.md", "--timeout", "0")
        before, room[0] = plan.read_bytes(), writes
        done = run(*command.split())
        if plan.read_bytes() == before:
            assert done.exit_code == 2 and "No space left" in done.output and "md was written" not in done.output
        else:
            assert "nothing was written" not in done.output
            assert not done.exit_code or "a.workdoc.md was written" in done.output
        assert not list(Path().rglob("*.tmp"))
        if room[0] >= 0:
            break
