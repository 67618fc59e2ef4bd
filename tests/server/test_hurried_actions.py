"""Actions that typing, a comment or one of our own saves gets in the way of."""

import asyncio

import pytest
from lsprotocol import types

from support import fork, workdoc
from support.editor import until
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.asked import asked_in
from workdoc_lsp.server.state.session import TYPING_PAUSE_SECONDS

COMMENT = "> ❗ **Comment:** why this one\n"


async def test_a_lens_is_tried_again_after_typing_elsewhere(editor):
    plan = editor.open("a.workdoc.md", "# Plan\n\n" + fork(1))
    editor.before_edit.append(lambda: plan.type("\n\nA note.", after="# Plan"))
    assert (await plan.click("Accept A"))["ok"]
    assert parse(plan.text).forks[0].state == "settled" and "A note." in plan.text


async def test_so_it_is_where_the_refusal_overtakes_the_report_of_that_typing(editor, monkeypatch):
    plan = editor.open("a.workdoc.md", "# Plan\n\n" + fork(1))
    later, report = asyncio.get_running_loop().call_later, editor.client.text_document_did_change
    delay = 2 * TYPING_PAUSE_SECONDS
    monkeypatch.setattr(editor.client, "text_document_did_change", lambda params: later(delay, report, params))
    editor.before_edit.append(lambda: plan.type("\n\nA note.", after="# Plan"))
    assert (await plan.click("Accept A"))["ok"]
    assert parse(plan.text).forks[0].state == "settled" and "A note." in plan.text


async def test_the_report_of_a_save_counts_an_accept_that_typing_has_held_up(editor):
    plan = editor.open("a.workdoc.md", fork(1) + fork(2) + fork(3) + fork(4))
    plan.answer(4, "A")
    plan.save()  # The first pass is slow to start.
    assert "Still open: 3 questions" in await editor.message()
    editor.before_edit.append(lambda: (plan.answer(2, "ask finance"), plan.save()))
    assert (await plan.click("Accept A"))["ok"]
    while "Fork 2 needs" not in (report := await editor.message()):
        pass
    assert "Still open: 1 question" in report


@pytest.mark.parametrize("title", ["B: The second way.", "Close undecided"])
async def test_a_lens_gives_way_to_typing_in_its_own_fork(editor, title):
    plan = editor.open("a.workdoc.md", fork(1))
    editor.before_edit.append(lambda: plan.answer(1, "only on"))
    assert not (await plan.click(title))["ok"]
    [typed_in] = parse(plan.text).forks
    assert (typed_in.state, typed_in.answer.text) == ("answered", "only on")


@pytest.mark.parametrize("blanks", range(4))
async def test_the_place_below_a_comment_is_set_apart_from_it(editor, blanks):
    plan = editor.open("a.workdoc.md", fork(1).replace("Input\n\n", "Input\n\n" + COMMENT + "\n" * blanks))
    line = (await plan.command("workdoc.nextInput"))["line"]
    lines = plan.text.split("\n")
    assert lines[line - 2 : line + 3] == [COMMENT.strip(), "", "", "", "---"]


async def test_a_command_does_not_write_in_the_middle_of_a_save(editor):
    plan = editor.open("a.workdoc.md", fork(1) + fork(2) + fork(3))
    await asyncio.to_thread(workdoc, "answer", plan.path, 3, "later")  # It makes the folder of locks.
    await until(lambda: "later" in plan.text)
    plan.answer(1, "mine")
    saving = types.WillSaveTextDocumentParams(plan.id, types.TextDocumentSaveReason.AfterDelay)
    editor.client.text_document_will_save(saving)
    await editor.client.text_document_will_save_wait_until_async(saving)
    command = asyncio.create_task(asyncio.to_thread(workdoc, "answer", plan.path, 2, "theirs"))
    await asyncio.wait([command], timeout=1)
    plan.path.write_text(plan.text, "utf-8")
    plan.report_save_again()
    assert (await command).returncode == 0
    assert [each.answer.text for each in parse(plan.path.read_text("utf-8")).forks] == ["mine", "theirs", "later"]


