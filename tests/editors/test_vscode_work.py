"""Reviewing the work in VS Code: the diff by step, comments on code, and accepting it."""

import json
import re
import shlex
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import program, sh, workdoc
from support.code_server import open_vscode
from support.coding_agents import ClaudeCode
from support.repository import PLAN, REVIEWED, approved, finished_work, make_repository, plan_text
from support.vscode import on_disk
from support.waiting import until
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(900)]


@pytest.fixture
def code(tmp_path, monkeypatch):
    monkeypatch.chdir(make_repository(tmp_path / "project"))
    with open_vscode(tmp_path, settings={"comments.openView": "never"}) as window:
        (window.bin / "git").symlink_to(program("git"))
        yield window


def review(code):
    code.open(code.project / PLAN)
    expect(code.status).to_be_visible()
    return code.open_review()


def comment_in_thread(code, words, button="Send to the Agent"):
    thread = code.page.locator(".review-widget:visible").first
    expect(thread.locator(".monaco-editor.focused")).to_be_visible()
    code.type(words)
    thread.get_by_role("button", name=button).click()


def test_a_comment_on_finished_work_wakes_claude_code_and_accept_closes_the_plan(code):
    assert workdoc("init").returncode == 0
    sh(code.project, "git add .; git commit -qm hooks")
    approved(REVIEWED)
    with ClaudeCode(code.project) as agent:
        agent.chat("Do the job")
        for script in ("true", "echo one >a.txt", "echo two >b.txt; echo 'limit = 5' >>a.txt", "echo three >c.txt"):
            assert "continue" in agent.run(f"{script}; workdoc next {PLAN}")
        agent.stop("Done.")
        page = review(code)
        expect(page.locator(".turn")).to_contain_text("Finished")
        expect(page.locator(".line.plus code")).to_have_text(["one", "limit = 5", "two", "three"])

        page.locator(".line", has_text="limit = 5").locator(".margin").click()
        code.type("Make it")
        page.locator(".line", has_text="three").locator(".margin").click()
        code.expect_notification("These words are not sent")
        page.locator("#composer textarea").press_sequentially(" fifty\n")
        news = agent.hears()
        assert "Make it fifty" in news and "a.txt:2" in news
        expect(page.locator(".remarks")).to_contain_text("Make it fifty")
        expect(page.get_by_role("button", name="Accept the work anyway")).to_be_visible()
        agent.use("Read", file_path=str(code.project / "a.txt"))
        agent.write("a.txt", "one\nlimit = 50\n")
        reply = {"op": "respond", "comment": re.search(r"ref (\w+)", news)[1], "text": "It is fifty.", "close": True}
        agent.run(f"echo {shlex.quote(json.dumps({'operations': [reply]}))} | workdoc apply {PLAN}")
        assert "continue" in agent.run(f"workdoc next {PLAN}")
        agent.stop("Changed.")

        page.get_by_role("button", name="Since your comments").click()
        expect(page.locator(".line:is(.plus, .minus) code")).to_have_text(["limit = 5", "limit = 50"])
        expect(page.locator(".remarks")).to_contain_text("It is fifty.")
        time.sleep(READING_SECONDS)
        page.get_by_role("button", name="Accept the work", exact=True).click()
        on_disk(code.project / PLAN, "Accepted by")
        assert "closed" in workdoc("gate", PLAN, "--done").stdout and agent.stays_quiet()


def test_threads_in_a_changed_file_follow_their_line_while_the_plan_is_not_open(code):
    finished_work()
    code.open(code.project / "a.txt")
    code.editor.locator(".comment-range-glyph").nth(1).click()
    comment_in_thread(code, "Why *five*?")
    on_disk(code.project / PLAN, "**Comment** at `a.txt:2`, on `limit = 5`: Why *five*?")
    thread = code.page.locator(".review-widget:visible")
    expect(thread.filter(has_text="With the agent")).to_be_visible()  # For a moment its draft may stand beside it.
    expect(thread).to_have_count(1)

    ref = json.loads(workdoc("diff", PLAN, "--format", "json").stdout)["comments"][0]["ref"]
    Path("a.txt").write_text("one\n")
    reply = {"op": "respond", "comment": ref, "text": "It is gone. Will that do?"}
    assert workdoc("apply", PLAN, stdin=json.dumps({"operations": [reply]})).returncode == 0
    expect(thread).to_contain_text("Needs you. Its line is gone: limit = 5")
    thread.locator(".review-thread-reply-button").click()
    comment_in_thread(code, "Yes", "Close Thread")
    on_disk(code.project / PLAN, "✅ **Comment**")
    assert "Yes" in plan_text() and Path("a.txt").read_text() == "one\n"


def test_a_steps_part_opens_in_the_editors_diff_and_a_large_one_loads_when_wanted(code):
    finished_work()
    page = review(code)
    page.locator(".changed-file").first.get_by_role("button", name="Open").click()
    sides = code.page.locator(".monaco-diff-editor .editor.modified .view-lines").first
    expect(sides).to_have_text("one")
    code.command("View: Close Editor")

    sh(code.project, 'for n in $(seq 200); do seq -f "line $n %g" 100 > f$n.txt; done')
    expect(page.locator(".changed-file")).to_have_count(204)
    page.locator(".changed-file .path", has_text="f7.txt").click()
    expect(page.locator(".line", has_text="line 7 100")).to_be_visible()
    assert page.locator(".line").count() < 700


def test_request_changes_to_finished_work_leaves_it_approved(code):
    finished_work()
    page = review(code)
    page.get_by_role("button", name="Request changes…").click()
    code.type("Say it louder\n")
    on_disk(code.project / PLAN, "Say it louder")
    until(lambda: "Say it louder" in workdoc("gate", PLAN, "--done").stdout)
    assert workdoc("gate", PLAN).returncode == 0
    page.get_by_role("button", name="Accept the work anyway…").click()
    dialog = code.page.locator(".monaco-dialog-box", has_text="Say it louder")
    dialog.get_by_role("button", name="Accept Anyway…").click()
    code.answer("Why accept it?", "It is loud enough")
    on_disk(code.project / PLAN, "It is loud enough")
