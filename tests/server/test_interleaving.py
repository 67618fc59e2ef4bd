"""A person, another program and a slow model all work on one plan, in any order."""

import asyncio
import itertools
import os
import re
import sys
from contextlib import AsyncExitStack, suppress

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from lsprotocol import types

from support import fork, unsealed
from support.editor import running_editor, until
from workdoc_grammar.plan import parse

NUMBERS = (1, 2, 3)
RESOLUTION = "#### Resolution\n\nWritten up.\n\n"
PARAGRAPHS = ("Saw", "Glue")
START = "".join(f"{name} version 0.\n\n" for name in PARAGRAPHS) + "My note.\n\n".join(map(fork, NUMBERS))
MODEL = r"""
import json, os, re, sys, time
prompt = sys.stdin.buffer.read()
if b"You replied:" in prompt:  # It is told of its refusals, in the same pass.
    sys.exit(print('{"operations": []}'))
call = os.path.join(sys.argv[1], str(os.getpid()))
with open(call, "wb") as file:
    file.write(prompt)
os.link(call, call + ".waiting")
while os.path.exists(call + ".waiting") and not os.path.exists(sys.argv[1] + "/open"):
    time.sleep(0.005)
if os.path.exists(call + ".waiting"):
    os.remove(call + ".waiting")
text = prompt.decode()
operations = [{"op": "settle", "fork": n, "resolution": "Written up."} for n in (1, 2, 3)]
for ref, name in re.findall(r"^- ref (\w+), at .(\w+) .*: waits for you$", text, re.M):
    old = re.search(name + r" version (\d+)", text)
    operations.append({"op": "revise", "for": ref, "old": old[0], "new": f"{name} version {int(old[1]) + 1}"})
    operations.append({"op": "respond", "comment": ref, "text": "Revised.", "close": True})
for word in set(re.findall(r"w.rd.\d+x", text)):
    operations += [{"op": "revise", "for": number, "old": word, "new": ""} for number in (1, 2, 3)]
print(json.dumps({"operations": operations}))
"""
paragraphs = st.sampled_from(PARAGRAPHS)
numbers = st.sampled_from(NUMBERS)


class SlowModel:
    """A program that waits to be released, and then tries to settle every fork, empty or not.

    It revises the paragraph of each comment, and tries to delete every word that the person has typed.
    """

    def __init__(self, folder):
        self.folder = folder
        self.gate = folder / "open"
        command = [sys.executable, "-I", "-S", "-c", MODEL, str(folder)]
        self.options = {"agent": {"backend": "command", "command": command, "onSave": "always", "passesPerHour": 9999}}

    @property
    def calls(self):
        return sum(path.name.isdecimal() for path in self.folder.iterdir())

    def waiting(self):
        return next(self.folder.glob("*.waiting"), None)


@pytest.fixture
def model(tmp_path_factory):
    model = SlowModel(tmp_path_factory.mktemp("model"))
    yield model
    model.gate.touch()


def without_write_ups(text):
    text = re.sub(r"version \d+", "version", unsealed(text)).replace("✅", "❗")
    return re.sub(r">\n> \*\*Reply:\*\* Revised\..*\n(?:>\n> \n)?", "", text.replace(RESOLUTION, "")).replace(
        "> \n", ""
    )


def threads(text):
    """What the person has said in each comment."""
    return re.findall(r"^> (?:. \*\*Comment:\*\* )?(w.*x)$", text, re.M)


def answers(text):
    return {
        int(n): said for n, said in re.findall(r"^### . (\d)\..*?^#### Input\n(.*?)^(?:####|---)", text, re.M | re.S)
    }


def settled(text):
    return {int(number) for number in re.findall(r"^### ✅ (\d)\.", text, re.M)}


def newly_settled(before, after):
    """For the first time, or anew after a change of mind."""
    counts = [{each.number: len(each.slots) for each in parse(text).forks} for text in (before, after)]
    return {number for number, count in counts[1].items() if count > counts[0][number]}


