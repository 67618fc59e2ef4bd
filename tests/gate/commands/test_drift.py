"""`workdoc drift`."""

import os

from support import EXAMPLES, workdoc
from support.rate_limit import PLAN, Repository, steps


def test_each_kind_of_drift_committed_or_not(repo):
    repo.run("approve")
    repo.run("step", 2, "done")
    repo.write("src/limiter.py")
    repo.write("committed.txt")
    repo.commit()
    repo.write("new/untracked é.txt")
    (repo.root / "src/tokens.py").unlink()
    assert repo.run("drift", code=1).splitlines()[:-1] == [
        *("Changed though listed as unchanged:", "  src/tokens.py"),
        *("Changed but not planned:", "  committed.txt", "  new/untracked é.txt"),
        *("Done but not changed:", "  src/app.py"),
    ]


def test_drift_is_since_the_work_began_or_the_base(repo):
    repo.write("extra.txt")
    base = repo.commit()
    repo.run("step", 1, "in_progress")
    repo.write("src/limiter.py")
    repo.run("step", 1, "done")
    repo.commit()
    assert repo.run("drift") == f"No drift: 1 file changed since the work began (at {base}).\n"
    assert repo.run("drift", "--base", "HEAD~2", code=1).endswith("  extra.txt\n2 files changed since HEAD~2.\n")


def test_the_plan_ignored_files_and_new_timestamps_are_not_drift(repo):
    repo.write(".git/info/exclude", "local.toml\n")
    repo.write("local.toml")
    repo.write(PLAN, steps(f"- [x] 1. Create `local.toml`\n- [x] 2. Edit `{PLAN}`\n"))
    os.utime(repo.root / "src/tokens.py", (1, 1))
    assert repo.run("drift") == "No drift: 0 files changed since HEAD.\n"


def test_before_the_first_commit_the_work_begins_at_a_snapshot(tmp_path):
    repo = Repository(tmp_path)
    repo.run("approve")
    assert "Base snapshot" in repo.text
    repo.gate("continue")
    repo.write("src/tokens.py", "oops\n")
    repo.commit()
    assert "src/tokens.py has changed" in repo.gate("stop")


def test_outside_a_repository(tmp_path):
    (tmp_path / PLAN).write_text((EXAMPLES / PLAN).read_text())
    result = workdoc("drift", PLAN, cwd=tmp_path)
    assert (result.returncode, "not in a git repository" in result.stderr) == (2, True)
    assert [workdoc(command, PLAN, cwd=tmp_path).returncode for command in ("approve", "gate")] == [0, 1]
    assert "matches src/tokens.py" in workdoc("gate", PLAN, cwd=tmp_path).stdout
