"""What is typed and saved counts: in other tools' questions, after any change of mind, and for a contradiction."""

import asyncio
import json
import subprocess

import pytest

from support import WORKDOC, fork, workdoc
from support.answers import SPEC, WON, live_input
from support.editor import until
from support.messages_api import failure, messages_api, submit
from workdoc_grammar.plan import parse

OPEN = "# Loans\n\n## Open questions\n\n"


@pytest.fixture
def api():
    with messages_api() as api:
        yield api


@pytest.fixture
async def open_plan(start_editor, api, tmp_path):
    (tmp_path / ".git").mkdir()

    async def open_plan(text, name="PLAN.md", *, model=False, on_save="manual"):
        options = {"notifications": True, "agent": {"onSave": on_save}}
        editor = await start_editor(options=options, env=api.environment if model else None)
        return editor.heed_notifications().open(name, text)

    return open_plan


async def saved(buffer):
    """The message that the save ends with, once the disk holds what it led to."""
    buffer.save()
    message = await buffer.editor.message()
    await until(lambda: buffer.path.read_text("utf-8") == buffer.text)
    await buffer.editor.sync()
    return message


def retype(buffer, number, words):
    old = live_input(buffer.text, number)
    buffer.replace(f"Input\n\n{old}\n", f"Input\n\n{words}\n", after=f" {number}. ")


def fork_in(buffer, number=1):
    return parse(buffer.text).fork_numbered(number)


def gate(buffer):
    return workdoc("gate", buffer.path).stdout.split()[0].strip(":")


async def heard_after_saving(buffer):
    arguments = ["wait", buffer.path, "--format", "json"]
    waiter = await asyncio.create_subprocess_exec(WORKDOC, *arguments, stdout=subprocess.PIPE)
    try:
        await until(lambda: buffer.editor.agent_of(buffer) == "waiting")
        buffer.save()
        output, _ = await asyncio.wait_for(waiter.communicate(), 30)
    finally:
        if waiter.returncode is None:
            waiter.kill()
        await waiter.wait()
    await until(lambda: buffer.editor.agent_of(buffer) == "working")
    return [(each["state"], each["text"]) for each in json.loads(output)["news"]]


@pytest.mark.parametrize("model", [False, True])
async def test_a_saved_clarification_takes_its_markers_place(open_plan, api, model):
    buffer = await open_plan(SPEC, model=model)
    buffer.type("Ten days", after="→ A: ")
    assert await saved(buffer) == "Settled the question “how long?”."
    assert buffer.text == SPEC.replace("A: ", "A: Ten days").replace("[NEEDS CLARIFICATION: how long?]", "Ten days")
    buffer.save()
    assert await buffer.editor.stays_quiet()
    assert not api.calls


async def test_a_waiting_agent_hears_of_a_clarification_as_settled(open_plan):
    buffer = await open_plan(SPEC)
    buffer.type("Ten days", after="→ A: ")
    assert await heard_after_saving(buffer) == [("settled", "Ten days")]
    assert "A loan lasts Ten days." in buffer.path.read_text("utf-8")


@pytest.mark.parametrize(
    "command", [["pass", "--backend", "rules"], ["wait", "--quiet-period", "0.1", "--timeout", "20"]]
)
def test_a_clarification_is_placed_with_no_editor(tmp_path, command):
    (path := tmp_path / "PLAN.md").write_text(SPEC.replace("A: ", "A: Ten days"), "utf-8")
    assert workdoc(*command, path, cwd=tmp_path).returncode == 0
    assert "A loan lasts Ten days." in path.read_text("utf-8")


async def test_an_unsure_clarification_waits_and_says_so(open_plan):
    buffer = await open_plan(SPEC)
    buffer.type("not sure, a week?", after="→ A: ")
    assert "The question “how long?” needs a model." in await saved(buffer)
    assert "NEEDS CLARIFICATION" in buffer.text


async def test_an_autosave_does_not_redo_what_was_undone(open_plan):
    buffer = await open_plan(SPEC, on_save="always")
    buffer.type("Ten days", after="→ A: ")
    await saved(buffer)
    buffer.undo()
    buffer.autosave()
    assert await buffer.editor.stays_quiet()
    assert "NEEDS CLARIFICATION" in buffer.text


@pytest.mark.parametrize(
    ("text", "after", "words", "advice"),
    [
        (f"{OPEN}- How long?\n", "long?", "\n  - Ten days", "**Answer:**"),
        (f"{OPEN}- How long?\n", "long?", " Ten days", "**Answer:**"),
        (f"{OPEN}- How long?\n", "long?", "\n\nTen days", "**Answer:**"),
        (f"{OPEN}| Question | Answer | Status |\n| - | - | - |\n| How long? | | Open |\n", "long? |", " Ten", "status"),
        ("# Loans\n\n:::question\nHow long?\n\n- [ ] A week\n:::\n", "week\n", "\nTen days\n", "Tick"),
        ("## Question 1\nHow long?\n\nA) A week\nX) Other (please describe)\n\n[Answer]:\n", "]:", " X", "describe"),
        ("## Question 1\nHow long?\n\n[Answer]:\n", "]:", " waiting on legal", "decides nothing"),
        (fork(1) + fork(2), "---\n", "no wait, the second\n", "below fork 1 are a note"),
        (SPEC, "how long?]", " Ten days", "marker's place"),
        (SPEC, "2026-01-05\n\n", "- Q: Length of a loan? → A: Ten days\n", "no marker"),
        (SPEC + "- A fine lasts [NEEDS CLARIFICATION: how long?].\n", "→ A: ", "Ten days", "Several markers"),
    ],
)
async def test_words_that_settle_nothing_are_reported_once(open_plan, text, after, words, advice):
    buffer = await open_plan(text)
    buffer.type(words, after=after)
    typed = buffer.text
    assert advice in await saved(buffer)
    buffer.save()
    assert await buffer.editor.stays_quiet()
    assert buffer.text == typed


