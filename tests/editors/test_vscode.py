"""The packaged extension in code-server. The tests share one window, each with a plan of its own."""

import json

import pytest
from playwright.sync_api import expect

from support import EXAMPLES, fork
from support.code_server import open_vscode
from support.hurry import forks_in, stopped_server
from support.vscode import GatedAgent, on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(600)]

SETTLE = {"op": "settle", "fork": 1, "choice": "B", "resolution": "The second way, for now."}
WORK = (EXAMPLES / "rate-limit.plan.md").read_text("utf-8")


def plan(*forks):
    return "# A plan\n\n" + "".join(forks)


def answer_line(path, number):
    lines = text_of(path).splitlines()
    return [index + 2 for index, line in enumerate(lines) if line == "#### Input"][number - 1]


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    return GatedAgent(tmp_path_factory.mktemp("agent"))


@pytest.fixture(scope="module")
def window(tmp_path_factory, gated):
    """config.toml names the gated agent, and the workspace's settings try to undo that. The first save asks."""
    folder = tmp_path_factory.mktemp("vscode")
    files = {
        "home/.config/workdoc/config.toml": f'[agent]\nbackend = "command"\ncommand = {json.dumps(gated.command)}\n',
        "project/.vscode/settings.json": json.dumps(
            {"workdoc.server.path": "/missing", "workdoc.agent.onSave": "off", "workdoc.agent.backend": "rules"}
        ),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)
    with open_vscode(folder, settings={"files.trimTrailingWhitespace": True}) as window:
        path = window.open_plan(plan(fork(1)))
        window.next_input(answer_line(path, 1))
        window.type("The later one")
        window.save()
        gated.release(SETTLE)
        window.choose(path.name, "Send")
        on_disk(path, "✅")
        yield window


@pytest.fixture
def agent(gated):
    gated.reset()
    yield gated
    gated.release()


@pytest.fixture
def code(window, agent):
    window.reset()
    return window


def test_outline_diagnostic_jump_type_code_action_save(code):
    path = code.open_plan(plan(fork(1), fork(2)))
    expect(code.editor.locator(".squiggly-warning")).to_have_count(2)
    code.command("Go to Symbol in Editor...")
    expect(code.page.locator(".quick-input-list")).to_contain_text("Input · 2. Question 2?")
    code.press("Escape")

    code.next_input(answer_line(path, 1))
    code.type("Whichever is cheaper")
    expect(code.editor.locator(".squiggly-warning")).to_have_count(1)
    code.quick_fix("Mark resolved")
    expect(code.status).to_have_text("1 open")
    code.save()
    on_disk(path, "### ✅ 1.")
    assert "Whichever is cheaper" in text_of(path)


def test_a_save_settles_on_disk_and_one_undo_takes_the_pass_back(code, agent):
    path = code.open_plan(plan(fork(1), fork(2)))
    code.next_input(answer_line(path, 1))
    code.type("The later one")
    code.save()
    on_disk(path, "The later one")
    answered = text_of(path)
    agent.release(SETTLE)
    on_disk(path, "The second way, for now.")
    code.expect_dirty(False)
    assert "### ✅ 1." in text_of(path)

    code.chord("d")
    expect(code.tab).to_contain_text("(last pass)")
    expect(code.page.locator(".monaco-diff-editor .line-insert").first).to_be_attached()
    code.open(path)
    assert agent.calls(path) == 1

    code.press("ControlOrMeta+z")
    expect(code.status).to_have_text("1 open · 1 answered")
    code.save()
    until(lambda: text_of(path) == answered)


def test_typing_during_a_slow_pass_survives(code, agent):
    path = code.open_plan(plan(fork(1, "The later one"), fork(2)))
    code.command("Explorer: Focus on Outline View")
    expect(code.row("❗ 1. Question 1?").first).to_be_visible()
    code.open(path)
    code.chord("Enter")
    expect(code.status.locator(".codicon-modifier-spin")).to_be_visible()
    expect(code.row("working")).to_contain_text("1. Question 1?")

    code.next_input(answer_line(path, 2))
    code.type("Typed during")
    agent.release(SETTLE)
    code.type(" the pass")
    expect(code.line("The second way, for now.")).to_be_visible()
    expect(code.status.locator(".codicon-modifier-spin")).to_have_count(0)
    expect(code.row("working")).to_have_count(0)
    code.expect_dirty()
    assert "✅" not in text_of(path)
    code.save()
    on_disk(path, "### ✅ 1.")
    on_disk(path, "#### Input\nTyped during the pass\n")


