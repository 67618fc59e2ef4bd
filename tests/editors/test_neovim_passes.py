"""Saves, slow passes and stale edits, in a real Neovim with the plugin."""

import json
import sys

import pytest

from support import fork
from support.neovim import ENABLE, Neovim
from support.waiting import text_of

GATED_MODEL = """
import json, pathlib, sys, time
folder = pathlib.Path(__file__).parent
sys.stdin.read()
with (folder / "calls").open("a") as calls:
    calls.write("x")
deadline = time.monotonic() + 200
while not (folder / "gate").exists() and time.monotonic() < deadline:
    time.sleep(0.02)
print(json.dumps({"operations": [{"op": "settle", "fork": 1, "choice": "B", "resolution": "The second, slowly."}]}))
"""

# Notes the reason of each save, as the server is told it.
SPY = """
_G.reasons = {}
vim.api.nvim_create_autocmd("LspNotify", { callback = function(args)
  if args.data.method == "textDocument/willSave" then table.insert(reasons, args.data.params.reason) end
end })
"""


class Model:
    """A `command` backend that answers only once it is released."""

    def __init__(self, folder):
        self._folder = folder
        (folder / "model.py").write_text(GATED_MODEL, "utf-8")
        (folder / "calls").touch()

    def init(self, on_save="manual"):
        agent = {"backend": "command", "command": [sys.executable, str(self._folder / "model.py")], "onSave": on_save}
        settings = f"vim.json.decode([==[{json.dumps({'workdoc': {'agent': agent}})}]==])"
        return f'{ENABLE}{SPY}vim.lsp.config("workdoc", {{ settings = {settings} }})'

    @property
    def calls(self):
        return len((self._folder / "calls").read_text("utf-8"))

    def release(self):
        (self._folder / "gate").touch()


@pytest.fixture
def model(tmp_path_factory):
    model = Model(tmp_path_factory.mktemp("model"))
    yield model
    model.release()


@pytest.fixture
def plan(tmp_path):
    (tmp_path / ".git").mkdir()
    path = tmp_path / "plan.md"
    path.write_text(fork(1, "Whichever is easier to take back.") + fork(2), "utf-8")
    return path


@pytest.fixture
def editor(plan, model):
    with Neovim(plan.parent, model.init()) as editor:
        editor.open(plan.name)
        yield editor


def test_typing_during_a_slow_pass_survives_and_is_not_saved(editor, model, plan):
    editor.type(":w<CR>")
    editor.wait(lambda: model.calls and "pass running" in editor.status)
    editor.type("\\niNeither 🚀, ")
    model.release()
    editor.wait_for_message("Settled 1")
    editor.type("I think.<Esc>")
    assert "The second, slowly." in editor.text
    assert "#### Input\nNeither 🚀, I think.\n" in editor.text
    assert not any(words in text_of(plan) for words in ("Neither", "slowly."))

    editor.type("uu")
    assert "The second, slowly." not in editor.text
    assert "Neither 🚀, \n" in editor.text


def test_a_clean_buffer_is_saved_after_a_pass_even_when_hidden(plan, model):
    with Neovim(plan.parent, model.init("always")) as editor:
        editor.open(plan.name)
        editor.type(":w<CR>:enew<CR>")
        model.release()
        editor.wait(lambda: "The second, slowly." in text_of(plan))
        assert editor.wait(lambda: editor.lua("return #reasons == 2 and reasons")) == [1, 2]
        editor.wait_for_message("Settled 1")
        editor.type("<C-^>\\x")
        editor.wait_for_message("No pass is running.")
        assert (model.calls, editor.modified) == (1, False)


@pytest.mark.parametrize(
    "autosave",
    [
        "autocmd InsertLeave * ++nested silent update",
        "autocmd InsertLeave * lua vim.defer_fn(function() vim.cmd('silent update') end, 50)",
    ],
    ids=["autocommand", "timer"],
)
def test_autosave_starts_no_pass_by_default(plan, autosave):
    with Neovim(plan.parent, ENABLE + SPY) as editor:
        editor.open(plan.name)
        editor.nvim.command(autosave)
        editor.type("\\niB<Esc>")
        editor.wait(lambda: "Input\nB\n" in text_of(plan))
        assert set(editor.lua("return reasons")) == {2}
        # Had the save started a pass, this one would join it or find nothing left.
        editor.type("\\x")
        assert editor.messages == ["No pass is running."]
        assert "✅" not in editor.text

        editor.nvim.command("nnoremap <F2> <Cmd>lua vim.cmd.write()<CR>")
        editor.type("<F2>")
        editor.wait(lambda: "### ✅ 2." in text_of(plan))


def test_cancel(editor, model):
    editor.type("A <Esc>")
    before = editor.text
    editor.type("\\s")
    editor.wait(lambda: model.calls and "pass running" in editor.status and "Cancel pass" in editor.screen)
    editor.type("\\x")
    editor.wait_for_message("ancelled")
    editor.wait(lambda: "pass running" not in editor.status and "Retry pass" in editor.screen)
    assert editor.text == before


def test_a_stale_edit_of_a_pass_is_refused_and_then_fitted(editor, model):
    editor.lua("""
        local handlers = vim.lsp.get_clients()[1].handlers
        local apply = handlers["workspace/applyEdit"]
        _G.answers = {}
        handlers["workspace/applyEdit"] = function(...)
          if #answers == 0 then vim.api.nvim_buf_set_lines(0, 0, 0, true, { "My own words.", "" }) end
          local answer = apply(...)
          table.insert(answers, answer.applied)
          return answer
        end
    """)
    model.release()
    editor.type("\\s")
    editor.wait_for_message("Settled 1")
    answers = editor.lua("return answers")
    assert (answers[0], answers[-1]) == (False, True)
    assert editor.text.startswith("My own words.\n\n### ✅ 1.")
    assert editor.text.count("The second, slowly.") == 1


@pytest.mark.parametrize("change", ["typing", "checktime", "edit!"])
def test_a_choice_from_a_menu_older_than_the_text_is_refused(editor, plan, change):
    editor.lua("vim.ui.select = function(items, _, on_choice) _G.pick = function() on_choice(items[1]) end end")
    editor.type("\\ngra")
    editor.wait(lambda: editor.lua("return pick ~= nil"))
    if change == "typing":
        editor.type("ggOMine.<CR><Esc>")
    else:
        plan.write_text("Mine.\n\n" + editor.text, "utf-8")
        editor.type(f":silent {change}<CR>")
    editor.wait(lambda: editor.text.startswith("Mine.") and editor.status)
    changed = editor.text
    editor.lua("pick()")
    editor.wait_for_message("the text changed meanwhile")
    assert editor.text == changed

    editor.type("\\n\\a")
    assert "### ✅ 2." in editor.text
