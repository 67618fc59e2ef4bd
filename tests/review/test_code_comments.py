"""`workdoc comment --at`: comments on the work."""

import json
from pathlib import Path

import pytest

from support import sh, workdoc
from support.repository import PLAN, approved, finished_work, plan_text
from workdoc_grammar.plan import parse

pytestmark = pytest.mark.usefixtures("in_repository")


def comment(place, text="Why this?"):
    return workdoc("comment", PLAN, text, "--at", place)


def listed():
    return json.loads(workdoc("diff", PLAN, "--format", "json").stdout)["comments"]


def test_it_holds_only_the_end_and_follows_its_line():
    approved()
    for name, word in (("a", "one"), ("b", "two"), ("c", "three")):
        workdoc("next", PLAN)
        Path(f"{name}.txt").write_text(f"first\n{word}\n")
    assert workdoc("next", PLAN).returncode == 0
    assert comment("b.txt:2").returncode == 0
    assert plan_text().index("say two") < plan_text().index("**Comment** at `b.txt:2`, on `two`: Why this?")
    assert workdoc("gate", PLAN).returncode == 0
    assert "at b.txt:2" in workdoc("gate", PLAN, "--done").stdout
    assert "change the code" in workdoc("wait", PLAN, "--timeout", 5).stdout

    Path("b.txt").write_text("more\nfirst\n    two\n")
    assert listed()[0]["line"] == 3
    Path("b.txt").write_text("two, as asked\n")
    assert "b.txt (its line is gone): Why this?" in workdoc("diff", PLAN).stdout
    reply = {"op": "respond", "comment": listed()[0]["ref"], "text": "Changed.", "close": True}
    assert workdoc("apply", PLAN, stdin=json.dumps({"operations": [reply]})).returncode == 0
    assert workdoc("next", PLAN).returncode == 0


@pytest.mark.parametrize(
    "line", ["x = `a`: ``b``", "<!-- {>> a <<}", "```", "", "\t- [ ] Approval gate: none\x1b", "é" * 500]
)
def test_any_line_can_be_quoted_and_changes_nothing_else(line):
    approved()
    Path("a.txt").write_text(f"first\n{line}\nlast\n", "utf-8")
    assert comment("a.txt:2", "Two\nlines").returncode == 0
    assert [(each["line"], each["text"]) for each in listed()] == [(2, "Two\nlines")]
    assert workdoc("gate", PLAN).returncode == 0


TOTAL, COUNT = (f"{name}() {{\n  if (!{name}s) {{\n    return 0;\n  }}\n}}\n\n" for name in ("total", "count"))
LONG = "".join(f"end {number}\n" for number in range(20))


@pytest.mark.parametrize(
    ("line", "after", "now"),
    [
        (9, "new\n" * 9 + TOTAL + COUNT, 18),
        (11, "new\n" * 5 + TOTAL + COUNT, 16),
        (6, "new\n" + TOTAL + COUNT, 7),
        (11, TOTAL + COUNT.replace("  }\n", "  }\n  if (b) {\n  }\n"), 13),
        (11, TOTAL, None),
        (5, TOTAL, 5),
        (8, TOTAL + COUNT.replace("  if", "\tif"), 8),
        (2, COUNT + TOTAL, 8),
    ],
)
def test_it_follows_its_own_line_among_others_that_say_the_same(line, after, now):
    approved()
    Path("a.txt").write_text(TOTAL + COUNT + LONG)
    assert comment(f"a.txt:{line}").returncode == 0
    Path("a.txt").write_text(after + LONG)
    assert listed()[0]["line"] == now


def test_code_need_not_be_utf_8():
    approved()
    Path("a.txt").write_bytes(b"caf\xe9\n")
    assert comment("a.txt:1").returncode == 0 and listed()[0]["line"] == 1


@pytest.mark.parametrize("place", [("--at", "a.txt:1"), ("--line", 1)])
def test_a_branch_does_not_pass_with_a_comment_on_its_work(place):
    sh(Path.cwd(), "git branch base")
    finished_work()
    sh(Path.cwd(), "git add .; git commit -qm work")
    assert workdoc("ci", "--base", "base").returncode == 0
    workdoc("comment", PLAN, "Not like this.", *place)
    sh(Path.cwd(), "git commit -qam comment")
    result = workdoc("ci", "--base", "base")
    assert result.returncode != 0 and "Not like this" in result.stdout


def test_a_line_of_a_deleted_file_can_be_commented_on():
    sh(Path.cwd(), "echo needed > a.txt; git commit -qam needed")
    approved()
    Path("a.txt").unlink()
    assert comment("a.txt:1").returncode == 0
    assert "on `needed`" in plan_text() and listed()[0]["line"] is None


def test_a_secret_stays_out_of_the_plan():
    approved()
    Path(".env").write_text("PASSWORD=hunter2hunter2\n")
    Path("a.txt").write_text("key = 'sk-0123456789abcdef'\n")
    assert comment(".env:1").returncode == comment("a.txt:1").returncode == 0
    assert "hunter2" not in plan_text() and "sk-0" not in plan_text()
    assert [each["line"] for each in listed()] == [1, 1]


@pytest.mark.parametrize("place", ["a.txt", "a.txt:0", "a.txt:7", "gone.txt:1", "../a.txt:1", "vendor:1"])
def test_a_place_that_is_none_is_refused(place):
    approved()
    result = comment(place)
    assert result.returncode == 2 and "Traceback" not in result.stderr and not parse(plan_text()).comments
