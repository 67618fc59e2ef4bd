"""`workdoc show` and `status`."""

import json
import os
import re

from support import workdoc
from support.rate_limit import FAILURE, PLAN, TWO, signed, steps


def test_show_in_three_formats(repo):
    text = repo.run("show")
    labels = ["Steps", "Approval", "Protected", "Risks", "Intent", "Evidence", "Status", "Impact"]
    assert re.findall(r"^(\w+)  ", text, re.M) == labels
    assert "Needs you: Approve the plan" in text
    repo.edit("five login", "a | <b> @five login")
    markdown = repo.run("show", "--format", "markdown")
    assert "**Gate**\n\n- Before step 2\n" in markdown
    assert r"| Intent | A client gets a \| " in markdown
    assert r"\@five" in markdown
    shown = json.loads(repo.run("show", "--format", "json"))
    assert [(step["number"], step["state"]) for step in shown["steps"]] == [("1", "pending"), ("2", "pending")]
    assert shown["index"]["impact"] == ["2 files to change, 1 to leave"]


def test_show_cuts_no_step_from_the_terms_and_expects_no_file_of_a_skipped_one(repo):
    boxes = "".join(f"- [{'x' if n < 15 else ' '}] {n}. Part {n}\n" for n in range(1, 31))
    repo.write(PLAN, steps(boxes + "- [-] 31. Create `a.py`\n  - Verify: `true`\n"))
    text = repo.run("show")
    assert re.findall(r"(\d+)\. Part", text) == [str(n) for n in range(1, 31)]
    assert "31. Create a.py (skipped)" in text and "Must change" not in text
    assert "14 of 31 steps done, 1 skipped" in text


def test_status_puts_plans_that_need_the_human_first_and_then_the_newest(repo):
    repo.write("a.plan.md", signed(TWO))
    repo.write("z.plan.md", steps("- [/] 1. One\n" + FAILURE * 3))
    os.utime(repo.root / "z.plan.md", (0, 0))
    assert workdoc("status", cwd=repo.root).stdout.split("\n\n") == [
        f"Rate-limit the login route  {PLAN}\n  0 of 2 steps done\n  waits for you        Approve the plan",
        "z.plan.md\n  0 of 1 step done\n  waits for you        Keeps failing: 1. One\n"
        "  gate says stop       Step 1 failed 3 times in a row. Tell the human what you tried.",
        "a.plan.md\n  0 of 2 steps done · approved\n",
    ]
