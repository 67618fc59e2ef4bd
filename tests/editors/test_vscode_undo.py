"""Undo and Redo in VS Code take back the person's last step, whole, however soon they come."""

import re
import time
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about
from support.hurry import BACKUP, caught_up, forks_in, saved_answers, saved_text, stopped_extensions, stopped_server
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

STALLS = [stopped_server, stopped_extensions]


def plan_with_a_typed_title(code):
    """So that there is something else for an undo to take."""
    text = fork(1) + fork(2).replace("Input\n", "Input\n\n\n")
    path = code.open_plan("# P\n\n" + text)
    code.press("End")
    code.type("lan")
    code.next_input(11)
    return path, "# Plan\n\n" + text


def test_one_undo_takes_back_an_accept_and_one_a_typed_answer_with_its_room(code):
    text = fork(1) + fork(2)
    path = code.open_plan(text)
    code.chord("a")
    on_disk(path, "✅ 1.")
    code.expect_dirty(False)
    code.press("ControlOrMeta+z")
    expect(code.status).to_have_text("2 open")
    code.press("ControlOrMeta+Home")
    code.expect_line(1)
    code.next_input(9)
    code.type("B")
    expect(code.status).to_have_text("1 open · 1 answered")
    code.press("ControlOrMeta+z", "ControlOrMeta+s")
    until(lambda: text_of(path) == text)


@pytest.mark.parametrize("presses", [1, 2])
def test_undo_takes_back_the_typing_and_leaves_the_agents_write(code, presses):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("Z")
    code.expect_dirty()
    path.write_text(BACKUP + "\nThe agent's work.\n", "utf-8")
    expect(code.line("agent's")).to_be_visible()
    code.press(*["ControlOrMeta+z"] * presses)
    expect(code.status).to_have_text("1 open")
    if presses == 2:
        code.press("ControlOrMeta+s")
    expect(code.line("agent's")).to_be_visible()
    code.expect_dirty(False)
    assert text_of(path) == BACKUP + "\nThe agent's work.\n"
    code.press(*["ControlOrMeta+y"] * 3)
    caught_up(code)
    code.save()
    on_disk(path, "\nZ\n")
    assert "The agent's work." in text_of(path)


