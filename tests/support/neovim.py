"""A real Neovim with a screen, driven by typed keys."""

import os
import time
from contextlib import suppress
from pathlib import Path

import pynvim

from support import ROOT, WORKDOC, program
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

PLUGIN = ROOT / "editors" / "nvim"
ENABLE = f'vim.opt.runtimepath:append([[{PLUGIN}]])\nvim.lsp.enable("workdoc")\n'
PATIENCE_SECONDS = float(os.environ.get("WORKDOC_TEST_PATIENCE", "60"))


class Neovim:
    """Starts in `folder`, with `init` as the init.lua of the test's home and `workdoc` on PATH."""

    def __init__(self, folder, init=ENABLE):
        config = Path(os.environ["XDG_CONFIG_HOME"]) / "nvim"
        config.mkdir(parents=True, exist_ok=True)
        (config / "init.lua").write_text(init, "utf-8")
        path = f"PATH={Path(WORKDOC).parent}{os.pathsep}{os.environ['PATH']}"
        command = ["env", path, program("nvim"), "--embed", "-n", "-i", "NONE", "--cmd", f"cd {folder}"]
        self.nvim = pynvim.attach("child", argv=command)
        # With no screen there would be no hit-enter prompts to find.
        self.nvim.ui_attach(80, 30, ext_linegrid=True)
        self.lua = self.nvim.exec_lua
        self._typed = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """A prompt may still appear after Ctrl-C, and would hold the command back."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        with suppress(EOFError, OSError):
            self.nvim.input("<C-c><C-\\><C-n>")
            self.nvim.command("qall!", async_=True)
            while time.monotonic() < deadline:
                if self.nvim.api.get_mode()["blocking"]:
                    self.nvim.input("<Esc>")
                time.sleep(0.02)
        self.nvim.close()

    def type(self, keys):
        """Returns once Neovim has dealt with all the keys. For keys that leave a prompt open, use `nvim.input`."""
        self._typed += 1
        self.nvim.input(f"{keys}<Cmd>let g:typed = {self._typed}<CR>")
        self.wait(lambda: self.nvim.vars.get("typed") == self._typed)

    def wait(self, condition):
        """Gives the condition's first true value. A prompt that stays open fails the test instead of hanging it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (mode := self.nvim.api.get_mode())["blocking"] or not (value := condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"Timed out in {mode}" + ("" if mode["blocking"] else f":\n{self._evidence()}"))
            time.sleep(0.02)
        return value

    def wait_for_prompt(self):
        """Until the keys are dealt with and Neovim asks for a number, as its own `vim.ui.select` does."""
        self.wait(lambda: self.nvim.funcs.getcmdtype() in ("-", "@"))

    def _evidence(self):
        log = Path(self.lua("return vim.lsp.log.get_filename()"))
        return "\n".join([self.screen, *self.messages, log.read_text("utf-8")[-3000:] if log.exists() else ""])

    def open(self, path):
        """Edits a plan, and waits until the server has recognised it."""
        self.type(f":silent edit {path}<CR>")
        self.wait(lambda: self.status)

    def read(self):
        """Takes the time that a person needs for an outside write. It counts from when the server has that."""
        self.lua("local server = require('workdoc.server') server.call(server.attached(), 'listActions')")
        time.sleep(READING_SECONDS)

    def wait_for_message(self, part):
        return self.wait(lambda: next((message for message in self.messages if part in message), None))

    @property
    def text(self):
        return "".join(f"{line}\n" for line in self.nvim.current.buffer[:])

    @property
    def row(self):
        return self.nvim.current.window.cursor[0]

    @property
    def heading(self):
        """Of the fork under the cursor."""
        return next(line for line in reversed(self.nvim.current.buffer[: self.row]) if line.startswith("### "))

    @property
    def modified(self):
        return self.nvim.current.buffer.options["modified"]

    @property
    def status(self):
        return self.lua("return require('workdoc').status()")

    @property
    def messages(self):
        return self.lua("return require('workdoc.messages').history")

    @property
    def screen(self):
        return self.lua("""
            vim.cmd.redraw()
            local rows = {}
            for row = 1, vim.o.lines do
              rows[row] = ""
              for column = 1, vim.o.columns do rows[row] = rows[row] .. vim.fn.screenstring(row, column) end
            end
            return table.concat(rows, "\\n")
        """)
