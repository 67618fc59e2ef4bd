"""What is typed in VS Code before a jump has landed reaches the place that it was meant for."""

import random
from contextlib import ExitStack, nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about
from support.hurry import (
    BACKUP,
    TWO,
    caught_up,
    forks_in,
    held_reports,
    open_comment_box,
    saved_answers,
    saved_text,
    starting_server,
    stopped_extensions,
    stopped_server,
)
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]


def test_keys_that_outrun_the_extension_reach_their_forks(code):
    text = forks_about("cats", "dogs", "owls")
    path = code.open_plan(text)
    with stopped_extensions(code):
        for words in ("first one", "second"):
            code.chord("n")
            code.type(words)
    expect(code.status).to_have_text("1 open · 2 answered")
    code.type(" and more")
    code.save()
    on_disk(path, "and more")
    assert [each.answer.text for each in forks_in(path)] == ["first one", "second and more", ""]
    assert text_of(path).startswith("# Plan\n\n### ")


@pytest.mark.parametrize(("keys", "answers"), [("n", ["my own", ""]), ("na", ["I agree.", "my own"])])
def test_they_do_so_though_the_tab_has_been_left_by_then(code, keys, answers):
    other = code.open_plan(BACKUP)
    code.press("ControlOrMeta+k", "Enter")  # Keeps the tab open.
    path = code.open_plan(forks_about("cats", "dogs"))
    with stopped_extensions(code):
        for key in keys:
            code.chord(key)
        code.type("my own")
        code.page.locator(".tab", has_text=other.name).click()
        expect(code.line("backup")).to_be_visible()
    code.page.wait_for_timeout(1000)
    code.open(path)
    saved = saved_text(code, path)
    assert saved.startswith("# Plan\n") and "my own\n\n---" in saved
    assert [each.answer.text for each in parse(saved).forks] == answers
    assert text_of(other) == BACKUP


def test_a_late_jump_leaves_the_cursor_of_another_tab_where_it_was(code):
    other = code.open_plan(TWO)
    code.press("End", "ControlOrMeta+k", "Enter")
    code.open_plan(TWO)
    with stopped_extensions(code):
        code.chord("n")
        code.page.locator(".tab", has_text=other.name).click()
        expect(code.tab).to_contain_text(other.name)
        code.page.wait_for_timeout(500)
    caught_up(code)
    code.expect_line(1)


def test_a_comment_that_follows_early_words_is_about_them(code):
    path = code.open_plan(BACKUP)
    with stopped_extensions(code):
        code.chord("n")
        code.type("my own")
        code.chord("m")
        code.type("why ask\n")
    expect(code.line("Comment")).to_be_visible()
    plan = parse(saved_text(code, path))
    assert (plan.forks[0].answer.text, [each.title for each in plan.comments]) == ("my own", ["why ask"])


def test_keys_that_outrun_the_box_for_a_comment_reach_it(code):
    path = code.open_plan(BACKUP)
    code.press("End", "Control+Shift+ArrowLeft")
    with stopped_extensions(code):
        code.chord("m")
        code.type("too long")
    expect(code.page.locator(".quick-input-message")).to_contain_text("follows “too long”")
    code.type(" by far")
    code.press("Enter")
    expect(code.line("Comment")).to_be_visible()
    code.save()
    on_disk(path, "# Plan\n\n> ❗ **Comment:** too long by far\n")


@pytest.mark.parametrize("answer", ["", "my own"])
def test_enter_that_outruns_the_box_sends_it(code, answer):
    path = code.open_plan(BACKUP)
    code.press("End")
    with stopped_extensions(code):
        code.chord("m")
        code.type("too long\n")
        if answer:
            code.chord("n")
            code.type(answer)
    expect(code.line("Comment")).to_be_visible()
    saved = saved_text(code, path)
    assert saved.startswith("# Plan\n\n> ❗ **Comment:** too long\n\n### ")
    assert parse(saved).forks[0].answer.text == answer


@pytest.mark.parametrize("start", ["Home", "End"])
def test_home_among_early_words_goes_to_their_start(code, start):
    path = code.open_plan(BACKUP)
    code.press(start)
    with stopped_extensions(code):
        code.chord("n")
        code.type("backup")
        code.press("Home")
        code.type("no ")
    assert saved_text(code, path) == BACKUP.replace("Input\n\n\n", "Input\n\nno backup\n")


