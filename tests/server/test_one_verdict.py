"""Every view shows the gate's own verdict, and follows the code with no edit of the plan."""

import asyncio
import json
import sys

import pytest

from support import fork, sh, workdoc
from support.editor import PATIENCE_SECONDS, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

PLAN = (
    "# Plan\n\n## Files\n\n- Unchanged: `tokens.py`\n\n## Steps\n\n"
    "- [x] 1. Edit `app.py`\n  - Verify: `test -s app.py`\n- [-] 2. Tell support\n"
)


@pytest.fixture
def plan(tmp_path):
    sh(tmp_path, "git init -q; touch app.py tokens.py; git add .; git commit -qm Start")
    (tmp_path / "a.workdoc.md").write_text(PLAN)
    return tmp_path / "a.workdoc.md"


@pytest.fixture
def finished(plan):
    assert workdoc("approve", plan).returncode == 0
    sh(plan.parent, "echo one > app.py")
    assert workdoc("verify", plan, "--yes").returncode == 0
    return plan


@pytest.fixture
async def editor(start_editor, plan):
    return (await start_editor(options={"notifications": True})).heed_notifications()


# What is done to the code, and then the verdict, the standing and the proof of step 1.
CHANGES = [
    (":", "continue", "Finished", "passed"),
    ("echo x > tokens.py", "stop", "Stopped by the gate", "outdated"),
    (": > tokens.py; echo two > app.py", "ask", "Not done: the gate asks", "outdated"),
    ("echo one > app.py", "continue", "Finished", "passed"),
]


async def listed(editor):
    [entry] = await editor.client.protocol.send_request_async("workdoc/plans", {})
    return entry


async def test_the_views_of_an_open_plan_follow_the_code(editor, finished):
    buffer = editor.open(finished)
    for change, verdict, standing, proof in CHANGES:
        sh(finished.parent, change)
        await until(lambda wanted=standing: getattr(editor.states.get(buffer.uri), "standing", None) == wanted)
        assert editor.states[buffer.uri].gate.verdict == verdict
        entry, headline = await listed(editor), next(iter(await buffer.lenses()))
        assert (entry["gate"]["verdict"], entry["standing"], entry["steps"][0]["proof"]) == (verdict, standing, proof)
        assert headline == "1 of 2 steps done, 1 skipped" + f" · the gate says {verdict}" * (verdict != "continue")
        page = json.dumps(await buffer.command("workdoc.page"))
        assert standing in page and "1 skipped" in page
        assert ("Finished" in page) == ("badge passed" in page) == (verdict == "continue")
    assert buffer.text == finished.read_text() and not editor.edits


async def test_the_card_is_never_behind_the_code(editor, finished):
    buffer = editor.open(finished)
    for change, verdict, _, proof in CHANGES:
        sh(finished.parent, change)
        card = (await buffer.command("workdoc.card"))["markdown"]
        assert f"Gate: {verdict}" in card and "1 skipped" in card
        assert ("out of date" in card) == (proof == "outdated")


async def test_an_unopened_plan_follows_the_code_and_the_editor_is_told(start_editor, finished):
    editor, told = await start_editor(options={"notifications": True}), asyncio.Event()
    editor.client.feature("workdoc/plansChanged")(lambda params: told.set())
    for change, verdict, standing, proof in CHANGES:
        sh(finished.parent, change)
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (entry := await listed(editor))["standing"] != standing:
                await told.wait()
                told.clear()
        assert (entry["gate"]["verdict"], entry["steps"][0]["proof"]) == (verdict, proof)
        assert entry["progress"] == {"done": 1, "total": 2, "skipped": 1}


def test_status_and_show_agree_with_the_gate(finished):
    for change, verdict, standing, proof in CHANGES[:3]:
        sh(finished.parent, change)
        assert workdoc("gate", finished, "--done").stdout.startswith(verdict)
        [entry] = json.loads(workdoc("status", finished, "--format", "json").stdout)
        assert (entry["gate"]["verdict"], entry["standing"], entry["steps"][0]["proof"]) == (verdict, standing, proof)
        status, shown = workdoc("status", finished).stdout, workdoc("show", finished).stdout
        assert "1 of 2 steps done, 1 skipped" in status and "1 of 2 steps done, 1 skipped" in shown
        assert ("· proved" in status) == (f"gate says {verdict}" not in status) == (verdict == "continue")
        assert f"Gate: {verdict}" in shown


async def test_a_rejected_plan_offers_no_start(editor, plan):
    buffer = editor.open(plan, "Approval gate: none\n\n## Steps\n\n- [ ] 1. Saw\n")
    assert "Start" in await buffer.lenses() and "Start step 1" in await buffer.actions("Saw")
    await buffer.command("workdoc.act", action="reject", why="No")
    assert "Start" not in await buffer.lenses() and "Start step 1" not in await buffer.actions("Saw")
    assert (await listed(editor))["standing"] == "Rejected"


@pytest.mark.parametrize(("last", "standing"), [("", "Your turn: answer"), ("Later", "The agent’s turn: write up")])
async def test_the_review_gives_the_person_the_turn_until_their_last_answer(editor, plan, last, standing):
    buffer = editor.open(plan, fork(1, "My own way") + fork(2, last))
    assert f"<strong>{standing}</strong>" in json.dumps(await buffer.command("workdoc.page"), ensure_ascii=False)