async def test_a_save_that_is_reported_twice_does_not_stop_the_next(start_editor):
    editor, asked = await start_editor(options={"notifications": True}), []
    editor.client.feature("workdoc/save")(lambda params: asked.append(params.version))
    plan = editor.open("a.workdoc.md", fork(1) + fork(2) + fork(3))
    await plan.command("workdoc.act", action="accept", ref="1")
    plan.autosave()
    await plan.command("workdoc.act", action="accept", ref="2")
    plan.report_save_again()
    await plan.command("workdoc.act", action="accept", ref="3")
    await editor.sync()
    assert asked[-1] == plan.version


async def test_accepts_in_a_row_are_saved_where_a_reply_overtakes_its_change(start_editor, monkeypatch):
    editor, asked = await start_editor(options={"notifications": True}), []
    editor.client.feature("workdoc/save")(lambda params: asked.append(params.version))
    plan = editor.open("a.workdoc.md", fork(1) + fork(2) + fork(3))
    later, report = asyncio.get_running_loop().call_later, editor.client.text_document_did_change
    monkeypatch.setattr(editor.client, "text_document_did_change", lambda params: later(0.1, report, params))
    names = asked_in(parse(plan.text)).values()
    await asyncio.gather(*(plan.command("workdoc.act", action="accept", asked=name) for name in names))
    await until(lambda: asked[-1:] == [plan.version])
    assert parse(plan.text).is_settled


@pytest.mark.parametrize("is_taken_in", [False, True])
async def test_a_choice_that_lands_during_a_save_is_saved_and_the_save_still_counts(start_editor, is_taken_in):
    editor, asked = await start_editor(options={"notifications": True}), []
    editor.client.feature("workdoc/save")(lambda params: asked.append(params.version))
    plan = editor.open("a.workdoc.md", fork(1) + fork(2))
    plan.answer(2, "A")
    before = plan.text
    editor.client.text_document_will_save(
        types.WillSaveTextDocumentParams(plan.id, types.TextDocumentSaveReason.Manual)
    )
    await plan.command("workdoc.act", action="choose B", ref="1")
    await editor.sync()
    assert asked == [plan.version]
    plan.path.write_text(plan.text if is_taken_in else before, "utf-8")
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(plan.id))
    await until(lambda: parse(plan.text).is_settled)


@pytest.mark.parametrize("order", ["in turn", "the file is written first", "our edit is on its way"])
async def test_a_save_settles_no_answer_that_came_in_the_instant_after_its_question_changed(start_editor, order):
    editor = (await start_editor(options={"notifications": True})).heed_notifications()
    plan = editor.open("a.workdoc.md", fork(1) + fork(2))
    plan.answer(2, "A")
    plan.save()  # The first pass is slow to start.
    await until(lambda: "✅" in plan.path.read_text("utf-8"))
    await editor.sync()
    plan.path.write_text(plan.text.replace("The second way", "Another way", 1), "utf-8")
    await until(lambda: "Another way" in plan.text)
    await editor.sync()
    if order == "the file is written first":
        plan.path.write_text(plan.text.replace("Input\n", "Input\n\nB\n", 1), "utf-8")
    plan.answer(1, "B")
    if order == "the file is written first":
        plan.report_save_again()
    elif order == "our edit is on its way":
        editor.before_edit.append(plan.save)
    else:
        plan.save()
    await until(lambda: "changed or removed" in plan.path.read_text("utf-8"))
    assert [each.state for each in parse(plan.text).forks] == ["open", "settled"]


@pytest.mark.parametrize("then", ["nothing", "another action"])
@pytest.mark.parametrize("is_written", [False, True])
async def test_an_action_is_saved_although_a_letter_came_and_went_during_its_save(start_editor, is_written, then):
    editor, asked = await start_editor(options={"notifications": True}), []

    def save(params):
        asked.append(params.version)
        if len(asked) == 1:
            plan.type("x", after="Question 3")
        if is_written or len(asked) > 1:
            plan.autosave()

    editor.client.feature("workdoc/save")(save)
    plan = editor.open("a.workdoc.md", fork(1) + fork(2) + fork(3))
    await plan.command("workdoc.act", action="accept", ref="1")
    await until(lambda: asked)
    plan.replace("x", "", after="Question 3")
    if then == "another action":
        await plan.command("workdoc.act", action="accept", ref="2")
    await until(lambda: plan.path.read_text("utf-8") == plan.text)
    assert plan.text.count("✅") == (1 if then == "nothing" else 2)
