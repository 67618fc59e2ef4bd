"""Neovim while another program changes the plan: answers stay with their questions, and `u` takes only the user's."""

import time
from contextlib import contextmanager

import psutil
import pytest

from support import fork, forks_about
from support.neovim import Neovim
from support.waiting import text_of
from workdoc_grammar.plan import parse

BACKUP = "# Plan\n\n### ❗ 1. Keep a backup?\n\n- **A.** Yes.\n- **B.** No.\n\n#### Input\n\n\n\n---\n"
SWAPPED = BACKUP.replace("Yes.", "?!").replace("No.", "Yes.").replace("?!", "No.")
NOTED = BACKUP + "\nThe agent's work.\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "a.workdoc.md").write_text(BACKUP, "utf-8")
    return tmp_path / "a.workdoc.md"


@pytest.fixture
def editor(path):
    with Neovim(path.parent) as editor:
        editor.open(path)
        yield editor


def write(editor, path, text, shown):
    path.write_text(text, "utf-8")
    editor.wait(lambda: shown in editor.text)


def test_an_unsaved_answer_is_not_settled_on_swapped_options(editor, path):
    editor.type("\\niA<Esc>")
    write(editor, path, SWAPPED, "changed or removed")
    editor.wait_for_message("Fork 1 changed under your answer")
    editor.type(":checktime<CR>:w<CR>")
    assert parse(text_of(path)).forks[0].state == "open"
    editor.type(":Workdoc stands<CR>")
    editor.wait(lambda: "**A.** No.\n\n*Settled" in text_of(path))


def test_nor_on_options_that_are_swapped_back(editor, path):
    write(editor, path, SWAPPED, "**A.** No.")
    editor.read()
    editor.type("\\niA<Esc>")
    write(editor, path, BACKUP, "**A.** Yes.")
    editor.type(":checktime<CR>:w<CR>")
    editor.wait_for_message("Fork 1 changed under your answer")
    assert parse(editor.text).forks[0].state == "open"


def test_a_saved_answer_that_waits_is_not_settled_on_swapped_options(editor, path):
    editor.type("\\niA<Esc>")
    editor.nvim.command("write")  # A remote call is an autosave.
    editor.wait(lambda: list(path.parent.glob(".workdoc/*.json")))
    write(editor, path, SWAPPED.replace("Input\n\n\n", "Input\n\nA\n"), "**A.** No.")
    editor.type(":w<CR>")
    editor.wait_for_message("Fork 1 changed under your answer")
    assert parse(editor.text).forks[0].state == "open"


def test_an_answer_that_was_saved_elsewhere_is_asked_again_as_its_options_are_swapped(editor, path):
    write(editor, path, BACKUP.replace("Input\n\n\n", "Input\n\nA if cheap\n"), "if cheap")
    write(editor, path, SWAPPED.replace("Input\n\n\n", "Input\n\nA if cheap\n"), "changed or removed")
    editor.wait(lambda: parse(text_of(path)).forks[0].state == "open")


@pytest.mark.parametrize("keys", ["u", "uu", "uu:w<CR>"])
def test_undo_takes_back_the_typing_and_leaves_the_agents_write(editor, path, keys):
    editor.type("\\niZ<Esc>")
    write(editor, path, NOTED, "agent's")
    editor.type(keys)
    editor.wait(lambda: editor.text == NOTED and not editor.modified)
    assert text_of(path) == NOTED


def test_undo_passes_over_a_reload(editor, path):
    editor.type("ggA of mine<Esc>:w<CR>")
    editor.type(":Workdoc card<CR>q")  # The server has then heard of the save.
    write(editor, path, NOTED.replace("# Plan", "# Plan of mine"), "agent's")
    editor.type("u")
    editor.wait(lambda: editor.text == NOTED)


@contextmanager
def stopped_server(editor):
    [server] = [each for each in psutil.Process(editor.nvim.funcs.getpid()).children() if "serve" in each.cmdline()]
    server.suspend()
    try:
        yield
    finally:
        server.resume()


def test_a_write_before_the_server_has_heard_of_a_save_raises_no_prompt_at_the_next(editor, path):
    with stopped_server(editor):
        editor.type("ggA of mine<Esc>:w<CR>")
        path.write_text(NOTED.replace("# Plan", "# Plan of mine"), "utf-8")
        editor.type("10Gimy words<Esc>")
    editor.wait(lambda: "agent's" in editor.text)
    editor.type(":w<CR>")
    assert text_of(path) == editor.text
    assert all(editor.text.count(words) == 1 for words in ("of mine", "my words", "agent's"))


def test_nor_does_one_before_it_has_heard_of_a_reload(editor, path):
    with stopped_server(editor):
        path.write_text(NOTED, "utf-8")
        editor.type(":checktime<CR>")
        time.sleep(0.05)
        path.write_text(text := f"{NOTED}\nMore.\n", "utf-8")
        editor.type("ggA of mine<Esc>")
    editor.wait(lambda: "More." in editor.text)
    editor.type(":w<CR>")
    assert text_of(path) == text.replace("# Plan", "# Plan of mine")


