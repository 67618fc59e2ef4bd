"""What is typed in VS Code straight after a click in the side bar or on a lens."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from support import fork, forks_about
from support.hurry import forks_in, held_reports, saved_answers, stopped_extensions, stopped_server
from support.vscode import on_disk
from support.waiting import text_of

pytestmark = [pytest.mark.xdist_group("vscode-daily"), pytest.mark.timeout(600)]

LISTED = "# Cache\n\n## Open questions\n\n- Which store?\n- Which region?\n"


def test_words_after_a_click_in_the_side_bar_go_to_that_fork(code):
    path = code.project / "clicked.workdoc.md"
    path.write_text(f"# Clicked\n\n{fork(1)}{fork(2, title='The far one?')}", "utf-8")
    code.show_plans(code.open_plan(fork(1)))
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
    code.show_plans(code.open_plan(fork(1)))
    code.row("Which store?").click()
    code.answer("Which store?", "", key="Alt+j")
    code.press("n")
    code.answer("Which region?", "North")
    on_disk(path, "North")
    assert text_of(path) == f"{LISTED}  - **Answer:** North\n"
    path.unlink()


def test_keys_that_fall_in_the_side_bar_after_a_click_lead_nowhere_else(code):
    path = code.project / "unloaded.workdoc.md"  # The keys would not fall there if VS Code had it already.
    path.write_text(f"# Clicked\n\n{fork(1, title='Near?')}{fork(2, title='The distant one?')}", "utf-8")
    code.show_plans(code.open_plan(fork(1)))
    expect(code.row("The distant one?")).to_be_visible()
    with stopped_extensions(code):
        code.row("The distant one?").click()
        code.press("ArrowUp", "Space")  # Letters move through the list too, but only by chance.
    expect(code.tab).to_contain_text(path.name)
    expect(code.editor).to_have_class(re.compile(r"\bfocused\b"))
    code.type("far words")
    expect(code.status).to_contain_text("1 answered")  # The chords work only once it is known as a plan.
    assert saved_answers(code, path) == ["", "far words"]


def test_a_row_gives_the_plan_the_keys_with_no_word_from_the_extension(code):
    path = code.open_plan(forks_about("cats", "yaks", "owls"))
    code.show_plans(path)
    expect(code.row("About yaks?")).to_be_visible()
    with stopped_extensions(code):
        code.row("About yaks?").click()
        code.type("for yaks")
    assert saved_answers(code, path) == ["", "for yaks", ""]


def test_so_does_a_row_whose_words_go_into_a_box_and_a_second_click_asks_again(code):
    path = code.open_plan(forks_about("cats", "emus").replace("Input\n\n", "Input\n"))
    code.show_plans(path)
    expect(code.row("About emus?")).to_be_visible()
    with stopped_extensions(code):
        code.row("About emus?").click()
        code.type("30 d")
    expect(code.page.locator(".quick-input-message")).to_contain_text("follows “30 d”")
    code.type("ays")
    code.press("Escape")
    code.expect_notification("not sent “30 days”")
    code.row("About emus?").click()
    expect(code.page.locator(".quick-input-box input:focus")).to_have_value("30 days")
    code.press("Enter")
    on_disk(path, "30 days")
    assert [each.answer.text for each in forks_in(path)] == ["", "30 days"]


def test_a_row_that_is_out_of_date_still_leads_to_its_fork(code):
    path = code.open_plan(forks_about("cats", "elks", "owls"))
    code.show_plans(path)
    expect(code.row("About elks?")).to_be_visible()
    code.line("# Plan").click()
    with stopped_server(code):
        code.press("End", "Enter", "Enter", "Enter")
        code.row("About elks?").click()
        code.type("for elks")
    assert saved_answers(code, path) == ["", "for elks", ""]


@pytest.mark.parametrize("moving", [[], ["End", "Enter", "Enter", "Enter"]])
def test_words_that_the_server_reads_before_a_click_has_landed_stay_in_order(code, moving):
    path = code.open_plan(forks_about("cats", f"{len(moving)} emus", "owls"))
    code.show_plans(path)
    expect(row := code.row(f"About {len(moving)} emus?")).to_be_visible()
    code.line("# Plan").click()
    with ExitStack() as wire:
        with stopped_extensions(code):
            code.press(*moving)
            row.click()
            code.type("B")
            send_held = wire.enter_context(held_reports(code))
        for words in (",", " typed", " ahead"):
            code.page.wait_for_timeout(700)  # The server reads what it has been sent.
            code.type(words)
            send_held()
    assert saved_answers(code, path) == ["", "B, typed ahead", ""]


def test_rows_hold_still_while_their_forks_are_answered_and_settled(code):
    path = code.open_plan(forks_about("cats", "gnus", "hens"))
    code.show_plans(path)
    expect(code.row("About hens?")).to_be_visible()
    aimed = code.row("About hens?").bounding_box()
    code.row("About gnus?").click()
    code.type("my own")
    expect(code.row("About gnus?")).to_contain_text("answered")
    code.lens("Accept A").first.click()
    expect(code.row("Questions")).to_contain_text("1 open")
    code.page.mouse.click(aimed["x"] + aimed["width"] / 2, aimed["y"] + aimed["height"] / 2)
    code.type("for hens")
    expect(code.row("About hens?")).to_contain_text("answered")
    code.row("About gnus?").click()
    code.type(" way")
    assert saved_answers(code, path) == ["I agree.", "my own way", "for hens"]


@pytest.mark.parametrize("stall", [stopped_server, stopped_extensions])
@pytest.mark.parametrize(("lens", "answer"), [("Accept A", "I agree."), ("B: The second", "B")])
def test_words_after_a_lens_go_to_the_next_fork(code, stall, lens, answer):
    path = code.open_plan(forks_about("cats", "dogs", "owls"))
    expect(code.lens(lens)).to_have_count(3)
    with stall(code):
        code.lens(lens).nth(1).click()
        code.type("for owls")
    expect(code.status).to_have_text("1 open · 1 answered")
    assert saved_answers(code, path) == ["", answer, "for owls"]


@pytest.mark.parametrize("lens", ["Request changes", "Reject"])
def test_a_verdicts_reason_waits_for_no_server(code, lens):
    path = code.open_plan("# Plan\n\n## Steps\n\n- [ ] 1. Saw\n")
    expect(code.lens(lens)).to_be_visible()
    with stopped_server(code):
        code.lens(lens).click()
        code.answer("What should change?" if lens == "Request changes" else "Why?", "needs tests")
    on_disk(path, ": needs tests")
