"""VS Code beside an agent: outside writes, and what a new user tries. One window serves all."""

import json
import re
import shutil
import subprocess
import time

import mistune
import psutil
import pytest
from playwright.sync_api import expect

from support import fork, program, workdoc
from support.code_server import open_vscode
from support.vscode import GatedAgent, on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

SETTLE = {"op": "settle", "fork": 1, "resolution": "Slowly."}
STEPS = "# Work\n\n## Steps\n\nApproval gate: before step 2\n\n- [ ] 1. Saw\n  - Verify: `{}`\n- [ ] 2. Glue\n"
TAGGED = "# Questions\n\n## Question 1\nWhich store?\n\nA) Disk\nB) Memory\nX) Other (please describe)\n\n[Answer]:\n"


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    return GatedAgent(tmp_path_factory.mktemp("agent"))


@pytest.fixture(scope="module")
def window(tmp_path_factory, gated):
    """Its project has a plan in a folder that git ignores, and its first save has a question that nobody answers."""
    folder = tmp_path_factory.mktemp("daily")
    files = {
        "home/.config/workdoc/config.toml": f'[agent]\nbackend = "command"\ncommand = {json.dumps(gated.command)}\n',
        "home/.gitconfig": "[user]\nname = Ada\n",
        "project/.gitignore": ".claude/\n.cursor/\n",
        "project/.cursor/plans/a-quiet.plan.md": "# Quiet\n\n- [ ] Rest\n",
        "project/.cursor/plans/z-asking.plan.md": "# Asking\n\n## Open questions\n\n- Which region?\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run([program("git"), "init", "-q"], cwd=folder / "project", check=True)
    with open_vscode(folder, settings={"chat.disableAIFeatures": False}) as window:
        (window.bin / "git").symlink_to(program("git"))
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


def open_at(code, name, text):
    path = code.project / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    code.open(path)
    expect(code.status).to_be_visible()
    return path


def expect_input(code, path, number):
    def is_there():
        plan = parse(text_of(path))
        if not plan.forks:  # It is being saved.
            return False
        line = plan.forks[number - 1].cursor(plan).line + 1
        return f"Ln {line}," in code.page.locator('[id="status.editor.selection"]').inner_text()

    until(is_there)


def next_input(code, path, number):
    code.chord("n")
    expect_input(code, path, number)
    code.expect_dirty(False)


def side_bar(code):
    code.command("Workdoc: Focus on Plans View")


def test_a_new_window_lists_plans_that_git_ignores_with_a_badge(window):
    expect(window.page.locator(".activitybar .badge[aria-label^=Workdoc]")).to_have_text("1")
    side_bar(window)
    expect(window.row(".plan.md")).to_have_text([re.compile("^Asking"), re.compile("^Quiet")])
    shutil.rmtree(window.project / ".cursor")
    expect(window.row(".plan.md")).to_have_count(0)


def test_rules_go_on_while_the_consent_question_is_ignored(code, agent):
    path = code.open_plan(fork(1) + fork(2) + fork(3))
    for number, words in ((1, "slowly"), (2, "A"), (3, "B")):
        next_input(code, path, number)
        code.type(words)
        expect(code.line(re.compile(f"^{words}$"))).to_be_visible()
        code.save()
        on_disk(path, f"✅ {number}." if number > 1 else words)
        code.expect_dirty(False)
    assert not agent.calls(path)
    agent.release(SETTLE)
    code.page.locator('[id="workdoc.workdoc.consent"]').click()
    code.choose(path.name, "Send")
    on_disk(path, "Slowly.")
    expect(code.page.locator('[id="workdoc.workdoc.consent"]')).to_be_hidden()


def test_an_outside_write_joins_unsaved_typing_and_the_save_asks_nothing(code):
    path = code.open_plan(fork(1))
    next_input(code, path, 1)
    code.type("half a")
    code.expect_dirty()
    workdoc(
        "apply", path, stdin=json.dumps({"operations": [{"op": "ask", "title": "What else?", "options": ["X", "Y"]}]})
    )
    expect(code.line("What else?")).to_be_visible()
    code.type(" thought")
    expect(code.status).to_have_text("1 open · 1 answered")
    code.save()
    on_disk(path, "half a thought")
    assert "What else?" in text_of(path)


def test_a_letter_chooses_its_option_and_typing_ahead_goes_to_the_next_fork(code):
    three = fork(1).replace("The second way.", "A cache.\n- **C.** None.")
    path = code.open_plan(three + fork(2) + fork(3))
    code.press("Alt+j", "c", "Shift+C", "Enter")
    on_disk(path, "**C.** None.\n\n*Settled")
    expect(code.status).to_have_text("2 open")
    expect_input(code, path, 2)
    server = psutil.Process(code.servers()[0]["pid"])
    server.suspend()
    try:
        code.chord("a")
        code.page.wait_for_timeout(4000)  # Nothing shows that the extension has the key.
        code.type("my own")
    finally:
        server.resume()
    code.type(" words")
    expect(code.line("my own words")).to_be_visible()
    expect(code.line("I agree.")).to_be_visible()
    code.save()
    on_disk(path, "my own words")
    assert [each.answer.text for each in parse(text_of(path)).forks] == ["C", "I agree.", "my own words"]


def test_a_sentence_typed_in_an_input_is_a_paragraph_to_any_viewer(code):
    path = code.open_plan(fork(1))
    next_input(code, path, 1)
    code.type("Whichever is cheaper")
    expect(code.status).to_have_text("1 answered")
    code.save()
    on_disk(path, "cheaper")
    assert "<p>Whichever is cheaper</p>" in mistune.html(text_of(path))


@pytest.mark.parametrize("way", ["row", "lens", "key"])
def test_the_cursor_is_where_another_tools_answer_goes(code, way):
    text = TAGGED if way == "row" else "# Cache\n\n## Open questions\n\n- Which store?\n"
    path = open_at(code, f"{'aidlc-docs' if way == 'row' else 'plans'}/{way}.md", text)
    if way == "row":
        side_bar(code)
        code.row("Which store?").click()
    elif way == "lens":
        code.press_lens("Add a place for the answer")
    else:
        code.chord("n")
    if way == "key":
        code.answer("Which store?", "B")
    else:
        code.expect_line(10 if way == "row" else 6)
        code.expect_dirty(way == "lens")  # The lens leaves saving to the person.
        code.type("B")
        code.save()
    on_disk(path, "[Answer]: B\n" if way == "row" else "- Which store?\n  - **Answer:** B\n")
    path.unlink()


def test_other_leaves_a_place_to_describe_it(code):
    path = open_at(code, "aidlc-docs/other.md", TAGGED)
    code.press_lens("X: Other")
    code.expect_line(10)
    expect(code.status).to_have_text("1 open")
    code.type("a tape")
    code.save()
    on_disk(path, "[Answer]: X: a tape\n")


def test_an_answer_is_not_sent_to_a_marker_whose_sentence_has_changed(code):
    text = "# Feature Specification: Photos\n\n## Requirements\n\n- Keep photos for [NEEDS CLARIFICATION: how long?]\n"
    path = open_at(code, "specs/002-photos/spec.md", text)
    code.chord("n")
    expect(code.page.locator(".quick-input-title")).to_contain_text("how long?")
    code.type("30 days")
    path.write_text(changed := text.replace("Keep photos", "Lock accounts"), "utf-8")
    expect(code.line("Lock accounts")).to_be_visible()
    time.sleep(READING_SECONDS)
    code.press("Enter")
    code.expect_notification("not sent “30 days”")
    assert text_of(path) == changed
    path.unlink()


def test_an_old_clarification_does_not_answer_a_new_marker_in_its_words(code):
    text = "# Feature Specification: Bans\n\n## Clarifications\n\n- Q: how long? → A: a day\n\n## Requirements\n\n"
    path = open_at(code, "specs/003-bans/spec.md", text + "- Keep photos for a day\n")
    path.write_text(text_of(path) + "- Lock accounts for [NEEDS CLARIFICATION: how long?]\n", "utf-8")
    on_disk(path, "**Reply:** This question was changed")
    assert "Lock accounts for [NEEDS" in text_of(path)
    path.unlink()


def test_two_markers_on_one_line_have_a_row_and_a_lens_each(code):
    line = "- By [NEEDS CLARIFICATION: which method?] for [NEEDS CLARIFICATION: how long?]"
    path = open_at(code, "specs/001-login/spec.md", f"# Feature Specification: Login\n\n## Requirements\n\n{line}\n")
    for title in ("which method?", "how long?"):
        expect(code.lens(title)).to_have_count(1)
    side_bar(code)  # Only now, since an editor without the focus asks for no lenses.
    for title in ("which method?", "how long?"):
        expect(code.row(title)).to_have_count(1)
    code.press_lens("how long?")
    code.expect_line(7)
    code.type("a day")
    code.press_lens("Use the answer to “how long?”")
    expect(code.line("which method?] for a day")).to_be_visible()
    code.save()
    path.unlink()


def test_our_edits_reach_the_disk_and_a_failed_check_shows(code):
    path = code.open_plan(STEPS.format("echo first; echo second; false"))
    code.press_lens("Start")
    on_disk(path, "[/] 1.")
    code.press_lens("Approve")
    code.approve_terms("Step 2 has no check.")
    on_disk(path, "Approved by Ada")
    code.press_lens("Mark done")
    on_disk(path, "[x] 1.")
    code.press_lens("Verify")
    code.choose("$ echo first", "Run")
    on_disk(path, "Evidence: failed")
    code.choose("Step 1 failed", "Show Output")
    expect(code.page.locator(".panel .view-line", has_text=re.compile("^second$"))).to_be_visible()
    code.press("ControlOrMeta+j")
    side_bar(code)
    expect(code.row("1. Saw")).to_contain_text("check failed")
    expect(code.row("1. Saw").locator(".codicon-error")).to_be_visible()
    expect(code.row("0 of 2 done")).to_be_visible()
    expect(code.row(path.name)).to_contain_text("approved")


def test_the_verdict_lenses_ask_why_unless_comments_say(code):
    path = code.open_plan(STEPS.format("true"))
    code.press_lens("Request changes")
    code.answer("What should change?", "Less glue", key="Escape")
    code.press_lens("Reject")
    code.answer("Why?", "Too late")
    on_disk(path, "Too late")
    expect(code.status).to_have_text("Rejected")
    assert "Changes requested" not in text_of(path)
    workdoc("comment", path, "Less glue", "--on", "Glue")
    expect(code.line("Less glue")).to_be_visible()
    code.press_lens("Request changes")
    code.answer("What should change?", "")
    on_disk(path, "): see the comments")


def test_rows_and_findings_follow_the_disk(code):
    path = open_at(code, "my café.workdoc.md", "## Steps\n\n- [ ] 1. Edit `src/new.py`\n  - Verify: `true`\n")
    side_bar(code)
    expect(code.row("my café")).to_have_text("my café.workdoc.md")
    expect(code.editor.locator(".squiggly-warning")).to_have_count(1)
    (code.project / "src").mkdir()
    (code.project / "src/new.py").touch()
    expect(code.editor.locator(".squiggly-warning")).to_have_count(0)
    settings = code.project / ".workdoc.toml"
    settings.write_text('exclude = ["my*"]\n')
    expect(code.status).to_be_hidden()
    expect(code.row("café")).to_have_count(0)
    settings.unlink()
    expect(code.row("café")).to_have_count(1)
    moved = path.rename(code.project / "renamed.workdoc.md")
    expect(code.row("renamed")).to_have_count(1)
    expect(code.row("café")).to_have_count(0)
    moved.unlink()
    expect(code.row("renamed")).to_have_count(0)


def test_a_task_is_kept_when_the_model_fails_or_the_name_is_taken(code, agent):
    (code.project / "use-e-g-redis.workdoc.md").write_text("# Taken\n")
    agent.release()
    code.command("Workdoc: New Workdoc...")
    code.answer("What is the task?", "Use e.g. Redis")
    code.expect_notification("drafted nothing", "Retry")
    agent.release({"op": "ask", "title": "Which store?", "options": ["Disk.", "Memory."]})
    code.command("Workdoc: New Workdoc...")
    expect(code.page.locator(".quick-input-widget input")).to_have_value("Use e.g. Redis")
    code.press("Enter")
    on_disk(code.project / "use-e-g-redis-2.workdoc.md", "# Use e.g. Redis\n")
    expect(code.tab).to_contain_text("use-e-g-redis-2.workdoc.md")


def test_enter_after_a_whole_reference_is_a_new_line(code):
    code.open_plan(fork(1) + fork(2) + fork(12))
    code.press("ControlOrMeta+End")
    code.type("As in #")
    expect(code.page.locator(".suggest-widget.visible")).to_be_visible()
    code.type("1")
    expect(code.page.locator(".suggest-widget.visible")).to_have_count(0)
    code.press("Enter")
    code.type("more")
    expect(code.line(re.compile(r"^As.in.#1$"))).to_be_visible()


def test_agent_mode_is_offered_the_mcp_server(code):
    code.command("MCP: List Servers")
    expect(code.page.locator(".quick-input-list")).to_contain_text("workdoc")
