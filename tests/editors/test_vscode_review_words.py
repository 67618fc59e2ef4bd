"""In the review page, words stay with what they were written about, and keys and undo do what was meant."""

import time

import pytest
from playwright.sync_api import expect

from support import fork, workdoc
from support.hurry import forks_in, stopped_server
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

BACKUP = fork(2, title="Keep a backup?")


def review(code, *forks):
    path = code.open_plan("# Plan\n\nSome prose.\n\nMore to say.\n\n" + "".join(forks))
    page = code.open_review()
    page.locator(".card .name").click()
    return path, page


def rewrite(path, old, new):
    text = text_of(path)
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def settled(path):
    return [each.choice.letter if each.state == "settled" else None for each in forks_in(path)]


def reopen(code, meanwhile=lambda: None):
    code.command("View: Close All Editors")
    expect(code.tab).to_have_count(0)
    meanwhile()
    code.command("View: Reopen Closed Editor")


def test_words_stay_with_a_question_that_is_renumbered(code):
    path, page = review(code, fork(1), BACKUP)
    page.locator(".fork textarea").last.click()
    code.type("only on")
    rewrite(path, BACKUP, fork(2, title="Drop the table?") + fork(3, title="Keep a backup?"))
    expect(page.locator(".fork")).to_have_count(3)
    code.type(" Fridays\n")
    on_disk(path, "only on Fridays")
    assert [each.answer.text for each in forks_in(path)] == ["", "", "only on Fridays"]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("first way.\n- **B.** The second", "second way.\n- **B.** The first", "A The first way"),
        ("Keep", "Skip", "Keep"),
    ],
    ids=["swapped", "reworded"],
)
def test_words_for_a_question_that_changed_wait_until_they_are_confirmed(code, old, new, shown):
    path, page = review(code, fork(1), BACKUP)
    page.locator(".fork textarea").last.click()
    code.type("A, of")
    rewrite(path, BACKUP, BACKUP.replace(old, new))
    held = page.locator(".fork", has_text="backup").locator(".held")
    expect(held.locator("del").first).to_contain_text(shown)
    code.type(" course\n")
    page.locator(".fork .option").last.click()
    code.expect_notification("These words are not sent.")
    reopen(code)
    expect(held.locator("textarea")).to_have_value("A, of course")
    assert forks_in(path)[1].answer.text == ""
    time.sleep(READING_SECONDS)
    held.get_by_role("button", name="Use for this question").click()
    code.press("Enter")
    on_disk(path, "#### Input\n\nA, of course\n")


def test_a_condition_goes_with_the_option_that_is_pressed(code):
    path, page = review(code, fork(1))
    page.locator(".fork textarea").click()
    code.type("only after a backup")
    page.locator(".option", has_text="The second way").click()
    on_disk(path, "B: only after a backup")
    assert forks_in(path)[0].state == "answered"
    expect(page.locator(".fork textarea")).to_have_value("")


def test_undoing_an_option_gives_its_condition_back_to_the_box(code):
    path, page = review(code, fork(1))
    box = page.locator(".fork textarea")
    box.click()
    code.type("only after a backup")
    page.locator(".option", has_text="The second way").click()
    on_disk(path, "B: only after a backup")
    code.press("ControlOrMeta+z")
    until(lambda: "backup" not in text_of(path))
    expect(box).to_have_value("only after a backup")
    code.press("ControlOrMeta+Shift+z")
    on_disk(path, "B: only after a backup")
    expect(box).to_have_value("")


def test_saving_from_a_box_says_that_its_words_are_not_sent(code):
    _, page = review(code, fork(1))
    page.locator(".fork textarea").click()
    code.type("my own")
    code.save()
    code.expect_notification("These words are not sent")
    page.locator(".fork textarea").fill("")


