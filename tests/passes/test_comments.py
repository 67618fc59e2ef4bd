"""The review loop, through the real server and the real SDK."""

import json
import re

import pytest

from support import fork, workdoc
from support.editor import until
from support.messages_api import failure, messages_api, submit

BODY = "Exports are kept for a week.\n\n## Steps\n\n1. Add the table\n2. Add the job\n"
PLANS = {"a.workdoc.md": f"# Exports\n\n{BODY}", ".claude/plans/calm-otter.md": f"# Exports\n\n## Context\n\n{BODY}"}
every_plan = pytest.mark.parametrize("name", PLANS)


@pytest.fixture
def api():
    with messages_api() as api:
        yield api


@pytest.fixture
async def editor(start_editor, api, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".claude/plans").mkdir(parents=True)
    editor = await start_editor(env=api.environment)
    editor.reply = "Send"
    return editor


def status(buffer):
    return json.loads(workdoc("status", buffer.path, "--format", "json").stdout)[0]


def revise(asked, old="a week", new="a day"):
    return {"op": "revise", "for": asked, "old": old, "new": new}


async def comment_on(buffer, words, text):
    start = buffer.text.index(words)
    ends = {name: buffer.position(at) for name, at in (("start", start), ("end", start + len(words)))}
    cursor = await buffer.command("workdoc.comment", range=ends)
    assert buffer.lines[cursor["line"]][: cursor["character"]].endswith(f"**Comment** on “{words}”: ")
    buffer.type(text, after=f"“{words}”: ")
    buffer.path.write_text(buffer.text, "utf-8")
    return status(buffer)["comments"][-1]["ref"]


@every_plan
async def test_comment_save_revision_changes_approval(editor, api, name):
    buffer = editor.open(name, PLANS[name])
    ref = await comment_on(buffer, "a week", "too long, a day will do")
    assert [found.code for found in await buffer.diagnostics()] == ["unsettled-comment"]
    assert "Comment: too long, a day will do" in str(await buffer.symbols())
    assert await buffer.command("workdoc.act", action="approve") == {"ok": False}
    assert "is not settled" in await editor.message()
    asked, edits = buffer.text, len(editor.edits)

    api.play(
        submit(
            revise(ref, "kept for a week", "kept for a day"),
            {"op": "respond", "comment": ref, "text": "A day now.", "close": True},
        )
    )
    buffer.save()
    assert re.match(r"Revised “\w+”\. Answered “too long, a day will do”\.", await editor.message())
    assert (len(editor.questions), len(api.calls), len(editor.edits)) == (1, 1, edits + 1)
    assert (
        "kept for a day.\n\n> ✅ **Comment** on “a week”: too long, a day will do\n>\n> **Reply:** A day now.\n"
        in buffer.text
    )
    revised = buffer.text
    buffer.undo()
    assert buffer.text == asked
    buffer.reload(revised)
    await editor.sync()  # Or the server finds the save on disk before it hears of the change.
    buffer.save()
    assert await editor.stays_quiet()
    assert await buffer.diagnostics() == []

    shown = workdoc("changes", buffer.path).stdout
    assert "Exports are kept for a [-week.-] {+day.+}\n  for your comment “too long, a day will do”" in shown
    assert shown.startswith("1 change since")
    assert await buffer.command("workdoc.act", action="approve") == {"ok": True}
    buffer.save()
    assert workdoc("changes", buffer.path).stdout == "No changes since the approval.\n"
    assert (status(buffer)["verdict"], workdoc("gate", buffer.path).returncode, len(api.calls)) == ("approved", 0, 1)


def test_a_pass_says_that_an_approval_was_taken_back(tmp_path):
    (path := tmp_path / "a.workdoc.md").write_text(PLANS["a.workdoc.md"], "utf-8")
    assert workdoc("approve", path).returncode == 0
    path.write_text(path.read_text("utf-8") + "\nWait, do not start yet\n", "utf-8")
    assert "The plan waits for approval." in workdoc("pass", path).stdout


