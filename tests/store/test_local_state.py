"""`.workdoc/`: who makes it, what shares it, and what a clone may have put there."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import WORKDOC, fork, program, sh, workdoc
from support.editor import until
from workdoc_grammar.edits.new_forks import BLANK, add_fork
from workdoc_grammar.plan import parse
from workdoc_lsp.store.state import identity, try_lock
from workdoc_lsp.store.target import FileTarget

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links")

STEPS = "## Steps\n\n- [ ] 1. Look\n  - Verify: `test -f here.txt`\n"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    subprocess.run([program("git"), "init", "-q", tmp_path], check=True)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    path = tmp_path / "docs" / "a.workdoc.md"
    path.write_text(fork(1, "B") + fork(2) + STEPS, "utf-8")
    return path


def operations(*given):
    return json.dumps({"operations": given})


@pytest.mark.parametrize("maker", ["a write", "an answer to note"])
def test_only_a_write_or_an_answer_makes_it_and_git_does_not_see_it(plan, tmp_path, maker):
    plan.write_text(fork(1) + fork(2) + STEPS, "utf-8")
    sh(tmp_path, "git commit -q --allow-empty -m Start")
    for line in ("check --fix", "status", "show", "gate", "drift", "pass --prompt", "pass --diff", "approve"):
        assert workdoc(*line.split(), plan).returncode < 2
    assert not list(tmp_path.rglob(".workdoc"))
    if maker == "a write":
        workdoc("answer", plan, 2, "A")
    else:
        plan.write_text(fork(1, "B") + fork(2) + STEPS, "utf-8")
        workdoc("status", plan)
    assert list(tmp_path.rglob(".workdoc")) == [tmp_path / ".workdoc"]
    assert subprocess.check_output(["git", "status", "--porcelain", "-uall"], text=True) == "?? docs/a.workdoc.md\n"


def test_every_writer_works_with_no_home_to_write_in(plan, tmp_path, monkeypatch):
    (tmp_path / "here.txt").touch()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "here.txt" / "not a folder"))  # Not even root can write there.
    lines = ["pass", "answer 2 A --resolution One", "reopen 2", "answer 2 B", "pass", "approve", "verify --yes"]
    for command, *rest in map(str.split, [*lines, "step 1 done"]):
        done = workdoc(command, plan, *rest)
        assert (done.returncode, done.stderr) == (0, ""), command
    assert workdoc("apply", plan, stdin=operations({"op": "note", "key": "facts", "text": "Fine."})).returncode == 0
    assert workdoc("gate", plan, "--done").stdout.startswith("continue")


def test_writers_with_different_caches_and_folders_lose_nothing(plan, tmp_path):
    plan.write_text("".join(fork(number) for number in range(1, 13)), "utf-8")

    def answer(number):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / f"cache-{number}")}
        command = [WORKDOC, "answer", plan, str(number), f"Words {number}"]
        return subprocess.run(command, env=environment, cwd=[tmp_path, plan.parent, "/"][number % 3]).returncode

    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(answer, range(1, 13))) == {0}
    assert [each.answer.text for each in parse(plan.read_text("utf-8")).forks] == [f"Words {n}" for n in range(1, 13)]


def test_a_lock_holds_wherever_the_project_is_mounted(plan, tmp_path, tmp_path_factory):
    lock = try_lock(identity(plan), "pass")
    elsewhere = tmp_path.rename(tmp_path_factory.mktemp("mount") / "project")
    assert "Another pass is running" in workdoc("pass", "docs/a.workdoc.md", cwd=elsewhere).stderr
    lock.release()


def test_eight_applies_at_once_take_turns(plan):
    def apply(number):
        return workdoc("apply", plan, stdin=operations({"op": "note", "key": "facts", "text": f"Fact {number}"}))

    with ThreadPoolExecutor(8) as pool:
        assert [done.stderr for done in pool.map(apply, range(8))] == [""] * 8
    assert len(parse(plan.read_text("utf-8")).work.items("facts")) == 8


def test_no_link_in_it_is_followed(plan, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (tmp_path / ".workdoc").symlink_to(outside)
    refused = workdoc("pass", plan)
    assert (refused.returncode, "a link" in refused.stderr, list(outside.iterdir())) == (2, True, [])
    (tmp_path / ".workdoc").unlink()
    workdoc("pass", plan)
    for entry in (tmp_path / ".workdoc").iterdir():
        entry.unlink()
        entry.symlink_to(outside / entry.name)
    assert workdoc("answer", plan, 2, "A", "--resolution", "One").returncode == 0
    assert workdoc("pass", plan).returncode == 0
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("junk", ["", "[1]", '{"seen_by_rules": 7}', '{"seen_by_rules": [[]]}', "[" * 100_000])
def test_junk_in_a_record_is_passed_over(plan, tmp_path, junk):
    workdoc("pass", plan)
    assert [record.write_text(junk) for record in (tmp_path / ".workdoc").glob("*.json")]
    workdoc("answer", plan, 2, "A")
    assert workdoc("pass", plan).stdout.startswith("Settled")


def test_a_plan_in_an_agents_folder_belongs_to_the_working_project(plan, tmp_path, home):
    sh(tmp_path, "git commit -q --allow-empty -m Start")
    (home / ".git").mkdir()
    theirs = home / ".claude" / "plans" / "calm-otter.md"
    theirs.parent.mkdir(parents=True)
    theirs.write_text(STEPS.replace("Look", "Edit `app.py`"))
    (tmp_path / "here.txt").touch()
    assert workdoc("verify", theirs, "--yes", cwd=plan.parent).returncode == 0
    assert "here.txt" in workdoc("drift", theirs).stdout
    assert json.loads(workdoc("status", theirs, "--format", "json").stdout)[0]["dialect"] == "claude-code"
    assert workdoc("pass", theirs, "--prompt").returncode == 0
    assert [*home.rglob(".workdoc"), *tmp_path.rglob(".workdoc")] == [theirs.parent / ".workdoc"]


def test_state_that_is_kept_beside_a_plan_is_used_by_all(plan, tmp_path):
    (plan.parent / ".workdoc").mkdir()
    workdoc("pass", plan)
    assert list((plan.parent / ".workdoc").glob("*.lock"))
    assert not (tmp_path / ".workdoc").exists()


def test_a_project_keeps_the_plans_that_an_agents_folder_links_to(plan, tmp_path, home, tmp_path_factory):
    (home / ".claude").mkdir()
    (home / ".claude" / "plans").symlink_to(plan.parent)
    (tmp_path / "here.txt").touch()
    assert workdoc("verify", plan, "--yes", cwd=tmp_path_factory.mktemp("other")).returncode == 0


async def test_a_cancelled_edit_is_not_written_later(plan):
    lock, before = try_lock(identity(plan), "write"), plan.read_bytes()
    editing = asyncio.create_task(
        FileTarget(plan, parse("").dialect).commit(lambda old: add_fork(old, BLANK), "New fork")
    )
    await until(lambda: list(plan.parent.glob(".workdoc-*.tmp")))
    editing.cancel()
    await asyncio.wait([editing])
    lock.release()
    await until(lambda: not list(plan.parent.glob(".workdoc-*.tmp")))
    assert plan.read_bytes() == before
