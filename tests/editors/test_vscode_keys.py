"""VS Code's keys for Accept and Choose, while the server is slow or the question changes."""

import sys
import time
from contextlib import ExitStack, nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about
from support.hurry import (
    BACKUP,
    SWAPPED,
    caught_up,
    forks_in,
    saved_answers,
    saved_text,
    stopped_extensions,
    stopped_server,
)
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

DELETE_WORD = "Alt+Backspace" if sys.platform == "darwin" else "Control+Backspace"
pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]


def three(number):
    return fork(number).replace("The second way.", "A cache.\n- **C.** None.")


def test_letters_choose_in_one_fork_after_another_with_no_word_from_the_server(code):
    path = code.open_plan(three(1) + three(2) + three(3))
    with stopped_server(code):
        code.press("Alt+j", "c", "a", "Enter", "Alt+j", "c", "b", "Enter")
        code.expect_line(34)
        code.type("my own")
    expect(code.status).to_have_text("1 answered")
    code.save()
    until(lambda: [each.answer.text for each in forks_in(path)] == ["A", "B", "my own"])
    assert [each.state for each in forks_in(path)] == ["settled", "settled", "answered"]


def test_choose_takes_arrows_or_words_and_gives_the_keys_back(code):
    path = code.open_plan(three(1) + three(2) + three(3))
    code.chord("c")
    code.expect_choice("Enter chooses A: The first way. · A B C")
    code.press("ArrowDown")
    code.expect_choice("B: A cache.")
    code.press("Enter")
    on_disk(path, "**B.** A cache.\n\n*Settled")
    code.chord("c")
    code.type("first wax")
    code.press("Backspace", "Enter")
    on_disk(path, "**A.** The first way.\n\n*Settled")
    code.command("Workdoc: Choose")
    code.answer("A cache", "C")
    on_disk(path, "**C.** None.\n\n*Settled")
    code.press("ControlOrMeta+End")
    code.type("letters")
    expect(code.line("letters")).to_be_visible()


def test_words_straight_after_a_choice_that_was_looked_at_reach_the_next_fork(code):
    path = code.open_plan(three(1) + three(2))
    code.chord("c")
    code.expect_choice("A B C")
    with stopped_extensions(code):
        code.press("b", "Enter")
        code.type("my own")
    expect(code.status).to_have_text("1 answered")
    assert saved_answers(code, path) == ["B", "my own"]


@pytest.mark.parametrize("leave", ["jump", "click"])
def test_a_choice_that_is_left_settles_nothing_and_gives_the_keys_back(code, leave):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    code.press("Alt+j", "c", "b")
    code.expect_choice("B: The second way.")
    if leave == "click":
        code.line("# Plan").click()
    code.chord("p" if leave == "click" else "n")
    code.type("my own")
    assert saved_answers(code, path) == ["", "my own"]
    code.expect_notification("No option was chosen for “b”")


@pytest.mark.parametrize("pace", ["stalled", "hurried", "slow"])
def test_a_sentence_that_is_typed_while_choosing_is_the_answer(code, pace):
    path, rest = code.open_plan(fork(1) + fork(2)), ", but cap it (at 20 files)?"
    code.next_input(9)
    with stopped_extensions(code) if pace == "stalled" else nullcontext():
        code.chord("c")
        code.press("Shift+B")
        code.page.keyboard.type(f"{rest}\nmy own", delay=150 if pace == "slow" else 20)
    expect(code.line("cap it")).to_be_visible()
    assert saved_answers(code, path) == [f"B{rest}", "my own"]


@pytest.mark.parametrize("leave", ["jump", "save", "row"])
def test_so_it_is_where_the_choice_is_left_without_enter(code, leave):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.show_plans(path)
    code.line("# Plan").click()
    code.next_input(11)
    code.chord("c")
    code.type("neither, really")
    code.expect_choice("Enter answers “neither, really”")
    {"jump": lambda: code.chord("n"), "save": code.save, "row": code.row("About dogs").click}[leave]()
    on_disk(path, "neither, really")
    if leave == "save":
        code.chord("n")
    code.expect_line(24)
    code.type("my own")
    assert saved_answers(code, path) == ["neither, really", "my own"]


@pytest.mark.parametrize("pace", ["stalled", "looked at"])
def test_words_can_be_pasted_and_deleted_while_choosing(code, pace):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    code.page.evaluate("navigator.clipboard.writeText('up')")
    code.line("The second way.").first.click()
    with stopped_extensions(code) if pace == "stalled" else nullcontext():
        code.chord("c")
        code.type("give it a rest")
        code.press(*[DELETE_WORD] * 2)
        if pace == "looked at":
            code.expect_choice("Enter answers “give it ”")
        code.press("ControlOrMeta+v", "Enter")
    on_disk(path, "give it")
    assert saved_text(code, path).count("The second way.\n") == 2
    assert forks_in(path)[0].answer.text == "give it up"