class Interleaving(RuleBasedStateMachine):
    """No rule depends on timing for whether it can be drawn, so a seed always gives the same steps."""

    serial = itertools.count()

    def __init__(self, run, editor, model, totals):
        super().__init__()
        self.run, self.editor, self.model, self.totals = run, editor, model, totals
        self.path = editor.root / f"{next(self.serial)}.workdoc.md"
        self.calls_at_start = model.calls
        self.changes = 1
        """By anyone but the model. Each may cost one call."""
        self.expects_a_pass = False
        self.prompt = ""
        self.buffer = editor.open(self.path, START)
        self.left = self.texts()

    def texts(self):
        return {"disk": self.path.read_bytes().decode(), "buffer": self.buffer.text if self.buffer else ""}

    def acted(self, *, is_free=False):
        """Notes the text as people left it."""
        texts = self.texts()
        now, before = (each["buffer"] or each["disk"] for each in (texts, self.left))
        if (answers(now), threads(now)) != (answers(before), threads(before)):
            self.expects_a_pass = True
        if not is_free:
            self.changes += texts["buffer"] != self.left["buffer"] or not (self.buffer or texts == self.left)
        self.left = texts

    def opened(self):
        self.buffer = self.buffer or self.editor.open(self.path)
        return self.buffer

    def word(self):
        return f"wörd🚀{next(self.serial)}x"

    @initialize(number=numbers)
    def start_a_pass(self, number):
        self.answer_and_save(number, "save")

    @rule(number=numbers)
    def type(self, number):
        self.opened().answer(number, self.word())
        self.acted()

    @rule(number=numbers)
    def erase(self, number):
        buffer = self.opened()
        if (said := answers(buffer.text)[number]).strip():
            buffer.replace(said, "\n", after=f"Question {number}?")
        self.acted()

    @rule(name=paragraphs)
    def comment(self, name):
        """Starts the paragraph's thread, or goes on with it."""
        buffer = self.opened()
        block = re.search(rf"^{name} version.*\n(\n(?:>.*\n)+)?", buffer.text, re.M)
        buffer.type(f">\n> {self.word()}\n" if block[1] else f"\n> ❗ **Comment:** {self.word()}\n", after=block[0])
        self.acted()

    @rule(name=paragraphs, how=st.sampled_from(["save", "autosave"]))
    def comment_and_save(self, name, how):
        self.comment(name)
        self.save(how)

    @rule(place=st.sampled_from([*PARAGRAPHS, "My note"]))
    def edit_with_no_label(self, place):
        """It must never cost a call. A pass that it overtakes may be made again, though."""
        buffer = self.opened()
        buffer.type(
            f" {self.word() if place == 'My note' else 'also'}", after=re.search(f"^{place}.*", buffer.text, re.M)[0]
        )
        self.acted(is_free=place == "My note")

    @rule()
    def undo(self):
        with suppress(IndexError):
            self.opened().undo()
        self.acted()

    @rule(how=st.sampled_from(["save", "autosave"]))
    def save(self, how):
        getattr(self.opened(), how)()
        self.acted()
        if self.expects_a_pass:
            self.expects_a_pass = False
            with suppress(TimeoutError):
                self.run(asyncio.wait_for(until(self.model.waiting), 0.2))

    @rule(number=numbers, how=st.sampled_from(["save", "autosave"]))
    def answer_and_save(self, number, how):
        self.type(number)
        self.save(how)

    @rule(reopen=st.booleans())
    def close(self, reopen):
        """Discards what was not saved."""
        if self.buffer:
            self.buffer.close()
        self.buffer = self.editor.open(self.path) if reopen else None
        self.acted()

    @rule(number=numbers)
    def write_from_outside(self, number):
        # A write before the server has heard of the opening looks to it like a buffer restored with unsaved changes.
        self.run(self.editor.sync())
        old, word = self.texts()["disk"], self.word()
        new = re.sub(rf"(?s)(Question {number}\?.*?Input\n)", rf"\1\n{word}\n", old, count=1)
        draft = self.path.with_suffix(".tmp")
        draft.write_bytes(new.encode())
        draft.replace(self.path)
        if self.buffer and self.buffer.text == old:
            if self.editor.is_neovim:
                self.close(reopen=True)
            else:
                self.buffer.reload(new)
        elif self.buffer:
            typed = set(re.findall(r"wörd.\d+x", self.buffer.text))
            self.run(until(lambda: word in self.buffer.text))
            self.run(self.editor.sync())
            assert typed <= set(re.findall(r"wörd.\d+x", self.buffer.text))
        self.acted()

    @rule(
        race=st.sampled_from([None, "type", "erase", "close", "comment", "edit"]),
        number=numbers,
        autosave=st.booleans(),
    )
    def let_the_model_reply(self, race, number, autosave):
        """`race` is what the person does while the edit is on its way to the editor."""
        self.run(self.editor.sync())
        if not (call := self.model.waiting()):
            return
        races = {"type": lambda: self.type(number), "erase": lambda: self.erase(number)}
        races["comment"] = lambda: self.comment(PARAGRAPHS[number % 2])
        races["edit"] = lambda: self.edit_with_no_label(PARAGRAPHS[number % 2])
        self.editor.before_edit = [races.get(race, lambda: self.close(reopen=False))] if race else []
        self.prompt, heard = call.read_text("utf-8"), len(self.editor.messages)
        call.unlink()
        self.run(until(lambda: len(self.editor.messages) > heard))
        self.editor.before_edit = []
        self.totals["settled"] += self.texts() != self.left
        self.totals["revised"] += "version 1" in self.texts()["buffer"]
        self.the_model_only_writes_up_answers_that_it_read()
        self.left = self.texts()
        if autosave and self.buffer:
            self.save("autosave")

    @rule()
    def wait_for_the_pass(self):
        self.let_the_model_reply(None, 1, autosave=True)

    @invariant()
    def the_model_only_writes_up_answers_that_it_read(self):
        for place, text in self.texts().items():
            assert without_write_ups(text) == without_write_ups(self.left[place])
            assert all(each.resolution or each.outdated for each in parse(text).forks if each.number in settled(text))
            for number in newly_settled(self.left[place], text):
                assert answers(text)[number].strip(), "an empty slot was settled"
                assert self.prompt is None or f"Input\n{answers(text)[number]}" in self.prompt

    @invariant()
    def every_call_follows_from_a_change(self):
        assert self.model.calls - self.calls_at_start <= self.changes

    def teardown(self):
        """Whatever went before, passes settle every answer and then come to rest."""
        buffer, failed = self.opened(), sys.exc_info()[0]
        self.acted()
        self.run(self.editor.sync())
        self.prompt = None
        self.model.gate.touch()
        try:
            # The command joins a pass that is running, and then one that a save has queued.
            for _ in range(3):
                self.run(buffer.command("workdoc.agentPass"))
            if not failed:
                self.check_at_rest(buffer)
        finally:
            self.model.gate.unlink()
            buffer.close()

    def check_at_rest(self, buffer):
        self.the_model_only_writes_up_answers_that_it_read()
        assert settled(buffer.text) >= {number for number, said in answers(buffer.text).items() if said.strip()}
        assert "answered" not in [each.state for each in parse(buffer.text).threads]
        calls = self.model.calls
        buffer.autosave()
        if buffer.text != self.left["buffer"]:
            buffer.undo()
        buffer.save()
        self.edit_with_no_label("Saw")
        buffer.save()
        self.run(asyncio.sleep(0.15))
        assert self.model.calls == calls
        assert not [said.message for said in self.editor.client.messages if said.type == types.MessageType.Error]


