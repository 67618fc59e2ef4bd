import pytest
from lsprotocol import types

from support import fork, unsealed, workdoc

either_editor = pytest.mark.parametrize("like", ["vscode", "neovim"])


def settled(number):
    return fork(number, "B", marker="✅", resolution="**B.** The second way.")


async def test_the_command_edits_the_buffer_once_and_never_the_file(editor, export):
    buffer = editor.open(export)
    original = buffer.text
    summary = "Settled 2 and 5. Fork 4 needs a model or Mark resolved. Still open: 1 question."
    assert await buffer.command("workdoc.agentPass") == {"ok": True, "changed": True, "message": summary}
    assert (await editor.message()).startswith(summary)
    assert export.read_text("utf-8") == original
    assert not (await buffer.command("workdoc.agentPass"))["changed"]
    assert len(editor.edits) == 1
    assert workdoc("pass", export).returncode == 0
    assert buffer.text == export.read_text("utf-8")


async def test_the_command_explains_itself_on_other_markdown(editor):
    assert await editor.open("a.md", "# Notes\n").command("workdoc.agentPass") is None
    assert "not a plan" in await editor.message()


@either_editor
async def test_a_save_starts_a_pass_only_for_something_new(start_editor, like):
    editor = await start_editor(like=like)
    buffer = editor.open("a.md", fork(1) + fork(2, "Why?") + fork(3))
    buffer.answer(1, "B")
    buffer.save()
    assert (await editor.message()).startswith("Settled 1. Fork 2 needs a model")
    assert unsealed(buffer.text) == settled(1) + fork(2, "Why?") + fork(3)
    findings = await buffer.diagnostics()
    buffer.save()
    assert await editor.stays_quiet()
    assert await buffer.diagnostics() == findings
    buffer.undo()
    buffer.save()
    assert "still wait" in await editor.message()
    assert await editor.stays_quiet()
    buffer.close()
    buffer = editor.open("a.md")
    buffer.save()
    assert "still wait" in await editor.message()
    assert await editor.stays_quiet()
    buffer.answer(3, "B")
    buffer.save()
    assert "Settled" in await editor.message()
    assert unsealed(buffer.text).endswith(settled(3))


@pytest.mark.parametrize(
    ("on_save", "by_autosave", "by_hand"),
    [(None, False, True), ("manual", False, True), ("always", True, True), ("off", False, False)],
)
async def test_which_saves_start_a_pass(start_editor, on_save, by_autosave, by_hand):
    editor = await start_editor(options={"agent": {"onSave": on_save}})
    for name, starts in (("autosave", by_autosave), ("save", by_hand)):
        buffer = editor.open(f"{name}.md", fork(1, "B"))
        getattr(buffer, name)()
        assert await (editor.message() if starts else editor.stays_quiet())
        assert unsealed(buffer.text) == (settled(1) if starts else fork(1, "B"))
    assert not editor.questions


async def test_autosaves_that_overlap_start_no_pass(start_editor):
    editor = await start_editor()
    buffer = editor.open("a.md", fork(1, "B"))
    buffer.autosave()
    buffer.report_save_again()
    assert await editor.stays_quiet() and buffer.text == fork(1, "B")


async def test_autosave_of_the_agents_own_edit_or_its_undo_starts_none(start_editor):
    editor = await start_editor(options={"agent": {"onSave": "always"}})
    buffer = editor.open("a.md", fork(1))
    buffer.answer(1, "B")
    buffer.autosave()
    assert await editor.message() == "Settled 1. Every fork is settled."
    buffer.autosave()
    assert await editor.stays_quiet()
    buffer.undo()
    buffer.autosave()
    assert await editor.stays_quiet()
    assert unsealed(buffer.text) == fork(1, "B")


