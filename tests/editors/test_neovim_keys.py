"""The plugin's keys and subcommands, typed into a real Neovim."""

import time

import pytest

from support import fork, unsealed
from support.neovim import ENABLE, Neovim
from support.waiting import text_of


@pytest.fixture
def editor(export):
    with Neovim(export.parent) as editor:
        editor.open(export.name)
        yield editor


def markers(text):
    return "".join(line[4] for line in text.splitlines() if line.startswith("### "))


def test_from_outline_to_settled_on_disk(editor, export):
    editor.wait(lambda: "1 open · 3 answered · 1 settled" in editor.screen)
    editor.type("\\o")
    editor.wait(lambda: editor.nvim.eval("&buftype") == "quickfix")
    assert editor.text.count("      Input · ") == 5
    editor.type("/3\\. How long<CR><CR>:lclose<CR>")
    assert editor.nvim.current.line.startswith("### ❗ 3.")
    editor.wait(lambda: "Accept B | A: One release." in editor.screen)
    assert editor.lua("return vim.diagnostic.get(0, { severity = 2 })[1].code") == "unanswered-fork"

    editor.type("gg\\niC<Esc>")
    editor.wait(lambda: "open" not in editor.status)
    assert not editor.lua("return vim.diagnostic.get(0, { severity = 2 })")

    editor.lua("""
        vim.ui.select = function(items, _, on_choice)
          on_choice(vim.iter(items):find(function(item) return item.action.title == "Mark resolved" end))
        end
    """)
    editor.type("/revoked<CR>gra")
    editor.wait(lambda: markers(editor.text) == "✅❗❗✅❗")
    answered = editor.text

    editor.type(":w<CR>")
    editor.wait(lambda: markers(text_of(export)) == "✅✅✅✅✅" and not editor.modified)
    assert "**C.** Until its traffic stops.\n\n---\n\nNote to self" in unsealed(text_of(export))
    editor.type("u")
    assert editor.text == answered


def test_ten_forks_in_a_minute_with_the_keys_typed_ahead(tmp_path):
    path = tmp_path / "ten.md"
    path.write_text("".join(fork(number) for number in range(1, 11)), "utf-8")
    with Neovim(tmp_path) as editor:
        editor.open(path.name)
        started = time.monotonic()
        editor.type("\\n" + "\\a" * 4 + ":Workdoc choose b<CR>" + "\\a" * 5 + ":w<CR>")
        assert time.monotonic() - started < 60
        saved = text_of(path)
        assert markers(saved) == "✅" * 10
        assert [line[2] for line in saved.splitlines() if line.startswith(("**A.**", "**B.**"))] == list("AAAABAAAAA")
        assert "No Input waits for an answer. Nothing waits." in editor.messages


def test_next_and_prev(editor):
    editor.type("\\n")
    assert "3." in editor.heading
    assert editor.nvim.current.buffer[editor.row - 2 : editor.row] == ["#### Input", ""]
    assert editor.heading in editor.screen
    editor.type(":Workdoc! next<CR>")
    assert "4." in editor.heading
    editor.type("\\p")
    assert "3." in editor.heading
    editor.type("<C-o>")
    assert "4." in editor.heading


def test_choose_reopen_and_resolve(editor):
    editor.type("\\n\\cc<CR>")
    assert "#### Resolution\n\n**C.**" in editor.text
    editor.type("\\u")
    assert editor.heading.startswith("### ❗ 3.")
    editor.type("\\r")
    assert editor.heading.startswith("### ✅ 3.")


def test_a_refused_action_says_why_and_stays(editor):
    editor.type("\\a")
    editor.wait_for_message("the cursor is not in a fork")
    assert editor.row == 1
    editor.type("\\c\\d\\x:Workdoc nonsense<CR>")
    for part in ("no option to choose", "No pass has changed", "No pass is running", "takes one of accept"):
        editor.wait_for_message(part)


def test_pass_and_its_diff_with_a_long_message_and_no_prompt(editor):
    before = editor.text
    editor.type("\\s")
    report = editor.wait_for_message("Settled 2 and 5.")
    assert len(report) > 80
    assert "Settled 2 and 5." in editor.nvim.command_output("Workdoc messages")
    after = editor.text
    editor.type("\\d")
    assert (editor.text, editor.nvim.eval("&diff")) == (after, 1)
    editor.type("<C-w>h")
    assert (editor.text, editor.nvim.eval("&diff")) == (before, 1)
    editor.type("q")
    assert len(editor.nvim.tabpages) == 1


def test_list_and_new_need_no_open_plan(export):
    export.with_name("other.md").write_text(fork(1) + fork(2, "A"), "utf-8")
    with Neovim(export.parent) as editor:
        editor.type(":Workdoc list<CR>")
        items = editor.wait(editor.nvim.funcs.getqflist)
        assert [item["text"] for item in items] == ["3. How long does the old endpoint stay?", "1. Question 1?"]
        editor.type("j<CR>:cclose<CR>")
        assert editor.heading == "### ❗ 1. Question 1?"

        editor.type(":Workdoc new Cache the  price list<CR>")
        editor.wait(lambda: "price list" in editor.text)
        assert editor.nvim.current.buffer.name.startswith(str(export.parent))
        assert editor.lua("return #vim.lsp.get_clients()") == 1


def test_completion(editor):
    complete = editor.nvim.funcs.getcompletion
    assert complete("Workdoc re", "cmdline") == ["reject", "reopen", "resolve", "respond", "retry", "review", "rework"]
    assert complete("Workdoc next ", "cmdline") == []
    editor.type(":Workdoc ne<Tab><Tab><CR>")
    assert complete("Workdoc choose ", "cmdline") == ["A", "B", "C"]


def test_every_subcommand_has_a_plug_mapping(export):
    with Neovim(export.parent) as editor:
        names = editor.nvim.funcs.getcompletion("Workdoc ", "cmdline")
        assert "why" in names
        assert [name for name in names if not editor.nvim.funcs.maparg(f"<Plug>(workdoc-{name})")] == []


def test_keys_exist_only_in_plans_and_take_none_of_the_users(export):
    init = ENABLE + 'vim.keymap.set("n", "\\\\a", "mine")\nvim.keymap.set("n", "<F5>", "<Plug>(workdoc-pass)")'
    with Neovim(export.parent, init) as editor:
        mapped = editor.nvim.funcs.maparg
        editor.open(export.name)
        assert [mapped(keys) for keys in ("\\n", "\\a", "\\s")] == ["<Plug>(workdoc-next)", "mine", ""]

        editor.type(":edit notes.md<CR>")
        editor.wait(lambda: editor.lua("return #vim.lsp.get_clients({ bufnr = 0 })"))
        assert (mapped("\\n"), editor.status) == ("", "")
        editor.nvim.current.buffer[:] = fork(1).splitlines()
        editor.wait(lambda: mapped("\\n"))
        editor.lua("vim.lsp.buf_detach_client(0, vim.lsp.get_clients()[1].id)")
        editor.wait(lambda: not mapped("\\n"))
        assert editor.nvim.eval("&filetype") == "markdown"


def test_keys_survive_reloading_the_file(editor):
    editor.type(":edit<CR>")
    editor.wait(lambda: editor.status)
    editor.type("\\n\\a")
    assert markers(editor.text) == "✅❗✅❗❗"