def test_autosave_starts_no_pass_by_default(code, agent):
    path = code.open_plan(plan(fork(1), fork(2)))
    code.command("File: Toggle Auto Save")
    try:
        code.next_input(answer_line(path, 1))
        code.type("The later one")
        on_disk(path, "The later one")
        code.expect_dirty(False)
        # The server takes messages in order: had the save started a pass, this would find it.
        code.chord("n")
        code.expect_line(answer_line(path, 2))
        code.chord("x")
        expect(code.page.locator(".statusbar")).to_contain_text("No pass is running.")
        assert agent.calls(path) == 0
    finally:
        code.command("File: Toggle Auto Save")
    until(lambda: '"files.autoSave": "afterDelay"' not in (code.folder / "data/User/settings.json").read_text())


def test_our_save_starts_no_pass_though_the_text_changed_on_its_way(code, agent):
    path = code.open_plan(plan("Trim this   \n\n", fork(1, "The later one"), fork(2), fork(3)))
    code.line("Question 3").click()
    code.lens("Accept").last.click()
    on_disk(path, "Trim this\n")
    code.expect_dirty(False)
    code.chord("x")
    expect(code.page.locator(".statusbar")).to_contain_text("No pass is running.")
    assert agent.calls(path) == 0


def test_no_pass_reads_words_that_a_save_caught_astray(code, agent):
    (path := code.project / "astray.workdoc.md").write_text(plan(fork(1, "The later one"), fork(2)), "utf-8")
    code.show_plans(path)
    with stopped_server(code):
        code.open(path)
        code.chord("n")
        code.type("strayed")
        code.save()
        on_disk(path, "strayed# ")
    until(lambda: agent.calls(path))
    assert forks_in(path)[1].answer.text == "strayed"
    assert "strayed# " not in agent.prompts()


def test_a_pass_is_cancelled_by_its_key(code, agent):
    path = code.open_plan(plan(fork(1, "The later one")))
    code.chord("Enter")
    until(lambda: agent.calls(path))
    code.chord("x")
    code.expect_notification("The pass was cancelled.")
    code.expect_dirty(False)


def test_what_a_pass_left_waiting_is_named_with_retry(code, agent):
    path = code.open_plan(fork(1, "slowly"))
    agent.release()
    code.chord("Enter")
    code.expect_notification("Fork 1 still waits for a pass.", "Retry")
    code.command("Notifications: Clear All Notifications")
    code.open(path)
    code.save()
    # The list may still draw the one that was cleared, whose button does nothing.
    expect(code.page.locator(".notification-toast", has_text="Fork 1 still waits")).to_be_visible()
    agent.release(SETTLE, {"op": "ask", "title": "What else?", "options": ["X", "Y"]})
    code.choose("Fork 1 still waits for a pass.", "Retry")
    code.choose("Opened fork 2", "Go to fork 2")
    on_disk(path, "What else?")
    written = parse(text_of(path))
    code.expect_line(written.forks[1].cursor(written).line + 1)
    assert agent.calls(path) == 2


def test_ten_forks_from_the_keyboard(code):
    path = code.open_plan(plan(*map(fork, range(1, 11))))
    code.chord("p")
    code.expect_line(answer_line(path, 10))
    code.press("Alt+j", "c", "b", "Enter")
    code.expect_line(answer_line(path, 1))
    for _ in range(9):
        code.chord("a")
    expect(code.status).to_have_text("10 settled")


def test_a_save_that_waits_too_long_for_our_keys_still_counts_as_the_persons(code, agent):
    path = code.open_plan(plan(fork(1), fork(2), fork(3)))
    code.next_input(answer_line(path, 1))
    code.chord("a")
    on_disk(path, "I agree.")
    code.type("The later one")
    code.chord("n")
    with stopped_server(code):
        code.chord("a")
        code.press("ControlOrMeta+z")  # It waits for the server, and the save waits for it.
        code.save()
        on_disk(path, "The later one")
    until(lambda: agent.calls(path))


def test_resolve_and_fold(code):
    path = code.open_plan(plan(fork(1, "Mine"), fork(2)))
    code.line("Mine").click()
    code.chord("r")
    expect(code.status).to_have_text("1 open")
    code.chord("f")
    expect(code.line("Mine")).to_have_count(0)
    expect(code.line("Recommendation")).to_have_count(1)
    expect(code.tab).to_contain_text(path.name)


def test_the_side_bar_and_status_bar_lead_to_inputs(code):
    other = code.project / "other.workdoc.md"
    other.write_text(plan(fork(1, "B"), fork(2, title="Run $(zap) or <b>not</b>?")), "utf-8")
    path = code.open_plan(plan(fork(1), fork(2)))
    expect(code.editor.locator(".view-overlays [class*=TextEditorDecorationType]")).to_have_count(2)
    code.status.click()
    code.expect_line(answer_line(path, 1))
    code.type("B")
    expect(code.editor.locator(".view-overlays [class*=TextEditorDecorationType]")).to_have_count(1)

    expect(code.page.locator(".activitybar .badge[aria-label^=Workdoc]")).to_have_text("2")
    code.show_plans(path)
    code.row("2. Run $(zap) or").click()
    expect(code.tab).to_contain_text(other.name)
    code.expect_line(answer_line(other, 2))


