"""The index in `.workdoc/`: it never changes an answer, whatever has become of it."""

import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork, sh, workdoc
from support.coding_agents import until
from support.history import DECISION, OLD, decide_on_queue, plans_behind, succeeds, why, write
from workdoc_lsp.store.index import with_index
from workdoc_lsp.store.markdown_files import MarkdownFiles
from workdoc_lsp.store.project import Project

pytestmark = pytest.mark.usefixtures("in_repository")

INDEX = Path(".workdoc/index.sqlite")


def spoil_the_middle():
    raw = INDEX.read_bytes()
    with INDEX.open("r+b") as file:
        file.write(raw[:4096] + b"\xff" * (len(raw) - 4096))


def link_elsewhere():
    INDEX.unlink()
    INDEX.symlink_to("../a.txt")


@pytest.mark.parametrize(
    "damage",
    [
        INDEX.unlink,
        lambda: shutil.rmtree(".workdoc"),
        lambda: INDEX.write_bytes(b"junk" * 99),
        spoil_the_middle,
        link_elsewhere,
    ],
    ids=["deleted", "folder deleted", "junk", "corrupt", "link"],
)
def test_it_is_made_again(damage):
    decide_on_queue()
    before = why("jobs.py"), succeeds("status", "--format", "json")
    damage()
    assert (why("jobs.py"), succeeds("status", "--format", "json")) == before
    with closing(sqlite3.connect(INDEX)) as index:
        assert index.execute("SELECT name FROM plans").fetchall() == [(OLD,)]
    assert not Path("a.txt").read_bytes() and not subprocess.check_output(["git", "status", "--short"])


def test_one_that_came_with_a_clone_is_not_believed(tmp_path):
    decide_on_queue()
    with closing(sqlite3.connect(INDEX)) as index, index:
        index.execute("UPDATE decisions SET decision = replace(decision, 'Postgres', 'forged')")
    assert "forged" in why("jobs.py")[0]["decision"]
    sh(".", f"git add -f {INDEX}; git commit -qm Index; git clone -q . ../clone")
    assert why("jobs.py", cwd=tmp_path / "clone")[0]["decision"] == DECISION


def test_several_processes_share_it_and_none_waits_for_ever():
    decide_on_queue()
    INDEX.unlink()
    running = [subprocess.Popen([WORKDOC, "why", "jobs.py"], stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert all(DECISION in each.communicate()[0] for each in running)
    with closing(sqlite3.connect(INDEX)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        write("b.workdoc.md", fork(1, "A", marker="✅", resolution="Postgres again."))
        assert sorted(plans_behind("postgres")) == ["b.workdoc.md", OLD]


def test_a_file_is_read_again_only_when_it_or_a_setting_changes():
    def look(**settings):
        def work(index):
            files = MarkdownFiles(index, Project(Path.cwd(), **settings), lambda _, total: due.append(total))
            return files.plans_among(["a.md", "b.md"]), max(due, default=0)

        due = []
        return with_index(Path.cwd(), work)

    Path(".workdoc").mkdir()
    write("a.md", fork(1))
    write("b.md", "# Notes\n")
    time.sleep(2.1)  # Until then, a second write could leave the times as they are.
    assert [look(), look(), look(include=("b.md",))] == [(["a.md"], 2), (["a.md"], 0), (["a.md", "b.md"], 2)]
    write("a.md", "# No plan\n")
    assert look(include=("b.md",)) == (["b.md"], 1)


def test_looking_at_a_small_project_leaves_nothing_in_it():
    write("a.workdoc.md", fork(1))
    assert succeeds("status") and why("a.txt") == [] and not Path(".workdoc").exists()


def test_a_project_inside_another_has_its_own_settings():
    write("inner/.workdoc.toml", 'include = ["notes.md"]\n')
    for name in ("notes.md", "inner/notes.md"):
        write(name, "# Notes\n")
    assert [each["path"] for each in json.loads(succeeds("status", "--format", "json"))] == [
        str(Path("inner/notes.md"))
    ]


def test_a_hook_leaves_a_long_first_reading_to_another_process():
    for number in range(80):
        write(
            f"plans/{number}.workdoc.md",
            f"# Plan {number}\n\n" + "".join(fork(each, title=f"Q{number}x{each}?") for each in range(1, 100)),
        )
    event = {"hook_event_name": "SessionStart", "cwd": str(Path.cwd()), **claude_session()}
    assert "`workdoc status` lists those" in workdoc("hook", stdin=json.dumps(event)).stdout
    until(INDEX.exists)