def test_a_save_answers_with_the_letter_that_is_typed_while_choosing(code):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    code.chord("c")
    code.type("b")
    code.expect_choice("Enter chooses B")
    code.save()
    on_disk(path, "Settled on")
    assert [each.choice and each.choice.letter for each in forks_in(path)] == ["B", None]


@pytest.mark.parametrize("leave", ["row", "keys"])
def test_a_letter_chooses_nothing_in_a_fork_that_the_cursor_has_left(code, leave):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.show_plans(path)
    code.line("# Plan").click()
    code.next_input(11)
    code.chord("c")
    code.expect_choice("A B")
    if leave == "row":
        code.row("About dogs").click()
    else:
        code.press("ControlOrMeta+g")
        code.type("22\n")
    code.expect_line(22)
    code.type("b")
    expect(code.status).to_have_text("1 open · 1 answered")
    code.press("Enter")
    assert saved_answers(code, path) == ["", "b"]


def test_a_click_on_a_row_finds_the_end_of_an_answer_that_the_server_has_yet_to_see(code):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.show_plans(path)
    code.line("# Plan").click()
    code.next_input(11)
    with stopped_server(code):
        code.type("green")
        code.row("About dogs").click()
        code.expect_line(23)
        code.row("About cats").click()
        code.expect_line(11)
        caught_up(code)
        code.type(" or teal")
    assert saved_answers(code, path) == ["green or teal", ""]


@pytest.mark.parametrize("typed", ["b", "ask someone"])
def test_undo_while_choosing_takes_back_only_the_choice(code, typed):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    code.chord("a")
    on_disk(path, "✅ 1.")
    code.chord("c")
    code.type(typed)
    code.press("ControlOrMeta+z")
    code.type("my own")
    assert saved_answers(code, path) == ["I agree.", "my own"]


def test_accept_and_choose_do_not_overrule_typed_words(code):
    path = code.open_plan(fork(1, "B, but never Alpha"))
    code.chord("a")
    code.expect_notification("has an answer of yours")
    code.open(path)
    code.press("Alt+j", "c", "b", "Enter")
    on_disk(path, "B, but never Alpha\n\nB\n")
    assert forks_in(path)[0].state == "answered"


def test_a_refused_choice_brings_the_cursor_back_for_the_next_try(code):
    path = code.open_plan(BACKUP + "\n" + fork(2))
    code.next_input(10)
    code.chord("c")
    code.expect_choice("A: Yes.")
    path.write_text(SWAPPED + "\n" + fork(2), "utf-8")
    code.lens("A: No.").wait_for()
    with stopped_server(code):
        code.press("b", "Enter")
        code.expect_line(22)
    code.expect_line(10)
    time.sleep(READING_SECONDS)
    code.press("Alt+j", "c", "a", "Enter")
    on_disk(path, "**A.** No.\n\n*Settled")
    assert [each.state for each in forks_in(path)] == ["settled", "open"]


def test_accept_in_the_instant_after_a_change_is_refused(code):
    path = code.open_plan(text := fork(1) + fork(2))
    code.next_input(9)
    path.write_text(text.replace("A. It is simpler", "B. It scales", 1), "utf-8")
    code.line("It scales").wait_for()
    code.chord("a")
    code.expect_notification("has just changed")
    code.expect_line(9)
    assert forks_in(path)[0].state == "open"


@pytest.mark.parametrize("late", ["server", "server and extension"])
def test_such_an_accept_is_refused_however_late_and_the_words_after_it_reach_the_next_fork(code, late):
    path = code.open_plan(text := forks_about("cats", "dogs"))
    code.next_input(11)
    with ExitStack() as stalls, stopped_server(code):
        path.write_text(text.replace("A. It is simpler.", "B.\nIt scales.", 1), "utf-8")
        code.line("It scales").wait_for()
        code.chord("a")
        code.type("for dogs")
        if "extension" in late:
            time.sleep(0.5)  # For the keys to reach it.
            stalls.enter_context(stopped_extensions(code))
            stalls.callback(time.sleep, 2 * READING_SECONDS)
    saved = parse(saved_text(code, path)).forks
    code.expect_notification("changed")
    assert [each.state for each in saved] == ["open", "answered"]
    assert [[slot.text for slot in each.inputs if slot.text] for each in saved] == [[], ["for dogs"]]


