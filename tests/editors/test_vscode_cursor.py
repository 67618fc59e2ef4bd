"""The cursor in VS Code stays with its question while another program rewrites the plan."""

import re
import time
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from support import fork, forks_about
from support.hurry import (
    forks_in,
    saved_answers,
    saved_text,
    stopped_extensions,
)
from support.vscode import on_disk
from workdoc_grammar.plan import parse
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]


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


@pytest.mark.parametrize("rest", ["after it", "through it"])
@pytest.mark.parametrize("subjects", ["dogs cats owls", "bees cats dogs", "cats owls dogs"])
def test_so_it_does_where_they_change_places_under_half_an_answer(code, subjects, rest):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    code.next_input(22)
    code.type("go with ")
    path.write_text(forks_about(*subjects.split()), "utf-8")
    if rest == "after it":
        time.sleep(READING_SECONDS)
    for word in ("the ", "second ", "one"):
        code.page.keyboard.type(word, delay=60)
        time.sleep(0.3)
    expect(code.line(re.compile("About.dogs")).first).not_to_contain_text("2.")
    answered = {each.title: each.answer.text for each in parse(saved_text(code, path)).forks if each.answer.text}
    assert answered == {"About dogs?": "go with the second one"}


@pytest.mark.parametrize("stall", [nullcontext, stopped_extensions])
@pytest.mark.parametrize("unsaved", ["", "B one"])
def test_so_it_does_while_the_tab_is_hidden(code, unsaved, stall):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    code.next_input(11)
    code.next_input(22)
    code.type(unsaved)
    code.press("ControlOrMeta+k", "Enter")  # Keeps the tab open.
    code.open_plan(fork(1))
    path.write_text(forks_about("cats", "yaks", "dogs", "owls"), "utf-8")
    code.command("Workdoc: Focus on Plans View")
    expect(code.row("About yaks?")).to_be_visible()
    time.sleep(READING_SECONDS)
    with stall(code):
        code.page.locator(".tab", has_text=path.name).click()
        expect(code.line("yaks")).to_be_visible()
        code.type("more")
    expect(code.status).to_have_text("3 open · 1 answered")
    assert saved_answers(code, path) == ["", "", f"{unsaved}more", ""]


def test_the_cursor_stays_on_a_listed_question_that_is_renumbered(code):
    listed = "# Cache\n\n## Open questions\n\n1. {}\n2. {}\n{}"
    path = code.open_plan(listed.format("Which region?", "How long?", ""))
    code.line("Which region?").click()
    path.write_text(listed.format("Who pays?", "Which region?", "3. How long?\n"), "utf-8")
    expect(code.status).to_have_text("3 open")
    code.expect_line(6)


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
