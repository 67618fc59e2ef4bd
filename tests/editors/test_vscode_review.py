"""The review page in VS Code. One window serves all."""

import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import fork, program, workdoc
from support.code_server import open_vscode
from support.coding_agents import ClaudeCode
from support.vscode import on_disk
from support.waiting import text_of
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    subprocess.run([program("git"), "init", "-q", folder / "project"], check=True)
    with open_vscode(folder) as window:
        (window.bin / "git").symlink_to(program("git"))
        window.open_plan(fork(1))  # An agent can present a plan only once the server runs.
        yield window


@pytest.mark.skipif(sys.platform == "win32", reason="needs tmux")
def test_a_claude_code_plan_goes_through_the_review_alone(code, monkeypatch):
    home = code.folder / "home"
    for name, below in (("HOME", ""), ("XDG_CONFIG_HOME", ".config"), ("XDG_CACHE_HOME", ".cache")):
        monkeypatch.setenv(name, str(home / below))
    workdoc("init", "--user")
    with ClaudeCode(code.project, mode="plan") as claude:
        path = re.search(r"/\S+/plans/\S+\.md", claude.chat("Plan the cache"))[0]
        claude.write(path, "# Cache\n\nKeep prices for a **week**\n\n## Steps\n\n1. Create `cache.py`\n")
        claude.begin("ExitPlanMode")
        code.choose("Claude Code presents “Cache”", "Open")
        expect(code.status).to_contain_text("Claude Code is waiting")
        page = code.open_review()
        page.locator("p strong").dblclick()
        page.locator("#remark").click()
        code.type("a day will do")
        code.press("Enter")
        expect(page.locator(".comment")).to_contain_text("Comment on “week”")
        assert "a day will do" in claude.hears()
        page.get_by_role("button", name="Request changes…").click()
        code.press("Enter")
        on_disk(Path(path), "): see the comments")

        claude.use("Read", file_path=path)
        claude.use("Edit", file_path=path, old_string="**week**", new_string="**day**")
        thread = "**Comment** on “week”: a day will do"
        claude.use("Edit", file_path=path, old_string=f"❗ {thread}", new_string=f"✅ {thread}\n>\n> **Reply:** Done.")
        claude.begin("ExitPlanMode")
        expect(page.locator(".comment.settled")).to_be_visible()
        expect(page.locator(".turn")).to_contain_text("Your turn: approve")
        page.get_by_role("button", name="Next change").click()
        changed = page.locator(".change:focus")
        assert [changed.locator(tag).inner_text() for tag in ("del", "ins")] == ["week", "day"]
        time.sleep(READING_SECONDS)
        page.get_by_role("button", name="Approve").click()
        assert "approved your plan" in claude.hears()


def test_the_review_by_keyboard_keeps_its_place_and_words_through_writes_and_a_reload(code):
    filler = "".join(f"Paragraph {number}.\n\n" for number in range(60))
    path = code.open_plan(f"# Long\n\n{filler}{fork(1)}{fork(2)}")
    page = code.open_review()
    page.locator(".card .name").click()
    code.press("o", "Shift+Tab", "Enter")
    on_disk(path, "**B.** The second way.\n\n*Settled")
    expect(page.locator(".fork.settled:not([open])")).to_contain_text("B: The second way.")
    code.press("o")
    code.type("half a")
    box = page.locator(".fork.open textarea")
    place = box.bounding_box()["y"]
    path.write_text(text_of(path).replace("Paragraph 1.", filler).replace("2. Question 2?", "3. Question 2?"), "utf-8")
    expect(page.locator(".fork.open")).to_contain_text("3. Question 2?")
    code.type(" thought")
    expect(box).to_have_value("half a thought")
    assert box.bounding_box()["y"] == pytest.approx(place, abs=2)

    with code.page.expect_navigation():
        code.command("Developer: Reload Window")
    expect(box).to_have_value("half a thought")
    expect(box).to_be_in_viewport()
    box.press("Enter")
    on_disk(path, "#### Input\n\nhalf a thought\n")
    code.press("Escape", "k", "c")
    code.type("And here?")
    code.press("Enter")
    on_disk(path, "**Comment:** And here?")


def test_writing_in_the_review_never_presses_a_button_and_is_never_lost(code):
    path = code.open_plan(f"# Plan\n\n{fork(1)}")
    page = code.open_review()
    page.locator(".fork.open textarea").click()
    code.type("B, but wait until we")
    workdoc("answer", path, "1", "B")
    workdoc("pass", path, "--backend", "rules")
    box = page.locator(".held textarea")
    expect(box).to_be_focused()
    code.type(" have a backup")
    expect(box).to_have_value("B, but wait until we have a backup")
    page.get_by_role("button", name="Approve").click()
    code.expect_notification("These words are not sent.")

    code.command("View: Close All Editors")
    expect(code.tab).to_have_count(0)
    code.command("View: Reopen Closed Editor")
    expect(box).to_be_visible()
    expect(box).to_have_value("B, but wait until we have a backup")
    path.write_text(text_of(path).replace("# Plan", "# Renamed") + fork(2), "utf-8")
    expect(page.locator(".fork.open")).to_be_visible()
    page.get_by_role("button", name="Send as a comment").click()
    on_disk(path, "Question 1?\n\n> ❗ **Comment:** B, but wait until we have a backup")
    page.locator(".card .name").click()
    code.type("no cloud")
    expect(page.locator("#composer textarea")).to_have_value("no cloud")
    page.get_by_role("button", name="Cancel").click()
    code.press("Shift+C")
    code.type("an we wait?")
    expect(page.locator("#composer textarea")).to_have_value("Can we wait?")
    page.get_by_role("button", name="Cancel").click()
    page.locator(".card .name").click()
    code.type("could we wait?")
    expect(page.locator("#composer textarea")).to_have_value("could we wait?")
    page.get_by_role("button", name="Cancel").click()
    plan = parse(text_of(path))
    assert (plan.forks[1].state, plan.work.approvals) == ("open", [])


def test_the_review_shows_markup_as_text_and_each_kind_of_evidence_apart(code):
    markup = "[a](command:b) ![c](http://127.0.0.1:9/d.png) <img src=e.png> <script>f()</script> <http://127.0.0.1:9/g>"
    run = "  - Evidence: {}, `true`, 2030-01-01 09:00 UTC{}\n"
    evidence = [run.format("failed", ""), "", run.format("passed", ", tree 5f0c")]
    steps = "- [x] 1. Part\n  - Evidence: passed: it fits\n"
    steps += "".join(f"- [x] {n}. Part\n  - Verify: `true`\n{each}" for n, each in enumerate(evidence, 2))
    code.open_plan(
        f"# {markup}\n\n{markup}\n\n<div onclick=h()>i</div>\n\n## Steps\n\n{steps}\n{fork(1, title=markup)}"
    )
    code.chord("v")
    page = code.review
    expect(page.locator(".step .badge")).to_have_text(["✓ Passed", "✗ Failed", "? No evidence", "↻ Out of date"])
    expect(page).to_contain_text("<script>f()</script>")
    expect(page.locator("main").locator("a[href^=command], img, script, [onclick]")).to_have_count(0)
    code.line("script").first.click()
    code.press("ControlOrMeta+End")
    code.type("Typed beside it")
    expect(page).to_contain_text("Typed beside it")
