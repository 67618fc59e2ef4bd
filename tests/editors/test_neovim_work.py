"""Verdicts, steps and the card, typed into a real Neovim."""

import json
import re

import pytest

from support import EXAMPLES, fork, workdoc
from support.neovim import Neovim
from support.views import approved_in_plan_mode
from support.waiting import text_of


@pytest.fixture
def plan(tmp_path):
    (tmp_path / ".git").mkdir()
    text = (EXAMPLES / "rate-limit.plan.md").read_text("utf-8")
    path = tmp_path / "work.plan.md"
    path.write_text(text.replace("test -f src/limiter.py", "echo ran > verified_it.txt"), "utf-8")
    return path


@pytest.fixture
def editor(plan):
    with Neovim(plan.parent) as editor:
        editor.type(f":silent edit {plan.name}<CR>")
        editor.wait(lambda: editor.nvim.funcs.maparg("\\n"))
        yield editor


def wait_on_disk(editor, plan, text):
    editor.wait(lambda: text in text_of(plan) and not editor.modified)


def test_approve_then_move_steps(editor, plan):
    editor.type(":Workdoc approve<CR>")
    assert "Protected: src/tokens.py" in editor.text
    editor.type("q")
    assert "Approved" not in editor.text
    editor.type(":Workdoc approve<CR>y")
    wait_on_disk(editor, plan, "Approved by")
    editor.type("/1\\. Create<CR>:Workdoc start<CR>:Workdoc card<CR>")
    assert "◐ 1. Create" in editor.text
    assert "verified_it.txt" in editor.text
    assert "<br>" not in editor.text
    editor.type("q:Workdoc done<CR>/2\\. Edit<CR>:Workdoc skip<CR>:Workdoc card<CR>")
    assert "– 2. Edit" in editor.text
    editor.type("q:silent write<CR>")
    wait_on_disk(editor, plan, "- [x] 1.")


def test_changes_and_reject_ask_why(editor, plan):
    editor.type(":Workdoc reject<CR>Never mind<Esc>")
    editor.type(":Workdoc changes<CR>Skip step 2<CR>")
    wait_on_disk(editor, plan, "): Skip step 2")
    assert "Changes requested by" in editor.text
    assert "Rejected" not in editor.text
    editor.type(":Workdoc reject Too late<CR>")
    wait_on_disk(editor, plan, "): Too late")
    assert "Rejected by" in editor.text
    assert editor.text.endswith("Too late\n")


def test_verify_asks_before_it_runs(editor, plan):
    editor.type("/1\\. Create<CR>")
    editor.nvim.input(":Workdoc verify<CR>")
    editor.wait_for_prompt()
    assert not (plan.parent / "verified_it.txt").exists()
    editor.nvim.input("1<CR>")
    wait_on_disk(editor, plan, "Evidence: passed")
    assert (plan.parent / "verified_it.txt").exists()


def test_verify_names_unsaved_code_and_a_check_by_hand_asks_how_it_went(editor, plan):
    editor.type(":silent edit app.py<CR>iunsaved<Esc><C-^>/1\\. Create<CR>")
    editor.nvim.input(":Workdoc verify<CR>")
    editor.wait_for_prompt()
    assert "app.py has unsaved changes" in editor.screen
    editor.type("2<CR>/2\\. Edit<CR>jccVerify: it looks right<Esc>I  - <Esc>:silent write<CR>")
    editor.nvim.input(":Workdoc check it did<CR>")
    editor.wait_for_prompt()
    editor.nvim.input("1<CR>")
    wait_on_disk(editor, plan, "): it did")
    assert "Evidence: passed by hand (check " in editor.text


@pytest.mark.parametrize(
    ("keys", "label"), [("", "**Comment:**"), ("fbviw", "**Comment** on “bücket”:"), ("V", "**Comment:**")]
)
def test_one_key_comments_and_leaves_the_cursor_ready(tmp_path, keys, label):
    (tmp_path / "a.workdoc.md").write_text(
        "# T\n\n" + fork(1) + "## Steps\n\n- [ ] 1. Füll the bücket\n- [ ] 2. Go\n", "utf-8"
    )
    with Neovim(tmp_path) as editor:
        editor.open("a.workdoc.md")
        editor.type(f"/1\\. F<CR>{keys}\\mwhy so?<Esc>")
        assert editor.text.endswith(f"bücket\n\n  > ❗ {label} why so?\n\n- [ ] 2. Go\n")
        editor.type(":w<CR>")
        editor.wait_for_message("The comment “why so?” needs a model")
        editor.type(":Workdoc accept-all<CR>:Workdoc review<CR>")
        editor.wait_for_message("A review needs a model")
        assert "✅ 1." in editor.text


def test_an_amendment_takes_one_key(editor, plan):
    editor.type(":Workdoc approve<CR>y")
    wait_on_disk(editor, plan, "Approved by")
    given = json.dumps({"operations": [{"op": "amend", "reason": "It is needless.", "skip": 2}]})
    assert workdoc("apply", plan, stdin=given).returncode == 0
    editor.wait(lambda: "Skip step 2" in editor.text)
    editor.type("/Amendment<CR>\\a")
    wait_on_disk(editor, plan, "Skipped: step 2")


def test_a_plan_of_plan_mode_is_kept_in_the_project(editor, plan, home):
    path = approved_in_plan_mode(home, plan.parent)
    editor.open(path)
    editor.type(":Workdoc keep<CR>")
    editor.wait(lambda: editor.nvim.funcs.expand("%:p").endswith("/plans/cache-the-prices.md"))
    assert "Approved by" in editor.text and not path.exists()


def test_accepting_the_work_takes_the_plan_off_the_list_like_a_dormant_one(editor, plan):
    (plan.parent / "archive").mkdir()
    (plan.parent / "archive/old.workdoc.md").write_text("# Old idea\n\n" + fork(1), "utf-8")
    editor.type(":Workdoc list<CR>")
    editor.wait(editor.nvim.funcs.getqflist)
    assert {editor.nvim.funcs.bufname(each["bufnr"]) for each in editor.nvim.funcs.getqflist()} == {plan.name}
    editor.type(":cclose<CR>")
    editor.nvim.input(":Workdoc close<CR>")
    editor.wait(lambda: "Why accept the work anyway?" in editor.screen)
    assert "Ask the human" not in editor.screen
    editor.nvim.input("Not needed<CR>")
    wait_on_disk(editor, plan, "Waived: “Not needed (")
    editor.wait(lambda: "Accepted" in editor.status and not re.search("Start|Verify +$", editor.screen, re.M))
    editor.type(":Workdoc list<CR>")
    editor.wait_for_message("Nothing waits for you.")
