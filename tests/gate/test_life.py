"""Old plans are quiet, and a pull request gets its summary."""

import json

import pytest

from support import claude_session, fork, sh, workdoc

OPEN = f"# Prices\n\n{fork(1)}"
WORK = "# Work\n\n## Files\n\n- Unchanged: `rates`\n\n## Steps\n\n- [ ] 1. Edit `job.sh`\n  - Verify: `true`\n"
LONG_AGO = "GIT_COMMITTER_DATE=2020-01-01T00:00:00 git commit -qm old"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "old.workdoc.md").write_text(OPEN, "utf-8")
    sh(tmp_path, f"git init -q -b main; touch job.sh rates; git add .; {LONG_AGO}")
    return tmp_path


def add(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text, "utf-8")


def lives(root):
    return {each["path"]: each["life"] for each in json.loads(workdoc("status", "--format", "json", cwd=root).stdout)}


def test_an_old_plan_is_quiet_unless_it_is_named(root):
    assert workdoc("status", cwd=root).stdout == "1 dormant plan, which `workdoc status --all` lists.\n"
    assert "dormant · 0 of 1 fork settled" in workdoc("status", "--all", cwd=root).stdout
    assert "waits for you" in workdoc("status", "old.workdoc.md", cwd=root).stdout
    [listed] = json.loads(workdoc("status", "--format", "json", cwd=root).stdout)
    assert (listed["waiting"], listed["turn"]) == ([], None)
    assert [workdoc("check", *paths, cwd=root).returncode for paths in ([], ["old.workdoc.md"])] == [0, 1]
    event = {"hook_event_name": "SessionStart", **claude_session(), "cwd": str(root)}
    assert workdoc("hook", stdin=json.dumps(event)).stdout == ""


def test_each_way_to_be_live_dormant_or_closed(root):
    for name in ("under-way", "rejected", "landed"):
        add(root, f"{name}.workdoc.md", WORK + (fork(1) if name == "rejected" else ""))
    workdoc("approve", "rejected.workdoc.md", "--reject", "no", cwd=root)
    workdoc("approve", "under-way.workdoc.md", cwd=root)
    sh(root, f"git add under-way* rejected*; {LONG_AGO}")
    for command in ("approve", "verify --yes", "step 1 done"):
        workdoc(command.split()[0], "landed.workdoc.md", *command.split()[1:], cwd=root)
    assert lives(root)["landed.workdoc.md"] == "live"
    add(root, "recent.workdoc.md", OPEN)
    add(root, "openspec/changes/archive/tasks.md", "- [ ] 1.1 Saw\n")
    sh(root, "git add .; git commit -qm lately; git switch -qc work")
    assert lives(root)["recent.workdoc.md"] == "live"
    sh(root, "git rm -q recent.workdoc.md")
    add(root, "on-branch.workdoc.md", OPEN)
    sh(root, f"git add .; {LONG_AGO}")
    add(root, "new.workdoc.md", OPEN)
    assert {name.removesuffix(".workdoc.md"): life for name, life in lives(root).items()} == {
        **dict.fromkeys(["under-way", "on-branch", "new"], "live"),
        **dict.fromkeys(["old", "landed", "openspec/changes/archive/tasks.md"], "dormant"),
        "rejected": "closed",
    }


def test_a_new_name_makes_a_plan_neither_live_nor_dormant(root):
    add(root, "recent.workdoc.md", WORK)
    sh(root, "git add .; git commit -qm lately; mkdir plans; git mv *.md plans; git commit -qm tidy")
    sh(root, "git mv plans docs; git commit -qm again")
    assert lives(root) == {"docs/recent.workdoc.md": "live", "docs/old.workdoc.md": "dormant"}


async def test_the_editor_folds_old_plans_away_and_closes_one(root, start_editor):
    add(root, "work.workdoc.md", WORK)
    editor = await start_editor()

    async def listed():
        plans = await editor.client.protocol.send_request_async("workdoc/plans", {})
        return [(plan["title"], plan["life"], len(plan["waiting"])) for plan in plans]

    assert await listed() == [("Work", "live", 1), ("Prices", "dormant", 0)]
    buffer = editor.open("work.workdoc.md")
    assert not (await buffer.command("workdoc.act", action="close"))["ok"]
    assert "Step 1 is pending" in await editor.message()
    assert (await buffer.command("workdoc.act", action="close", why="Done elsewhere"))["ok"]
    buffer.save()
    assert "Waived: “Done elsewhere (" in buffer.text
    assert ("Work", "closed", 0) in await listed()


def test_a_pull_request_gets_annotations_and_a_summary_and_a_shallow_clone_advice(root):
    add(root, "work.workdoc.md", WORK + "\n" + fork(1, "B"))
    sh(root, "git switch -qc work")
    workdoc("pass", "work.workdoc.md", "--backend", "rules", cwd=root)
    workdoc("approve", "work.workdoc.md", cwd=root)
    sh(root, "touch 'stray<b>.py'; git add .; git commit -qm work; git clone -q --depth 1 file://$PWD shallow")
    github, summary = (workdoc("ci", "--base", "main", "--format", each, cwd=root) for each in ("github", "markdown"))
    assert (github.returncode, summary.returncode) == (1, 1)
    assert "::error file=work.workdoc.md,title=workdoc says ask::stray<b>.py has changed" in github.stdout
    for part in (
        "**ask** for `work.workdoc.md`",
        "**Outside the plan**\n\n- `stray<b>.py`",
        "The second way",
        "Evidence",
    ):
        assert part in summary.stdout
    shallow = workdoc("ci", "--base", "HEAD", cwd=root / "shallow")
    assert shallow.returncode == 2 and "fetch-depth: 0" in shallow.stderr