def test_undo_after_a_write_that_dropped_an_answer_brings_it_back_whole(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("my long thought")
    code.press("ControlOrMeta+End")
    code.save()
    on_disk(path, "thought")
    code.expect_dirty(False)
    time.sleep(1)
    path.write_text(BACKUP.replace("# Plan", "# Work"), "utf-8")
    expect(code.page.locator(".notification-toast", has_text="my long thought")).to_be_visible()
    code.press("ControlOrMeta+z")
    expect(code.line("my long")).to_be_visible()
    expect(code.line("# Work")).to_be_visible()
    assert saved_answers(code, path) == ["my long thought"]


def test_one_undo_takes_back_one_of_two_typed_answers(code):
    code.open_plan(BACKUP + BACKUP.replace("# Plan", "").replace("1. Keep", "2. Test"))
    for line, letter in ((10, "A"), (22, "B")):
        code.next_input(line)
        code.type(letter)
    expect(code.status).to_have_text("2 answered")
    code.press("ControlOrMeta+z")
    expect(code.status).to_have_text("1 open · 1 answered")


def test_undo_takes_back_words_that_outran_a_jump_in_one_step(code):
    path = code.open_plan(BACKUP)
    with stopped_extensions(code):
        code.chord("n")
        code.type("mine")
    expect(code.status).to_have_text("1 answered")
    code.press("ControlOrMeta+z")
    code.expect_dirty(False)
    code.press("ControlOrMeta+y")
    expect(code.status).to_have_text("1 answered")
    code.save()
    on_disk(path, "# Plan\n\n### ❗ 1.")
    until(lambda: forks_in(path)[0].answer.text == "mine")


@pytest.mark.parametrize("stall", STALLS)
def test_undoing_words_that_outran_a_jump_leaves_the_jump(code, stall):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    code.type("first")
    with stopped_extensions(code):
        code.chord("n")
        code.type("wrong")
    expect(code.status).to_have_text("2 answered")
    caught_up(code)
    with stall(code):
        code.press("ControlOrMeta+z")
        code.type("right")
    assert saved_answers(code, path) == ["first", "right"]


@pytest.mark.parametrize("stall", STALLS)
@pytest.mark.parametrize("keys", [["a"], ["c", "b", "Enter"]], ids=["accept", "choose"])
def test_undo_straight_after_settling_takes_back_just_that(code, stall, keys):
    path, text = plan_with_a_typed_title(code)
    with stall(code):
        code.press("Alt+j", *keys, "ControlOrMeta+z")
    assert saved_text(code, path) == text


@pytest.mark.parametrize("stall", [*STALLS, None])
def test_a_choice_after_undoing_an_accept_is_for_the_same_fork(code, stall):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    if not stall:
        code.chord("a")
        on_disk(path, "I agree.")
    with stall(code) if stall else nullcontext():
        code.press(*(["Alt+j", "a"] if stall else []), "ControlOrMeta+z", "Alt+j", "c", "b", "Enter")
    expect(code.line(re.compile("^B$"))).to_be_visible()
    assert saved_answers(code, path) == ["B", ""]


@pytest.mark.parametrize("stall", STALLS)
def test_words_after_undoing_two_accepts_go_to_the_first_fork(code, stall):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    with stall(code):
        code.press("Alt+j", "a", "Alt+j", "a", "ControlOrMeta+z", "ControlOrMeta+z")
    caught_up(code)
    code.expect_line(11)
    code.type("no")
    assert saved_answers(code, path) == ["no", "", ""]


@pytest.mark.parametrize("stall", STALLS)
def test_words_after_an_early_undo_stay(code, stall):
    path, text = plan_with_a_typed_title(code)
    with stall(code):
        code.press("Alt+j", "a", "ControlOrMeta+z")
        code.type("my own")
    saved = saved_text(code, path)
    assert [each.answer.text for each in parse(saved).forks] == ["my own", ""]
    assert saved.replace("my own", "").split() == text.split()


@pytest.mark.parametrize("stall", STALLS)
def test_an_early_undo_takes_the_words_after_an_accept_and_leaves_the_accept(code, stall):
    path, _ = plan_with_a_typed_title(code)
    with stall(code):
        code.chord("a")
        code.type("oops")
        code.press("ControlOrMeta+z")
    expect(code.line("I agree.")).to_be_visible()
    saved = saved_text(code, path)
    assert [each.answer.text for each in parse(saved).forks] == ["I agree.", ""]
    assert saved.startswith("# Plan\n")


def test_escape_gives_undo_back_while_the_extension_hangs(code):
    code.open_plan(BACKUP)
    with stopped_extensions(code):
        code.chord("n")
        code.type("mine")
        code.press("ControlOrMeta+z")
        expect(code.line("mine")).to_be_visible()
        code.press("Escape", "ControlOrMeta+z")
        expect(code.line("mine")).to_have_count(0)
    code.expect_line(10)


def test_no_undo_leaves_some_early_words_where_they_fell(code):
    path = code.open_plan(BACKUP)
    with stopped_extensions(code):
        code.chord("n")
        code.type("three early words")
    expect(code.status).to_have_text("1 answered")
    code.press("ControlOrMeta+z")
    code.expect_dirty(False)
    assert saved_text(code, path) == BACKUP


@pytest.mark.parametrize("rest", ["rds", ""], ids=["inside the word", "after it"])
def test_undo_takes_a_whole_word_in_which_the_accept_arrived_and_then_the_accept(code, rest):
    path = code.open_plan(text := forks_about("cats", "dogs"))
    code.next_input(11)
    with stopped_server(code):
        code.chord("a")
        code.expect_line(22)
        code.type("wo")
        expect(code.line(re.compile("^wo$"))).to_be_visible()
    expect(code.status).to_have_text("1 answered")
    code.type(rest)
    caught_up(code)
    code.press("ControlOrMeta+z")
    expect(code.status).to_have_text("1 open")
    code.press("ControlOrMeta+y")
    expect(code.line(re.compile(f"^wo{rest}$"))).to_be_visible()
    code.press("ControlOrMeta+z", "ControlOrMeta+z")
    assert saved_text(code, path) == text


def test_undo_takes_a_whole_word_for_which_room_was_made(code):
    path = code.open_plan(text := forks_about("cats", "dogs"))
    code.next_input(11)
    code.type("w")
    expect(code.editor.locator(".view-line")).to_have_count(text.count("\n") + 2)
    code.type("ords")
    code.press("ControlOrMeta+z")
    assert saved_text(code, path) == text


@pytest.mark.parametrize("stall", [*STALLS, nullcontext])
def test_words_after_an_undo_and_a_redo_keep_the_accept(code, stall):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    with stall(code):
        code.press("Alt+j", "a", "ControlOrMeta+z", "ControlOrMeta+y")
        code.type("my own")
    assert saved_answers(code, path) == ["I agree.", "my own"]


@pytest.mark.parametrize("stall", [*STALLS, nullcontext])
@pytest.mark.parametrize("are_settled", [False, True])
def test_words_straight_after_two_undos_leave_no_accept(code, stall, are_settled):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    accepts = ["Alt+j", "a", "Alt+j", "a"]
    if are_settled:
        code.press(*accepts)
        expect(code.status).to_have_text("1 open")
    with stall(code):
        code.press(*([] if are_settled else accepts), "ControlOrMeta+z", "ControlOrMeta+z")
        code.type("no, not")
    code.page.keyboard.type(" this way at all", delay=20)
    assert saved_answers(code, path) == ["no, not this way at all", "", ""]


@pytest.mark.parametrize("pause", [0, 15, 40, 80])
def test_typing_that_goes_on_while_two_undos_are_made_leaves_no_accept(code, pause):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    code.press("Alt+j", "a", "Alt+j", "a")
    expect(code.status).to_have_text("1 open")
    for key in ["ControlOrMeta+z", "ControlOrMeta+z", *"no, not this way"]:
        code.page.keyboard.press(key, delay=pause)
    assert saved_answers(code, path) == ["no, not this way", "", ""]


def test_undo_brings_no_deleted_early_word_back_where_it_fell(code):
    path = code.open_plan(forks_about("cats"))
    with stopped_extensions(code):
        code.chord("n")
        code.press("B", "ArrowLeft", "Delete")
    code.expect_line(11)
    code.press("ControlOrMeta+z")
    assert saved_text(code, path).startswith("# Plan\n")


def test_undo_passes_over_words_that_fell_in_the_text_and_went_into_a_box(code):
    path = code.open_plan(text := forks_about("cats", "dogs"))
    code.next_input(11)
    code.chord("a")
    on_disk(path, "I agree.")
    code.press("ControlOrMeta+Home", "End")
    with stopped_extensions(code):
        code.chord("m")
        code.type("hm")
    expect(code.page.locator(".quick-input-message")).to_contain_text("follows “hm”")
    code.press("Escape", "ControlOrMeta+z")
    assert saved_text(code, path) == text


def answer_under_an_agents_write(code, words):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type(words)
    code.expect_dirty()
    path.write_text(BACKUP.replace("# Plan", "# Plan\n\nThe agent's work."), "utf-8")
    expect(code.line("agent's")).to_be_visible()
    time.sleep(READING_SECONDS)
    return path


@pytest.mark.parametrize("stall", [*STALLS, nullcontext])
def test_words_straight_after_an_undo_that_passes_over_the_agents_write(code, stall):
    path = answer_under_an_agents_write(code, "second one")
    with stall(code):
        for key in ["ControlOrMeta+z", *" try"]:
            code.page.keyboard.press(key, delay=40)
    caught_up(code)
    expect(code.line("agent's")).to_be_visible()
    code.press("ControlOrMeta+y")  # Typing has left nothing to redo.
    assert saved_answers(code, path) == ["second try"]
    assert "The agent's work." in text_of(path)


def test_an_undo_too_many_leaves_the_redos(code):
    path = answer_under_an_agents_write(code, "hmm maybe")
    for _ in range(3):
        code.press("ControlOrMeta+z")
        caught_up(code)
        expect(code.line("agent's")).to_be_visible()
    expect(code.line("hmm")).to_have_count(0)
    code.press("ControlOrMeta+y", "ControlOrMeta+y")
    assert saved_answers(code, path) == ["hmm maybe"]


@pytest.mark.parametrize("pause", [0.3, 0.45, 0.6, 1.5])
@pytest.mark.parametrize("keys", [["y"], ["z", "y"]], ids=["redo", "one too many"])
def test_one_redo_brings_the_words_back_whenever_the_write_is_put_back(code, keys, pause):
    path = answer_under_an_agents_write(code, "hello")
    code.press("ControlOrMeta+z")
    expect(code.line("hello")).to_have_count(0)
    time.sleep(pause)
    code.press(*(f"ControlOrMeta+{key}" for key in keys))
    expect(code.line("hello")).to_be_visible()
    saved = saved_text(code, path)
    assert parse(saved).forks[0].answer.text == "hello" and "agent's" in saved


def test_undo_takes_a_whole_word_in_which_a_write_arrived(code):
    path = answer_under_an_agents_write(code, "some")
    code.type("where")
    code.press("ControlOrMeta+z")
    saved = saved_text(code, path)
    assert parse(saved).forks[0].answer.text == "" and "agent's" in saved


def test_each_redo_brings_back_one_of_two_undos_past_a_write(code):
    path = code.open_plan(forks_about("cats", "dogs", "owls", "bees"))
    code.next_input(11)
    code.press(*["Alt+j", "a"] * 3)
    until(lambda: text_of(path).count("✅") == 3)
    code.expect_dirty(False)
    path.write_text(text_of(path) + "The agent's work.\n", "utf-8")
    expect(code.line("agent's")).to_be_visible()
    code.press("ControlOrMeta+z", "ControlOrMeta+z")
    expect(code.status).to_have_text("3 open")
    for left in (2, 1):
        time.sleep(2)  # The write is put back at a pause.
        code.press("ControlOrMeta+y")
        expect(code.status).to_have_text(f"{left} open")
    assert "The agent's work." in saved_text(code, path)


@pytest.mark.parametrize("is_written", [False, True])
@pytest.mark.parametrize("early", ["w", "wrong"])
def test_undo_spares_the_answer_that_early_words_first_fell_into(code, early, is_written):
    path = code.open_plan(forks_about("cats", "dogs", "owls").replace("Input\n", "Input\n\n\n"))
    code.next_input(12)
    code.type("B")
    with stopped_extensions(code):
        code.chord("n")
        code.type(early)
    expect(code.status).to_have_text("1 open · 2 answered")
    code.type("wrong".removeprefix(early))
    if is_written:
        path.write_text(text_of(path).replace("# Plan", "# The agent's plan"), "utf-8")
        expect(code.line("agent's")).to_be_visible()
    time.sleep(READING_SECONDS)
    code.press("ControlOrMeta+z")
    assert saved_answers(code, path) == ["B", "", ""]


def test_room_that_came_late_is_no_step_of_its_own(code):
    path = code.open_plan(fork(1))
    code.next_input(9)
    caught_up(code)
    with stopped_extensions(code):
        code.type("maybe")
        code.press("ArrowLeft", "ArrowRight")  # As another program's write would, this ends the step.
    code.save()
    on_disk(path, "maybe\n\n---")
    code.press("ControlOrMeta+z")
    expect(code.line("maybe")).to_have_count(0)


def test_redo_brings_back_the_words_on_both_sides_of_a_write(code):
    text = "# Plan\n\nKept a week.\n\n" + fork(1)
    path = code.open_plan(text)
    code.next_input(13)
    code.type("maybe")
    path.write_text(text.replace("week", "month"), "utf-8")
    expect(code.line("Kept a month")).to_be_visible()
    code.type(" later on")
    code.press(*["ControlOrMeta+z"] * 3)
    expect(code.status).to_have_text("1 open")
    expect(code.line("Kept a month")).to_be_visible()
    code.press(*["ControlOrMeta+Shift+z"] * 3)
    assert saved_answers(code, path) == ["maybe later on"]
    assert "Kept a month" in text_of(path)