@pytest.mark.parametrize("start", ["Home", "End"])
def test_keys_work_before_the_server_has_heard_of_the_plan(code, start):
    """At the end, the server takes the early words for the last fork's answer."""
    (path := code.project / f"{start}.workdoc.md").write_text(TWO, "utf-8")
    code.show_plans(path)
    with stopped_server(code):
        code.open(path)
        code.press(f"ControlOrMeta+{start}")
        for words in ("one", "two"):
            code.chord("n")
            code.type(words)
    assert saved_answers(code, path) == ["one", "two"]
    assert text_of(path).startswith("# Plan\n")


@pytest.mark.parametrize("early", ["", "too long"])
def test_words_after_a_box_is_dismissed_stay_where_they_are_typed(code, early):
    path = code.open_plan(BACKUP)
    code.press("End")
    with ExitStack() as wire:
        with stopped_extensions(code):
            code.chord("m")
            code.type(early)
            wire.enter_context(held_reports(code))
        expect(code.page.locator(".quick-input-title", has_text="Comment")).to_be_visible()
        code.press("Escape", "ControlOrMeta+End")
        code.type("last words")
    assert saved_text(code, path) == BACKUP + "last words"


def test_words_that_follow_enter_in_a_box_are_not_lost_in_it(code):
    path = code.open_plan(BACKUP)
    open_comment_box(code)
    code.type("too long")
    with stopped_extensions(code):
        code.press("Enter")
        code.chord("n")
        code.type("my own")
    expect(code.line("too long")).to_be_visible()
    saved = saved_text(code, path)
    assert saved.startswith("# Plan\n\n> ❗ **Comment:** too long\n")
    assert parse(saved).forks[0].answer.text == "my own"


def test_words_that_follow_a_jump_out_of_a_box_are_not_lost_in_it(code):
    path = code.open_plan(BACKUP)
    open_comment_box(code)
    code.type("too long")
    with stopped_extensions(code):
        code.chord("n")
        code.type("my own")
    expect(code.line("too long")).to_be_visible()
    assert saved_answers(code, path) == ["my own"]


def test_words_that_were_left_in_a_box_come_back(code):
    code.open_plan(BACKUP)
    open_comment_box(code)
    code.type("too long")
    code.press("Escape")
    code.choose("not sent “too long”", "Show")
    expect(code.page.locator(".quick-input-title", has_text="Comment")).to_be_visible()
    expect(code.page.locator(".quick-input-box input")).to_have_value("too long")
    code.answer("Comment", "too long by far")
    expect(code.line("too long by far")).to_be_visible()


def test_words_that_follow_a_choice_made_from_a_box_are_not_lost_in_it(code):
    path = code.open_plan(TWO)
    code.next_input(10)
    open_comment_box(code)
    with stopped_extensions(code):
        code.press("Alt+j", "c", "b", "Enter")
        code.type("my own")
    expect(code.status).to_have_text("1 answered")
    assert saved_answers(code, path) == ["B", "my own"]


def test_words_that_outran_one_jump_do_not_follow_the_next(code):
    path = code.open_plan(BACKUP + BACKUP.replace("# Plan", "").replace("1. Keep", "2. Test"))
    with stopped_extensions(code):
        code.chord("n")
        code.type("one")
        code.press(*["ArrowDown"] * 9)  # As if the cursor had jumped, and the words were yet to follow.
        code.chord("n")
        code.type("two")
    code.expect_line(22)
    expect(code.line("# Plan")).to_have_text("# Plan")
    expect(code.status).to_have_text("2 answered")
    code.save()
    until(lambda: [each.answer.text for each in forks_in(path)] == ["one", "two"])


@pytest.mark.parametrize("stall", [stopped_extensions, nullcontext])
def test_an_answer_below_a_comment_is_no_part_of_it(code, stall):
    path = code.open_plan(fork(1).replace("Input\n", "Input\n\n> ❗ **Comment:** why this one\n"))
    with stall(code):
        code.chord("n")
        code.type("my own")
    expect(code.status).to_have_text("1 answered · 1 comment")
    assert "why this one\n\nmy own\n\n---" in saved_text(code, path)


