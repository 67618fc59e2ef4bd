"""Plans of formats 1 and 2 that were under way can be finished, and finished ones ask for nothing."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from release import observe
from release.record import stored
from support import sh, workdoc

HERE = Path(__file__).parent
each_release = pytest.mark.parametrize("release", ["format1", "format2"])


@pytest.fixture
def base(tmp_path, monkeypatch):
    """The commit at which the work began. Some of it has been committed since."""
    monkeypatch.chdir(tmp_path)
    observe.start_repository(tmp_path)
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], text=True).strip()
    sh(tmp_path, "echo '# hello' >> app.py; git commit -qam Work")
    return commit


def place(text, base):
    Path("a.workdoc.md").write_text(re.sub(r"(?<=Base commit: )\w+", base, text), "utf-8")
    return Path("a.workdoc.md")


@each_release
def test_work_under_way_is_approved_verified_and_finished_from_its_base_commit(release, base, tmp_path):
    plan = place(stored(HERE / release, "evidence"), base)
    assert "from an earlier release" in workdoc("gate", plan).stdout
    sh(tmp_path, "echo x > tokens.py; git commit -qam Slip")
    assert workdoc("approve", plan).returncode == 0
    assert re.findall(r"Base commit: (\w+)", plan.read_text("utf-8"))[-1] == base
    assert workdoc("gate", plan).stdout.startswith("stop")
    sh(tmp_path, ": > tokens.py; git commit -qam Undo; touch job.py")
    plan.write_text(plan.read_text("utf-8").replace("[ ] A large", "[x] A large"), "utf-8")
    workdoc("step", plan, 3, "done")
    asked = workdoc("gate", plan, "--done").stdout
    assert "an earlier release recorded it" in asked and "Step 2 lacks passing evidence" in asked
    assert workdoc("verify", plan, "--stale", "--yes").returncode == 0
    workdoc("step", plan, 2, "done", "--passed")
    assert workdoc("gate", plan, "--done").stdout.startswith("continue")
    assert all(words in plan.read_text("utf-8") for words in ("I saw the table", "Split step 2"))


@each_release
def test_a_finished_plan_asks_for_nothing(release, base):
    text = stored(HERE / release, "evidence").replace("[ ]", "[x]").replace("Evidence: failed", "Evidence: passed")
    plan = place(text.replace(" (assumed)", ""), base)
    Path("job.py").touch()
    [status] = json.loads(workdoc("status", plan, "--format", "json").stdout)
    assert (status["waiting"], status["turn"], status["gate"], status["verdict"]) == ([], None, None, "approved")
    assert json.loads(workdoc("check", plan, "--format", "json").stdout) == []
