"""`workdoc wait` with no editor."""

import subprocess
from contextlib import contextmanager

import pytest

from support import WORKDOC, fork, workdoc
from support.coding_agents import until
from support.messages_api import messages_api
from workdoc_lsp.store.settings import user_settings_path


@pytest.fixture
def plan(tmp_path):
    (tmp_path / ".git").mkdir()
    path = tmp_path / "a.workdoc.md"
    old = fork(1, "A", marker="✅", resolution="**A.** Yes.")
    path.write_text(f"# Plan\n\nIt is quick.\n\n{old}{fork(2)}{fork(3)}", "utf-8")
    return path


def edit(path, old, new):
    head, found, tail = path.read_text("utf-8").rpartition(old)
    assert found
    path.write_text(head + new + tail, "utf-8")


def news(path, quiet=0):
    """What there is now."""
    result = workdoc("wait", path, "--timeout", 0, "--quiet-period", quiet)
    assert result.returncode == (0 if result.stdout else 1), result
    return result.stdout


@contextmanager
def waiting(path, *arguments):
    command = [WORKDOC, "wait", path, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as waiter:
        try:
            until(lambda: "is waiting" in workdoc("status", path).stdout)
            yield waiter
        finally:
            waiter.kill()


def test_a_save_is_news_once_the_file_is_quiet_and_only_once(plan):
    assert not news(plan)
    edit(plan, "#### Input\n", "#### Input\n\nB\n")
    edit(plan, "It is quick.", "It is quick, and cheap.")
    assert not news(plan, quiet=600)
    told = news(plan)
    assert "Fork 3" in told and "is settled: “B”" in told and "and cheap" in told and "Fork 1" not in told
    assert not news(plan)


def test_going_back_to_an_earlier_answer_is_news(plan):
    for old, new in (("#### Input\n", "#### Input\n\nslow\n"), ("slow", "fast"), ("fast", "slow")):
        edit(plan, old, new)
        assert f"“{new.split()[-1]}”" in news(plan)


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (["answer", 2, "slowly"], "Fork 2"),
        (["accept"], "Fork 3"),
        (["comment", "Why?", "--on", "quick"], "Why?"),
        (["approve", "--changes", "shorter"], "Changes requested: shorter"),
        (["approve", "--reject", "no"], "Do no more"),
    ],
)
def test_a_command_is_news_at_once_whatever_the_settings(plan, command, told):
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text('[agent]\non-save = "off"\n')
    workdoc(command[0], plan, *command[1:])
    assert told in news(plan, quiet=600)


@pytest.mark.parametrize("setting", ['on-save = "off"', "passes-per-hour = 1"])
def test_saves_obey_the_settings(plan, setting):
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text(f"[agent]\n{setting}\n")
    edit(plan, "#### Input\n", "#### Input\n\nslow\n")
    assert bool(news(plan)) == ("hour" in setting)
    edit(plan, "slow", "fast")
    assert not news(plan)


def test_its_own_writes_are_no_news(plan):
    workdoc("answer", plan, 2, "how slow?")
    operations = '{"operations": [{"op": "reply", "fork": 2, "text": "Very."}]}'
    assert workdoc("apply", plan, stdin=operations).returncode == 0
    workdoc("answer", plan, 3, "the second", "--resolution", "The second way.")
    assert not news(plan)


def test_a_pass_on_command_goes_to_the_agent(plan, monkeypatch):
    edit(plan, "#### Input\n", "#### Input\n\nslow\n")
    with messages_api() as api, waiting(plan, "--quiet-period", "600") as waiter:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        assert "has been told" in workdoc("pass", plan).stdout
        assert "asked for a pass" in waiter.communicate()[0] and not api.calls


def test_getting_the_turn_without_a_word_is_news(plan):
    with waiting(plan, "--quiet-period", "0") as waiter:
        edit(plan, fork(2) + fork(3), "")
        assert "Nothing waits for the user" in waiter.communicate()[0]


def test_a_later_wait_takes_the_place_of_an_earlier(plan):
    with waiting(plan) as first:
        assert workdoc("wait", plan, "--timeout", 1).returncode == 1
        assert "taken its place" in first.communicate()[1]
    assert "is waiting" not in workdoc("status", plan).stdout


def test_a_plan_that_is_deleted_ends_the_wait(plan):
    with waiting(plan) as waiter:
        plan.unlink()
        assert "No such file" in waiter.communicate()[1] and waiter.returncode == 2


@pytest.mark.parametrize(("reason", "is_news"), [("see the comments", False), ("and cheaper", True)])
def test_a_request_that_only_points_at_comments_is_no_news_once_the_plan_is_revised(plan, reason, is_news):
    workdoc("comment", plan, "Too vague", "--on", "quick")
    assert "Too vague" in news(plan)
    workdoc("approve", plan, "--changes", reason)
    edit(plan, "It is quick.", "It is quick: a second.")
    assert bool(news(plan)) == is_news
