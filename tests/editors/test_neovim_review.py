"""Reviewing a plan's work, and commenting on its code, typed into a real Neovim."""

import json
import subprocess
from pathlib import Path

import pytest

from support import WORKDOC, sh, workdoc
from support.neovim import Neovim
from support.repository import PLAN, REVIEWED, approved, finished_work, plan_text
from workdoc_grammar.plan import parse

pytestmark = pytest.mark.usefixtures("in_repository")


@pytest.fixture
def editor(in_repository):
    with Neovim(Path.cwd()) as editor:
        yield editor


def listed(editor):
    return [entry["text"].strip() for entry in editor.nvim.funcs.getqflist()]


def go_to(editor, part):
    """Presses Enter on the last entry that has these words."""
    number = max(number for number, text in enumerate(listed(editor), 1) if part in text)
    editor.type(f":copen<CR>{number}G<CR>")


def sides(editor):
    """The text of each window in diff mode, from the left."""
    return [window.buffer[:] for window in editor.nvim.current.tabpage.windows if window.options["diff"]]


def row_of(editor, part):
    return next((row for row, line in enumerate(editor.screen.splitlines()) if part in line), None)


def wait_to_see(editor, part):
    editor.wait(lambda: part in editor.screen)


def respond(text, **more):
    operation = {"op": "respond", "comment": parse(plan_text()).comments[-1].ref, "text": text, **more}
    assert workdoc("apply", PLAN, stdin=json.dumps({"operations": [operation]})).returncode == 0


def test_a_comment_wakes_the_agent_whose_fix_is_listed_alone_and_then_accepted(editor):
    finished_work()
    assert "Approved" in workdoc("wait", PLAN).stdout
    with subprocess.Popen([WORKDOC, "wait", PLAN, "--timeout", "300"], stdout=subprocess.PIPE, text=True) as agent:
        try:
            editor.type(":Workdoc work<CR>")
            go_to(editor, "a.txt  +1")
            editor.type("\\mToo low.<CR>")
            news = agent.communicate(timeout=300)[0]
        finally:
            agent.kill()
    assert "Too low." in news and "a.txt:2" in news
    assert "You: Too low." in editor.screen
    assert editor.text == Path("a.txt").read_text("utf-8") == "one\nlimit = 5\n"

    sh(Path.cwd(), "sed -i s/5/50/ a.txt")
    respond("It is 50 now.")
    workdoc("next", PLAN)
    wait_to_see(editor, "Agent: It is 50 now.")
    editor.type("\\W")
    assert [text for text in listed(editor) if "  +" in text] == ["a.txt  +1 −1"]
    go_to(editor, "a.txt  +1")
    assert sides(editor) == [["one", "limit = 5"], ["one", "limit = 50"]]
    wait_to_see(editor, "Agent: It is 50 now.")

    editor.type("\\r:Workdoc close<CR>")
    editor.wait_for_message("is closed.")
    assert "Accepted by" in plan_text() and "Waived" not in plan_text()
    assert "Agent:" not in editor.screen


def test_the_list_is_in_the_plans_order_and_each_entry_takes_the_place_of_the_last(editor):
    finished_work()
    editor.open(PLAN)
    editor.type("\\w")
    assert listed(editor) == [
        "✓ Step 1 (done, proved): Edit a.txt: say one",
        "a.txt  +1 −0",
        "✓ Step 2 (done, proved): Edit b.txt: say two",
        "a.txt  +1 −0",
        "b.txt  +1 −0",
        "✓ Step 3 (done, proved): Edit c.txt: say three",
        "c.txt  +1 −0",
    ]
    expected = [
        (":cnext<CR>", [[""], ["one"]], "nofile"),
        (":copen<CR>4G<CR>", [["one"], ["one", "limit = 5"]], ""),
        ("<C-w>h:cnext<CR>", [[""], ["two"]], ""),
        ("]q", [[""], ["three"]], ""),
    ]
    for keys, texts, kind in expected:
        editor.type(keys)
        assert (sides(editor), editor.nvim.current.buffer.options["buftype"]) == (texts, kind)
        assert len(editor.nvim.windows) == 3
    assert "workdoc://" not in editor.nvim.funcs.execute("ls")
    editor.type(":silent edit a.txt<CR>")
    editor.wait(lambda: len(editor.nvim.windows) == 2)
    editor.type(":silent edit c.txt<CR>")
    assert not sides(editor) and "Step 3 ·" not in editor.screen
    go_to(editor, "Step 2")
    assert "2. Edit" in editor.nvim.current.line
    editor.type("\\W")
    editor.wait_for_message("You have not commented")