async def test_other_edits_and_answers_that_count_are_not_reported(open_plan):
    buffer = await open_plan(f"{OPEN}- How long?\n- Who pays?\n")
    buffer.type("\n  - **Answer:** Ten days", after="long?")
    buffer.type("\n  - **Answer:** \n- Where?", after="pays?")
    buffer.type("\n\nFor members.", after="# Loans")
    buffer.save()
    assert await buffer.editor.stays_quiet()


async def test_rules_settle_every_change_of_mind(open_plan):
    buffer = await open_plan(fork(1, "B"))
    for letter in "ABABAB":
        retype(buffer, 1, letter)
        assert (await saved(buffer)).startswith("Settled 1.")
        assert fork_in(buffer).resolved_option.letter == letter
    buffer.save()
    assert await buffer.editor.stays_quiet()


async def test_a_model_is_paid_once_for_each_change_of_mind(open_plan, api):
    buffer = await open_plan(fork(1, "B"), model=True)
    for words in ["slowly", "quickly"] * 3:
        api.play(submit({"op": "settle", "fork": 1, "resolution": f"Go {words}."}))
        retype(buffer, 1, words)
        assert (await saved(buffer)).startswith("Settled 1.")
        buffer.save()
        assert await buffer.editor.stays_quiet(0.1)
        assert (fork_in(buffer).resolution.text, len(api.calls)) == (f"Go {words}.", 1)


async def test_a_waiting_agent_hears_every_change_of_mind(open_plan):
    buffer = await open_plan(fork(1, "B"))
    for letter in "ABAB":
        retype(buffer, 1, letter)
        assert await heard_after_saving(buffer) == [("settled", letter)]


async def test_an_agent_hears_an_old_answer_that_came_back_while_it_worked(open_plan):
    buffer = await open_plan(fork(1, "B"))
    retype(buffer, 1, "slowly")
    assert await heard_after_saving(buffer) == [("answered", "slowly")]
    await buffer.act("1. Question", "Mark resolved")
    retype(buffer, 1, "A")
    buffer.save()
    await until(lambda: "**A.**" in buffer.path.read_text("utf-8").partition("Resolution")[2])
    retype(buffer, 1, "slowly")
    buffer.save()
    await until(lambda: "❗ 1." in buffer.path.read_text("utf-8"))
    woken = await asyncio.to_thread(workdoc, "wait", buffer.path, "--timeout", "20")
    assert "waits for you: “slowly”" in woken.stdout


@pytest.mark.parametrize("words", ["neither, use SQS", ""])
async def test_the_tick_goes_with_the_answer_and_comes_back_with_it(open_plan, words):
    buffer = await open_plan(fork(1, "A"))
    await saved(buffer)
    settled = buffer.text
    retype(buffer, 1, words)
    await saved(buffer)
    assert buffer.text.startswith("### ❗ 1.")
    retype(buffer, 1, "A")
    assert (await saved(buffer)).startswith("Settled 1.")
    assert buffer.text == settled


async def test_the_tick_goes_though_the_model_fails(open_plan, api):
    buffer = await open_plan(WON, model=True)
    api.play(failure(400, "invalid_request_error", "No."))
    retype(buffer, 3, "neither")
    await saved(buffer)
    assert "### ❗ 3." in buffer.text


@pytest.mark.parametrize("how", ["retyping", "Reopen", "Reopen and Choose"])
async def test_changing_the_winner_asks_about_the_loser(open_plan, how):
    buffer = await open_plan(WON)
    assert gate(buffer) == "continue"
    if how == "retyping":
        retype(buffer, 1, "A")
    else:
        await buffer.act("1. Question", "Reopen")
        await until(lambda: "❗ 1." in buffer.path.read_text("utf-8"))
        assert gate(buffer) == "ask"
    if how == "Reopen":
        buffer.type("\nA", after=").*\n\n#### Input\n")
    elif how == "Reopen and Choose":
        await buffer.act("1. Question", "Choose A")
        await until(lambda: "✅ 1." in buffer.path.read_text("utf-8"))
        assert gate(buffer) == "stop"
    assert "Opened fork 4." in await saved(buffer)
    assert ("Superseded" in buffer.text, gate(buffer)) == (False, "ask")
    buffer.answer(4, "C")
    await saved(buffer)
    assert ([fork_in(buffer, number).choice.letter for number in (1, 2)], gate(buffer)) == (["A", "A"], "continue")


async def test_changing_the_contradictions_own_answer_moves_the_mark(open_plan):
    buffer = await open_plan(WON)
    for letter, loser in [("B", 1), ("A", 2)] * 2:
        retype(buffer, 3, letter)
        await saved(buffer)
        assert [each.number for each in parse(buffer.text).forks if each.superseded] == [loser]