def test_a_write_is_kept_that_comes_before_the_server_has_heard_of_the_plan(editor, path):
    (other := path.with_name("b.workdoc.md")).write_text(BACKUP, "utf-8")
    with stopped_server(editor):
        editor.type(f":edit {other.name}<CR>")
        editor.wait(lambda: editor.nvim.exec_lua("return #vim.lsp.get_clients({ bufnr = 0 })"))
        editor.type("A of mine<Esc>")
        other.write_text(NOTED, "utf-8")
    editor.wait(lambda: "agent's" in editor.text)
    editor.type(":w<CR>")
    assert other.read_text("utf-8") == NOTED.replace("# Plan", "# Plan of mine")


def test_our_own_save_gives_way_to_a_write_that_overtakes_it(editor, path):
    overtake = "call writefile(readfile(@%) + ['', 'Late words.'], @%)"
    editor.type("ggA of mine<Esc>:w<CR>")
    editor.nvim.command(f"autocmd BufWritePre <buffer> ++once {overtake}")
    editor.type("\\n:Workdoc choose a<CR>")
    editor.wait(lambda: "Late words." in editor.text and "✅ 1." in editor.text)
    editor.type(":w<CR>")
    assert text_of(path) == editor.text


def test_deleting_what_the_agent_wrote_is_no_undo(editor, path):
    editor.type("ggA of mine<Esc>")
    write(editor, path, NOTED, "agent's")
    editor.type("Gdk:w<CR>")
    assert text_of(path) == BACKUP.replace("# Plan", "# Plan of mine")


def test_one_undo_takes_back_an_accept_and_one_a_typed_answer_with_its_room(editor, path):
    write(editor, path, text := fork(1) + fork(2), "Question 2")
    editor.read()
    editor.type("gg\\a")
    editor.wait(lambda: "✅ 1." in text_of(path))
    editor.type("u")
    assert editor.text == text
    editor.type("gg\\niB<Esc>")
    assert "#### Input\nB\n\n---" in editor.text
    editor.type("u")
    assert editor.text == text


def test_accept_does_not_overrule_typed_words(editor, path):
    write(editor, path, text := fork(1, "B, but never Alpha"), "Alpha")
    editor.type("gg\\a")
    editor.wait_for_message("has an answer of yours")
    assert editor.text == text


def test_looking_at_another_tools_question_writes_nothing(editor, path):
    write(editor, path, text := "# Cache\n\n## Open questions\n\n- Which store?\n- Which region?\n", "Cache")
    editor.read()
    editor.type("gg\\n\\n")
    assert editor.text == text
    editor.type("aNorth<Esc>")
    assert editor.text == f"{text}  - **Answer:** North\n"


def test_a_save_follows_a_plan_that_was_moved(editor, path):
    editor.type("\\nimy words<Esc>")
    moved = path.rename(path.with_name("moved.workdoc.md"))
    editor.type(":w<CR>")
    editor.wait(lambda: editor.nvim.funcs.expand("%:p") == str(moved))
    assert "my words" in editor.text and "my words" in moved.read_text("utf-8") and not path.exists()


def test_a_stash_and_its_pop_double_no_line(editor, path):
    write(editor, path, stashed := NOTED.replace("# Plan", "# Stashed"), "agent's")
    editor.type("GA And more<Esc>")
    write(editor, path, BACKUP, "# Plan")
    write(editor, path, stashed, "# Stashed")
    assert editor.text == stashed.replace("work.", "work. And more")


def test_redo_brings_back_what_was_undone_past_a_write(editor, path):
    editor.type("\\niZ<Esc>")
    write(editor, path, NOTED, "agent's")
    editor.type("u")
    editor.wait(lambda: editor.text == NOTED and not editor.modified)
    editor.type("<C-r>")
    assert editor.text == NOTED.replace("Input\n\n\n", "Input\n\nZ\n")


@pytest.mark.parametrize("unsaved", ["", "ggA of mine<Esc>"])
def test_the_cursor_stays_in_its_fork_when_forks_are_added_above(editor, path, unsaved):
    write(editor, path, forks_about("cats", "dogs", "owls"), "owls")
    editor.type(f"{unsaved}gg\\n\\n")
    write(editor, path, forks_about("cats", "bees", "dogs", "owls"), "bees")
    editor.type("imine<Esc>")
    assert [each.title for each in parse(editor.text).forks if each.answer.text] == ["About dogs?"]


@pytest.mark.parametrize("subjects", ["dogs cats owls", "bees cats dogs"])
def test_so_it_does_where_they_change_places_under_half_an_answer(editor, path, subjects):
    write(editor, path, forks_about("cats", "dogs", "owls"), "owls")
    editor.read()
    editor.type("gg\\n\\nigo with ")
    write(editor, path, forks_about(*subjects.split()), f"1. About {subjects[:4]}")
    editor.type("the second<Esc>")
    answered = {each.title: each.answer.text for each in parse(editor.text).forks if each.answer.text}
    assert answered == {"About dogs?": "go with the second"}