@pytest.mark.parametrize("like", ["vscode", "neovim"])
def test_no_text_is_lost_no_empty_slot_settles_and_no_save_loops(tmp_path, model, like):
    totals, stack = {"settled": 0, "revised": 0}, AsyncExitStack()
    with asyncio.Runner() as runner:
        editor = runner.run(stack.enter_async_context(running_editor(tmp_path, like=like, options=model.options)))
        # Shrinking would take minutes against a real process.
        budget = settings(max_examples=settings().max_examples // 10, stateful_step_count=20, phases=[Phase.generate])
        try:
            run_state_machine_as_test(lambda: Interleaving(runner.run, editor, model, totals), settings=budget)
        finally:
            runner.run(stack.aclose())
    assert all(totals.values()), "no pass changed anything, so nothing was tested"


async def test_a_plan_reopened_during_a_pass_starts_from_what_was_opened(start_editor, model):
    editor = await start_editor(options=model.options)
    buffer = editor.open("a.md", fork(1, "Old.", marker="✅", resolution="Written up.") + fork(2, "Yes."))
    buffer.save()
    call = await until(model.waiting)
    buffer.close()
    buffer = editor.open("a.md", buffer.text.replace("Old.", "Changed while closed."))
    await editor.sync()
    call.unlink()
    assert (await editor.message()).startswith("Settled 2.")
    buffer.save()
    assert await editor.stays_quiet()
    assert model.calls == 1


async def test_a_late_cancel_spares_the_next_pass(start_editor, model):
    editor = await start_editor(options=model.options)
    buffer = editor.open("a.md", fork(1, "Yes.") + fork(2))
    buffer.save()
    (await until(model.waiting)).unlink()
    await editor.message()
    [token] = editor.client.progress_reports
    buffer.answer(2, "No.")
    buffer.save()
    call = await until(model.waiting)
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    await editor.sync()
    call.unlink()
    assert (await editor.message()).startswith("Settled 2.")


def has_ended(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("how", ["shutdown", "terminate"])
async def test_the_program_ends_with_the_server(tmp_path, model, how):
    class TerminatedError(Exception):
        """Leaves the editor without asking for a shutdown."""

    with suppress(TerminatedError):
        async with running_editor(tmp_path, options=model.options) as editor:
            editor.open("a.md", fork(1, "Yes.")).save()
            call = await until(model.waiting)
            if how == "terminate":
                editor.client._server.terminate()
                await until(lambda: editor.client._server.returncode)
                raise TerminatedError
    await until(lambda: has_ended(int(call.stem)))
    if how == "shutdown":
        assert editor.messages == ["The pass was cancelled."]


async def test_the_last_of_several_quick_saves_is_the_one_that_counts(start_editor, model):
    """Saves just after an outside write wait for a look at that write, and must not pass each other there."""
    editor = await start_editor(options=model.options)
    buffer = editor.open("a.md", "Saw.\n\n" + "".join(map(fork, NUMBERS)))
    await editor.sync()
    buffer.path.write_text(buffer.text.replace("Saw.", "Glue."), "utf-8")
    buffer.reload(buffer.path.read_text("utf-8"))
    await editor.sync()
    model.gate.touch()
    for number in NUMBERS:
        buffer.answer(number, "Yes.")
        buffer.save()
    await until(lambda: settled(buffer.text) == set(NUMBERS))
