"""`workdoc keep`: a plan of plan mode moves into the project, and loses nothing."""

import json
import subprocess
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork, sh, workdoc
from support.coding_agents import until
from support.views import approved_in_plan_mode, presenting

STEPS = "## Steps\n\n1. Create `cache.py`\n   - Verify: `test -f cache.py`\n"
PLAN = f"# Cache the prices\n\n## Files\n\n- Unchanged: `rates.txt`, `.env`\n\n{STEPS}"
KEPT = "plans/cache-the-prices.md"


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sh(tmp_path, "git init -q -b main; touch rates.txt .env; echo .env > .gitignore; git add .; git commit -qm start")
    return tmp_path


def succeeds(*arguments):
    result = workdoc(*arguments)
    assert result.returncode == 0, result
    return result.stdout


def hook(kind, **fields):
    event = {"hook_event_name": kind, **claude_session(), "cwd": str(Path.cwd()), **fields}
    return workdoc("hook", stdin=json.dumps(event)).stdout


def write(name, text="pass\n"):
    return hook("PreToolUse", tool_name="Write", tool_input={"file_path": str(name), "content": text})


def test_work_that_is_under_way_goes_on_by_either_name_and_passes_in_a_clone(root, home):
    sh(root, "git checkout -qb cache")
    old = approved_in_plan_mode(home, root, PLAN)
    succeeds("next", old)
    text = old.read_bytes()
    assert KEPT in succeeds("keep", old)
    assert Path(KEPT).read_bytes() == text and not old.exists()
    assert write("cache.py") == "" and f"{KEPT}. It lists rates.txt as unchanged" in write("rates.txt")
    Path("cache.py").touch()
    done = workdoc("next", old, "--yes")
    assert done.returncode == 0 and "continue" in done.stdout and KEPT in done.stderr, done
    sh(root, "git add .; git commit -qm cache")
    assert KEPT in succeeds("ci", "--base", "main")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (f"# Cache\n\n{fork(1, 'A', marker='✅', resolution='**A.** Yes.')}{STEPS}", "cache.workdoc.md"),
        ("# Cache\n\n### 1. Create `cache.py`\n\n### 2. Use it\n", ".claude/plans/cache.md"),
        (f"# Taken\n\n{STEPS}", "plans/taken-2.md"),
    ],
)
def test_it_goes_where_its_terms_are_read_as_they_were_signed(root, home, text, place):
    sh(root, "mkdir plans; echo Mine > plans/taken.md")
    old = approved_in_plan_mode(home, root, text)
    steps = json.loads(succeeds("status", old, "--format", "json"))[0]["steps"]
    succeeds("keep", old)
    assert steps and json.loads(succeeds("status", place, "--format", "json"))[0]["steps"] == steps
    assert succeeds("gate", place).startswith("continue") and Path("plans/taken.md").read_text() == "Mine\n"


@pytest.mark.parametrize(
    ("name", "said"), [("rates.txt", "exists already"), ("../a.plan.md", "outside"), ("notes.md", "same terms")]
)
def test_a_bad_destination_moves_nothing(root, home, name, said):
    old = approved_in_plan_mode(home, root, PLAN)
    result = workdoc("keep", old, name)
    assert result.returncode and said in result.stderr and old.exists()


def test_only_an_approved_plan_of_an_agents_folder_is_kept(root, home):
    (path := home / ".claude/plans/one.md").parent.mkdir(parents=True)
    path.write_text(PLAN)
    assert "not approved" in workdoc("keep", path).stderr
    with presenting(path):
        until(lambda: "is waiting" in succeeds("status", path))
        assert "waits for your verdict" in workdoc("keep", path).stderr
    Path("a.workdoc.md").write_text(PLAN)
    assert "not in an agent's own folder" in workdoc("keep", "a.workdoc.md").stderr


def test_a_wait_follows_it_and_hears_only_what_is_new(root, home):
    old = approved_in_plan_mode(home, root, PLAN)
    with subprocess.Popen([WORKDOC, "wait", old, "--timeout", "120"], stdout=subprocess.PIPE, text=True) as waiter:
        until(lambda: "is waiting" in succeeds("status", old))
        succeeds("keep", old, "docs/plans/cache.md")
        until(lambda: "is waiting" in succeeds("status", "docs/plans/cache.md"))
        succeeds("comment", "docs/plans/cache.md", "Why a new file?", "--on", "Create")
        news = waiter.communicate()[0]
    assert "Why a new file?" in news and "Approved" not in news and "docs/plans/cache.md" in news


def test_a_new_plan_under_the_old_name_is_another_plan(root, home):
    old = approved_in_plan_mode(home, root, PLAN)
    succeeds("keep", old)
    text = f"# Next\n\n{fork(1)}"
    assert write(old, text) == ""
    old.write_text(text, "utf-8")
    assert "Question 1?" in succeeds("show", old) and "waits for the human's answer" in write("cache.py")
    assert f"{KEPT}. It lists rates.txt" in write("rates.txt")


async def test_an_editor_offers_it_and_follows(start_editor, root, home):
    old = approved_in_plan_mode(home, root, PLAN)
    editor = (await start_editor(options={"notifications": True})).heed_notifications()
    buffer = editor.open(old, old.read_text("utf-8"))
    assert "Keep in the project" in str(await buffer.lenses())
    assert (await buffer.command("workdoc.act", action="keep"))["uri"] == (root / KEPT).as_uri()
    assert f"The plan is now {KEPT}." in editor.messages
