import pytest
from lsprotocol import types

from support import fork, unsealed
from support.editor import until

TEXT = (
    "# Plan\n\nSee `src/app.py:3`, `gone.py`, `../outside.py` and/or more.\n\n"
    + fork(1, "B", marker="✅", resolution="**B.** Redis, ![x](http://x/y.png) <img src=y> [z](command:z).")
    + "A note.\n\n"
    + fork(2, "😀 As fork 1 says, given A in fork 1")
    + fork(3)
)


@pytest.fixture
def plan(editor):
    return editor.open("a.workdoc.md", TEXT)


async def ask(buffer, name, params_type, needle=None, **more):
    place = {"position": buffer.at(needle)} if needle else {}
    return await getattr(buffer.editor.client, f"text_document_{name}_async")(
        params_type(text_document=buffer.id, **place, **more)
    )


async def test_lenses_act_on_their_own_fork_even_after_it_moved(editor, plan):
    lenses = await ask(plan, "code_lens", types.CodeLensParams)
    by_line = {}
    for lens in lenses:
        by_line.setdefault(plan.lines[lens.range.start.line], []).append(lens.command)
    assert [command.title for command in by_line["# Plan"]] == ["1 open · 1 answered · 1 settled", "Run pass"]
    assert len(by_line) == 3
    accept, _, second, resolve = by_line["### ❗ 3. Question 3?"]
    assert (accept.title, second.title) == ("Accept A", "B: The second way.")
    assert resolve.title == "Close undecided"

    plan.type(fork(4), after="A note.\n\n")
    assert await editor.command(second.command, *second.arguments) == {"ok": True}
    assert fork(3, "B", marker="✅", resolution="**B.** The second way.") in unsealed(plan.text)
    assert await editor.command(accept.command, *accept.arguments) == {"ok": False}
    assert "fork 3 is settled" in await editor.message()


async def test_named_actions_and_their_refusals(editor, plan):
    position = {"line": plan.at("### ✅ 1").line, "character": 0}
    assert [found["action"] for found in await plan.command("workdoc.listActions", position=position)] == [
        "reopen",
        "new",
    ]
    assert await plan.command("workdoc.act", position=position, action="accept") == {"ok": False}
    assert await editor.message() == "Not done: fork 1 is settled."


async def test_hover_definition_and_references(plan):
    hover = await ask(plan, "hover", types.HoverParams, "fork 1 says")
    assert plan.text_in(hover.range) == "fork 1"
    assert "Question 1?** (settled: B)\n\nB. Redis, x \\<img src=y\\> z." in hover.contents.value
    option = await ask(plan, "hover", types.HoverParams, "A in fork 1")
    assert option.contents.value.endswith("**A.** The first way. *(recommended)*")
    assert await ask(plan, "hover", types.HoverParams, "A note") is None

    for needle, line in [("fork 1 says", "### ✅ 1. Question 1?"), ("B\n\n#### Res", "- **B.** The second way.")]:
        assert plan.text_in((await ask(plan, "definition", types.DefinitionParams, needle)).range) == line
    found = await ask(plan, "references", types.ReferenceParams, "Question 1", context=types.ReferenceContext(False))
    assert [plan.text_in(location.range) for location in found] == ["fork 1", "A in fork 1"]


@pytest.mark.parametrize(
    ("after", "typed", "texts"),
    [
        ("A note.\n\n" + fork(2, "x").split("x")[0], "", ["I agree.", "A", "B"]),
        ("given A in fork 1", " and fork ", ["1", "3"]),
        ("given A in fork 1", " and A", []),
        ("A note.\n", "##", [fork(4, title="What needs deciding?")[:30]]),
    ],
)
async def test_completion(plan, after, typed, texts):
    plan.type(typed + "‸", after=after)
    items = await ask(plan, "completion", types.CompletionParams, "‸")
    assert [item.text_edit.new_text[:30] for item in items] == texts


async def test_a_fold_leaves_the_note_in_sight(plan):
    folds = await ask(plan, "folding_range", types.FoldingRangeParams)
    assert [plan.lines[fold.end_line] for fold in folds] == ["---"] * 4
    assert folds[1].end_line < plan.at("A note.").line < folds[2].start_line


