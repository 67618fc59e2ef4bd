"""Real Neovim, with nothing but `vim.lsp.config`."""

import json
import os
import subprocess

from support import WORKDOC, fork, program, unsealed
from support.waiting import text_of

PRELUDE = """
local seen, messages = {}, {}
vim.lsp.handlers["window/showMessage"] = function(_, params) table.insert(messages, params.message) end
vim.lsp.config("workdoc", { cmd = { vim.env.WORKDOC, "serve" }, filetypes = { "markdown" }, root_markers = { ".git" } })
vim.lsp.enable("workdoc")
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
local function wait(condition) assert(vim.wait(30000, condition, 10), "timed out") end
local function warnings() return vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }) end
local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\\n") .. "\\n" end
wait(function() return #vim.diagnostic.get(0) > 0 end)
"""
ENDING = """
seen.messages = messages
io.stdout:write(vim.json.encode(seen))
"""


def neovim(path, steps):
    """Runs Lua on an open plan, and gives what it put in `seen`."""
    script = path.with_name("steps.lua")
    script.write_text(PRELUDE + steps + ENDING, "utf-8")
    command = [program("nvim"), "--clean", "--headless", "-n", "-l", script, path]
    environment = os.environ | {"WORKDOC": WORKDOC}
    result = subprocess.run(command, env=environment, input="", capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_answer_save_settled(export):
    original = text_of(export)
    seen = neovim(
        export,
        """
        vim.lsp.buf.document_symbol({ on_list = function(list) seen.symbols = list.items end })
        wait(function() return seen.symbols end)
        seen.warnings = vim.tbl_map(function(found) return { found.code, found.message } end, warnings())

        vim.api.nvim_win_set_cursor(0, { warnings()[1].lnum + 1, 0 })
        vim.cmd.normal(vim.keycode("o<CR>C<Esc>"))
        seen.answered = text()
        vim.cmd("let &undolevels = &undolevels") -- A script's changes would all be one undo step.
        vim.cmd.write()
        wait(function() return #messages > 0 and #warnings() == 0 end)
        seen.settled = text()

        vim.cmd.write()
        vim.wait(700)
        seen.saved_again, seen.modified = text(), vim.bo.modified
        vim.cmd.undo()
        seen.undone = text()
        """,
    )
    assert sum("] Input" in item["text"] for item in seen["symbols"]) == 5
    [(code, message)] = seen["warnings"]
    assert code == "unanswered-fork"
    assert "fork 3" in message.lower()

    settled = seen["settled"]
    headings = [line[4:8] for line in settled.splitlines() if line.startswith("### ")]
    assert headings == ["✅ 1.", "✅ 2.", "✅ 3.", "❗ 4.", "✅ 5."]
    assert "#### Input\n\nC\n\n#### Resolution\n\n**C.** Until its traffic stops." in settled
    assert original[original.index("Note to self") : original.index("### ❗ 5.")] in settled
    [report] = seen["messages"]
    assert report.startswith("Settled 2, 3 and 5. Fork 4 needs a model or Mark resolved.")

    assert seen["saved_again"] == settled == text_of(export)
    assert not seen["modified"]
    assert seen["undone"] == seen["answered"]


def test_typing_just_before_the_first_edit_of_an_untouched_buffer_arrives(tmp_path):
    path = tmp_path / "a.md"
    path.write_text(fork(1, "B"), "utf-8")
    seen = neovim(
        path,
        """
        local apply = vim.lsp.handlers["workspace/applyEdit"]
        vim.lsp.handlers["workspace/applyEdit"] = function(...)
          vim.lsp.handlers["workspace/applyEdit"] = apply
          vim.api.nvim_buf_set_lines(0, 0, 0, true, { "My own words.", "" })
          return apply(...)
        end
        vim.cmd.write()
        wait(function() return #messages > 0 end)
        seen.text = text()
        """,
    )
    assert unsealed(seen["text"]) == "My own words.\n\n" + fork(
        1, "B", marker="✅", resolution="**B.** The second way."
    )