def test_a_half_written_comment_stays_with_its_block_through_a_closed_tab(code):
    path, page = review(code, fork(1), BACKUP)
    page.locator(".fork p", has_text="It is simpler").last.click()
    code.type("cIs it?")
    code.press("Escape")
    reopen(code, lambda: rewrite(path, BACKUP, fork(2, title="Drop it?") + fork(3, title="Keep a backup?")))
    expect(page.locator(".fork")).to_have_count(3)
    page.locator("#composer textarea").press("Enter")
    on_disk(path, "Is it?")
    assert "It is simpler.\n\n> ❗ **Comment:** Is it?" in text_of(path).partition("Keep a backup?")[2]


def test_undo_in_a_box_takes_back_typing_and_leaves_the_file(code):
    path, page = review(code, fork(1), fork(2))
    page.locator(".option").first.click()
    expect(page.locator(".fork.settled")).to_be_visible()
    box = page.locator(".fork.open textarea").last
    box.click()
    code.type("one two")
    code.press("ControlOrMeta+z")
    expect(box).to_have_value("one")
    code.press(*["ControlOrMeta+z"] * 3)
    expect(box).to_have_value("")
    code.press("ControlOrMeta+Shift+z", "ControlOrMeta+y", "Enter")
    on_disk(path, "one two")
    assert settled(path) == ["A", None]


def test_undo_outside_a_box_takes_back_the_last_action_and_not_the_agents_write(code):
    path, page = review(code, fork(1), fork(2))
    before = text_of(path).replace("Some prose.", "The agent's prose.")
    page.locator(".option").first.click()
    until(lambda: settled(path) == ["A", None])
    code.expect_dirty(False)
    rewrite(path, "Some prose.", "The agent's prose.")
    expect(page).to_contain_text("The agent's prose.")
    code.press("ControlOrMeta+z")
    until(lambda: text_of(path) == before)
    code.press("ControlOrMeta+Shift+z")
    until(lambda: settled(path) == ["A", None])
    code.press("ControlOrMeta+z")
    expect(page.locator(".fork.open")).to_have_count(2)
    page.locator(".option").last.click()
    until(lambda: settled(path) == [None, "B"])


def test_redo_puts_no_answer_under_a_question_that_changed(code):
    path, page = review(code, BACKUP)
    before = text_of(path)
    code.type("oA, of course\n")
    on_disk(path, "A, of course")
    code.press("ControlOrMeta+z")
    until(lambda: text_of(path) == before)
    code.expect_dirty(False)
    rewrite(path, "Keep", "Skip")
    expect(page).to_contain_text("Skip a backup?")
    code.press("ControlOrMeta+y")
    code.expect_notification("That part of the plan has changed since")
    assert forks_in(path)[0].answer.text == ""


def test_another_tools_question_holds_words_and_takes_a_condition(code):
    question = (
        "## Questions\n\n### Question 1\nKeep a backup?\n\nA) Yes\nB) No\nX) Other (please describe)\n\n[Answer]:\n"
    )
    path, page = review(code, question)
    code.type("o")
    rewrite(path, "A) Yes\nB) No", "A) No\nB) Yes")
    expect(page.locator(".held")).to_be_visible()
    code.type("if it is cheap")
    code.press("Tab", "Enter")
    time.sleep(READING_SECONDS)
    page.locator(".option", has_text="Yes").click()
    on_disk(path, "[Answer]: B: if it is cheap")


def test_the_page_says_what_is_not_saved_and_an_answer_saves_it(code):
    path = code.open_plan(f"# Plan\n\n{fork(1)}")
    code.press("ControlOrMeta+End")
    code.type("Typed beside it")
    code.chord("v")
    expect(code.review.locator("#unsaved")).to_be_visible()
    code.review.locator(".option").last.click()
    until(lambda: settled(path) == ["B"])
    expect(code.review.locator("#unsaved")).to_be_hidden()


def test_a_letter_after_o_chooses_and_words_after_it_press_nothing(code):
    path, _ = review(code, fork(1), fork(2), fork(3))
    code.type("oB\noa\noa bit of both\n")
    on_disk(path, "a bit of both")
    assert settled(path) == ["B", "A", None]
    assert (forks_in(path)[2].answer.text, "Comment" in text_of(path)) == ("a bit of both", False)


