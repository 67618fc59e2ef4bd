"""In an editor, Approve shows the terms first, a check by hand asks how it went, and Verify names unsaved files."""

import json

import pytest

from support.editor import until

PLAN = "# Plan\n\n## Steps\n\n- [/] 1. Saw\n  - Verify: `exit 0`\n- [/] 2. Glue\n  - Verify: the joint holds\n"

pytestmark = pytest.mark.usefixtures("project")


def has_terms(text):
    return all(each in text for each in ("$ exit 0", "By hand: the joint holds", "No file is protected."))


async def test_an_editor_that_shows_terms_gets_them_and_approves_only_that_version(start_editor):
    editor, shown = (await start_editor(options={"notifications": True, "terms": True})).heed_notifications(), []
    editor.client.feature("workdoc/showTerms")(lambda params: shown.append(params))
    buffer = editor.open("a.workdoc.md", PLAN)
    assert not (await buffer.click("Approve"))["ok"]
    await until(lambda: shown)
    assert has_terms(shown[0].text) and buffer.text == PLAN
    buffer.replace("Saw", "Cut")
    assert not (await buffer.command("workdoc.act", action="approve", version=shown[0].version))["ok"]
    assert (await buffer.command("workdoc.act", action="approve", version=buffer.version))["ok"]
    assert "Terms:" in buffer.text


@pytest.mark.parametrize("reply", ["Approve", "Cancel", None])
async def test_an_editor_with_buttons_is_asked_with_the_terms(start_editor, reply):
    editor = await start_editor(asks=True)
    editor.reply, buffer = reply, editor.open("a.workdoc.md", PLAN)
    await buffer.click("Approve")
    assert has_terms(editor.questions[0].message)
    assert ("Approved" in buffer.text) == (reply == "Approve")


async def test_an_editor_that_cannot_ask_is_told_the_terms_before_the_edit(editor):
    buffer, told = editor.open("a.workdoc.md", PLAN), []
    editor.before_edit.append(lambda: told.extend(editor.messages))
    await buffer.click("Approve")
    assert has_terms(told[0]) and "Approved" in buffer.text


async def test_the_page_shows_the_terms_and_after_a_change_what_differs(editor):
    buffer = editor.open("a.workdoc.md", PLAN)
    assert has_terms(json.dumps(await buffer.command("workdoc.page")))
    await buffer.command("workdoc.act", action="approve", version=buffer.version)
    buffer.replace("exit 0", "exit 1")
    page = json.dumps(await buffer.command("workdoc.page"))
    assert "what differs" in page and "+ 1. $ exit 1" in page and "By hand: the joint" not in page


async def test_a_check_by_hand_asks_how_it_went_and_records_only_an_answer(editor):
    buffer = editor.open("a.workdoc.md", PLAN)
    await buffer.click("Check by hand")
    assert (editor.questions[0].message, buffer.text) == ("Step 2: the joint holds. How did it go?", PLAN)
    for editor.reply in ("Failed", "Passed"):
        await buffer.click("Check by hand")
        assert f"Evidence: {editor.reply.lower()} by hand (check " in buffer.text
    assert "Check by hand" not in await buffer.lenses()


async def test_verify_names_the_projects_unsaved_files(editor, tmp_path):
    buffer = editor.open("a.workdoc.md", PLAN)
    unsaved = [buffer.uri, (tmp_path / "app.py").as_uri(), (tmp_path.parent / "elsewhere.py").as_uri()]
    await buffer.command("workdoc.act", action="verify", position={"line": buffer.at("Saw").line}, unsaved=unsaved)
    assert editor.questions[0].message.startswith("app.py has unsaved changes, which the check will not see. Run")
    assert buffer.text == PLAN