@pytest.mark.parametrize("unsaved", ["", "ggA of mine<Esc>"])
@pytest.mark.parametrize("back", [":buffer #<CR>", "<C-^>", ":edit a.workdoc.md<CR>"])
def test_so_it_does_while_the_buffer_is_hidden(editor, path, unsaved, back):
    write(editor, path, forks_about("cats", "dogs", "owls"), "owls")
    editor.type(f"{unsaved}gg\\n\\n:edit other.txt<CR>")
    path.write_text(forks_about("cats", "bees", "dogs", "owls"), "utf-8")
    time.sleep(1)  # The server may bring it in meanwhile, or afterwards.
    editor.type(back)
    editor.wait(lambda: "bees" in editor.text)
    editor.type("imine<Esc>")
    assert [each.title for each in parse(editor.text).forks if each.answer.text] == ["About dogs?"]


def test_an_answer_typed_in_the_instant_after_a_swap_is_asked_again(editor, path):
    editor.type("\\n")
    path.write_text(SWAPPED, "utf-8")
    editor.type(":checktime<CR>iA<Esc>:w<CR>")
    editor.wait_for_message("Fork 1 changed under your answer")
    assert parse(text_of(path)).forks[0].state == "open"


def test_words_that_a_write_from_an_older_copy_drops_are_offered_back(editor, path):
    editor.type("\\nionly on Fridays<Esc>ggo<CR>> Comment: a shorter title<Esc>:w<CR>")
    editor.wait_for_message("needs a model")  # Until the server has seen the save, it keeps the words unasked.
    write(editor, path, NOTED, "agent's")
    editor.wait_for_message("without your words “only on Fridays” and “a shorter title”")
    editor.nvim.input(":Workdoc respond<CR>")
    editor.wait_for_prompt()
    editor.type("1<CR>")
    editor.wait(lambda: all(words in text_of(path) for words in ("Fridays", "shorter", "agent's")))


# Another program's write is merged in while Neovim waits for the answer to a command.
OVERTAKE = """
local command, path, text = ...
local client = vim.lsp.get_clients({ name = "workdoc" })[1]
local request_sync = client.request_sync
client.request_sync = function(self, method, params, ...)
  local response = request_sync(self, method, params, ...)
  if params.command == command then
    client.request_sync = nil
    local lines = vim.fn.line("$")
    vim.fn.writefile(vim.split(text, "\\n"), path, "b")
    vim.wait(10000, function() return vim.fn.line("$") ~= lines end)
  end
  return response
end
"""


@pytest.mark.parametrize(("command", "keys"), [("nextInput", "\\na"), ("comment", "\\m")])
def test_a_place_that_was_worked_out_for_an_older_text_is_asked_for_again(editor, path, command, keys):
    write(editor, path, text := forks_about("cats", "dogs").replace("Input\n", "Input\n\n\n"), "dogs")
    editor.type("ggA of mine<Esc>\\n")
    editor.lua(
        OVERTAKE, f"workdoc.{command}", str(path), text.replace("# Plan\n", "# Plan\n\nOne.\n\nTwo.\n\nThree.\n")
    )
    editor.type(f"{keys}mine<Esc>")
    plan = parse(editor.text)
    assert (plan.comments[0].words[0] if command == "comment" else plan.forks[1].answer.text) == "mine"


@pytest.mark.parametrize("unsaved", ["", "ggA of mine<Esc>"])
def test_keys_for_a_fork_that_was_removed_reach_no_other(editor, path, unsaved):
    write(editor, path, forks_about("cats", "dogs", "owls"), "owls")
    editor.type(f"{unsaved}gg\\n\\n")
    write(editor, path, text := forks_about("cats", "owls"), "2. About owls")
    editor.wait_for_message("was removed")
    editor.type("\\a")
    editor.wait_for_message("not in a fork")
    editor.type("aB<Esc>")
    assert editor.text.endswith("\nB\n" + text.removeprefix("# Plan\n\n"))


@pytest.mark.parametrize("keys", ["\\a", ":Workdoc choose a<CR>", ":Workdoc accept-all<CR>"])
def test_an_action_in_the_instant_after_a_swap_is_refused(editor, path, keys):
    editor.type("\\n")
    path.write_text(text := SWAPPED.replace("#### Input", "**Recommendation:** A.\n\n#### Input"), "utf-8")
    editor.type(f":checktime<CR>{keys}")
    editor.wait_for_message("has just changed")
    assert editor.text == text
    editor.read()
    editor.type(keys)
    assert parse(editor.text).forks[0].state == "settled"


def test_an_approval_in_the_instant_after_a_change_is_refused(editor, path):
    write(editor, path, text := "# Plan\n\n## Steps\n\n- [ ] 1. Copy the table\n", "Copy")
    path.write_text(text.replace("Copy", "Drop"), "utf-8")
    editor.type(":checktime<CR>:Workdoc approve<CR>y")
    editor.wait_for_message("has just changed")
    assert "Approved" not in editor.text
    editor.read()
    editor.type(":Workdoc approve<CR>y")
    editor.wait(lambda: "Approved" in editor.text)