async def test_links_lead_only_to_files_of_the_project(editor, plan):
    (editor.root / "src").mkdir()
    for name in ("src/app.py", "../outside.py"):
        (editor.root / name).touch()
    (link,) = await ask(plan, "document_link", types.DocumentLinkParams)
    assert (plan.text_in(link.range), link.target) == ("src/app.py", (editor.root / "src/app.py").as_uri() + "#L3")


async def test_the_list_of_plans_follows_files_and_buffers(start_editor, tmp_path):
    (tmp_path / ".gitignore").write_text("build/\n")
    (tmp_path / "build").mkdir()
    for name in ("build/x.md", "a.md"):
        (tmp_path / name).write_text(fork(1))
    editor = await start_editor(options={"notifications": True})
    notices = []
    editor.client.feature("workdoc/plansChanged")(lambda _: notices.append(1))

    async def becomes(wanted):
        while True:
            seen = len(notices)
            plans = await editor.client.protocol.send_request_async("workdoc/plans", {})
            if {plan["uri"].rpartition("/")[2]: [item["text"] for item in plan["waiting"]] for plan in plans} == wanted:
                return True
            await until(lambda seen=seen: len(notices) > seen)

    assert await becomes({"a.md": ["1. Question 1?"]})
    (tmp_path / "new/deep").mkdir(parents=True)
    for number in (2, 3):
        (tmp_path / "new/deep/draft").write_text(fork(number))
        (tmp_path / "new/deep/draft").replace(tmp_path / "new/deep/b.md")
        assert await becomes({"a.md": ["1. Question 1?"], "b.md": [f"{number}. Question {number}?"]})
    symbols = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("question 3"))
    assert [symbol.name for symbol in symbols] == ["❗ 3. Question 3?"]
    (tmp_path / "new/deep/b.md").unlink()
    editor.open("a.md").answer(1, "B")
    assert await becomes({"a.md": []})


@pytest.mark.parametrize("is_clean", [True, False])
async def test_the_editor_is_asked_to_save_only_a_clean_buffer(start_editor, is_clean):
    editor = await start_editor(options={"notifications": True})
    asked = []
    editor.client.feature("workdoc/save")(lambda params: asked.append(params.version))
    plan = editor.open("a.md", fork(1, "B"))
    if not is_clean:
        plan.type("A note.", after="---\n")
    before = plan.text
    await plan.command("workdoc.agentPass")
    assert asked == [plan.version] * is_clean
    assert await plan.command("workdoc.lastPass") == {"before": before, "after": plan.text}


async def test_a_new_plan_and_a_command_with_no_arguments(editor):
    made = await editor.command("workdoc.newPlan", {"uri": editor.root.as_uri(), "task": "Cache the prices"})
    assert "skeleton" in await editor.message()
    plan = editor.open("cache-the-prices.workdoc.md")
    assert made == {"uri": plan.uri}
    await editor.command("workdoc.nextInput")
    assert editor.client.shown_documents[0].selection.start.line == plan.at("#### Input").line + 2


async def test_a_new_plan_follows_no_link_out_of_the_project(editor, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (editor.root / ".workdoc.toml").write_text('new-name = "{slug}/plan.workdoc.md"')
    (editor.root / "cache").symlink_to(outside)
    assert await editor.command("workdoc.newPlan", {"uri": editor.root.as_uri(), "task": "Cache"}) is None
    assert "outside the project" in await editor.message()
    assert not list(outside.iterdir())


async def test_a_verdict_is_an_edit_of_its_own_name_and_opening_makes_no_state(editor):
    plan = editor.open("a.workdoc.md", "## Steps\n\n- [ ] 1. Saw\n")
    plan.save()
    assert await editor.stays_quiet()
    assert not (editor.root / ".workdoc").exists()
    assert await plan.command("workdoc.act", action="approve") == {"ok": True}
    assert [edit.label for edit in editor.edits] == ["Approved"]
    assert await plan.command("workdoc.lastPass") is None
