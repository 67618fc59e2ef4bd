"""The commands by which an editor shows the work, and comments on it."""

import json
import re
from html import unescape
from pathlib import Path

import pytest

from support import sh, workdoc
from support.editor import until
from support.repository import PLAN, finished_work, plan_text
from workdoc_grammar.plan import parse

pytestmark = pytest.mark.usefixtures("in_repository")


@pytest.fixture
async def editor(start_editor):
    return (await start_editor(options={"notifications": True})).heed_notifications()


async def ask(editor, command, file=PLAN, **values):
    result = await editor.command(f"workdoc.{command}", {"uri": (Path.cwd() / file).as_uri(), **values})
    return json.loads(json.dumps(result))


async def page(editor, **values):
    return "".join((await ask(editor, "workPage", **values))["sections"])


def words(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


async def test_each_version_of_a_file_is_to_be_had_though_the_plan_is_not_open(editor):
    finished_work()
    work = await ask(editor, "work")
    [first], [again, _] = (step["files"] for step in work["steps"][:2])
    assert (work["summary"][:15], "patch" in first, again["line"]) == ("3 files changed", False, 2)
    assert "2. Edit" in plan_text().splitlines()[work["steps"][1]["line"] - 1]
    texts = [await ask(editor, "workText", path="a.txt", state=each["after"]) for each in (first, again)]
    assert texts == [{"text": "one\n", "isCurrent": False}, {"text": "one\nlimit = 5\n", "isCurrent": True}]
    assert await ask(editor, "workText", path="a.txt", state="HEAD:a.txt") is None


@pytest.mark.parametrize("is_open", [False, True])
async def test_a_comment_is_saved_follows_its_line_and_begins_a_round(editor, is_open):
    finished_work()
    if is_open:
        editor.open(f"project/{PLAN}", plan_text())
    assert await ask(editor, "workComments", "rates.txt") is None
    unsaved = "new\none\nlimit = 5\n"
    ref = (await ask(editor, "commentOnWork", path="a.txt", line=3, content=unsaved, text="Too low."))["ref"]
    assert "**Comment** at `a.txt:2`, on `limit = 5`: Too low." in plan_text()
    found = await ask(editor, "workComments", "a.txt", content=unsaved)
    assert (found["path"], [each["line"] for each in found["comments"]]) == ("a.txt", [3])

    sh(Path.cwd(), "sed -i s/5/50/ a.txt")
    assert (await ask(editor, "commentOnWork", path="c.txt", line=1, text="And this."))["ok"]
    since = words(await page(editor, view="comments"))
    assert "1 file changed since your comments" in since and "limit = 50" in since and "b.txt+" not in since
    assert "a.txt (its line is gone)" in since
    assert (await ask(editor, "commentOnWork", ref=ref, close=True))["ok"]
    assert [each.state for each in parse(plan_text()).comments] == ["settled", "answered"]


async def test_of_two_plans_that_comment_on_a_file_the_one_that_is_named_is_meant(editor):
    finished_work()
    assert workdoc("comment", PLAN, "Why?", "--at", "a.txt:1").returncode == 0
    sh(Path.cwd(), f"cp {PLAN} other.workdoc.md")
    for plan in ((Path.cwd() / name).as_uri() for name in (PLAN, "other.workdoc.md")):
        assert (await ask(editor, "workComments", "a.txt", plan=plan))["plan"] == plan


async def test_a_comment_in_the_plan_itself_begins_a_round(editor):
    finished_work()
    buffer = editor.open(f"project/{PLAN}", plan_text())
    await buffer.command("workdoc.comment", position={"line": 0}, on="", text="Say it louder.")
    await until(lambda: json.loads(workdoc("diff", PLAN, "--format", "json").stdout)["has_round"])
    assert workdoc("gate", PLAN).returncode == 0
    assert "Say it louder" in workdoc("gate", PLAN, "--done").stdout


async def test_the_page_puts_first_what_needs_a_look_and_keeps_a_diff_inert(editor):
    finished_work()
    sh(Path.cwd(), """echo 0 > rates.txt; echo '<img src=x onerror=f()>' > '<b>.txt'; printf '\\0' > blob.bin""")
    html = await page(editor)
    order = [
        "Step 1 has proof that is out of date",
        "Protected, and changed",
        "rates.txt",
        "Not in the plan",
        "1. Edit",
    ]
    assert sorted(order, key=words(html).index) == order
    assert "<img" not in html and "<b>" not in html and "<img src=x" in words(html) and "binary" in words(html)


async def test_a_step_shows_its_decisions_and_the_output_of_its_run(editor):
    finished_work()
    first, second = words(await page(editor)).split("3. Edit")[0].split("2. Edit")
    assert "Keep a.txt short" in first and "Keep a.txt short" in second and "Use no colour" not in first + second
    assert "Outputone" in first


async def test_a_large_diff_sends_only_the_files_that_are_wanted(editor):
    finished_work()
    sh(Path.cwd(), 'for n in $(seq 200); do seq -f "line $n %g" 100 > f$n.txt; done; seq 400000 > huge.txt')
    html = await page(editor)
    assert "f200.txt" in html and "too large to show" in html and "line 7 " not in html
    html = await page(editor, folds={"file Not in the plan f7.txt": True})
    assert "line 7 100" in html and "line 8 " not in html


async def test_only_the_work_that_was_seen_is_accepted(editor):
    finished_work()
    buffer, tree = editor.open(f"project/{PLAN}", plan_text()), re.search(r'data-tree="(\w+)"', await page(editor))[1]
    sh(Path.cwd(), "echo 0 > rates.txt")
    assert await buffer.command("workdoc.act", action="close", tree=tree, why="Fine.") == {"ok": False}
    assert (await buffer.command("workdoc.act", action="close"))["needsWhy"]
    for script in ("echo 0 > other.txt", "echo 1 > rates.txt"):
        sh(Path.cwd(), script)
        assert (await buffer.command("workdoc.act", action="close", why="Fine."))["needsWhy"]
    assert "other.txt" in editor.messages[-1] and "Accepted" not in buffer.text
    assert (await buffer.command("workdoc.act", action="close", why="Fine."))["ok"]


async def test_a_comment_on_an_earlier_steps_part_names_its_line_as_it_is_now(editor):
    finished_work()
    state = (await ask(editor, "work"))["steps"][0]["files"][0]["after"]
    sh(Path.cwd(), "sed -i '1i first' a.txt")
    assert (await ask(editor, "commentOnWork", path="a.txt", line=1, state=state, text="Why?"))["ok"]
    assert "at `a.txt:2`, on `one`" in plan_text()


async def test_closed_work_takes_no_comment(editor):
    finished_work()
    assert workdoc("close", PLAN).returncode == 0
    assert await ask(editor, "commentOnWork", path="a.txt", line=1, text="Late.") == {"ok": False}
    assert await ask(editor, "workComments", "a.txt") is None
    assert workdoc("comment", PLAN, "Late.", "--at", "a.txt:1").returncode == 1


async def test_a_page_that_opens_on_large_work_gets_its_first_files_and_then_the_rest(editor):
    finished_work()
    sh(Path.cwd(), "for n in $(seq 10 39); do echo $n > new$n.txt; done")
    first, whole = await ask(editor, "workPage", opening=True), await ask(editor, "workPage")
    assert (first["isPartial"], whole["isPartial"]) == (True, False)
    assert "33 files changed" in first["sections"][0] and "Loading 23 more files" in first["sections"][-2]
    assert first["sections"][:-2] == whole["sections"][: len(first["sections"]) - 2]
    assert "new39.txt" in "".join(whole["sections"]) and "No change" not in "".join(first["sections"])