def test_a_refusal_leaves_the_cursor_with_someone_who_has_typed_on(code):
    path = code.open_plan(BACKUP + "\n" + fork(2))
    code.next_input(10)
    code.chord("c")
    code.expect_choice("A: Yes.")
    path.write_text(SWAPPED + "\n" + fork(2), "utf-8")
    code.lens("A: No.").wait_for()
    with stopped_server(code):
        code.press("b", "Enter")
        code.expect_line(22)
        code.type("mine")
    code.expect_notification("that question has changed")
    time.sleep(1)
    code.expect_line(22)


def test_resolve_waits_out_typing_in_the_next_fork(code):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.next_input(11)
    code.type("my own")
    expect(code.status).to_have_text("1 open · 1 answered")
    with stopped_server(code):
        code.press("Alt+j", "r", "Alt+j", "n")
        expect(code.page.locator('[id="status.editor.selection"]')).not_to_contain_text("Ln 11,")
        code.type("next")
    expect(code.status).to_have_text("1 answered")
    assert saved_answers(code, path) == ["my own", "next"]


def test_a_comment_on_a_line_that_was_reworded_is_asked_for_again(code):
    path = code.open_plan(text := "# Plan\n\nKept for a week.\n\n" + fork(1))
    code.press("ArrowDown", "ArrowDown", "Alt+j", "m")
    title = code.page.locator(".quick-input-title")
    expect(title).to_contain_text("a week")
    code.type("too short")
    path.write_text(text.replace("week", "month"), "utf-8")
    expect(code.line("month")).to_be_visible()
    code.press("Enter")
    code.choose("not sent “too short”", "Show")
    expect(title).to_contain_text("a month")
    code.press("Enter")
    on_disk(path, "a month.\n\n> ❗ **Comment:** too short\n")


def test_an_answer_in_a_box_is_offered_for_its_question_as_that_now_reads(code):
    path = code.open_plan(text := "# Plan\n\n## Open questions\n\n- Keep the old table?\n")
    code.chord("n")
    title = code.page.locator(".quick-input-title")
    expect(title).to_contain_text("Keep the old")
    code.type("yes")
    path.write_text(text.replace("Keep", "Drop"), "utf-8")
    expect(code.line("Drop")).to_be_visible()
    time.sleep(READING_SECONDS)
    code.press("Enter")
    expect(code.page.locator(".notification-toast", has_text="question has changed")).to_be_visible()
    code.save()  # None of these keys was pressed for the new question.
    code.press("Alt+j", "n")
    expect(title).to_contain_text("Drop the old")
    code.press("Enter")
    code.choose("not sent “yes”", "Show")
    expect(code.page.locator(".quick-input-box input:focus")).to_have_value("yes")
    expect(title).to_contain_text("Drop the old")
    assert "yes" not in text_of(path)
    code.press("Enter")
    on_disk(path, "Drop the old table?\n  - **Answer:** yes\n")


def test_going_on_from_a_box_sends_its_answer(code):
    path = code.open_plan("# Plan\n\n## Open questions\n\n- Which store?\n- Which region?\n- Which day?\n")
    code.chord("n")
    answers = {"Which store?": "Redis", "Which region?": "North", "Which day?": "Monday"}
    with stopped_server(code):
        for question, words in answers.items():
            code.answer(question, words, key="Alt+j")
            code.press("n")
        code.page.wait_for_timeout(500)
        expect(code.page.locator(".quick-input-widget")).to_be_hidden()  # No question is asked twice.
    for question, words in answers.items():
        on_disk(path, f"- {question}\n  - **Answer:** {words}\n")


def test_refused_words_are_told_of_though_the_next_box_is_open(code):
    path = code.open_plan(text := "# Plan\n\n## Open questions\n\n- Keep the old table?\n- Which day?\n")
    code.chord("n")
    title = code.page.locator(".quick-input-title")
    expect(title).to_contain_text("Keep the old")
    code.type("yes")
    with stopped_server(code):
        code.chord("n")
        expect(title).to_contain_text("Which day?")
        path.write_text(text.replace("Keep", "Drop"), "utf-8")
        expect(code.line("Drop")).to_be_visible()
    expect(code.page.locator(".notification-toast", has_text="not sent “yes”")).to_be_visible()
    assert "yes" not in text_of(path)


def test_approve_waits_for_a_comment_that_was_left_in_its_box(code):
    path = code.open_plan("# Plan\n\n## Steps\n\n- [ ] 1. Export nightly\n")
    code.chord("m")
    expect(code.page.locator(".quick-input-title")).to_contain_text("Comment")
    code.type("no, weekly")
    code.press("Escape")
    code.command("Workdoc: Approve Plan")
    code.choose("You have not sent “no, weekly”", "Discard")
    assert parse(text_of(path)).work.approvals == []
    code.command("Workdoc: Approve Plan")
    code.approve_terms("Export nightly")
    on_disk(path, "Approved")
