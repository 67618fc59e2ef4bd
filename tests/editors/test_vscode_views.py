"""What VS Code shows is true. One window serves all, and its model is the loopback API."""

import os
import re
import shlex

import pytest
from playwright.sync_api import expect

from support import WORKDOC, fork, workdoc
from support.code_server import open_vscode
from support.history import DECISION, plan
from support.messages_api import KEY, failure, messages_api, submit
from support.views import CHECKPOINT, DRAFT, PRESENTED, apply, presenting, revise_then_talk
from support.vscode import on_disk
from support.waiting import text_of, until

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(600)]


@pytest.fixture(scope="module")
def api():
    with messages_api() as api:
        yield api


@pytest.fixture(scope="module")
def window(tmp_path_factory, api):
    with open_vscode(tmp_path_factory.mktemp("views")) as window:
        server = window.folder / "server"
        address = f"ANTHROPIC_BASE_URL=http://{api.host} no_proxy='*' ANTHROPIC_API_KEY=${{ANTHROPIC_API_KEY:-{KEY}}}"
        server.write_text(f'#!/bin/sh\n{address} exec {shlex.quote(WORKDOC)} "$@"\n')
        server.chmod(0o755)
        window.configure({"workdoc.server.path": str(server)})
        window.open_plan(fork(1))
        until(lambda: any("ANTHROPIC_API_KEY" in each["environ"] for each in window.servers()))
        yield window


def side_bar(code):
    code.command("Workdoc: Focus on Plans View")


def test_marks_of_a_revision_outlast_replies_and_leave_out_answers(code):
    path = code.project / "revised.workdoc.md"
    path.write_text(DRAFT, "utf-8")
    revise_then_talk(path)
    code.open(path)
    expect(code.status).to_be_visible()
    page = code.open_review()
    expect(page).to_contain_text("It is internal.")
    expect(page.locator(".change ins")).to_have_text(["day."])
    expect(page).to_contain_text("1 change since the draft")
    assert workdoc("changes", path).stdout.startswith("1 change since the draft.")
    page.get_by_role("button", name="Approve").click()
    expect(page).to_contain_text("No changes to the plan since the approval")


def test_a_deleted_plan_leaves_problems_until_it_is_back(code):
    text = fork(1) + fork(1)
    path, problems = code.open_plan(text), code.page.locator('[id="status.problems"] a')
    expect(problems).to_have_attribute("aria-label", re.compile("Errors|Warnings"))
    path.unlink()
    expect(problems).to_have_attribute("aria-label", re.compile("No Problems"))
    path.write_text(text, "utf-8")
    expect(problems).to_have_attribute("aria-label", re.compile("Errors|Warnings"))


def test_a_folded_plan_shows_a_new_question(code):
    path = code.open_plan(f"# Quiet\n\n{fork(1, 'B', marker='✅', resolution='**B.** The second way.')}")
    side_bar(code)
    row = code.row(path.name)
    expect(row).to_have_attribute("aria-expanded", "false")
    apply(path, {"op": "ask", "title": "Which region?", "options": ["X", "Y"]})
    expect(code.row("Which region?")).to_be_visible()
    row.locator(".monaco-tl-twistie").click()
    expect(row).to_have_attribute("aria-expanded", "false")
    path.write_text(text_of(path).replace("# Quiet", "# Renamed"), "utf-8")
    expect(row).to_contain_text("Renamed")
    expect(row).to_have_attribute("aria-expanded", "false")
    apply(path, {"op": "ask", "title": "Which zone?", "options": ["X", "Y"]})
    expect(code.row("Which zone?")).to_be_visible()


def test_a_checkpoint_needs_the_person_once_the_work_is_done(code):
    path = code.open_plan(CHECKPOINT)
    side_bar(code)
    expect(code.row("1. Saw")).to_be_visible()
    expect(code.row("Needs you")).to_have_count(0)
    workdoc("step", path, 1, "done", "--evidence", "It is in two.", "--passed")
    expect(code.row("Checkpoint: It looks right")).to_be_visible()


def test_the_hint_after_the_last_answer_says_whose_turn_it_is_now(code):
    path = code.open_plan(f"{fork(1)}## Steps\n\nApproval gate: before step 1\n\n- [ ] 1. Saw\n")
    hint = code.page.locator(".statusbar-item", has_text="No Input is waiting")
    code.chord("a")
    assert "Your turn: approve" in hint.inner_text()
    on_disk(path, "✅ 1.")


def test_a_plan_that_plan_mode_presents_is_the_persons_turn(code):
    path = code.open_plan(PRESENTED)
    side_bar(code)
    home = code.folder / "home"
    with presenting(path, os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}):
        expect(code.status).to_have_text("Your turn: approve · Claude Code is waiting")
        expect(code.row("Approve the plan")).to_be_visible()
        expect(code.open_review().locator(".turn")).to_contain_text("Your turn: approve")
        assert "waits for you" in workdoc("status", path).stdout
        assert "Needs you: Approve the plan" in workdoc("show", path).stdout
    expect(code.row("Approve the plan")).to_have_count(0)
    expect(code.review.locator(".turn")).to_contain_text("The agent’s turn: work")


def test_while_consent_is_asked_nothing_says_that_a_model_is_missing(code):
    path = code.open_plan(fork(1, "slowly") + fork(2, "B"))
    code.save()
    on_disk(path, "✅ 2.")
    said = code.expect_notification("Settled 2.").inner_text()
    assert "Fork 1 waits for your consent" in said
    assert not re.search("needs? a model|ANTHROPIC_API_KEY", said)


def test_a_rejected_key_offers_to_set_one(code, api):
    api.play(failure(401, "authentication_error"))
    path = code.open_plan(fork(1, "slowly"))
    code.chord("Enter")
    code.choose("rejected the API key", "Set API Key")
    code.answer("secret storage", "another-made-up-key")
    until(lambda: [each["environ"].get("ANTHROPIC_API_KEY") for each in code.servers()] == ["another-made-up-key"])
    api.play(submit({"op": "settle", "fork": 1, "resolution": "Slowly."}))
    expect(code.status).to_be_visible()
    code.command("Workdoc: Run Pass")
    on_disk(path, "Slowly.")


def test_why_lists_a_source_files_decisions_and_opens_their_plan(code):
    path, source = code.project / "queue.workdoc.md", code.project / "jobs.py"
    path.write_text(plan("Queue exports", "Where do jobs wait?", [DECISION, "In Redis."], "jobs.py"), "utf-8")
    source.write_text("table = 1\n")
    assert workdoc("accept", path).returncode == 0
    code.open(source)
    code.command("Workdoc: Why Is This Here?")
    expect(code.page.locator(".quick-input-list")).to_contain_text("Turned down: In Redis.")
    code.press("Enter")
    expect(code.line("Where do jobs wait?")).to_be_visible()
    code.expect_line(5)