async def test_settings_follow_the_editors_configuration(editor):
    buffer = editor.open("a.md", fork(1, "B"))
    editor.configure({"agent": {"onSave": "off"}})
    await editor.sync()
    # Some editors push every extension's settings to every server.
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"python": {"x": 1}}))
    buffer.save()
    assert await editor.stays_quiet()
    for value, said in (("sometimes", "agent.onSave must be one of"), ("manual", "Settled 1.")):
        editor.configure({"agent": {"onSave": value}})
        await editor.sync()
        buffer.save()
        assert said in await editor.message()


@either_editor
@pytest.mark.parametrize("edited_before", [True, False])
async def test_typing_in_another_fork_makes_the_edit_stale_and_both_survive(start_editor, like, edited_before):
    editor = await start_editor(like=like)
    buffer = editor.open("a.md", fork(2) + fork(1, "" if edited_before else "B"))
    if edited_before:
        buffer.answer(1, "B")
    editor.before_edit.append(lambda: buffer.answer(2, "A"))
    buffer.save()
    assert (await editor.message()).startswith("Settled 1.")
    assert unsealed(buffer.text) == fork(2, "A") + settled(1)
    assert len(editor.edits) == 2


@either_editor
async def test_the_human_wins_in_a_fork_that_both_change(start_editor, like):
    editor = await start_editor(like=like)
    buffer = editor.open("a.md", fork(1, "B") + fork(2))
    buffer.answer(2, "B")
    editor.before_edit.append(lambda: buffer.type(", or not", after="Input\n\nB"))
    buffer.save()
    assert (await editor.message()).startswith("Settled 2. Fork 1 changed meanwhile")
    assert unsealed(buffer.text) == fork(1, "B, or not") + settled(2)
    buffer.replace(", or not", "")
    buffer.save()
    assert (await editor.message()).startswith("Settled 1.")


async def test_an_answer_typed_after_the_save_is_left_for_the_next(editor):
    buffer = editor.open("a.md", fork(1, "B") + fork(2))
    buffer.save()
    buffer.answer(2, "B")
    await editor.message()
    assert unsealed(buffer.text) == settled(1) + fork(2, "B")
    buffer.save()
    await editor.message()
    assert unsealed(buffer.text) == settled(1) + settled(2)


async def test_a_failed_pass_is_retried_on_command_only(editor):
    buffer = editor.open("a.md", fork(1, "B"))
    editor.read_only = True
    buffer.save()
    assert "did not accept" in await editor.message()
    editor.read_only = False
    buffer.save()
    assert "still wait" in await editor.message()
    assert await editor.stays_quiet()
    await buffer.command("workdoc.agentPass")
    assert unsealed(buffer.text) == settled(1)


async def test_a_plan_closed_during_its_pass_is_settled_on_disk(editor):
    buffer = editor.open("a.md", fork(1, "B"))
    editor.before_edit.append(buffer.close)
    buffer.save()
    assert (await editor.message()).startswith("Settled 1.")
    assert unsealed(buffer.path.read_text("utf-8")) == settled(1)


async def test_a_contradiction_opens_one_fork(editor):
    buffer = editor.open("a.md", fork(1, "A", marker="✅", resolution="**A.** The first way."))
    buffer.replace("A", "B", after="#### Input")
    buffer.save()
    assert (await editor.message()).startswith("Opened fork 2.")
    assert [found.code for found in await buffer.diagnostics()] == ["unanswered-fork"]
    assert not (await buffer.command("workdoc.agentPass"))["changed"]


@either_editor
async def test_a_file_replaced_twice_is_followed_both_times(start_editor, like):
    editor = await start_editor(like=like)
    buffer = editor.open("a.md", fork(1))
    for number in (2, 3):
        if like == "neovim":
            buffer.close()
            buffer = editor.open("a.md", fork(number, "B"))
        else:
            buffer.reload(fork(number, "B"))
        assert [found.code for found in await buffer.diagnostics()] == ["awaiting-agent"]
        buffer.save()
        assert (await editor.message()).startswith(f"Settled {number}.")
