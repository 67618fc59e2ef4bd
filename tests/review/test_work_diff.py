"""`workdoc diff`: the work, by step."""

import json
import shutil
from pathlib import Path

import pytest

from support import sh, workdoc
from support.repository import PLAN, STEPS, approved, plan_text

pytestmark = pytest.mark.usefixtures("in_repository")
ANY_FILE = "# Job\n\n## Steps\n\n- [ ] 1. Tidy up\n"


def diff(*arguments):
    result = workdoc("diff", PLAN, "--format", "json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def added_by_step():
    def added(file):
        return [line for line in file["patch"].splitlines() if line[0] in "+-"]

    return [{file["path"]: added(file) for file in step["files"]} for step in diff()["steps"]]


def do(script):
    sh(Path.cwd(), script)
    return workdoc("next", PLAN)


def test_a_file_that_two_steps_changed_shows_under_each_with_its_own_part():
    approved()
    do("true")
    do("echo one > a.txt; git commit -qam one")
    do("echo two > b.txt; echo more >> a.txt")
    sh(Path.cwd(), "echo half > c.txt")
    state = sorted(map(str, Path(".git").rglob("*")))
    assert added_by_step() == [{"a.txt": ["+one"]}, {"a.txt": ["+more"], "b.txt": ["+two"]}, {"c.txt": ["+half"]}]
    assert sorted(map(str, Path(".git").rglob("*"))) == state
    assert [step["number"] for step in diff("--step", 2)["steps"]] == ["2"]
    assert workdoc("diff", PLAN, "--step", 9).returncode == 2

    shutil.rmtree(".workdoc")  # As in a fresh clone.
    assert added_by_step() == [{"a.txt": ["+one", "+more"]}, {"b.txt": ["+two"]}, {"c.txt": ["+half"]}]


def test_a_file_can_be_seen_whole_without_what_the_person_had_already_changed():
    Path("a.txt").write_text("mine\n")
    approved()
    do("true")
    do("echo one >> a.txt")
    do("echo two > b.txt; echo more >> a.txt")
    assert added_by_step()[0] == {"a.txt": ["+one"]}
    assert diff("--by-file")["rest"][0]["patch"].endswith(" mine\n+one\n+more\n")


def test_only_the_user_can_read_the_copies_of_changed_files():
    approved()
    do("true")
    do("echo one > a.txt; umask 077; echo TOKEN=1 > .env")
    assert any(Path(".workdoc/objects").iterdir()) and Path(".workdoc/objects").stat().st_mode & 0o077 == 0


def test_a_step_that_was_ticked_by_hand_keeps_its_file():
    approved()
    Path(PLAN).write_text(plan_text().replace("[ ] 1.", "[x] 1.").replace("[ ] 2.", "[/] 2."), "utf-8")
    do("echo one > a.txt; echo two > b.txt")
    assert added_by_step() == [{"a.txt": ["+one"]}, {"b.txt": ["+two"]}, {}]


def test_what_the_trunk_brought_in_is_in_no_step():
    sh(Path.cwd(), "seq 9 > a.txt; git commit -qam nine; git branch -M main; git switch -qc work")
    approved()
    do("true")
    do("echo one >> a.txt; git commit -qam one")
    theirs = "git switch -q main; sed -i s/1/first/ a.txt; git -c user.name=Bo commit -qam theirs"
    sh(Path.cwd(), f"{theirs}; git switch -q work; git rebase -q main")
    assert added_by_step() == [{"a.txt": ["+one"]}, {}, {}]


def test_what_needs_a_look_comes_first():
    approved(STEPS.replace("`grep -q one a.txt`", "it says one"))
    sh(Path.cwd(), "echo one > a.txt; echo 0 > rates.txt; printf 'new \\033[2J\\n' > d.txt")
    workdoc("step", PLAN, 1, "done", "--passed")
    workdoc("step", PLAN, 2, "skipped")
    assert [(file["path"], file["why"]) for file in diff()["outside"]] == [
        ("rates.txt", "protected"),
        ("d.txt", "unplanned"),
    ]
    text = workdoc("diff", PLAN).stdout
    order = [
        "only by someone's word",
        "skipped after the approval",
        "rates.txt",
        "d.txt (added, +1 -0)",
        "Step 1. Edit",
    ]
    assert sorted(order, key=text.index) == order and "\x1b" not in text


def test_binary_huge_renamed_and_deleted_files():
    sh(Path.cwd(), "seq 50 > a.txt; echo b > b.txt; git commit -qam more")
    approved(ANY_FILE)
    do("true")
    sh(Path.cwd(), "mv a.txt 'z é.txt'; rm b.txt; printf 'a\\0' > logo.png; seq 400000 > huge; chmod +x c.txt")
    sh(Path.cwd(), "rm rates.txt; ln -s c.txt rates.txt")
    assert {file["path"]: (file["status"], file["old_path"], file["note"]) for file in diff()["steps"][0]["files"]} == {
        "b.txt": ("deleted", None, ""),
        "c.txt": ("changed", None, "only its mode changed"),
        "huge": ("added", None, "too large to show"),
        "logo.png": ("added", None, "binary"),
        "rates.txt": ("changed", None, ""),
        "z é.txt": ("renamed", "a.txt", ""),
    }
