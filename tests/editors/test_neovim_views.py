"""What Neovim shows is true, and nothing takes the keyboard from a person who types."""

import json
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from support import fork, workdoc
from support.history import DECISION, decide_on_queue
from support.neovim import Neovim
from support.views import CHECKPOINT, DRAFT, PRESENTED, apply, presenting, revise_then_talk
from support.vscode import GatedAgent
from workdoc_lsp.store.settings import user_settings_path

GATED = "# Work\n\n## Steps\n\nApproval gate: before step 1\n\n- [ ] 1. Saw\n  - Verify: `touch ran`\n"
MARKS = """
    local found = {}
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      if not mark[4].invalid and vim.inspect(mark[4].virt_lines or mark[4].virt_text):find("Accept") then
        table.insert(found, vim.fn.getline(mark[2] + 1))
      end
    end
    return found
"""


@pytest.fixture
def editor(tmp_path):
    (tmp_path / ".git").mkdir()
    with Neovim(tmp_path) as editor:
        yield editor


@pytest.fixture
def open_plan(editor, tmp_path):
    def open_plan(text):
        path = tmp_path / "a.workdoc.md"
        path.write_text(text, "utf-8")
        editor.open(path)
        return path

    return open_plan


@pytest.fixture
def model(tmp_path_factory):
    model = GatedAgent(tmp_path_factory.mktemp("model"))
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text(f'[agent]\nbackend = "command"\ncommand = {json.dumps(model.command)}\n')
    model.release({"op": "settle", "fork": 1, "resolution": "Slowly."})
    return model


@contextmanager
def slow_server(editor):
    [server] = [each for each in psutil.Process(editor.nvim.funcs.getpid()).children() if "serve" in each.cmdline()]
    server.suspend()
    try:
        yield
    finally:
        server.resume()


def wait_for_offer(editor, part):
    """Fails at once if it comes as a prompt."""
    editor.wait(lambda: editor.nvim.funcs.getcmdtype() or any(part in each for each in editor.messages))
    assert editor.nvim.api.get_mode()["mode"] == "i"


def take_up(editor, command, keys):
    editor.nvim.input(f"<Esc>:Workdoc {command}<CR>")
    editor.wait_for_prompt()
    editor.nvim.input(f"{keys}<CR>")


def run_lens(editor, **arguments):
    command = {"title": "", "command": "workdoc.act", "arguments": [arguments]}
    editor.lua(
        "local c = ...; c.arguments[1].uri = vim.uri_from_bufnr(0); vim.lsp.get_clients()[1]:exec_cmd(c)", command
    )


def test_since_shows_a_revision_after_replies_and_no_answer(editor, open_plan):
    path = open_plan(DRAFT)
    revise_then_talk(path)
    editor.wait(lambda: "It is internal." in editor.text)
    editor.type("\\v")
    left, right = (window.buffer[:] for window in editor.nvim.current.tabpage.windows)
    differing = [pair for pair in zip(left, right, strict=True) if pair[0] != pair[1]]
    assert differing == [("Keep prices for a week.", "Keep prices for a day.")]


def test_a_deleted_plan_has_no_findings(editor, open_plan):
    path = open_plan(fork(1) + fork(1))
    editor.wait(lambda: editor.lua("return #vim.diagnostic.get(0) > 0"))
    path.unlink()
    editor.wait(lambda: editor.lua("return #vim.diagnostic.get(0) == 0"))


def test_a_checkpoint_is_listed_once_the_work_is_done(editor, open_plan):
    path = open_plan(CHECKPOINT)
    editor.type("\\l")
    editor.wait(lambda: editor.messages or editor.nvim.funcs.getqflist())
    assert editor.messages == ["Nothing waits for you."]
    assert "Human checkpoint" in workdoc("gate", path, "--done").stdout
    workdoc("step", path, 1, "done", "--evidence", "It is in two.", "--passed")
    editor.wait(lambda: editor.status == "Your turn: checkpoint")


def test_the_message_after_the_last_answer_says_whose_turn_it_is_now(editor, open_plan):
    open_plan(fork(1) + GATED.removeprefix("# Work\n\n"))
    editor.type("\\a")
    assert editor.wait_for_message("No Input waits") == "No Input waits for an answer. Your turn: approve."