def test_a_message_keeps_a_plans_link_as_text(code, agent):
    code.open_plan(plan(fork(1, "The later one")))
    agent.release({**SETTLE, "fork": "[a](command:b)"})
    code.chord("Enter")
    message = code.expect_notification("(command:b)")
    expect(message.locator(".notification-list-item-message a")).to_have_count(0)


def test_approve_then_start_verify_and_finish_a_step(code):
    path = code.open_plan(WORK.replace("test -f src/limiter.py", "echo ran > verified.txt"))
    code.show_plans(path)
    code.row("Approve the plan").click()
    code.expect_line(WORK.splitlines().index("Approval gate: before step 2") + 1)
    code.command("Workdoc: Approve Plan")
    code.approve_terms("$ echo ran > verified.txt")
    on_disk(path, "Approved by")
    expect(code.row("Needs you")).to_have_count(0)

    step = code.row("1. Create")
    expect(step).to_contain_text("pending")
    step.click()
    code.expect_line(WORK.splitlines().index("## Steps") + 3)
    code.command("Workdoc: Start Step")
    expect(step).to_contain_text("in progress")
    code.command("Workdoc: Mark Step Done")
    expect(code.row("Steps")).to_contain_text("1 of 2 done")
    code.command("Workdoc: Verify Step...")
    question = "$ echo ran > verified.txt"
    code.expect_notification(question)
    assert not (code.project / "verified.txt").exists()
    code.choose(question, "Run")
    expect(code.line("Evidence: passed")).to_be_visible()
    code.open(path)
    code.save()
    on_disk(path, "- [x] 1.")


def test_changes_and_reject_ask_why(code):
    path = code.open_plan(WORK)
    code.command("Workdoc: Reject Plan...")
    code.answer("Why?", "Never mind", key="Escape")
    code.command("Workdoc: Request Changes...")
    code.answer("What should change?", "Skip step 2")
    on_disk(path, "): Skip step 2")
    assert "Rejected" not in text_of(path)
    code.command("Workdoc: Reject Plan...")
    code.answer("Why?", "Too late")
    on_disk(path, "): Too late")
    assert "Rejected by" in text_of(path)


def test_other_markdown_is_left_alone(code):
    code.open_plan(plan(fork(1)))
    notes = code.project / "notes.md"
    notes.write_text("# Notes\n")
    code.open(notes)
    expect(code.status).to_be_hidden()
    code.chord("n")
    expect(code.line("n# Notes")).to_be_visible()


def test_new_workdoc(code, agent):
    question = {"title": "Which store?", "description": "", "options": ["Disk.", "Memory."]}
    agent.release({"op": "ask", **question, "recommendation": {"choice": "A", "reason": "It lasts."}})
    code.command("Workdoc: New Workdoc...")
    code.answer("What is the task?", "Cache the reports")
    expect(code.tab).to_contain_text("cache-the-reports")
    expect(code.line("Which store?")).to_be_visible()


def test_a_stored_key_reaches_the_server_until_it_is_forgotten(code):
    def keys():
        return [server["environ"].get("ANTHROPIC_API_KEY") for server in code.servers()]

    code.open_plan(plan(fork(1)))
    code.command("Workdoc: Set Anthropic API Key...")
    code.answer("Anthropic API key", "not-a-real-key")
    until(lambda: keys() == ["not-a-real-key"])
    code.command("Workdoc: Forget Anthropic API Key")
    until(lambda: keys() == [None])
    expect(code.status).to_be_visible()


def test_one_key_comments_and_a_save_revises(code, agent):
    path = code.open_plan(plan("Files are kept for a week\n\n", fork(1)))
    code.line("Files are kept").click()
    code.press("End", "Control+Shift+ArrowLeft")
    code.chord("m")
    code.answer("Comment on “week”", "a day will do")
    on_disk(path, "> ❗ **Comment** on “week”: a day will do\n")
    code.expect_dirty(False)
    until(lambda: code.save() or agent.calls(path))
    [comment] = parse(text_of(path)).comments
    revise = {"op": "revise", "for": comment.ref, "old": "a week", "new": "a day"}
    agent.release(revise, {"op": "respond", "comment": comment.ref, "text": "Done.", "close": True})
    on_disk(path, "kept for a day\n\n> ✅")
    agent.reset()
    code.command("Workdoc: Review: Find Hidden Decisions")
    agent.release({"op": "ask", "title": "Who pays?", "options": ["We.", "They."], "recommendation": "A"})
    on_disk(path, "2. Who pays?")
    code.command("Workdoc: Accept All Remaining Recommendations")
    code.expect_dirty()
    code.save()
    on_disk(path, "✅ 2. Who pays?")
