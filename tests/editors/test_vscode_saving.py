"""Saves in VS Code, beside typing, our own saves and another program's writes."""

import time

import pytest
from playwright.sync_api import expect

from support import fork
from support.hurry import (
    BACKUP,
    TWO,
    caught_up,
    forks_in,
    held_reports,
    open_comment_box,
    saved_answers,
    saved_text,
    stopped_extensions,
    stopped_server,
)
from support.vscode import on_disk
from support.waiting import text_of, until

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]


def test_a_save_straight_after_a_write_of_the_same_size_keeps_both(code):
    path = code.open_plan(BACKUP + "\nOld note.\n")
    code.next_input(10)
    code.type("my words")
    code.expect_dirty()
    path.write_text(BACKUP + "\nNew note.\n", "utf-8")
    code.press("ControlOrMeta+s")
    on_disk(path, "my words")
    assert "New note." in text_of(path)


@pytest.mark.parametrize("note", ["New note.", "A longer note."])
def test_a_save_that_the_server_was_too_late_for_is_made_again(code, note):
    path = code.open_plan(BACKUP + "\nOld note.\n")
    code.next_input(10)
    code.type("B")
    code.expect_dirty()
    refusal = code.page.locator(".notification-list-item", has_text="newer")
    with stopped_server(code):
        path.write_text(f"{BACKUP}\n{note}\n", "utf-8")
        code.save()
        expect(refusal).to_be_visible()
    on_disk(path, "Settled on")
    expect(refusal).to_have_count(0)
    assert forks_in(path)[0].choice.letter == "B" and note in text_of(path)


@pytest.mark.parametrize("then", ["nothing", "undo"])
def test_so_is_one_after_a_late_undo_and_it_counts_unless_another_follows(code, then):
    path = code.open_plan(TWO)
    code.next_input(10)
    with stopped_server(code):
        code.press("Alt+j", "c", "b", "Enter")
        code.expect_line(21)
        code.press("ControlOrMeta+z")
        code.type("A")
        code.save()
        on_disk(path, "\nA\n")
        if then == "undo":
            code.press("ControlOrMeta+z")
    if then == "nothing":
        on_disk(path, "**A.** Yes.\n\n*Settled")
    else:
        assert saved_answers(code, path) == ["", ""]


def test_so_is_one_that_a_write_overtakes_after_the_server_has_answered(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("B")
    caught_up(code)
    with held_reports(code) as send_held:
        code.save()
        send_held()
        time.sleep(0.5)
        path.write_text(BACKUP + "\nA note.\n", "utf-8")
    on_disk(path, "Settled on")
    assert forks_in(path)[0].choice.letter == "B" and "A note." in text_of(path)


def test_saves_go_on_after_a_write_that_the_server_sees_before_the_report_of_one(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("mine")
    with stopped_server(code):
        code.save()
        code.expect_dirty(False)
        on_disk(path, "mine")
        code.type(" and more")
        code.expect_dirty()
        path.write_text(text_of(path) + "\nA note.\n", "utf-8")
    expect(code.line("A note.")).to_be_visible()
    assert saved_text(code, path) == BACKUP.replace("Input\n\n", "Input\n\nmine and more") + "\nA note.\n"


@pytest.mark.parametrize("note", ["New note.", "A longer note."])
def test_a_write_is_kept_that_comes_before_the_server_has_heard_of_the_plan(code, note):
    code.open_plan(BACKUP)
    with stopped_server(code):
        path = code.open_plan(TWO + "\nOld note.\n", wait=False)
        code.press("End")
        code.type(" of mine")
        code.expect_dirty()
        path.write_text(text := f"{TWO}\n{note}\n", "utf-8")
    expect(code.line(note)).to_be_visible()
    assert saved_text(code, path) == text.replace("# Plan", "# Plan of mine")


def test_a_save_follows_a_plan_that_was_moved(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("my words")
    moved = path.rename(code.project / "moved.workdoc.md")
    code.save()
    on_disk(moved, "my words")
    expect(code.page.locator(".tab")).to_have_text(["moved.workdoc.md"])
    assert not path.exists()


def test_so_it_does_where_the_plan_has_no_title_and_has_changed(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("my words")
    moved = path.rename(code.project / "rewritten.workdoc.md")
    moved.write_text(BACKUP + "\nA note.\n", "utf-8")
    code.save()
    on_disk(moved, "my words")
    expect(code.page.locator(".tab")).to_have_text([moved.name])
    assert not path.exists() and "A note." in text_of(moved)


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
    assert text_of(path).startswith("# Plan")


@pytest.mark.parametrize("key", ["ControlOrMeta+v", "Backspace"])
def test_such_a_save_counts_though_the_words_were_pasted_or_cut_short(code, key):
    path = code.open_plan(TWO)
    code.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    code.page.evaluate("navigator.clipboard.writeText('pasted')")
    code.press("End")
    with stopped_extensions(code):
        code.chord("n")
        code.press(key)
        code.type("one")
        code.chord("n")
        code.type("B")
        code.save()
        on_disk(path, "oneB")
    on_disk(path, "✅ 2.")


def test_a_comment_that_meets_an_agents_write_is_saved_with_it(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    with stopped_server(code):
        open_comment_box(code)
        code.type("why ask")
        code.press("Enter")
        path.write_text(BACKUP.replace("# Plan\n", "# Plan\n\nFrom the agent.\n"), "utf-8")
    on_disk(path, "why ask")
    assert "From the agent." in text_of(path)
    code.expect_dirty(False)


def test_a_save_that_falls_during_ours_is_made_and_counts(code):
    # Our save takes some tens of milliseconds, so the keys are tried at several moments.
    for delay in range(0, 200, 25):
        if delay:
            code.reset()
        path = code.open_plan(fork(1) + fork(2).replace("Input\n", "Input\n\n\n"))
        code.chord("a")
        code.page.wait_for_function("document.querySelector('.view-lines').textContent.includes('agree.')")
        time.sleep(delay / 1000)
        code.press("B", "ControlOrMeta+s")
        on_disk(path, "✅ 2.")


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_write_is_kept_though_the_window_reloads_with_unsaved_words(code, when):
    def write(moment):
        if moment == when:
            path.write_text(TWO.replace("# Plan", "# Work" if when == "during" else "# Work, longer"), "utf-8")
            if when == "before":
                expect(code.line("# Work")).to_be_visible()

    path = code.open_plan(TWO)
    code.next_input(10)
    code.type("my own")
    write("before")
    time.sleep(3)  # VS Code backs the buffer up at a pause.
    with code.page.expect_navigation(wait_until="commit"):
        code.command("Developer: Reload Window")
    write("during")
    code.page.locator(".tab.dirty", has_text=path.name).click()  # VS Code may come back with an earlier tab on top.
    expect(code.status).to_have_text("1 open · 1 answered")
    write("after")
    expect(code.line("# Work")).to_be_visible()
    code.line("# Work").click()
    assert saved_answers(code, path) == ["my own", ""]
    assert text_of(path).startswith("# Work")
