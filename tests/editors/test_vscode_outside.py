"""VS Code while another program changes the plan: answers stay with their questions, and no word is dropped."""

import re
import time
from contextlib import ExitStack, nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about, workdoc
from support.hurry import (
    BACKUP,
    SWAPPED,
    caught_up,
    forks_in,
    held_reports,
    saved_answers,
    saved_text,
    stopped_extensions,
    stopped_server,
)
from support.vscode import on_disk
from support.waiting import text_of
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


def test_words_that_have_come_back_by_themselves_are_not_put_back_again(code):
    path = code.open_plan(text := fork(1, "only on weekdays") + fork(2, "ask finance"))
    path.write_text(fork(1) + fork(2), "utf-8")
    code.expect_notification(offer := "without your words “only on weekdays” and “ask finance”")
    path.write_text(fork(1, "only on weekdays") + fork(2), "utf-8")
    expect(code.line("only on weekdays")).to_be_visible()
    code.choose(offer, "Put Them Back")
    on_disk(path, "ask finance")
    assert text_of(path).split() == text.split()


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