def test_what_needs_a_look_comes_first_and_odd_files_are_shown_sensibly(editor):
    sh(Path.cwd(), "seq -f 'x = %g' 20 > old.py; echo 'y = 1' > gone.lua; git add .; git commit -qm More")
    approved(REVIEWED)
    editor.open(PLAN)
    editor.type("/1\\. Edit<CR>:Workdoc skip<CR>")
    editor.wait(lambda: not editor.modified)
    sh(
        Path.cwd(),
        """echo 0 > rates.txt; printf '\\0' > blob.bin; seq 400000 > huge.txt; mv old.py new.py; echo z >> new.py
        rm gone.lua; echo hi > '%{1+1} | $HOME.txt'""",
    )
    editor.type("\\w")
    assert listed(editor)[:3] == [
        "Needs a look",
        "Step 1 was skipped after the approval",
        "Protected, and changed: rates.txt  +1 −0",
    ]
    for name, note in (("blob.bin", "binary"), ("huge.txt", "too large to show")):
        go_to(editor, name)
        assert note in editor.text and len(editor.nvim.windows) == 2
    editor.type("<CR>")
    assert editor.nvim.funcs.line("$") == 400000
    go_to(editor, "new.py  renamed from old.py")
    assert [len(side) for side in sides(editor)] == [20, 21]
    old = editor.nvim.windows[0].buffer
    assert (old.options["filetype"], old.options["modifiable"]) == ("python", False)
    go_to(editor, "$HOME")
    assert editor.text == "hi\n" and "%{1+1} | $HOME.txt" in editor.screen.splitlines()[0]
    go_to(editor, "gone.lua  deleted")
    assert sides(editor) == [["y = 1"], [""]]
    editor.type("\\mKeep it.<CR>")
    assert "at `gone.lua:1`, on `y = 1`: Keep it." in plan_text()
    assert editor.screen.count("You: Keep it.") == 1
    editor.type("\\w")
    go_to(editor, "Keep it.")
    wait_to_see(editor, "You: Keep it.")
    editor.type("q")
    assert editor.nvim.current.buffer.name.endswith(PLAN) and len(editor.nvim.windows) == 2


def test_a_thread_follows_its_line_and_takes_replies_with_no_plan_open(editor):
    finished_work()
    editor.type(":silent edit a.txt<CR>Onew<Esc>G\\mWhy 5?<CR>")
    assert "at `a.txt:2`, on `limit = 5`: Why 5?" in plan_text()
    assert editor.text == "new\none\nlimit = 5\n" and Path("a.txt").read_text("utf-8") == "one\nlimit = 5\n"
    editor.type("ddggP")
    editor.wait(lambda: (row_of(editor, "limit = 5"), row_of(editor, "You: Why 5?")) == (0, 2))
    respond("It was so before, " + "and " * 30 + "still is.")
    wait_to_see(editor, "still is.")
    assert "waits for you" in editor.screen
    editor.type("\\mThen drop it.<CR>dd")
    wait_to_see(editor, "Its line is gone: limit = 5")
    assert "You: Then drop it." in editor.screen and len(parse(plan_text()).comments) == 1
    editor.type(":Workdoc! comment And this.<CR>")
    editor.nvim.input("\\mquite so<CR>")
    editor.wait_for_prompt()
    editor.type("2<CR>")
    assert "quite so" in plan_text().partition("And this.")[2]
    editor.nvim.input("\\r")
    editor.wait_for_prompt()
    editor.type("1<CR>")
    assert [each.state for each in parse(plan_text()).comments] == ["settled", "answered"]
    assert "Why 5?" not in editor.screen and "And this." in editor.screen


