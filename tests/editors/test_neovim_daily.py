"""Neovim beside an agent: outside writes, whose turn it is, and where the cursor goes."""

import json

import mistune
import pytest

from support import fork, workdoc
from support.neovim import Neovim
from support.vscode import GatedAgent
from support.waiting import text_of
from workdoc_lsp.store.settings import user_settings_path

WORK = "# Work\n\n## Steps\n\nApproval gate: before step 2\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"
TAGGED = "# Questions\n\n## Question 1\nWhich store?\n\nA) Disk\nX) Other (please describe)\n\n[Answer]:\n"


@pytest.fixture
def editor(tmp_path):
    (tmp_path / ".git").mkdir()
    with Neovim(tmp_path) as editor:

        def open_plan(text, name="a.workdoc.md"):
            path = tmp_path / name
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
            editor.open(path)
            return path

        editor.open_plan = open_plan
        yield editor


@pytest.fixture
def model(tmp_path_factory):
    model = GatedAgent(tmp_path_factory.mktemp("model"))
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text(f'[agent]\nbackend = "command"\ncommand = {json.dumps(model.command)}\n')
    yield model
    model.release()


def on_disk(editor, path, text):
    editor.wait(lambda: text in text_of(path))


def ask(path, title):
    workdoc("apply", path, stdin=json.dumps({"operations": [{"op": "ask", "title": title, "options": ["X", "Y"]}]}))


def test_an_outside_write_appears_and_joins_unsaved_typing(editor):
    path = editor.open_plan("# A quick plan\n\n" + fork(1))
    ask(path, "What next?")
    editor.wait(lambda: "What next?" in editor.text and "2 open" in editor.status)
    assert not editor.modified
    editor.type("gg\\nihalf a")
    ask(path, "What else?")
    editor.wait(lambda: "What else?" in editor.text)
    editor.type(" thought<Esc>")
    editor.type(":%s/quick/plainer/<CR>")
    path.write_text(text_of(path).replace("quick", "cheaper"), "utf-8")
    editor.wait_for_message("Both versions are kept")
    editor.type(":w<CR>")
    on_disk(editor, path, "half a thought")
    assert all(words in text_of(path) for words in ("What else?", "cheaper", "plainer"))
    assert "<p>half a thought</p>" in mistune.html(text_of(path))


def test_the_status_line_and_a_jump_say_whose_turn_it_is(editor):
    path = editor.open_plan(WORK)
    assert editor.status == "The agent’s turn: work"
    editor.type("/Saw<CR>:Workdoc done<CR>")
    on_disk(editor, path, "[x] 1.")
    editor.wait(lambda: editor.status == "Your turn: approve")
    editor.type("\\n")
    editor.wait_for_message("No Input waits for an answer. Your turn: approve.")
    editor.type(":Workdoc reject no<CR>")
    editor.wait(lambda: editor.status == "Rejected")


def test_what_changed_since_the_verdict_is_a_diff(editor):
    path = editor.open_plan(WORK)
    editor.type(":Workdoc changes less glue<CR>")
    on_disk(editor, path, "less glue")
    editor.wait_for_message("need a model")
    path.write_text(text_of(path).replace("Glue", "Nail"), "utf-8")
    editor.wait(lambda: "Nail" in editor.text and "approve" in editor.status)
    editor.type("\\v")
    assert [window.options["diff"] for window in editor.nvim.current.tabpage.windows] == [True, True]
    assert "2. Glue" in editor.screen and "2. Nail" in editor.screen


@pytest.mark.parametrize(
    ("name", "text", "keys", "written"),
    [
        ("plans/a.md", "# Cache\n\n## Open questions\n\n- Which store?\n", "\\naB", "- **Answer:** B\n"),
        ("aidlc-docs/a.md", TAGGED, "\\naA", "[Answer]: A\n"),
        ("aidlc-docs/a.md", TAGGED, "\\n:Workdoc choose X<CR>aa tape", "[Answer]: X: a tape\n"),
    ],
)
def test_the_cursor_is_where_another_tools_answer_goes(editor, name, text, keys, written):
    editor.open_plan(text, name)
    editor.type(f"{keys}<Esc>")
    assert written in editor.text
    editor.wait(lambda: "1 settled" in editor.status)


def test_what_a_pass_left_waiting_can_be_retried(editor, model):
    path = editor.open_plan(fork(1, "slowly"))
    model.release()
    editor.type("\\s")
    editor.wait_for_message("Fork 1 still waits for a pass. :Workdoc retry")
    model.release({"op": "settle", "fork": 1, "resolution": "Slowly."})
    editor.type(":Workdoc retry<CR>")
    on_disk(editor, path, "Slowly.")


def test_a_task_outlives_a_failed_draft(editor, model, tmp_path):
    model.release()
    editor.type(":Workdoc new Cache it<CR>")
    editor.wait_for_message("drafted nothing")
    model.release({"op": "ask", "title": "Where?", "options": ["X", "Y"]})
    editor.type(":Workdoc retry<CR>")
    editor.wait(lambda: "Where?" in editor.text)


def test_going_to_an_input_and_accepting_is_saved(editor):
    path = editor.open_plan(f"# Keys\n\n{fork(1)}{fork(2)}")
    editor.type("\\n")
    assert not editor.modified
    editor.type("\\a")
    on_disk(editor, path, "✅ 1.")


def test_declining_to_overwrite_keeps_both_sides(editor):
    path = editor.open_plan(f"# Keys\n\n{fork(1)}")
    editor.type("ggA of mine<Esc>")
    # In one go, so that nothing is merged in between.
    editor.nvim.input(f":call writefile(readfile('{path}') + ['Theirs'], '{path}') | w<CR>")
    editor.nvim.input("n<CR>")
    editor.wait(lambda: "Theirs" in editor.text)
    assert "# Keys of mine" in editor.text
