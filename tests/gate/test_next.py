"""`workdoc next`: one command a step."""

from pathlib import Path

import pytest

from support import workdoc
from support.repository import PLAN, STEPS, amend, approved, plan_text

pytestmark = pytest.mark.usefixtures("in_repository")


def go(*arguments, code=0, plan=PLAN):
    result = workdoc("next", plan, *arguments)
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr


def boxes(plan=PLAN):
    return "".join(line[3] for line in Path(plan).read_text("utf-8").splitlines() if line.startswith("- ["))


def test_one_command_to_start_and_one_a_step():
    approved()
    assert "- [ ] 1. Edit `a.txt`: say one\n  - Verify: `grep -q one a.txt`" in go() and boxes() == "/  "
    Path("a.txt").write_text("one")
    assert "Step 1 is done.\ncontinue\n- Go on with step 2" in go() and boxes() == "x/ "
    Path("b.txt").write_text("two")
    go()
    Path("c.txt").write_text("three")
    said = go()
    assert "Step 1: $ grep -q one a.txt" in said and "Every step is finished" in said and boxes() == "xxx"
    assert workdoc("gate", PLAN, "--done").returncode == 0
    assert "$ grep" not in go()


def test_it_starts_nothing_before_the_approval():
    Path(PLAN).write_text(STEPS, "utf-8")
    assert "not approved" in go(code=1) and plan_text() == STEPS


def test_a_failed_check_ticks_nothing_and_three_stop_the_work():
    approved()
    go()
    assert "Step 1 is not done" in go(code=1) and boxes() == "/  "
    go(code=1)
    assert "failed 3 times" in go(code=3)
    Path("a.txt").write_text("one")
    go()
    assert boxes() == "x/ "


def test_a_command_that_no_approval_covers_needs_yes():
    approved()
    go()
    Path(PLAN).write_text(plan_text().replace("grep -q one a.txt", "touch ran"), "utf-8")
    assert "add --yes" in go(code=2) and not Path("ran").exists()
    assert "has changed since" in go("--yes", code=1) and Path("ran").exists()
    assert boxes() == "x  "


@pytest.mark.parametrize("check", ["", "  - Verify: it looks right\n"])
def test_a_check_by_hand_needs_someones_word(check):
    approved(f"# Job\n\n## Steps\n\n- [ ] 1. Look\n{check}")
    assert "no step is in progress" in go("--passed", code=1)
    go()
    assert "--evidence TEXT --passed" in go(code=1)
    go("--evidence", "It does", code=2)
    go("--evidence", "It is crooked", "--failed", code=1)
    assert boxes() == "/"
    assert "Every step is finished" in go("--evidence", "It does", "--passed")


def test_an_earlier_step_that_the_work_broke_is_tried_again():
    approved()
    for name, word in (("a", "one"), ("b", "two"), ("c", "three")):
        go()
        Path(f"{name}.txt").write_text(word)
    Path("a.txt").write_text("broken")
    assert "Step 1 lacks passing evidence" in go(code=1)
    Path("a.txt").write_text("one")
    assert "Every step is finished" in go()


def test_a_protected_file_stops_it_before_the_next_step():
    approved()
    go()
    Path("a.txt").write_text("one")
    Path("rates.txt").write_text("changed")
    assert "rates.txt has changed" in go(code=3) and boxes() == "x  "


def test_a_rejected_plan_runs_nothing():
    approved(STEPS.replace("grep -q one a.txt", "touch ran"))
    go()
    workdoc("approve", PLAN, "--reject", "No")
    assert "rejected" in go("--yes", code=3) and not Path("ran").exists()


def test_a_tool_with_no_mark_for_a_step_in_progress_gets_none():
    plan = Path("openspec/changes/job/tasks.md")
    plan.parent.mkdir(parents=True)
    plan.write_text("## 1. Work\n\n- [ ] 1.1 Saw\n- [ ] 1.2 Sand\n", "utf-8")
    assert "1.1 Saw" in go(plan=plan) and boxes(plan) == "  "
    assert "1.2 Sand" in go("--passed", plan=plan) and boxes(plan) == "x "


