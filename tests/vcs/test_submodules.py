"""A submodule's files are the project's files: for protection, drift, evidence and unresolved conflicts."""

import sys

import pytest

from support import sh, workdoc

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

PLAN = "a.plan.md"
CONFLICT = "git checkout -qb one; echo 1 >x.py; git commit -qam 1; git checkout -q @^; echo 2 >x.py; git commit -qam 2"


def approve(root, rest="", step="Tidy up"):
    (root / PLAN).write_text(f"## Steps\n\n- [ ] 1. {step}\n\n{rest}\n", "utf-8")
    assert workdoc("approve", PLAN, cwd=root).returncode == 0
    assert gate(root).startswith("continue")
    assert workdoc("step", PLAN, 1, "done", "--passed", cwd=root).returncode == 0


def gate(root, *arguments):
    return workdoc("gate", PLAN, *arguments, cwd=root).stdout


@pytest.fixture
def root(tmp_path):
    start = "git init -q; echo 0 >x.py; echo 0 >a.lock; git add .; git commit -qm Start"
    sh(tmp_path, f"mkdir lib app; cd lib; {start}; cd ../app; {start}")
    sh(tmp_path / "app", "git -c protocol.file.allow=always submodule add -q ../lib vendor/lib; git commit -qm Lib")
    return tmp_path / "app"


@pytest.mark.parametrize(
    ("entry", "script", "name"),
    [
        ("**/*.lock", "echo 1 >a.lock", "a.lock"),
        ("**/*.lock", "echo 1 >a.lock; git commit -qam Bump; cd ../..; git commit -qam Bump", "a.lock"),
        ("vendor/lib/x.py", "rm x.py", "x.py"),
        ("vendor/lib", "git config status.showUntrackedFiles no; echo 1 >new.py", "new.py"),
        ("vendor/lib", "cd ../..; git submodule deinit -q vendor/lib; echo 1 >vendor/lib/new.py", "new.py"),
    ],
)
def test_a_protected_file_stops_the_gate(root, entry, script, name):
    approve(root, f"## Files\n\n- Unchanged: `{entry}`")
    sh(root / "vendor/lib", script)
    assert gate(root).startswith("stop")
    assert f"vendor/lib/{name}" in gate(root)


def test_a_protected_file_that_git_is_told_not_to_look_at_stops_it_too(root):
    approve(root, "## Files\n\n- Unchanged: `vendor`")
    sh(root / "vendor/lib", "git update-index --assume-unchanged x.py; echo 1 >x.py")
    assert "vendor/lib/x.py has changed, though it is listed as unchanged" in gate(root)


@pytest.mark.parametrize("planned", ["vendor/lib", "vendor/lib/x.py"])
def test_a_planned_change_is_no_drift(root, planned):
    approve(root, f"## Files\n\n- Change: `{planned}`", f"Edit `{planned}`")
    sh(root / "vendor/lib", "echo 1 >x.py; git commit -qam Work")
    assert gate(root, "--done").startswith("continue")


@pytest.mark.parametrize("command", ["merge one", "rebase one"])
def test_an_unresolved_conflict_is_not_done(root, command):
    approve(root)
    sh(root / "vendor/lib", f"{CONFLICT}; ! git {command}")
    assert "merge conflict in vendor/lib/x.py" in gate(root, "--done")


def test_nor_is_one_above_the_project(root):
    sh(root, f"mkdir part; touch part/.workdoc.toml; {CONFLICT}; ! git merge one")
    approve(root / "part")
    assert "merge conflict in ../x.py" in gate(root / "part", "--done")


def test_a_file_put_where_none_is_checked_out_outdates_evidence(root):
    sh(root, "git submodule deinit -q vendor/lib")
    approve(root, "  - Verify: `true`")
    workdoc("verify", PLAN, "--yes", cwd=root)
    assert gate(root, "--done").startswith("continue")
    sh(root, "echo 1 >vendor/lib/new.py")
    assert "out of date" in gate(root, "--done")
