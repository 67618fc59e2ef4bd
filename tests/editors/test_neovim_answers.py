"""What is typed and saved counts, in a real Neovim."""

import pytest

from support import fork, forks_about, workdoc
from support.answers import SPEC, WON
from support.neovim import Neovim
from support.waiting import text_of
from workdoc_grammar.plan import parse


@pytest.fixture
def plan(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path / "PLAN.md"


@pytest.fixture
def open_plan(plan):
    with Neovim(plan.parent) as editor:

        def open_plan(text):
            plan.write_text(text, "utf-8")
            editor.open(plan.name)
            return editor

        yield open_plan


def retype(editor, words):
    """In the first Input."""
    editor.type(f"gg/^#### Input<CR>jjcc{words}<Esc>:w<CR>")


def until_saved(editor, plan, condition):
    editor.wait(lambda: not editor.modified and condition(parse(text_of(plan))))


@pytest.mark.parametrize("words", ["a quarter is enough", "1 month", "2", "both, and add a flag"])
@pytest.mark.parametrize("keys", ["\\c", ":Workdoc choose "])
def test_words_that_are_typed_in_choose_are_the_answer(open_plan, keys, words):
    editor = open_plan(forks_about("cats", "dogs", "owls"))
    editor.type(f"\\n\\a{keys}{words}<CR>\\cb<CR>")
    assert [each.answer.text for each in parse(editor.text).forks] == ["I agree.", words, "B"]


@pytest.mark.parametrize("typed", ["b", "only on Fridays"])
@pytest.mark.parametrize("change", ["a fork above", "its options"])
def test_choose_answers_the_question_that_it_was_opened_on(open_plan, plan, change, typed):
    editor = open_plan(text := forks_about("cats"))
    editor.lua("vim.ui.input = function(_, on_typed) _G.finish = on_typed end")
    editor.type("\\n\\c")
    old, new = ("### ", fork(2, title="New?") + "### ") if change == "a fork above" else ("second", "New")
    plan.write_text(text.replace(old, new, 1), "utf-8")
    editor.wait(lambda: "New" in editor.text)
    editor.lua(f"finish('{typed}')")
    answers = [each.answer.text.lower() for each in parse(editor.text).forks]
    if change == "a fork above":
        assert answers == ["", typed.lower()]
    else:
        editor.wait_for_message("that question has changed")
        assert (answers, editor.nvim.funcs.getreg('"')) == ([""], "" if typed == "b" else typed)


def test_a_clarification_takes_its_markers_place(open_plan, plan):
    editor = open_plan(SPEC)
    editor.type("/→ A:<CR>ATen days<Esc>:w<CR>")
    editor.wait_for_message("Settled the question")
    until_saved(editor, plan, lambda saved: "A loan lasts Ten days." in saved.text)


def test_an_answer_with_no_label_is_reported(open_plan):
    editor = open_plan("# Loans\n\n## Open questions\n\n- How long?\n")
    editor.type("GA Ten days<Esc>:w<CR>")
    editor.wait_for_message("is still open")


def test_every_change_of_mind_settles_and_free_text_takes_the_tick_off(open_plan, plan):
    editor = open_plan(fork(1, "B"))
    for count, letter in enumerate("ABAB", 1):
        retype(editor, letter)
        until_saved(editor, plan, lambda saved, count=count: len(saved.forks[0].resolutions) == count)
    assert parse(editor.text).forks[0].resolved_option.letter == "B"
    retype(editor, "neither")
    until_saved(editor, plan, lambda saved: saved.text.startswith("### ❗ 1."))


def test_changing_the_winner_asks_about_the_loser(open_plan, plan):
    editor = open_plan(WON)
    retype(editor, "A")
    editor.wait_for_message("Opened fork 4")
    until_saved(editor, plan, lambda saved: "Superseded" not in saved.text)
    assert workdoc("gate", plan).stdout.startswith("ask")
