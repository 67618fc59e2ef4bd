"""Words in a box over the text reach what they were typed about, and no action passes over words that are unsent."""

import time
from contextlib import ExitStack, nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about
from support.hurry import (
    forks_in,
    held_reports,
    open_comment_box,
    saved_answers,
    stopped_extensions,
    stopped_server,
)
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

WITHOUT_ROOM = forks_about("cats", "dogs", "owls").replace("Input\n\n", "Input\n")


def test_a_comment_stays_with_its_fork_when_another_is_added_above(code):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    code.next_input(22)
    open_comment_box(code)
    code.type("why ask")
    path.write_text(forks_about("bees", "cats", "dogs"), "utf-8")
    expect(code.line("About bees")).to_be_visible()
    code.press("Enter")
    on_disk(path, "why ask")
    assert "why ask" in text_of(path).partition("About dogs")[2]


def test_a_comment_stays_with_its_step_when_that_is_renumbered(code):
    path = code.open_plan("# Plan\n\n## Steps\n\n- [ ] 1. Saw\n")
    code.press(*["ArrowDown"] * 4)
    open_comment_box(code)
    code.type("too long")
    path.write_text("# Plan\n\n## Steps\n\n- [ ] 1. Measure\n- [ ] 2. Saw\n- [ ] 3. Glue\n", "utf-8")
    expect(code.line("Measure")).to_be_visible()
    code.press("Enter")
    on_disk(path, "too long")
    assert "too long" in text_of(path).partition("2. Saw")[2].partition("3. Glue")[0]


def test_a_second_comment_does_not_repeat_one_that_is_still_on_its_way(code):
    path = code.open_plan(forks_about("cats"))
    with stopped_server(code):
        for words in ("too long", "why ask"):
            open_comment_box(code)
            code.type(words)
            code.press("Enter")
            expect(code.page.locator(".quick-input-widget")).to_be_hidden()
            code.press("ArrowDown", "ArrowDown")
    on_disk(path, "why ask")
    until(lambda: [each.title for each in parse(text_of(path)).comments] == ["too long", "why ask"])


def test_each_move_sends_the_words_that_outran_its_box(code):
    path = code.open_plan(WITHOUT_ROOM)
    with stopped_extensions(code):
        for words in ("one", "two", "three\n"):
            code.chord("n")
            code.type(words)
    expect(code.status).to_have_text("3 answered")
    assert saved_answers(code, path) == ["one", "two", "three"]


def test_a_box_that_appears_after_the_next_move_takes_words_for_the_next_question(code):
    path = code.open_plan(WITHOUT_ROOM)
    with ExitStack() as wire:
        with stopped_extensions(code):
            code.chord("n")
            code.type("one")
            wire.enter_context(held_reports(code))
            code.chord("n")
            code.type("only ")
        expect(code.page.locator(".quick-input-title", has_text="cats")).to_be_visible()
        code.type("some")
        code.chord("n")
        code.type("three")
    expect(code.page.locator(".quick-input-message")).to_contain_text("follows “three”")
    code.press("Enter")
    expect(code.status).to_have_text("3 answered")
    assert saved_answers(code, path) == ["one", "only some", "three"]


@pytest.mark.parametrize("is_early", [False, True])
def test_a_save_sends_the_box(code, is_early):
    path = code.open_plan(WITHOUT_ROOM)
    with stopped_extensions(code) if is_early else nullcontext():
        code.chord("n")
        if not is_early:
            expect(code.page.locator(".quick-input-box input")).to_be_focused()
        code.type("B")
        code.save()
    on_disk(path, "✅ 1.")
    assert text_of(path).startswith("# Plan\n") and forks_in(path)[0].answer.text == "B"


def test_a_save_sends_the_box_while_ours_is_under_way(code):
    # The server runs in short bursts, and one of them leaves our save of the first answer waiting for it.
    for bursts in range(3):
        if bursts:
            code.reset()
        path = code.open_plan(WITHOUT_ROOM)
        code.chord("n")
        expect(code.page.locator(".quick-input-box input")).to_be_focused()
        with stopped_server(code) as let_run:
            code.type("mine")
            code.chord("n")
            expect(code.page.locator(".quick-input-title")).to_contain_text("dogs")
            code.type("also mine")
            until(lambda: let_run() or code.line("mine").count())
            for _ in range(bursts):
                let_run()
            code.save()
        on_disk(path, "also mine")


