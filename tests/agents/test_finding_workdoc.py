"""What `init` and `doctor` do so that hooks find workdoc, and how twin hooks take turns."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import WORKDOC, claude_session, fork, program, workdoc
from workdoc_lsp.agents.program_link import link_path

SETTINGS = Path(".claude/settings.json")


@pytest.fixture(autouse=True)
def not_on_path(project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


def said(*arguments):
    result = workdoc(*arguments)
    assert result.returncode == 0, result
    return " ".join((result.stdout + result.stderr).split())


def command_in(path, event):
    group = json.loads(path.read_text("utf-8"))["hooks"][event][0]
    return group["hooks"][0]["command"]


def write_hook(command):
    SETTINGS.parent.mkdir()
    SETTINGS.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}))


def test_the_link_comes_and_goes_with_the_users_own_set_up(home, project):
    assert "the hooks will do nothing" in said("init") and not link_path().parent.exists()
    assert "so the hooks do nothing" in said("doctor")
    committed = {path: path.read_text("utf-8") for path in project.rglob("*.json")}
    assert not any(str(place) in text for place in (home, Path(WORKDOC).parent) for text in committed.values())

    assert "Added the link" in said("init", "--user") and link_path().samefile(WORKDOC)
    assert "not on PATH" not in said("init") and committed == {path: path.read_text("utf-8") for path in committed}
    assert f"Hooks and agents use {link_path()}" in said("doctor")
    subprocess.run([link_path(), "init", "--user"], check=True)
    assert link_path().samefile(WORKDOC)

    link_path().unlink()
    link_path().symlink_to("uninstalled")
    assert "leads nowhere" in said("doctor")
    assert "Replaced the link" in said("init", "--user", "--upgrade") and link_path().samefile(WORKDOC)
    assert "Removed the link" in said("init", "--user", "--remove") and not link_path().parents[1].exists()


def test_something_in_the_links_way_is_an_error_and_nothing_is_written(home):
    (home / ".local").write_text("")
    result = workdoc("init", "--user")
    assert result.returncode == 2 and "Not a directory" in result.stderr and not (home / ".claude").exists()


def test_upgrade_mends_earlier_hooks_and_adds_nothing():
    write_hook("workdoc hook")
    assert "differs from this version's" in said("doctor")
    assert said("init", "--upgrade").count("Upgraded") == 1 and not Path(".codex").exists()
    assert subprocess.run([program("sh"), "-c", command_in(SETTINGS, "Stop")], input=b"{}").returncode == 0
    assert "Added" not in said("init", "--user", "--upgrade") and not link_path().exists()
    assert workdoc("init", "--upgrade", "--remove").returncode == 2


def test_the_users_own_way_to_run_it_is_kept():
    write_hook("uv run workdoc hook")
    said("init")
    assert command_in(SETTINGS, "SessionEnd") == "uv run workdoc hook"
    assert "runs `uv run workdoc`, and fails on a machine that lacks it" in said("doctor")


def test_one_twin_acts_each_time_that_the_same_event_comes(home, project):
    said("init")
    said("init", "--user")
    Path("a.workdoc.md").write_text(fork(1), "utf-8")
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(project), **claude_session()}).encode()
    twins = [command_in(path, "SessionStart") for path in (SETTINGS, home / SETTINGS)]

    def acts(command):
        return (
            b"a.workdoc.md"
            in subprocess.run([program("sh"), "-c", command], input=event, stdout=subprocess.PIPE).stdout
        )

    with ThreadPoolExecutor(2) as pool:
        assert [sum(pool.map(acts, twins)) for _ in range(3)] == [1, 1, 1]
    assert [acts(twins[1]), acts(twins[1])] == [True, True]
