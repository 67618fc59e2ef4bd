"""The instructions of docs/neovim.md as they are written, the help, and :checkhealth."""

import re
import shutil
import subprocess

from support import ROOT, WORKDOC
from support.neovim import ENABLE, PLUGIN, Neovim

PAGE = (ROOT / "docs" / "neovim.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_installed_as_a_package(export):
    subprocess.run(["sh", "-ec", blocks("sh")[0]], cwd=ROOT, check=True)
    with Neovim(export.parent, blocks("lua")[0]) as editor:
        editor.open(export.name)
        editor.type("\\n")
        assert "3." in editor.heading
        editor.type(":help workdoc<CR>")
        assert editor.nvim.current.buffer.name.endswith("workdoc.txt")


def test_installed_by_path_and_configured(export):
    _, install, *_, configure = blocks("lua")
    with Neovim(export.parent, install.replace("/path/to/clone", str(ROOT)) + configure) as editor:
        editor.open(export.name)
        assert editor.nvim.funcs.maparg("\\n") == ""
        editor.type("\\j")
        assert "3." in editor.heading
        assert "write up · 1 open · 3 answered · 1 settled" in editor.screen
        assert "Accept B" not in editor.screen


def test_installed_with_vim_pack(export):
    with Neovim(export.parent, blocks("lua")[3].replace("/path/to/clone", str(ROOT))) as editor:
        editor.open(export.name)
        editor.type("\\n")
        assert "3." in editor.heading


def test_added_after_start_up(export):
    with Neovim(export.parent, "") as editor:
        editor.lua(ENABLE)
        editor.open(export.name)
        editor.type(":Workdoc next<CR>")
        assert "3." in editor.heading


def test_help_has_every_subcommand_and_current_tags(tmp_path):
    copy = shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
    with Neovim(tmp_path) as editor:
        editor.nvim.command(f"helptags {copy}")
        assert (copy / "tags").read_text("utf-8") == (PLUGIN / "doc" / "tags").read_text("utf-8")
        for name in editor.nvim.funcs.getcompletion("Workdoc ", "cmdline"):
            editor.nvim.command(f"help :Workdoc-{name}")
            assert f"*:Workdoc-{name}*" in editor.nvim.current.line
            assert f"`{name}" in PAGE


def health(editor):
    editor.type(":silent checkhealth workdoc<CR>")
    return editor.wait(lambda: "unning" in editor.text and editor.text)


def test_checkhealth(export):
    with Neovim(export.parent) as editor:
        editor.open(export.name)
        report = health(editor)
    assert WORKDOC in report
    assert f"Running in {export.parent}" in report
    assert not re.search("ERROR|WARNING", report)


def test_checkhealth_and_commands_say_what_is_missing(tmp_path):
    init = f"""
        vim.opt.runtimepath:append([[{PLUGIN}]])
        vim.lsp.config("workdoc", {{ cmd = {{ "no-such-workdoc", "serve" }} }})
        vim.g.workdoc = {{ mapings = false }}
    """
    with Neovim(tmp_path, init) as editor:
        editor.type(":Workdoc next<CR>")
        editor.wait_for_message("not a plan")
        editor.type(":Workdoc list<CR>")
        editor.wait_for_message("did not start")
        report = health(editor)
    for part in ("`no-such-workdoc` was not found", "uv tool install", "not enabled", "mapings is not an option"):
        assert part in report