def test_such_a_save_counts_though_the_server_is_too_late_for_it(code):
    path = code.open_plan(WITHOUT_ROOM)
    code.chord("n")
    expect(code.page.locator(".quick-input-box input")).to_be_focused()
    with stopped_server(code):
        code.type("B")
        code.save()
        code.page.wait_for_timeout(2500)
    on_disk(path, "✅ 1.")


@pytest.mark.parametrize("command", ["Accept All Remaining", "Accept Recommendation"])
def test_no_accept_passes_over_words_in_the_review(code, command):
    path = code.open_plan("# Plan\n\n" + fork(1))
    code.next_input(11)
    code.chord("v")
    code.review.locator(".fork textarea").click()
    code.type("not the first")
    expect(code.review.locator(".fork textarea")).to_have_value("not the first")
    code.line("The first way").click()
    code.command(f"Workdoc: {command}")
    code.expect_notification("The review has words that are not sent.")
    assert forks_in(path)[0].state == "open" and not code.line("I agree").count()


def test_the_review_takes_the_keyboard_once_it_is_drawn(code):
    path = code.open_plan("# Plan\n\n" + fork(1))
    code.chord("v")
    until(lambda: code.review.evaluate("() => document.hasFocus()"))
    code.type("oneither\n")
    on_disk(path, "Input\n\nneither")


def test_it_never_takes_the_keyboard_in_the_middle_of_a_sentence(code):
    path = code.open_plan("# Plan\n\n" + fork(1))
    code.next_input(11)
    with stopped_server(code):
        code.chord("v")
        expect(code.review.locator("#absent")).to_be_visible()
        code.type("neither")
    expect(code.review.locator(".card")).to_be_visible()
    code.type(" of these")
    assert saved_answers(code, path) == ["neither of these"]


def send_and_type_early(code, words):
    """Sends the box, and types for the next thread. Those letters lie in the text while the server tries twice."""
    with ExitStack() as stalls:
        with stopped_server(code):
            code.press("Enter")
            expect(code.page.locator(".quick-input-widget")).to_be_hidden()
            send_held = stalls.enter_context(held_reports(code))
            code.chord("n")
            code.type(words)
        time.sleep(1)  # The server's edit comes too late for the text.
        send_held()
        time.sleep(2)  # It tries again, and finds the letters.


def test_an_answer_is_not_refused_for_early_letters_of_the_next_that_fall_into_its_question(code):
    path = code.open_plan("# Limits\n\n## Open questions\n\n- Are admins exempt?\n- Keep old counters?\n")
    code.chord("n")
    expect(code.page.locator(".quick-input-title")).to_contain_text("admins")
    code.type("yes")
    send_and_type_early(code, "no")
    expect(code.page.locator(".quick-input-title")).to_contain_text("counters")
    on_disk(path, "exempt?\n  - **Answer:** yes\n")
    expect(code.page.locator(".notification-toast", has_text="Not done")).to_have_count(0)


@pytest.mark.parametrize("key", ["v", "m", "Enter"])
def test_a_key_works_from_a_box_that_appeared_too_late_for_escape(code, key):
    path = code.open_plan(text := "# Limits\n\n## Open questions\n\n- Are admins exempt?\n")
    title = code.page.locator(".quick-input-title")
    with stopped_extensions(code):
        code.chord("n")
        code.press("Escape")
    expect(title).to_contain_text("admins")
    code.chord(key)
    if key == "m":
        expect(title).to_contain_text("Comment")
    else:
        expect(title).to_be_hidden()
    if key == "v":
        expect(code.review).to_contain_text("Are admins exempt?")
    elif key == "Enter":
        code.expect_notification("Still open")
    assert text_of(path) == text


def test_a_comment_is_not_refused_for_early_letters_that_lie_in_its_line(code):
    path = code.open_plan(forks_about("cats"))
    open_comment_box(code)
    code.type("too long")
    send_and_type_early(code, "my own")
    expect(code.line("too long")).to_be_visible()
    assert saved_answers(code, path) == ["my own"]
