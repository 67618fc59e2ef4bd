import pytest
from pygls.exceptions import JsonRpcInvalidParams

from support import fork


async def test_a_forks_actions_are_offered_anywhere_in_it(editor):
    buffer = editor.open("a.md", fork(1) + fork(2, "A", marker="✅", resolution="**A.** The first way."))
    for place in ("1. Question", "The second way", "#### Input"):
        assert set(await buffer.actions(place)) >= {
            "Accept recommendation (A: The first way.)",
            "Choose A: The first way.",
            "Choose B: The second way.",
            "Mark resolved (close without a decision)",
            "New fork",
        }
    assert list(await buffer.actions("2. Question")) == ["Reopen fork 2", "New fork", "Go to the next Input"]
    assert list(await buffer.actions("2. Question", only=["refactor"])) == ["New fork", "Go to the next Input"]


@pytest.mark.parametrize("like", ["vscode", "neovim"])
async def test_each_action_is_one_versioned_edit(start_editor, like):
    editor = await start_editor(like=like)
    clash = fork(1, "B", marker="✅", resolution="**A.** The first way.")
    for index, (text, title, expected) in enumerate(
        [
            (fork(1, "B"), "Mark resolved", ["✅ 1.", "#### Resolution\n\n**B.** The second way."]),
            (fork(1), "Mark resolved", ["✅ 1.", "Closed without a decision."]),
            (fork(1), "Accept recommendation", ["✅ 1.", "#### Resolution\n\n**A.**"]),
            (fork(1), "Choose B", ["✅ 1.", "#### Resolution\n\n**B.**"]),
            (fork(1), "New fork", ["❗ 1.", "❗ 2."]),
            (clash, "Reopen", ["❗ 1.", "**A.** The first way.\n\n#### "]),
            (clash, "Turn this contradiction into a fork", [clash, "❗ 2."]),
        ]
    ):
        buffer = editor.open(f"{index}.md", "# Plan\n\n")
        buffer.type(text, after="\n\n")
        [action] = [a for name, a in (await buffer.actions("Question")).items() if name.startswith(title)]
        [change] = action.edit.document_changes
        assert change.text_document.version == buffer.version
        buffer.apply(action.edit)
        assert [part for part in expected if part not in buffer.text] == [], title


async def test_a_quick_fix_names_its_diagnostic_and_clears_it(editor):
    buffer = editor.open("a.workdoc.md", fork(1).replace("#### Input\n\n", ""))
    [found] = await buffer.diagnostics()
    fix = next(iter((await buffer.actions("Question", only=["quickfix"])).values()))
    assert list(fix.diagnostics) == [found]
    buffer.apply(fix.edit)
    assert buffer.text == fork(1)
    assert [found.code for found in await buffer.diagnostics()] == ["unanswered-fork"]


async def test_next_and_previous_input_wrap_round(editor):
    buffer = editor.open("a.md", fork(1) + fork(2, "B") + fork(3))

    async def tour(command, **arguments):
        place, visited = {"line": 0, "character": 0}, []
        for _ in range(3):
            place = await buffer.command(command, position=place, **arguments)
            slots = [index for index, line in enumerate(buffer.lines) if line == "#### Input"]
            [number] = [n for n, heading in enumerate(slots, 1) if 0 < place["line"] - heading <= 2]
            visited.append(number)
        return visited

    assert await tour("workdoc.nextInput") == [1, 3, 1]
    assert await tour("workdoc.previousInput") == [3, 1, 3]
    assert await tour("workdoc.nextInput", all=True) == [1, 2, 3]
    assert await tour("workdoc.previousInput", all=True) == [3, 2, 1]
    buffer.answer(1, "A")
    buffer.answer(3, "A")
    assert await buffer.command("workdoc.nextInput") is None


async def test_a_command_without_its_object_says_what_it_takes(editor):
    for command in editor.server.capabilities.execute_command_provider.commands:
        for arguments in ([], ["a.md"], [{"uri": 1}]):
            with pytest.raises(JsonRpcInvalidParams, match="takes one object"):
                await editor.command(command, *arguments)


async def test_accept_says_that_words_outside_the_input_hold_it_back(editor):
    buffer = editor.open("a.md", fork(1).replace("It is simpler.\n", "It is simpler.\n\nNo, B.\n"))
    result = await buffer.command("workdoc.act", action="accept", position={"line": 0, "character": 0})
    assert not result["ok"] and "outside its Input" in await editor.message()
