"""VS Code's keys and clicks for a hurried person, while the server is slow or stopped. One window serves all."""

import random
import re
import subprocess
import time
from contextlib import contextmanager, nullcontext

import psutil
import pytest
from playwright.sync_api import expect

from support import fork, forks_about, program
from support.code_server import open_vscode
from support.vscode import on_disk, until
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

LISTED = "# Cache\n\n## Open questions\n\n- Which store?\n- Which region?\n"
BACKUP = "# Plan\n\n### ❗ 1. Keep a backup?\n\n- **A.** Yes.\n- **B.** No.\n\n#### Input\n\n\n\n---\n"
SWAPPED = BACKUP.replace("Yes.", "?!").replace("No.", "Yes.").replace("?!", "No.")


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    subprocess.run([program("git"), "init", "-q", folder / "project"], check=True)
    with open_vscode(folder) as window:
        yield window


@pytest.fixture
def code(window):
    window.reset()
    return window


@contextmanager
def stopped_server(code):
    server = psutil.Process(code.servers()[0]["pid"])
    server.suspend()
    try:
        yield
    finally:
        server.resume()


@contextmanager
def stopped_extensions(code):
    """The editor goes on taking keys, as it does while a slow machine keeps the extension waiting."""
    host = psutil.Process(code.servers()[0]["pid"]).parent()
    host.suspend()
    try:
        yield
    finally:
        host.resume()


def three(number):
    return fork(number).replace("The second way.", "A cache.\n- **C.** None.")


def forks_in(path):
    return parse(path.read_text("utf-8")).forks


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


def test_the_list_of_options_takes_arrows_and_gives_the_keys_back(code):
    path = code.open_plan(three(1) + three(2))
    code.chord("c")
    expect(code.page.locator(".quick-input-list")).to_contain_text("C: None.")
    code.press("ArrowDown")
    expect(code.page.locator(".quick-input-list .focused")).to_contain_text("B: A cache.")
    code.press("Enter")
    on_disk(path, "**B.** A cache.\n\n*Settled")
    code.chord("c")
    code.pick("None.")
    on_disk(path, "**C.** None.\n\n*Settled")
    code.press("ControlOrMeta+End")
    code.type("letters")
    expect(code.line("letters")).to_be_visible()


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
    until(lambda: path.read_text("utf-8") == text)


def test_accept_and_choose_do_not_overrule_typed_words(code):
    path = code.open_plan(fork(1, "B, but never Alpha"))
    code.chord("a")
    code.expect_notification("has an answer of yours")
    code.open(path)
    code.press("Alt+j", "c", "b", "Enter")
    on_disk(path, "B, but never Alpha\n\nB\n")
    assert forks_in(path)[0].state == "answered"


def test_words_after_a_click_in_the_side_bar_go_to_that_fork(code):
    path = code.project / "clicked.workdoc.md"
    path.write_text(f"# Clicked\n\n{fork(1)}{fork(2, title='The far one?')}", "utf-8")
    code.open_plan(fork(1))
    code.command("Workdoc: Focus on Plans View")
    expect(code.row("The far one?")).to_be_visible()
    with stopped_server(code):
        code.row("The far one?").click()
        expect(code.tab).to_contain_text(path.name)
        code.type("far words")
    code.save()
    on_disk(path, "far words")
    assert forks_in(path)[1].answer.text == "far words"


def test_looking_at_another_tools_question_writes_nothing(code):
    path = code.project / "plans" / "listed.md"
    path.parent.mkdir(exist_ok=True)
    path.write_text(LISTED, "utf-8")
    code.open_plan(fork(1))
    code.command("Workdoc: Focus on Plans View")
    code.row("Which store?").click()
    code.answer("Which store?", "", key="Alt+j")
    code.press("n")
    code.answer("Which region?", "North")
    on_disk(path, "North")
    assert path.read_text("utf-8") == f"{LISTED}  - **Answer:** North\n"
    path.unlink()


@pytest.mark.parametrize("written", [SWAPPED, "# Plan\n\n" + fork(1, title="Drop the table?")])
def test_an_unsaved_answer_is_not_settled_on_another_question(code, written):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("A")
    code.expect_dirty()
    path.write_text(written, "utf-8")
    expect(code.line("changed or removed")).to_be_visible()
    code.save()
    on_disk(path, "changed or removed")
    code.lens("My answer stands").wait_for()
    assert {each.state for each in forks_in(path)} == {"open"}
    code.lens("My answer stands").click()
    on_disk(path, "**A.** No.\n\n*Settled" if written == SWAPPED else "**A.** Yes.\n\n*Settled")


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
    assert path.read_text("utf-8") == BACKUP + "\nThe agent's work.\n"
    until(lambda: code.press("ControlOrMeta+y") or code.line(re.compile("^Z$")).count())
    code.save()
    on_disk(path, "\nZ\n")
    assert "The agent's work." in path.read_text("utf-8")


