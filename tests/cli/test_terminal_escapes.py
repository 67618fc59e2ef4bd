"""A plan's text and name cannot control the terminal."""

import sys

import pytest
from click.testing import CliRunner

from support import fork
from workdoc_lsp.cli.main import workdoc

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits, links and file names")


def run(*arguments):
    return CliRunner().invoke(workdoc, arguments, color=True, catch_exceptions=False)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        *("check", "check --fix", "check --format github", "check --format json", "status", "show @", "gate @"),
        *("show @ --format markdown", "drift @", "verify @", "verify @ 2", "step @ 1 done", "answer @ 1 B", "doctor"),
        *("reopen @ 1", "approve @ --reject No", "pass @ --backend rules --diff", "new @ --task x --backend rules"),
        "show @ @",
    ],
)
def test_text_and_file_names_stay_text_in_the_terminal(tmp_path, command):
    evil = "\x1b]0;x\x07\x9b2J\u202e[/bold]"
    name = f"{evil.replace('/', '')}\n::error::forged.workdoc.md"
    steps = f"## Steps\n\n- [ ] 1. {evil}\n  - Verify: `echo {evil}`\n- [ ] 2. Look\n  - Verify: {evil}\n\n"
    (tmp_path / name).write_text(f"# {evil}\n\n{steps}{fork(1, title=evil)}{fork(2, 'B', title=evil)}", "utf-8")
    output = run(*(name if word == "@" else word for word in command.split())).output
    assert output
    assert not any(part in output for part in ("\x1b]", "\x07", "\x9b", "\u202e", "\n::error::forged"))
