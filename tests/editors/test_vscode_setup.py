"""How the extension finds or installs its server, in a workspace that is not trusted."""

import sys
from pathlib import Path

import pytest

from support import WORKDOC, fork, program
from support.code_server import open_vscode
from support.vscode import GatedAgent
from support.waiting import PATIENCE, text_of, until

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(900)]

PLAN = "# A plan\n\n" + fork(1, "B") + fork(2)
PYTHON = Path(sys.executable).resolve()


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    with open_vscode(tmp_path_factory.mktemp("vscode"), trusted=False) as window:
        window.open_plan(PLAN)  # Or the first start could come late, and make an offer to install of its own.
        yield window


def storage(code):
    return code.folder / "data/User/globalStorage/workdoc.workdoc"


def restart_with(code, **programs):
    """Leaves only these programs for the extension to find."""
    for name in ("workdoc", "uv", "python3"):
        (code.bin / name).unlink(missing_ok=True)
    for name, target in programs.items():
        (code.bin / name).symlink_to(target)
    for mark in storage(code).glob("server-*/installed"):
        mark.unlink()
    code.command("Workdoc: Start or Restart Server")


def accept_install(code):
    until(lambda: not code.servers())
    code.choose("The workdoc server is not installed.", "Install")


def settle_by_rules(code):
    path = code.open_plan(PLAN)
    code.chord("Enter")
    until(lambda: "### ✅ 1." in text_of(path))
    return path


def test_only_the_first_install_offers_to_connect_an_agent(code):
    for is_first in (True, False):
        restart_with(code, python3=PYTHON, uv=program("uv"))
        accept_install(code)
        until(code.servers, 5 * PATIENCE)
        if is_first:
            code.expect_notification("workdoc is installed.", "Connect Your Coding Agent")
            code.command("Notifications: Clear All Notifications")
    settle_by_rules(code)
    assert not code.page.get_by_text("workdoc is installed.").count() and not (code.folder / "home/.claude").exists()


@pytest.mark.parametrize("tool", ["uv", "python"])
def test_it_installs_its_own_server(code, tool):
    restart_with(code, python3=PYTHON, **({"uv": program("uv")} if tool == "uv" else {}))
    accept_install(code)
    [server] = until(code.servers, 5 * PATIENCE)
    python, flag = server["cmdline"][:2]
    assert (Path(python).is_relative_to(storage(code)), flag) == (True, "-I")
    assert ("uv = " in (Path(python).parents[1] / "pyvenv.cfg").read_text()) == (tool == "uv")
    settle_by_rules(code)


def test_the_setting_comes_before_path_and_no_model_runs_untrusted(code, tmp_path):
    agent = GatedAgent(tmp_path)
    agent.release()
    restart_with(code, workdoc=WORKDOC)
    try:
        code.configure({"workdoc.server.path": "bin/workdoc"})
        code.expect_notification('workdoc.server.path is "bin/workdoc"')
        code.configure(
            {"workdoc.server.path": WORKDOC, "workdoc.agent.backend": "command", "workdoc.agent.command": agent.command}
        )
        until(lambda: any(WORKDOC in server["cmdline"] for server in code.servers()))
        assert agent.calls(settle_by_rules(code)) == 0
    finally:
        code.configure({})