@pytest.mark.parametrize("words", ["but only on Fridays", "only on Fridays", "no wait, A", "or maybe not"])
def test_an_afterthought_is_a_comment_on_the_fork_that_was_just_answered(code, words):
    path, page = review(code, fork(1), fork(2))
    code.type("oB\n")
    expect(page.locator(".fork.settled")).to_have_count(1)
    code.type(f"{words}\n")
    on_disk(path, f"Question 1?\n\n> ❗ **Comment:** {words}\n")
    assert forks_in(path)[1].answer.text == ""


@pytest.mark.parametrize("verdict", ["Request changes…", "Reject…"])
def test_approve_waits_for_an_objection_that_is_not_sent(code, verdict):
    path, page = review(code, "## Steps\n\n- [ ] 1. Do it\n")
    approve = page.get_by_role("button", name="Approve")
    ready = approve.evaluate("button => getComputedStyle(button).color")
    page.get_by_role("button", name=verdict).click()
    code.type("Too risky")
    code.press("Escape")
    expect(approve).not_to_have_css("color", ready)
    approve.click()
    expect(page.locator(".reason textarea:focus")).to_have_value("Too risky")
    code.expect_notification("These words are not sent.")
    code.command("Workdoc: Approve Plan")
    code.expect_notification("The review has words that are not sent.")
    assert parse(text_of(path)).work.approvals == []


def test_a_folded_fork_that_gains_a_question_unfolds(code):
    path, page = review(code, fork(1))
    page.locator(".fork > summary .badge").click()
    expect(page.locator(".fork textarea")).to_be_hidden()
    rewrite(path, "#### Input\n", "#### Input\n\nWhy?\n\n#### Reply\n\nFor speed. Is that enough?\n\n#### Input\n")
    expect(page.get_by_text("Is that enough?")).to_be_visible()


@pytest.mark.parametrize("words", ["b", "only on Fridays"])
def test_words_sent_in_the_instant_after_a_change_are_refused_and_kept(code, words):
    path, page = review(code, BACKUP)
    rewrite(path, "Keep", "Skip")
    page.get_by_text("Skip a backup?").last.wait_for()
    code.page.keyboard.press("o")
    code.page.keyboard.insert_text(words)
    code.page.keyboard.press("Enter")
    code.expect_notification("that question has just changed")
    expect(page.locator(".fork textarea")).to_have_value(words)
    assert forks_in(path)[0].answer.text == ""
    page.locator(".fork textarea").click()  # The list of notifications has the focus.
    time.sleep(READING_SECONDS)
    page.locator(".fork textarea").press("Enter")
    until(lambda: forks_in(path)[0].answer.text.lower() == words.lower())


def test_a_click_does_not_count_on_a_fork_that_has_just_moved_under_the_pointer(code):
    path, page = review(code, fork(1), BACKUP)
    box = page.locator(".option").nth(1).bounding_box()
    spot = box["x"] + 30, box["y"] + 8
    rewrite(path, fork(1), fork(1, title="Drop the table?") + fork(3))
    page.locator(".fork").nth(2).wait_for()
    code.page.mouse.click(*spot)
    code.expect_notification("has just changed or moved")
    assert settled(path) == [None, None, None]
    time.sleep(READING_SECONDS)
    page.locator(".option").nth(1).click()
    until(lambda: settled(path) == ["B", None, None])


def test_a_second_click_at_one_spot_settles_no_second_fork(code):
    path, page = review(code, fork(1), fork(2), fork(3))
    box = page.locator(".option").nth(1).bounding_box()
    spot = box["x"] + 30, box["y"] + 8
    code.page.mouse.click(*spot)
    page.locator(".fork.settled").wait_for()
    code.page.mouse.click(*spot)
    code.expect_notification("has just changed or moved")
    assert settled(path) == ["B", None, None]


def test_an_answer_that_is_undone_and_typed_again_reaches_the_same_fork(code):
    path, page = review(code, fork(1), BACKUP)
    code.type("oonly on Fridys\n")
    on_disk(path, "Fridys")
    expect(page.locator(".fork.open")).to_have_count(1)
    code.press("ControlOrMeta+z")
    expect(page.locator(".fork.open")).to_have_count(2)
    code.type("oonly on Fridays\n")
    on_disk(path, "Fridays")
    assert [each.answer.text for each in forks_in(path)] == ["only on Fridays", ""]