@every_plan
async def test_a_request_for_changes_starts_a_pass_and_comes_back(editor, api, name):
    buffer = editor.open(name, PLANS[name])
    api.play(submit(revise("changes")))
    await buffer.command("workdoc.act", action="changes", why="keep them a day")
    assert "The plan waits for approval." in await editor.message()
    buffer.save()
    assert await editor.stays_quiet()
    assert (status(buffer)["turn"]["who"], status(buffer)["verdict"], len(api.calls)) == ("person", "revised", 1)
    assert "for your request “keep them a day”" in workdoc("changes", buffer.path).stdout


async def test_an_edit_with_no_label_spends_nothing_and_the_next_pass_gets_it(editor, api):
    buffer = editor.open("a.workdoc.md", PLANS["a.workdoc.md"] + "\n" + fork(1))
    api.play(submit())
    await buffer.command("workdoc.agentPass")
    await editor.message()
    buffer.type(" why not cron?", after="Add the job")
    buffer.save()
    assert await editor.stays_quiet()
    assert "unread-edit" in [found.code for found in await buffer.diagnostics()]
    assert (status(buffer)["unread"], len(api.calls)) == (1, 1)

    api.play(submit({"op": "respond", "comment": "why not cron?", "text": "There is none here."}))
    await buffer.command("workdoc.agentPass")
    assert "- 2. Add the job\n+ 2. Add the job why not cron?" in api.calls[0].task
    await until(lambda: "unread-edit" not in [found.code for found in editor.published[buffer.uri].diagnostics])
    cursor = await buffer.command("workdoc.nextInput", position={"line": 0, "character": 0})
    assert buffer.lines[cursor["line"] - 2 : cursor["line"] + 1] == [
        "   > **Reply:** There is none here.",
        "   >",
        "   > ",
    ]


@pytest.mark.parametrize("second", ["mends", "fails"])
async def test_a_model_is_told_of_its_refusals_once_before_the_one_write(editor, api, second):
    buffer = editor.open("a.workdoc.md", PLANS["a.workdoc.md"])
    ref = await comment_on(buffer, "a week", "a day")
    first = submit(revise(ref, "a month"), {"op": "respond", "comment": ref, "text": "Done.", "close": True})
    api.play(first, submit(revise(ref)) if second == "mends" else failure(400, "invalid_request_error"))
    await buffer.command("workdoc.agentPass")
    told = api.calls[1].body["messages"][-1]["content"][0]
    assert (told["is_error"], "“a month” is not in the plan" in told["content"]) == (True, True)
    assert (len(api.calls), len(editor.edits)) == (2, 2)
    assert ("kept for a day" in buffer.text, "> ✅" in buffer.text) == (second == "mends",) * 2
    assert ("The model tried to reword “a month”" in await editor.message()) == (second == "fails")


async def test_a_review_adds_forks_and_remarks_and_rewrites_nothing(editor, api):
    name = ".claude/plans/calm-otter.md"
    buffer = editor.open(name, PLANS[name])
    ask = {"op": "ask", "title": "How long are exports kept?", "options": ["A week.", "A day."]}
    api.play(
        submit(
            ask,
            {"op": "remark", "on": "Add the table", "text": "It is there."},
            {"op": "note", "key": "goal", "text": "X"},
        ),
        submit(),
    )
    await buffer.command("workdoc.review")
    assert (await editor.message()).startswith("Opened fork 1. Commented on “Add the table”. Still open: 2 questions.")
    assert "This pass is a review" in api.calls[0].task
    assert "Goal" not in buffer.text
    buffer.save()
    assert await editor.stays_quiet()
    assert (status(buffer)["dialect"], len(status(buffer)["steps"])) == ("claude-code", 2)


async def test_accept_all(editor):
    buffer = editor.open("a.md", fork(1) + fork(2, "Hm?") + fork(3))
    assert "Accept all remaining recommendations" in await buffer.actions("1. Question")
    await buffer.command("workdoc.act", action="accept-all")
    assert re.findall("### (.)", buffer.text).count("✅") == 2
    assert len(editor.edits) == 1
