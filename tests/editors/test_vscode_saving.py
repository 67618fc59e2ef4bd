"""Saves in VS Code, beside typing, our own saves and another program's writes."""

import re
import time
from contextlib import ExitStack, nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about, workdoc
from support.hurry import (
    BACKUP,
    SWAPPED,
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
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]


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
    code.press_lens("My answer stands")
    on_disk(path, "**A.** No.\n\n*Settled" if written == SWAPPED else "**A.** Yes.\n\n*Settled")


@pytest.mark.parametrize("then", ["waits", "saves", "undoes", "reopens"])
def test_a_saved_answer_is_asked_again_when_its_options_are_swapped(code, then):
    answered, swapped = (text.replace("Input\n\n\n", "Input\n\nA\n") for text in (BACKUP, SWAPPED))
    path = code.open_plan(answered)
    if then == "reopens":
        assert workdoc("answer", path, 1, "if it is cheap").returncode == 0
        code.command("View: Close Editor")
        swapped = text_of(path).replace("Yes.", "Never.")
    with stopped_server(code) if then == "saves" else nullcontext():
        path.write_text(swapped, "utf-8")
        if then == "reopens":
            code.open(path)
        elif then == "saves":
            code.line(re.compile("A.*No")).wait_for()
            code.save()
    on_disk(path, "changed or removed")
    if then == "undoes":
        code.press("ControlOrMeta+z")
        caught_up(code)
        code.save()
        time.sleep(READING_SECONDS)
    expect(code.status).to_have_text("1 open")
    assert [each.state for each in parse(saved_text(code, path)).forks] == ["open"]


def test_redo_after_a_save_brings_an_answer_back_only_as_history(code):
    path = code.open_plan(BACKUP)
    code.next_input(10)
    code.type("A")
    path.write_text(SWAPPED, "utf-8")
    expect(code.line("changed or removed")).to_be_visible()
    code.press("ControlOrMeta+z")
    expect(code.line("changed or removed")).to_have_count(0)
    code.save()
    expect(code.line(re.compile("A.*No"))).to_be_visible()
    code.expect_dirty(False)
    time.sleep(READING_SECONDS)
    code.press("ControlOrMeta+y")
    expect(code.line("changed or removed")).to_be_visible()
    assert [each.state for each in parse(saved_text(code, path)).forks] == ["open"]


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


def test_an_answer_that_has_yet_to_reach_its_input_is_asked_again_after_a_swap(code):
    path = code.open_plan(BACKUP)
    with ExitStack() as wire:
        with stopped_extensions(code):
            code.chord("n")
            code.type("B")
            send_held = wire.enter_context(held_reports(code))
        path.write_text(SWAPPED, "utf-8")
        for _ in range(2):
            time.sleep(READING_SECONDS + 0.5)
            send_held()
    expect(code.line("changed or removed")).to_be_visible()
    assert [each.state for each in parse(saved_text(code, path)).forks] == ["open"]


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


def test_an_unsaved_answer_is_not_settled_on_options_that_are_swapped_back(code):
    path = code.open_plan(BACKUP)
    path.write_text(SWAPPED, "utf-8")
    expect(code.line(re.compile("A.*No"))).to_be_visible()
    time.sleep(READING_SECONDS)
    code.next_input(10)
    code.type("B")
    path.write_text(BACKUP, "utf-8")
    expect(code.line(re.compile("A.*Yes"))).to_be_visible()
    code.save()
    code.expect_notification("Fork 1 changed under your answer")
    assert forks_in(path)[0].state == "open"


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
    assert text_of(path) == BACKUP.replace("# Plan", "# Stashed") + "\nA note. And more\n"


def test_an_answer_that_a_write_from_an_older_copy_drops_is_offered_back(code):
    path = code.open_plan(BACKUP.replace("Input\n\n\n", "Input\n\nonly on Fridays\n"))
    path.write_text(BACKUP + "\nThe agent's work.\n", "utf-8")
    code.choose("without your words “only on Fridays”", "Put Them Back")
    on_disk(path, "only on Fridays")
    assert "The agent's work." in text_of(path)


@pytest.mark.parametrize("by_undo", [False, True])
def test_so_is_one_whose_options_that_write_swapped_but_it_settles_nothing(code, by_undo):
    path = code.open_plan(BACKUP.replace("Input\n\n\n", "Input\n\nB, if cheap\n"))
    path.write_text(SWAPPED, "utf-8")
    code.expect_notification("without your words “B, if cheap”")
    code.press("ControlOrMeta+z") if by_undo else code.choose("without your words", "Put Them Back")
    expect(code.line("changed or removed")).to_be_visible()
    code.save()
    on_disk(path, "B, if cheap")
    [kept] = forks_in(path)
    assert (kept.state, kept.options[0].text) == ("open", "No.")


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


def test_typing_through_an_agents_write_stays_in_order(code):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    code.next_input(22)
    code.type("one")
    code.save()
    on_disk(path, "one")
    code.expect_dirty(False)
    text = text_of(path)
    with stopped_extensions(code):
        path.write_text(text.replace("cats", "tigers").replace("owls", "eagles"), "utf-8")
        expect(code.line("tigers").first).to_be_visible()
        code.type(" two")
    caught_up(code)
    code.type(" three")
    assert saved_answers(code, path) == ["", "one two three", ""]


def test_an_accept_that_meets_a_write_which_renumbers_its_fork_settles_it_once(code):
    path = code.open_plan(forks_about("cats", "dogs"))
    code.press("End")
    code.type("s")  # So the write is merged, as it is where it comes just before the Accept's own save.
    code.next_input(11)
    code.chord("a")
    expect(code.line("I agree.")).to_be_visible()
    path.write_text(forks_about("bees", "cats", "dogs"), "utf-8")
    expect(code.line("About bees")).to_be_visible()
    forks = parse(saved_text(code, path)).forks
    assert [(each.number, each.state) for each in forks] == [(1, "open"), (2, "settled"), (3, "open")]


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


def test_words_that_have_come_back_by_themselves_are_not_put_back_again(code):
    path = code.open_plan(text := fork(1, "only on weekdays") + fork(2, "ask finance"))
    path.write_text(fork(1) + fork(2), "utf-8")
    code.expect_notification("without your words")
    path.write_text(fork(1, "only on weekdays") + fork(2), "utf-8")
    expect(code.line("only on weekdays")).to_be_visible()
    code.choose("without your words", "Put Them Back")
    on_disk(path, "ask finance")
    assert text_of(path).split() == text.split()
