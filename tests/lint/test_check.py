import json
import os
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version

import pytest

from support import WORKDOC, fork, workdoc

UNCLOSED = fork(1, "```\ncode") + fork(2)
NO_INPUT = fork(1).replace("#### Input\n\n", "")


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.workdoc.md").write_text(fork(1), "utf-8")
    return tmp_path / "a.workdoc.md"


def test_version():
    assert workdoc("--version").stdout == f"workdoc {version('workdoc-lsp')}\n"


@pytest.mark.parametrize("command", ["", "check", "status", "pass", "serve"])
def test_help(command):
    result = workdoc(*command.split(), "--help")
    assert result.returncode == 0
    assert result.stdout.startswith(f"Usage: workdoc {command}")


@pytest.mark.parametrize("line", ["nonsense", "check --format xml", "check --fix -", "pass", "pass a --backend x"])
def test_bad_usage(line):
    result = workdoc(*line.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert "Usage:" in result.stderr


def test_text_has_a_place_an_excerpt_and_a_summary(plan):
    head, *rest = workdoc("check").stdout.splitlines()
    assert head.startswith("a.workdoc.md:8:1: warning[unanswered-fork] Fork 1")
    assert rest == ["    8 | #### Input", "      | ^^^^^^^^^^", "", "1 warning in 1 plan."]


@pytest.mark.parametrize(("argument", "stdin"), [("a.workdoc.md", ""), ("-", fork(1)), ("-", "\ufeff" + fork(1))])
def test_json(plan, argument, stdin):
    [finding] = json.loads(workdoc("check", argument, "--format", "json", stdin=stdin).stdout)
    assert finding.pop("message").startswith("Fork 1")
    assert finding == {"path": argument, "line": 8, "column": 1, "code": "unanswered-fork", "severity": "warning"}


def test_standard_input_has_no_name_to_exclude(plan):
    plan.with_name(".workdoc.toml").write_text('exclude = ["*"]')
    assert workdoc("check", "-", stdin=fork(1)).returncode == 1


def test_github_annotations_are_escaped(plan):
    plan.with_name("b,c.md").write_text(fork(1, title="50% off?") + fork(2, "B"), "utf-8")
    warning, notice = workdoc("check", "b,c.md", "--format", "github").stdout.splitlines()
    assert warning.startswith("::warning file=b%2Cc.md,line=8,col=1,title=unanswered-fork::Fork 1 (50%25 off?)")
    assert notice.startswith("::notice file=b%2Cc.md,line=12,")


@pytest.mark.parametrize("style", ["text", "json", "github"])
@pytest.mark.parametrize(
    ("text", "code"),
    [("", 0), (fork(1, "B"), 0), (fork(1), 1), (UNCLOSED, 1)],
    ids=["empty", "hint", "warning", "error"],
)
def test_exit_code(style, text, code):
    assert workdoc("check", "-", "--format", style, stdin=text).returncode == code


@pytest.mark.parametrize(("level", "code"), [("error", 1), ("information", 0), ("hint", 0), ("off", 0)])
def test_a_project_sets_severities(plan, level, code):
    plan.with_name(".workdoc.toml").write_text(f'[rules]\nunanswered-fork = "{level}"')
    result = workdoc("check", "--format", "json")
    assert [finding["severity"] for finding in json.loads(result.stdout)] == ([] if level == "off" else [level])
    assert result.returncode == code


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (NO_INPUT, fork(1)),
        (fork(1).replace("❗ ", ""), fork(1)),
        (fork(1) + fork(1, title="Other?"), fork(1) + fork(2, title="Other?")),
        (fork(1, "B"), fork(1, "B")),
        (UNCLOSED, UNCLOSED),
    ],
    ids=["input", "marker", "number", "settles nothing", "guesses nothing"],
)
def test_fix(plan, before, after):
    plan.write_text(before, "utf-8")
    result = workdoc("check", "--fix", "--format", "json")
    assert plan.read_text("utf-8") == after
    assert ("Fixed 1 finding" in result.stderr) == (before != after)
    assert result.stdout == workdoc("check", "--format", "json").stdout


def on_a_terminal(*arguments):
    ours, theirs = pytest.importorskip("pty").openpty()
    output = b""
    with subprocess.Popen([WORKDOC, *arguments], stdout=theirs), os.fdopen(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := terminal.read(4096):
                output += chunk
    return output.decode().replace("\r\n", "\n")


@pytest.mark.parametrize("line", ["check", "status", "pass a.workdoc.md --diff"])
def test_colour_is_for_terminals_only(plan, line, monkeypatch):
    plan.write_text(fork(1) + fork(2, "B"), "utf-8")
    coloured, piped = on_a_terminal(*line.split()), workdoc(*line.split()).stdout
    assert coloured != piped == re.sub(r"\x1b\[\d+m", "", coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert on_a_terminal(*line.split()) == piped


@pytest.mark.parametrize("command", ["check", "status"])
def test_a_plan_sends_no_escape_codes_to_the_terminal(plan, command):
    plan.write_text(fork(1, title="Clear \x1b[2J it?"), "utf-8")
    assert "Clear \ufffd[2J" in on_a_terminal(command)


def test_check_loads_neither_the_server_nor_the_sdk(plan, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = set(re.findall(r"\| +(\w+)", workdoc("check").stderr))
    assert "mistune" in loaded
    assert not loaded & {"pygls", "lsprotocol", "anthropic"}


def test_an_annotation_names_its_file_from_the_root_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir(exist_ok=True)
    (tmp_path / "app").mkdir()
    (tmp_path / "app/.workdoc.toml").touch()
    (tmp_path / "app/a.workdoc.md").write_text(fork(1), "utf-8")
    assert "file=app/a.workdoc.md," in workdoc("check", "--format", "github", cwd=tmp_path / "app").stdout


@pytest.mark.parametrize(("name", "text", "code"), [("a.md", "", 0), ("a.md", fork(1), 2), ("a.plan.md", "", 2)])
def test_only_a_plan_fails_for_not_being_utf_8(tmp_path, name, text, code):
    (tmp_path / name).write_bytes(b"# Caf\xe9\n\n" + text.encode())
    result = workdoc("check", name, cwd=tmp_path)
    assert (result.returncode, "not UTF-8" in result.stderr) == (code, True)