def test_a_presented_plan_is_offered_without_a_prompt_and_is_the_persons_turn(editor, open_plan, tmp_path):
    open_plan(fork(1))
    path = tmp_path / "b.workdoc.md"
    path.write_text(PRESENTED, "utf-8")
    editor.type("\\nihalf a")
    with presenting(path):
        wait_for_offer(editor, "Claude Code presents “Cache”")
        editor.type(" thought")
        assert "\nhalf a thought\n" in editor.text
        take_up(editor, "respond", "1")
        editor.wait(lambda: editor.status == "Your turn: approve · Claude Code is waiting")


@pytest.mark.parametrize("command", ["consent", "respond"])
def test_consent_waits_for_a_command_and_no_model_is_said_to_be_missing(model, editor, open_plan, command):
    open_plan(fork(1, "slowly") + fork(2, "B") + fork(3))
    editor.type(":w<CR>ggO1")
    wait_for_offer(editor, ":Workdoc respond")
    editor.wait_for_message("Settled 2. Fork 1 waits for your consent")
    editor.type(" more<CR>")
    assert editor.text.startswith("1 more\n")
    assert not any("a model" in each for each in editor.messages)
    take_up(editor, command, "1")
    editor.wait(lambda: "Slowly." in editor.text)


def test_a_late_question_of_a_check_waits(editor, open_plan, tmp_path):
    open_plan(GATED)
    with slow_server(editor):
        editor.type("/Saw<CR>:Workdoc verify<CR>ggA 1")
    wait_for_offer(editor, "touch ran")
    take_up(editor, "respond", "1")
    editor.wait((tmp_path / "ran").exists)


def test_a_late_request_for_a_reason_waits(editor, open_plan):
    open_plan(GATED)
    with slow_server(editor):
        run_lens(editor, action="reject")
        editor.type("ggA")
    wait_for_offer(editor, "Why reject the plan?")
    take_up(editor, "respond", "Too late")
    editor.wait(lambda: "): Too late" in editor.text)


def test_a_late_jump_leaves_the_cursor_where_the_person_types(editor, open_plan):
    open_plan(f"# Plan\n\n{fork(1)}".replace("Input\n\n", "Input\n\n\n\n"))
    go = {"action": "go", "position": {"line": 2, "character": 0}}
    with slow_server(editor):
        run_lens(editor, **go)
        editor.type("ggA of")
    editor.wait(lambda: editor.row != 1 or editor.messages)
    editor.type(" mine<Esc>")
    assert editor.text.startswith("# Plan of mine\n")
    run_lens(editor, **go)
    editor.wait(lambda: editor.row > 10)


@pytest.mark.parametrize("are_on_for_all", [False, True])
def test_lenses_stay_on_their_lines(editor, open_plan, are_on_for_all):
    def below_lenses():
        editor.nvim.command("redraw")
        return [line[:5] for line in editor.lua(MARKS)]

    if are_on_for_all:
        editor.lua("vim.lsp.codelens.enable(true)")
    path = open_plan("# Plan\n\n" + "".join(map(fork, range(1, 6))))
    editor.wait(lambda: "Accept" in editor.screen)
    with slow_server(editor):
        editor.type("ggoone<CR>two<CR>three<Esc>")
        for number in range(1, 6):
            editor.type(f"/Question {number}<CR>zz")
            assert "Accept" in editor.screen
        assert below_lenses() == ["### ❗"] * 5
    apply(path, {"op": "note", "key": "goal", "text": "Fast."}, {"op": "ask", "title": "Why?", "options": ["X", "Y"]})
    editor.wait(lambda: "Fast." in editor.text and "Why?" in editor.text and below_lenses() == ["### ❗"] * 5)
    with slow_server(editor):
        editor.type("gg/Question 1<CR>dd")
        assert below_lenses() == ["### ❗"] * 4


@pytest.mark.usefixtures("in_repository")
def test_why_lists_a_source_files_decisions_and_leads_to_their_plan():
    decide_on_queue()
    with Neovim(Path.cwd()) as editor:
        editor.type(":edit jobs.py<CR>j:Workdoc why<CR>")
        editor.wait(lambda: "Turned down: Jobs wait in a Redis list." in editor.text)
        assert f"{DECISION} (this line, Ada" in editor.text
        editor.type("<CR>")
        editor.wait(lambda: "Where do jobs wait?" in editor.heading)
        editor.type(":Workdoc why kafka<CR>")
        editor.wait_for_message("No decision is about")
