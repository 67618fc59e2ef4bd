"""A new user, who has only the extension and Claude Code: no workdoc, uv or Python on PATH, and no terminal."""

import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import fork, sh
from support.code_server import open_vscode
from support.coding_agents import ClaudeCode
from support.downloads import downloads
from support.waiting import PATIENCE, until

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(900)]

NAME = "job.workdoc.md"
CONNECT = "Connect Your Coding Agent"


@pytest.fixture
def code(tmp_path, monkeypatch):
    (tmp_path / "downloads").mkdir()
    # As in an editor that was started from a terminal of its own. It must still update the copy that is linked there.
    search_path = {"PATH": f"{tmp_path}/bin:{tmp_path}/home/.local/share/workdoc/bin"}
    with (
        downloads(tmp_path / "downloads") as variables,
        open_vscode(tmp_path, has_workdoc=False, variables=variables | search_path) as window,
    ):
        sh(window.project, "git init -q")
        for name, folder in (("HOME", ""), ("XDG_CONFIG_HOME", ".config"), ("XDG_CACHE_HOME", ".cache")):
            monkeypatch.setenv(name, str(tmp_path / "home" / folder))
        yield window


def connect(code):
    code.page.locator(".sidebar .welcome-view").get_by_role("button", name=CONNECT).click()
    dialog = code.page.locator(".monaco-dialog-box")
    expect(dialog).to_contain_text("for all projects")
    dialog.get_by_role("button", name="Connect").click()


def answer_and_save(code, line, words):
    code.open(code.project / NAME)
    expect(code.status).to_be_visible()
    code.next_input(line)
    code.type(words)
    expect(code.line(words)).to_be_visible()
    code.save()


def update_the_extension(code):
    """As far as the server goes, an update is another wheel."""
    [wheel] = code.folder.glob("extensions/workdoc.*/dist/*.whl")
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.comment += b"newer"
    link = Path.home() / ".local/share/workdoc/bin/workdoc"
    before = link.resolve()
    code.command("Workdoc: Start or Restart Server")
    code.choose("The workdoc server is not installed.", "Install")
    until(lambda: link.resolve() != before and code.servers(), 5 * PATIENCE)
    return before


def test_from_the_side_bar_to_an_agent_that_wakes_on_a_save(code):
    settings = Path.home() / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps(own := {"env": {"MINE": "1"}}))
    code.page.locator(".activitybar [aria-label^=Workdoc]").first.click()

    [wheel] = code.folder.glob("downloads/*.whl")
    whole = wheel.read_bytes()
    wheel.write_bytes(whole[:-1])
    connect(code)
    code.expect_notification("uv could not be downloaded: its digest is not the one in the package index")
    assert json.loads(settings.read_text()) == own
    wheel.write_bytes(whole)
    code.command("Notifications: Clear All Notifications")

    connect(code)
    expect(code.page.locator(".sidebar")).to_contain_text("Your coding agent is connected", timeout=5000 * PATIENCE)
    assert [path.name for path in code.project.iterdir()] == [".git"]

    with ClaudeCode.without_workdoc_on_path()(code.project) as agent:
        assert "Settle a plan with the user" in agent.chat("Plan the job")
        agent.write(NAME, f"# Job\n\n{fork(1)}{fork(2)}")
        assert "Question 2?" in agent.run(f"workdoc status {NAME}")
        agent.stop()
        answer_and_save(code, 11, "the second, but trim it")
        assert "“the second, but trim it”" in agent.hears()
        agent.stop()
        assert "You are reminded only once" in agent.hears()
        agent.stop()

        hooks = settings.read_text()
        first = update_the_extension(code)
        answer_and_save(code, 23, "neither of them")
        assert "“neither of them”" in agent.hears()
        update_the_extension(code)
        assert not first.exists() and settings.read_text() == hooks
        assert "Question 2?" in agent.run(f"workdoc status {NAME}")

    code.command("Workdoc: Disconnect Your Coding Agent")
    code.expect_notification("Your coding agent is disconnected")
    assert json.loads(settings.read_text()) == own
    assert not (Path.home() / ".claude/skills/workdoc").exists() and not (Path.home() / ".local/share/workdoc").exists()