@pytest.mark.parametrize(
    ("keys", "answers"),
    [
        ("Backspace Backspace o k", ["ok", ""]),
        ("Delete o k", ["ok", ""]),
        ("n o x Backspace t e", ["note", ""]),
        ("x Backspace Backspace o k", ["ok", ""]),
        ("a Space b a d Control+Backspace w a y", ["a way", ""]),
        ("a Space ( b ) Enter c d", ["a (b)\ncd", ""]),
        ("u n o Alt+j n Backspace d o s", ["uno", "dos"]),
    ],
)
def test_deleting_before_a_jump_has_landed_takes_only_the_new_words(code, keys, answers):
    path = code.open_plan(TWO)
    code.press("End")
    with stopped_extensions(code):
        code.press("Alt+j", "n", *keys.split())
    saved = saved_text(code, path)
    assert [each.answer.text for each in parse(saved).forks] == answers
    assert saved.replace(answers[0], "", 1).replace(answers[1], "", 1).split() == TWO.split()
    assert saved.startswith("# Plan\n\n### ")


def test_words_that_outrun_an_accept_are_no_answer_to_its_fork(code):
    path = code.open_plan(fork(1) + fork(2) + fork(3))
    code.next_input(9)
    with stopped_extensions(code):
        code.chord("a")
        code.type("second")
        code.chord("n")
        code.type("third")
    expect(code.line("I agree.")).to_be_visible()
    assert saved_answers(code, path) == ["I agree.", "second", "third"]


@pytest.mark.parametrize("copied", ["pasted words", "two\nlines"])
def test_a_paste_that_outruns_a_jump_reaches_the_fork(code, copied):
    path = code.open_plan(BACKUP)
    code.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    code.page.evaluate("text => navigator.clipboard.writeText(text)", copied)
    with stopped_extensions(code):
        code.chord("n")
        code.press("ControlOrMeta+v")
    saved = saved_text(code, path)
    assert saved.startswith("# Plan\n")
    assert parse(saved).forks[0].answer.text == copied


@pytest.mark.parametrize("seed", range(3))
def test_hurried_keys_come_out_the_same_whenever_the_extension_gets_to_run(code, seed):
    chance, answers = random.Random(seed), []
    path = code.open_plan(forks_about("cats", "dogs", "owls", "bees", "elks"))
    for _ in range(5):
        words = ""
        with stopped_extensions(code) if chance.random() < 0.7 else nullcontext():
            code.chord("n")
            for _ in range(chance.randrange(1, 4)):
                code.type(letter := chance.choice("klmn"))
                words += letter
        for _ in range(8):
            is_erasing = len(words) > 1 and chance.random() < 0.4
            code.press("Backspace" if is_erasing else (letter := chance.choice("klmn")))
            words = words[:-1] if is_erasing else words + letter
        answers.append(words)
    saved = saved_text(code, path)
    assert [each.answer.text for each in parse(saved).forks] == answers
    assert saved.startswith("# Plan\n\n### ")


@pytest.mark.parametrize(("early", "late"), [("x (y", ") z"), ("x (", "y) z"), ("x ([y]", ") z"), ("x (y)", " z")])
def test_a_bracket_that_closed_itself_before_a_jump_is_closed_once(code, early, late):
    path = code.open_plan(TWO)
    code.press("End")
    with stopped_extensions(code):
        code.chord("n")
        code.type(early)
    expect(code.status).to_have_text("1 open · 1 answered")
    code.type(late)
    assert saved_answers(code, path) == [early + late, ""]


def test_keys_work_while_the_server_starts(code):
    code.open_plan(BACKUP)
    with starting_server(code) as let_start:
        path = code.open_plan(forks_about("cats", "dogs", "owls", "bees"), wait=False)
        for words in ("one", "two"):
            code.chord("n")
            code.type(words)
        code.press("Alt+j", "n", "Alt+j", "a", "Alt+j", "a", "ControlOrMeta+z")
        let_start()
        assert saved_answers(code, path) == ["one", "two", "I agree.", ""]
        assert text_of(path).startswith("# Plan\n")


@pytest.mark.parametrize("is_in_place", [False, True])
def test_a_save_while_the_server_starts_still_counts(code, is_in_place):
    code.open_plan(BACKUP)
    with starting_server(code) as let_start:
        path = code.open_plan(TWO, wait=False)
        code.press(*["ArrowDown"] * 9) if is_in_place else code.chord("n")
        code.type("B")
        code.save()
        until(lambda: text_of(path) != TWO)
        let_start()
        on_disk(path, "### ✅ 1.")
        assert text_of(path).startswith("# Plan\n")
