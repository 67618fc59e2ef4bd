"""The question before a first pass, and the hourly cap."""

import re

import pytest

from support.editor import until
from support.messages_api import submit
from support.model_pass import SETTLE, configure, open_plan, run

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_hourly_cap_stops_saves_in_every_project_but_not_commands(editor, api):
    await configure(editor, onSave="manual", passesPerHour=2)
    api.play(submit(SETTLE))
    for expected in ("Settled 1.", "Settled 1.", "Saves have started 2 passes this hour."):
        buffer = open_plan(editor)
        buffer.save()
        assert (await editor.message()).startswith(expected)
    assert len(api.calls) == 2
    assert (await run(buffer)).startswith("Settled 1.")


async def test_the_first_save_asks_once_for_each_project_and_model(editor, api):
    editor.reply = "Send"
    api.play(submit(SETTLE))

    async def questions_after_saving(buffer):
        buffer.save()
        assert (await editor.message()).startswith("Settled 1.")
        return len(editor.questions)

    first = open_plan(editor)
    assert await questions_after_saving(first) == 1
    assert re.match(rf"Send a.workdoc.md \(about [\d,]+ tokens\).* at {api.host}\?", editor.questions[0].message)
    assert await questions_after_saving(open_plan(editor, beside=first)) == 1
    second = open_plan(editor)
    assert await questions_after_saving(second) == 2
    await configure(editor, model="another")
    assert await questions_after_saving(open_plan(editor, beside=second)) == 3


@pytest.mark.parametrize("reply", ["Use rules only", None])
async def test_declining_sends_nothing_and_leaves_saves_to_rules(editor, api, reply):
    editor.reply = reply
    buffer = open_plan(editor)
    for number in (2, 3):
        buffer.answer(number, "B")
        buffer.save()
        assert (await editor.message()).startswith(f"Settled {number}. Fork 1 needs a model")
    assert (len(editor.questions), api.calls) == (1, [])


async def test_two_plans_wait_on_one_question(editor, api, unanswered):
    api.play(submit(SETTLE))
    first = open_plan(editor)
    first.save()
    open_plan(editor, beside=first).save()
    await until(lambda: unanswered)
    assert await editor.stays_quiet()
    assert (len(unanswered), api.calls) == (1, [])
    unanswered[0]("Send")
    assert [(await editor.message())[:10] for _ in range(2)] == ["Settled 1."] * 2


@pytest.mark.parametrize(("late_reply", "calls"), [("Send", 2), ("Use rules only", 1)])
async def test_a_command_runs_while_the_question_waits_and_a_late_reply_counts(
    editor, api, unanswered, late_reply, calls
):
    api.play(submit(SETTLE), submit({"op": "settle", "fork": 2, "resolution": "The second way."}))
    buffer = open_plan(editor)
    buffer.save()
    [press] = await until(lambda: unanswered)
    assert (await run(buffer)).startswith("Settled 1.")
    press(late_reply)
    assert await editor.stays_quiet()
    buffer.answer(2, "B")
    buffer.save()
    assert (await editor.message()).startswith("Settled 2.")
    assert (len(unanswered), len(api.calls)) == (1, calls)
