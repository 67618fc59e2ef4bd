"""From the terms to finished work in VS Code, where every view must agree with the gate."""

import json
import time

import pytest
from playwright.sync_api import expect

from support import fork, program, sh, workdoc
from support.code_server import open_vscode
from support.views import approved_in_plan_mode
from support.vscode import on_disk
from workdoc_lsp.server.state.outside_writes import READING_SECONDS

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(600)]

PLAN = """# Archive

## Files

- Unchanged: `rates.txt`

## Steps

- [ ] 1. Edit `job.sh`: move the orders
  - Verify: `grep -q move job.sh`
- [ ] 2. Tell support

## Verification

- The report shows the count
"""


@pytest.fixture
def code(tmp_path):
    (tmp_path / "project").mkdir()
    sh(tmp_path / "project", "git init -q; touch job.sh rates.txt; git add .; git commit -qm start")
    with open_vscode(tmp_path) as window:
        (window.bin / "git").symlink_to(program("git"))
        yield window


def test_every_view_follows_the_gate_from_the_terms_to_the_end(code):
    path = code.open_plan(PLAN)
    code.command("Workdoc: Focus on Plans View")
    code.press_lens("Approve")
    code.approve_terms("$ grep -q move job.sh", "rates.txt", "Step 2 has no check but the plan’s own.")
    on_disk(path, "Terms: ")

    (code.project / "job.sh").write_text("move\n")
    for command in ("verify FILE 1 --yes", "step FILE 1 done", "step FILE 2 skipped"):
        assert workdoc(*command.replace("FILE", path.name).split(), cwd=code.project).returncode == 0
    expect(code.row("Steps")).to_contain_text("1 of 2 done, 1 skipped")
    expect(code.status).to_have_text("Your turn: approve")
    page = code.open_review()
    expect(page.locator(".terms")).to_contain_text("+ 2. Tell support (skipped)")
    time.sleep(READING_SECONDS)
    page.get_by_role("button", name="Approve").click()
    on_disk(path, "Skipped: step 2")
    page.get_by_role("button", name="Check by hand").click()
    code.choose("The report shows the count. How did it go?", "Passed")
    on_disk(path, "passed by hand")
    expect(page.locator(".turn")).to_contain_text("Finished")

    (code.project / "job.sh").write_text("move them\n")
    expect(page.locator(".turn")).to_contain_text("Not done")
    expect(code.row("1. Edit")).to_contain_text("out of date")
    (code.project / "rates.txt").write_text("0\n")
    expect(code.row("rates.txt has changed")).to_be_visible()
    expect(page.locator(".gate")).to_contain_text("rates.txt has changed")
    expect(page).to_contain_text("Protected, and changed")
    time.sleep(READING_SECONDS)
    page.get_by_role("button", name="Accept the work anyway…").click()
    expect(code.page.locator(".monaco-dialog-box")).to_contain_text("rates.txt has changed")
    code.press("Escape")
    code.command("Workdoc: Open Source")
    expect(code.status).to_have_text("Stopped by the gate")

    code.open(code.project / "job.sh")
    code.type("unsaved")
    code.open(path)
    code.press_lens("Verify")
    code.expect_notification("job.sh has unsaved changes")


def test_an_amendment_takes_one_key_in_the_text_and_in_the_page(code):
    def propose(**fields):
        given = json.dumps({"operations": [{"op": "amend", "reason": "It is needed.", **fields}]})
        assert workdoc("apply", path.name, stdin=given, cwd=code.project).returncode == 0

    path = code.open_plan(PLAN)
    code.press_lens("Approve")
    code.approve_terms("rates.txt")
    on_disk(path, "Terms: ")
    propose(step=1, allow=["rates.txt"])
    code.lens("Accept the amendment").wait_for()
    code.chord("n")
    code.chord("a")
    on_disk(path, "- Change: `rates.txt`")
    assert workdoc("gate", path.name, cwd=code.project).returncode == 0

    page = code.open_review()
    propose(skip=2)
    expect(page.locator(".comment.open")).to_contain_text("Skip step 2")
    page.locator(".card .name").click()
    code.press("o", "a", "Enter")
    on_disk(path, "Skipped: step 2")


def test_a_plan_of_plan_mode_is_kept_in_the_project(code, monkeypatch):
    monkeypatch.setenv("HOME", str(code.folder / "home"))
    path = approved_in_plan_mode(code.folder / "home", code.project)
    code.open(path)
    code.press_lens("Keep in the project")
    code.expect_notification("The plan is now plans/cache-the-prices.md")
    expect(code.tab).to_contain_text("cache-the-prices.md")
    assert not path.exists()


def test_accepted_work_is_folded_away_with_the_dormant_plans(code):
    (code.project / "archive").mkdir()
    (code.project / "archive/old.workdoc.md").write_text("# Old idea\n\n" + fork(1), "utf-8")
    path = code.open_plan(PLAN.partition("- [ ] 2.")[0])
    code.command("Workdoc: Focus on Plans View")
    folded = code.row("Dormant and closed")
    expect(folded).to_contain_text("(1)")
    expect(code.row("Old idea")).to_have_count(0)

    assert workdoc("approve", path.name, cwd=code.project).returncode == 0
    (code.project / "job.sh").write_text("move\n")
    for command in ("verify FILE 1 --yes", "step FILE 1 done"):
        assert workdoc(*command.replace("FILE", path.name).split(), cwd=code.project).returncode == 0
    expect(code.row("Steps")).to_contain_text("1 of 1 done")
    code.press_lens("Accept the work")
    on_disk(path, "Accepted by ")
    expect(folded).to_contain_text("(2)")
    expect(code.status).to_have_text("Accepted")
    expect(code.lens("Verify")).to_have_count(0)
    folded.click()
    expect(code.row("Archive").filter(has_text="closed")).to_be_visible()
    expect(code.row("Old idea")).to_contain_text("dormant")

    unfinished = code.open_plan(PLAN.replace("# Archive", "# Unfinished"))
    code.command("Workdoc: Accept the Work and Close the Plan")
    dialog = code.page.locator(".monaco-dialog-box", has_text="Step 2 is pending")
    dialog.get_by_role("button", name="Accept Anyway…").click()
    code.answer("Why accept it?", "Not needed")
    on_disk(unfinished, "Waived: “Not needed (")
    expect(folded).to_contain_text("(3)")