def test_threads_show_unasked_and_keep_the_sides_of_a_diff_level(editor):
    finished_work()
    sh(Path.cwd(), "seq 3 > rates.txt")
    assert workdoc("comment", PLAN, "Why?", "--at", "a.txt:1").returncode == 0
    respond("No reason.", close=True)
    editor.type(":silent edit a.txt<CR>")
    wait_to_see(editor, "Agent: No reason.")
    editor.type("\\w")
    go_to(editor, "a.txt  +1")
    wait_to_see(editor, "Agent: No reason.")
    editor.type("<C-w>h\\mThere must be.<CR>")
    assert editor.screen.count("You: There must be.") == 1
    [thread] = parse(plan_text()).comments
    assert thread.state == "answered"
    assert editor.screen.splitlines()[row_of(editor, "limit = 5")].lstrip().startswith("-----")


def test_with_two_plans_under_way_the_person_picks_and_the_comment_goes_to_that_one(editor):
    finished_work()
    Path("other.workdoc.md").write_text(plan_text().replace("# Job", "# Other"), "utf-8")
    editor.nvim.input(":Workdoc work<CR>")
    editor.wait_for_prompt()
    editor.type("1<CR>")
    go_to(editor, "Step 3 (")
    picked = Path(editor.nvim.current.buffer.name)
    [other] = set(picked.parent.glob("*.workdoc.md")) - {picked}
    other.touch()  # Unasked, the server means the one that was written last.
    go_to(editor, "c.txt  +1")
    editor.type("\\mWhy?<CR>")
    assert "on `three`: Why?" in picked.read_text("utf-8") and "Why?" not in other.read_text("utf-8")
    wait_to_see(editor, "You: Why?")


def test_words_that_are_refused_are_offered_again(editor):
    finished_work()
    editor.open(PLAN)
    editor.type(":setlocal nomodifiable<CR>:silent edit a.txt<CR>:Workdoc comment<CR>Say 100% more.<CR>")
    editor.wait_for_message("Your words are kept for the next try: “Say 100% more.”")
    assert "did not accept the edit" in editor.messages[-1]
    editor.type("\\m<Esc>:call setbufvar('#', '&modifiable', 1)<CR>\\m<CR>")
    editor.wait(lambda: "on `one`: Say 100% more." in plan_text())
    editor.type("j\\mNext.<CR>")
    editor.wait(lambda: "on `limit = 5`: Next." in plan_text())


def test_accept_shows_what_it_would_waive_while_it_asks_why(editor):
    finished_work()
    sh(Path.cwd(), "echo 0 > rates.txt")
    editor.nvim.input(":Workdoc close<CR>")
    editor.wait_for_prompt()
    assert row_of(editor, "would waive:") < row_of(editor, "rates.txt") < row_of(editor, "Why accept the work anyway?")
    editor.type("<Esc>")
    assert len(editor.nvim.windows) == 1 and "Accepted by" not in plan_text()
    editor.type(":Workdoc close<CR>It is fine<CR>")
    editor.wait(lambda: "Waived: “It is fine (" in plan_text())


def test_code_is_left_alone_where_no_work_is_under_way(editor):
    editor.type(":silent edit a.txt<CR>")
    editor.type(":silent edit b.txt<CR>")
    assert editor.lua("return { #vim.lsp.get_clients(), package.loaded['workdoc.review.code'] ~= nil }") == [0, False]
    finished_work()
    assert workdoc("close", PLAN).returncode == 0
    editor.type(":silent edit a.txt<CR>:Workdoc work<CR>:Workdoc comment<CR>")
    assert editor.messages == [
        "No plan's work is under way.",
        "This file is not a plan, and no work under way has changed it.",
    ]
    assert not editor.nvim.funcs.maparg("\\m") and not editor.nvim.api.buf_get_extmarks(0, -1, 0, -1, {})