def test_a_save_straight_after_a_write_of_the_same_size_keeps_both(code):
    path = code.open_plan(BACKUP + "\nOld note.\n")
    code.next_input(10)
    code.type("my words")
    code.expect_dirty()
    path.write_text(BACKUP + "\nNew note.\n", "utf-8")
    code.press("ControlOrMeta+s")
    on_disk(path, "my words")
    assert "New note." in path.read_text("utf-8")


def test_a_save_follows_a_plan_that_was_moved(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("my words")
    moved = path.rename(code.project / "moved.workdoc.md")
    code.save()
    on_disk(moved, "my words")
    expect(code.page.locator(".tab")).to_have_text(["moved.workdoc.md"])
    assert not path.exists()


def test_a_stash_and_its_pop_double_no_line(code):
    noted = BACKUP + "\nA note.\n"
    path = code.open_plan(noted.replace("# Plan", "# Stashed"))
    code.line("A note.").click()
    code.press("End")
    code.type(" And more")
    path.write_text(BACKUP, "utf-8")
    expect(code.line(re.compile("^#.Plan$"))).to_be_visible()
    path.write_text(noted.replace("# Plan", "# Stashed"), "utf-8")
    expect(code.line("Stashed")).to_be_visible()
    code.save()
    on_disk(path, "And more")
    assert path.read_text("utf-8") == BACKUP.replace("# Plan", "# Stashed") + "\nA note. And more\n"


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
    assert path.read_text("utf-8").startswith("# Plan\n\n### ")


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


def test_one_undo_takes_back_one_of_two_typed_answers(code):
    code.open_plan(BACKUP + BACKUP.replace("# Plan", "").replace("1. Keep", "2. Test"))
    for line, letter in ((10, "A"), (22, "B")):
        code.next_input(line)
        code.type(letter)
    expect(code.status).to_have_text("2 answered")
    code.press("ControlOrMeta+z")
    expect(code.status).to_have_text("1 open · 1 answered")


@pytest.mark.parametrize("unsaved", ["", "Mine"])
def test_the_cursor_stays_in_its_fork_when_forks_are_added_above(code, unsaved):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.press("End")
    code.type(unsaved)
    code.next_input(11)
    code.next_input(22)
    path.write_text(forks_about("cats", "bees", "dogs", "owls"), "utf-8")
    expect(code.status).to_have_text("4 open")
    code.type("mine")
    expect(code.status).to_have_text("3 open · 1 answered")
    code.save()
    on_disk(path, "mine")
    assert [each.title for each in forks_in(path) if each.answer.text] == ["About dogs?"]


def test_an_answer_that_a_write_from_an_older_copy_drops_is_offered_back(code):
    path = code.open_plan(BACKUP.replace("Input\n\n\n", "Input\n\nonly on Fridays\n"))
    path.write_text(BACKUP + "\nThe agent's work.\n", "utf-8")
    code.choose("without your words “only on Fridays”", "Put Them Back")
    on_disk(path, "only on Fridays")
    assert "The agent's work." in path.read_text("utf-8")


@pytest.mark.parametrize("unsaved", ["", "Mine"])
def test_keys_for_a_fork_that_was_removed_reach_no_other(code, unsaved):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.press("End")
    code.type(unsaved)
    code.next_input(11)
    code.next_input(22)
    path.write_text(text := forks_about("cats", "owls"), "utf-8")
    code.expect_line(2)
    code.chord("a")
    code.type("B")
    code.save()
    on_disk(path, "\nB\n" + text.removeprefix("# Plan\n\n"))
    code.expect_notification("was removed")


def test_deleting_the_heading_of_a_fork_leaves_the_cursor_there(code):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.line("About dogs").click()
    code.press("ControlOrMeta+Shift+k")
    expect(code.status).not_to_have_text("2 open")
    code.type("here")
    code.save()
    on_disk(path, "---\n\nhere\n")


def test_a_refused_choice_brings_the_cursor_back_for_the_next_try(code):
    path = code.open_plan(BACKUP + "\n" + fork(2))
    code.next_input(10)
    code.chord("c")
    expect(code.page.locator(".quick-input-list")).to_contain_text("B: No.")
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


def test_a_refusal_leaves_the_cursor_with_someone_who_has_typed_on(code):
    path = code.open_plan(BACKUP + "\n" + fork(2))
    code.next_input(10)
    code.chord("c")
    expect(code.page.locator(".quick-input-list")).to_contain_text("B: No.")
    path.write_text(SWAPPED + "\n" + fork(2), "utf-8")
    code.lens("A: No.").wait_for()
    with stopped_server(code):
        code.press("b", "Enter")
        code.expect_line(22)
        code.type("mine")
    code.expect_notification("that question has changed")
    time.sleep(1)
    code.expect_line(22)


def test_the_first_letter_of_an_answer_that_our_save_caught_leaves_the_file_again(code):
    # The save takes some tens of milliseconds, so the letter is tried at several moments.
    # The last try waits for it, so that what follows holds on any machine.
    for delay in (*range(0, 400, 40), None):
        if delay != 0:
            code.reset()
        path = code.open_plan(fork(1) + fork(2).replace("Input\n", "Input\n\n\n"))
        code.chord("a")
        if delay is None:
            on_disk(path, "I agree.")
        else:
            time.sleep(delay / 1000)
        code.type("B")
        time.sleep(1)
        if forks_in(path)[1].answer.text:
            break
    code.type(", but never on Fridays")
    until(lambda: [each.answer.text for each in forks_in(path)] == ["I agree.", ""])
    code.expect_dirty()
    code.save()
    on_disk(path, "B, but never on Fridays")


def test_a_save_that_outruns_a_jump_is_made_again_with_the_words_in_place(code):
    path = code.open_plan(BACKUP)
    with stopped_extensions(code):
        code.chord("n")
        code.type("B")
        code.save()
        on_disk(path, "B# Plan")
    on_disk(path, "✅ 1.")
    assert path.read_text("utf-8").startswith("# Plan")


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


TWO = BACKUP + "\n" + BACKUP.replace("# Plan\n\n", "").replace("1. Keep", "2. Test")
STALLS = [stopped_server, stopped_extensions]


def caught_up(code):
    """The box for a comment shows once every key before it has had its turn."""
    code.chord("m")
    expect(code.page.locator(".quick-input-title", has_text="Comment")).to_be_visible()
    code.press("Escape")


def saved_text(code, path):
    """The mark shows that the file is from this save."""
    caught_up(code)
    code.press("ControlOrMeta+End")
    code.type("QQQ")
    expect(code.line("QQQ")).to_be_visible()

    def is_saved():
        code.save()  # VS Code drops a save that is asked for during one of ours.
        time.sleep(0.5)
        return "QQQ" in path.read_text("utf-8")

    until(is_saved)
    return path.read_text("utf-8").replace("QQQ", "")


def plan_with_a_typed_title(code):
    """So that there is something else for an undo to take."""
    text = fork(1) + fork(2).replace("Input\n", "Input\n\n\n")
    path = code.open_plan("# P\n\n" + text)
    code.press("End")
    code.type("lan")
    code.next_input(11)
    return path, "# Plan\n\n" + text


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
    assert [each.answer.text for each in parse(saved_text(code, path)).forks] == ["B", ""]


@pytest.mark.parametrize("stall", STALLS)
def test_words_after_undoing_two_accepts_go_to_the_first_fork(code, stall):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    with stall(code):
        code.press("Alt+j", "a", "Alt+j", "a", "ControlOrMeta+z", "ControlOrMeta+z")
    caught_up(code)
    code.expect_line(11)
    code.type("no")
    assert [each.answer.text for each in parse(saved_text(code, path)).forks] == ["no", "", ""]


@pytest.mark.parametrize("stall", [stopped_extensions, nullcontext])
def test_an_answer_below_a_comment_is_no_part_of_it(code, stall):
    path = code.open_plan(fork(1).replace("Input\n", "Input\n\n> ❗ **Comment:** why this one\n"))
    with stall(code):
        code.chord("n")
        code.type("my own")
    expect(code.status).to_have_text("2 answered")
    assert "why this one\n\nmy own\n\n---" in saved_text(code, path)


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
    assert [each.answer.text for each in parse(saved_text(code, path)).forks] == ["I agree.", "second", "third"]


def test_no_undo_leaves_some_early_words_where_they_fell(code):
    path = code.open_plan(BACKUP)
    with stopped_extensions(code):
        code.chord("n")
        code.type("three early words")
    expect(code.status).to_have_text("1 answered")
    code.press("ControlOrMeta+z")
    code.expect_dirty(False)
    assert saved_text(code, path) == BACKUP


def test_keys_that_fall_in_the_side_bar_after_a_click_lead_nowhere_else(code):
    path = code.project / "clicked.workdoc.md"
    path.write_text(f"# Clicked\n\n{fork(1, title='Near?')}{fork(2, title='The far one?')}", "utf-8")
    code.open_plan(fork(1))
    code.command("Workdoc: Focus on Plans View")
    expect(code.row("The far one?")).to_be_visible()
    with stopped_extensions(code):
        code.row("The far one?").click()
        code.press("ArrowUp", "Space")  # Letters move through the list too, but only by chance.
    expect(code.tab).to_contain_text(path.name)
    expect(code.editor).to_have_class(re.compile(r"\bfocused\b"))
    code.type("far words")
    expect(code.status).to_contain_text("1 answered")  # The chords work only once it is known as a plan.
    assert [each.answer.text for each in parse(saved_text(code, path)).forks] == ["", "far words"]


def test_typing_through_an_agents_write_stays_in_order(code):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    code.next_input(22)
    code.type("one")
    code.save()
    on_disk(path, "one")
    code.expect_dirty(False)
    text = path.read_text("utf-8")
    with stopped_extensions(code):
        path.write_text(text.replace("cats", "tigers").replace("owls", "eagles"), "utf-8")
        expect(code.line("tigers").first).to_be_visible()
        code.type(" two")
    caught_up(code)
    code.type(" three")
    assert [each.answer.text for each in parse(saved_text(code, path)).forks] == ["", "one two three", ""]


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