def test_a_step_with_no_check_is_not_called_done_while_it_rests_on_the_plans_own():
    approved("# Job\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Sand\n\n## Verification\n\n- `grep -q one a.txt`\n")
    go()
    said = go()
    assert "Step 1 is ticked. It has no check" in said and "is done" not in said
    assert "Check V1 (“grep -q one a.txt”) lacks passing evidence" in go(code=1)
    Path("a.txt").write_text("one")
    assert "Every step is finished" in go()


def test_the_step_in_progress_gives_way_to_one_that_was_put_before_it():
    approved()
    go()
    Path("a.txt").write_text("one")
    amend(text="Look", before=1)
    workdoc("amendment", PLAN, "--accept")
    assert "Go on with step 1: Look" in workdoc("gate", PLAN).stdout
    assert "nothing was recorded" in go("--passed", code=1)
    said = go()
    assert "Go on with step 1: Look" in said and "Step 2 comes after step 1, and is pending again" in said
    assert boxes() == "/   " and "Evidence" not in plan_text()


TEST_FIRST = """# Job

## Steps

- [ ] 1. Edit `a.txt`: say one
  - Run: `grep -q one a.txt`
  - Expected: FAIL
  - Run: `grep -q one a.txt`
  - Expected: PASS
"""


def test_a_test_that_is_written_first_is_seen_to_fail_and_then_to_pass():
    approved(TEST_FIRST)
    assert "must fail first" in go()
    assert "failed, as it must. Do the rest of step 1" in go() and plan_text().count("Evidence") == 1
    Path("a.txt").write_text("one")
    assert "Every step is finished" in go()


def test_a_change_that_came_before_its_failing_test_is_told_the_way_out():
    approved(TEST_FIRST)
    go()
    Path("a.txt").write_text("one")
    assert "set the change aside" in go(code=1)
    Path("a.txt").write_text("")
    go()
    Path("a.txt").write_text("one")
    assert "Every step is finished" in go()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("story.md", "# Story 1.2: Loans\n\n## Tasks / Subtasks\n\n- [ ] Task 1: Shelf\n  - [ ] Saw\n"),
        ("task_plan.md", "# Job\n\n### Phase 1: Up\n- [x] Go\n### Phase 2: Shelf\n- [ ] Saw\n- **Status:** pending\n"),
        ("task_plan.md", "# Job\n\n### Phase 1: Up\n- [x] Go\n### Phase 2: Shelf\n- [ ] Saw\n"),
    ],
)
def test_no_word_finishes_a_step_with_an_unticked_box_inside(name, text):
    (plan := Path(name)).write_text(text, "utf-8")
    if "Phase" in text:
        workdoc("step", plan, 1, "done", "--passed")
    go(plan=plan)
    assert "is unticked" in go("--passed", code=1, plan=plan)
    plan.write_text(plan.read_text("utf-8").replace("[ ] Saw", "[x] Saw"), "utf-8")
    assert "Every step is finished" in go(plan=plan)
    plan.write_text(plan.read_text("utf-8").replace("[x] Saw", "[ ] Saw"), "utf-8")
    assert workdoc("gate", plan, "--done").returncode == 1


def test_a_step_that_was_ticked_in_haste_is_still_proved():
    approved()
    go()
    Path(PLAN).write_text(plan_text().replace("[/]", "[x]"), "utf-8")
    assert "Step 1 is not done" in go(code=1) and boxes() == "x  "


def test_advice_names_the_plan_wherever_it_is_asked_for():
    approved(STEPS.replace("[ ]", "[x]"))
    assert f"`workdoc verify ../{PLAN} 1`" in workdoc("status", "..", cwd="vendor").stdout
    for said in (workdoc("gate", PLAN, "--done").stdout, workdoc("step", PLAN, 1, "done").stdout, go(code=1)):
        assert f"`workdoc verify {PLAN} 1`" in said


def test_status_in_a_subfolder_says_how_to_list_the_projects_plans():
    approved()
    assert "`workdoc status ..`" in workdoc("status", cwd="vendor").stdout
    assert "No plans found" in workdoc("status", ".", cwd="vendor").stdout