def test_a_correction_typed_straight_after_an_undo_reaches_no_other_fork(code):
    path, page = review(code, fork(1), BACKUP)
    code.type("ob\n")
    expect(page.locator(".fork.open")).to_have_count(1)
    code.press("ControlOrMeta+z")
    code.type("oa")
    box = page.locator(".fork.open > form:not(.held) textarea")
    expect(box).to_have_count(2)
    expect(box.first).to_have_value("a")
    code.press("Enter")
    until(lambda: settled(path) == ["A", None])


def test_a_verify_is_nothing_to_undo(code):
    path, page = review(code, fork(1), BACKUP, "## Steps\n\n- [x] 1. Copy the table\n  - Verify: `true`\n")
    code.type("ob\n")
    expect(page.locator(".fork.open")).to_have_count(1)
    page.get_by_role("button", name="Verify").click()
    code.choose("$ true", "Run")
    on_disk(path, "Evidence")
    expect(page.get_by_role("button", name="Verify")).to_have_count(0)
    page.locator(".card .name").click()
    with stopped_server(code):
        code.press("ControlOrMeta+z")
        code.type("oa")
    box = page.locator(".fork.open > form:not(.held) textarea")
    expect(box).to_have_count(2)
    expect(box.first).to_have_value("a")


def test_approve_in_the_instant_after_a_change_is_refused(code):
    path, page = review(code, "## Steps\n\n- [ ] 1. Copy the table\n")
    page.get_by_role("button", name="Approve").focus()
    rewrite(path, "Copy", "Drop")
    page.get_by_text("Drop the table").last.wait_for()
    code.press("Enter")
    code.expect_notification("the plan has just changed")
    assert "Approved" not in text_of(path)
    time.sleep(READING_SECONDS)
    page.get_by_role("button", name="Approve").click()
    on_disk(path, "Approved")


def test_a_comment_that_is_sent_before_the_page_shows_an_answer_reaches_its_fork(code):
    path, _ = review(code, fork(1), BACKUP)
    with stopped_server(code):
        code.page.keyboard.type("oB\nmind the price\n", delay=30)
    on_disk(path, "mind the price")
    assert settled(path) == ["B", None] and "mind the price" in text_of(path).partition("Keep a backup?")[0]


def test_a_comment_on_words_that_changed_waits_until_it_is_confirmed(code):
    path, page = review(code, fork(1))
    page.locator("p", has_text="Some prose.").click()
    code.type("cThat is")
    rewrite(path, "Some prose.", "Some other claim.")
    expect(page).to_contain_text("Some other claim.")
    code.type(" fine\n")
    code.expect_notification("These words are not sent.")
    expect(page.locator("#composer del")).to_have_text("Some prose.")
    page.get_by_role("button", name="Use for the new text").click()
    code.press("Enter")
    on_disk(path, "Some other claim.\n\n> ❗ **Comment:** That is fine")


def test_the_rest_of_an_answer_reaches_its_box_after_a_look_at_another_tab(code):
    path, page = review(code, fork(1))
    code.type("oB but only")
    code.command("View: Keep Editor")
    code.open_plan(fork(1))
    code.page.locator(".tab", has_text=path.name).click()
    expect(page.locator(".thread textarea")).to_be_focused()
    code.type(" in prod")
    code.press("Enter")
    on_disk(path, "B but only in prod")


def test_held_words_show_each_new_option_once_beside_the_marks_of_a_revision(code):
    path = code.open_plan("# Plan\n\n" + fork(1))
    assert workdoc("approve", path, "--changes", "Think again").returncode == 0
    page = code.open_review()
    page.locator(".fork textarea").click()
    code.type("B")
    rewrite(path, "The second way", "The second road")
    expect(page.locator(".revised")).to_be_visible()
    expect(page.locator(".held ins")).to_have_text(["B The second road."])
