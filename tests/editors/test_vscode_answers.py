"""What is typed and saved counts, in VS Code with no model."""

import pytest
from playwright.sync_api import expect

from support import fork, workdoc
from support.answers import SPEC, WON
from support.vscode import on_disk
from support.waiting import text_of, until
from workdoc_grammar.plan import parse

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(600)]


def go_to_end_of(code, path, start, below=0):
    lines = text_of(path).splitlines()
    line = next(number for number, text in enumerate(lines, 1) if text.startswith(start)) + below
    code.press("ControlOrMeta+Home", *["ArrowDown"] * (line - 1), "End")
    code.expect_line(line)


def retype(code, path, words):
    """In the first Input."""
    go_to_end_of(code, path, "#### Input", below=2)
    code.press("Shift+Home")
    code.type(words)
    code.expect_dirty()
    code.save()


def test_a_clarification_takes_its_markers_place(code):
    path = code.open_plan(SPEC)
    go_to_end_of(code, path, "- Q:")
    code.type("Ten days")
    code.save()
    on_disk(path, "A loan lasts Ten days.")
    code.expect_notification("Settled the question")


def test_an_answer_with_no_label_is_reported(code):
    path = code.open_plan("# Loans\n\n## Open questions\n\n- How long?\n")
    go_to_end_of(code, path, "- How long?")
    code.type(" Ten days")
    code.save()
    code.expect_notification("is still open")


def test_every_change_of_mind_settles_and_free_text_takes_the_tick_off(code):
    path = code.open_plan(fork(1, "B"))
    for count, letter in enumerate("ABAB", 1):
        retype(code, path, letter)
        until(lambda count=count: text_of(path).count("Settled on") == count)
        code.expect_dirty(False)
    assert parse(text_of(path)).forks[0].resolved_option.letter == "B"
    retype(code, path, "neither")
    on_disk(path, "### ❗ 1.")
    expect(code.line("❗ 1.")).to_be_visible()


def test_changing_the_winner_asks_about_the_loser(code):
    path = code.open_plan(WON)
    retype(code, path, "A")
    on_disk(path, "### ❗ 4. Which stands")
    assert "Superseded" not in text_of(path)
    assert workdoc("gate", path).stdout.startswith("ask")
