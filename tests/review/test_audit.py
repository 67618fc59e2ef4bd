"""`workdoc audit`, by prompt and through the real SDK."""

import json
import re
from pathlib import Path

import pytest

from support import sh, workdoc
from support.messages_api import message, messages_api, tool
from support.repository import PLAN, approved, plan_text
from workdoc_grammar.plan import parse
from workdoc_lsp.store.settings import user_settings_path

DEPARTURE = {"op": "departure", "quote": "say one", "path": "a.txt", "line": 2, "text": "It says uno."}


@pytest.fixture(autouse=True)
def work(in_repository):
    approved()
    Path("a.txt").write_text("first\nuno\n")


def apply(*operations):
    return workdoc("apply", PLAN, stdin=json.dumps({"operations": operations}))


def test_a_departure_becomes_a_thread_that_holds_only_the_end_and_is_reported_once():
    prompt = workdoc("audit", PLAN, "--prompt").stdout
    assert "=== Step 1 (pending): a.txt (changed)\n    1 +first\n    2 +uno" in prompt and "say three" in prompt
    assert apply(DEPARTURE).returncode == 0
    assert (
        "**Comment** at `a.txt:2`, on `uno`:" in plan_text() and "The plan says “say one”. It says uno." in plan_text()
    )
    assert workdoc("gate", PLAN).returncode == 0 and "waits for the human" in workdoc("gate", PLAN, "--done").stdout
    workdoc("comment", PLAN, "--thread", parse(plan_text()).comments[0].ref, "--close")
    apply(DEPARTURE | {"text": "It is in Spanish."})
    assert [each.state for each in parse(plan_text()).comments] == ["settled"]


@pytest.mark.parametrize(
    ("wrong", "why"),
    [({"quote": "say nothing"}, "not in the plan"), ({"line": 9}, "no place"), ({"path": "b.txt"}, "no place")],
)
def test_both_the_quote_and_the_place_are_checked(wrong, why):
    assert why in apply(DEPARTURE | wrong).stderr and not parse(plan_text()).comments


def test_secrets_are_not_sent_and_what_is_left_out_is_named():
    sh(Path.cwd(), "echo hunter2 > .env; echo sk-0123456789abcdef > b.txt; printf '\\0' > logo.png")
    result = workdoc("audit", PLAN, "--prompt")
    assert "hunter2" not in result.stdout and "sk-0" not in result.stdout
    assert ".env (it may be a secret) and logo.png (binary)" in result.stderr


@pytest.mark.parametrize("odd", ["true", "rm -r old; ln -s . old", "echo x > ':(x)y'"])
def test_nor_is_a_file_that_git_has_been_told_to_forget(odd):
    sh(Path.cwd(), "echo hunter2 > local.cfg; mkdir old; echo x > old/x; git add local.cfg old; git commit -qm Oops")
    approved(plan_text().partition("## Approval")[0])
    sh(Path.cwd(), "git rm -q --cached local.cfg; echo local.cfg >> .gitignore")
    sh(Path.cwd(), odd)
    result = workdoc("audit", PLAN, "--prompt")
    assert "hunter2" not in result.stdout and "local.cfg (git ignores it)" in result.stderr


def test_nor_is_a_password_in_a_secret_file_that_was_given_another_name():
    Path("notes.txt").write_text("DB_PASSWORD=hunter2-hunter2\n")
    assert "+DB_PASSWORD=[redacted]\n" in workdoc("audit", PLAN, "--prompt").stdout


def test_a_large_diff_is_split_and_loses_no_line_and_is_not_sent_unasked():
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text("[agent]\nmax-prompt-tokens = 10000\n")
    Path("b.txt").write_text("".join(f"line {number}\n" for number in range(3000)))
    parts = int(re.search(r"part 1 of (\d+)", workdoc("audit", PLAN, "--prompt").stderr)[1])
    prompts = [workdoc("audit", PLAN, "--prompt", "--part", part + 1).stdout for part in range(parts)]
    assert re.findall(r"\+line (\d+)", "".join(prompts)) == list(map(str, range(3000)))
    assert all(len(prompt) < 30000 for prompt in prompts)
    assert f"needs {parts} calls" in workdoc("audit", PLAN).stderr


def test_a_model_may_only_report_departures(monkeypatch):
    assert "needs a model" in workdoc("audit", PLAN).stderr
    skip = {"op": "edit_step", "step": 2, "state": "skipped"}
    with messages_api() as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        api.reply = lambda _: message(tool("submit_pass", {"operations": [DEPARTURE, skip]}))
        result = workdoc("audit", PLAN)
        assert "+uno" in json.dumps(api.calls[0].body)
    assert "Commented on a.txt:2" in result.stdout and "only reports departures" in result.stderr
    assert "[-]" not in plan_text()
