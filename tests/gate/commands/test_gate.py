"""`workdoc gate`, from the approval to verified work."""

import re

import pytest

from support import fork, workdoc
from support.rate_limit import FAILURE, PLAN, TWO, WAIVER, posix, signed, steps

APPROVED = "\n## Approval\n\nApproved by Ada on 2026-03-04\n"
PASS = "  - Evidence: passed\n"


@posix
def test_a_plan_from_its_gate_to_done(repo):
    base = repo.git("rev-parse", "--short", "HEAD")
    assert "step 1" in repo.gate("continue")
    assert "not approved" in repo.gate("ask", "--step", 2)
    repo.run("approve")
    entry = rf"Approved by Ada on [\d-]+ \(plan \w{{8}}\)\nTerms: \w{{8}}\nBase commit: {base}\n"
    assert re.search(rf"## Approval\n\n{entry}$", repo.text)
    repo.gate("continue", "--step", 2)

    repo.run("step", 1, "in_progress")
    assert "failed with status 1" in repo.run("verify", 1, "--yes", code=1)
    repo.write("src/limiter.py")
    repo.run("verify", 1, "--yes")
    recorded = re.findall(rf"Evidence: (\w+), `test -f src/limiter.py`, [\d-]+ \d\d:\d\d UTC, at {base}, ", repo.text)
    assert recorded == ["passed"]
    repo.run("step", 1, "done")
    assert "step 2" in repo.gate("continue")

    repo.edit("five login tries", "ten login tries")
    assert "stale-approval" in repo.run("check", code=1)
    assert "has changed since it was approved" in repo.gate("ask")
    repo.commit()
    repo.run("approve")
    assert re.search(rf"{entry}\n{entry}$", repo.text)

    repo.write("src/app.py", "import limiter\n")
    repo.write("src/tokens.py", "oops\n")
    assert "listed as unchanged:\n  src/tokens.py" in repo.run("drift", code=1)
    repo.gate("stop")
    repo.git("checkout", "src/tokens.py")
    repo.run("step", 2, "done")
    assert repo.run("drift").startswith("No drift")

    assert "Step 2 lacks passing evidence" in repo.gate("ask", "--done")
    repo.run("verify", "--yes")
    assert "429" in repo.gate("ask", "--done")
    repo.edit("[ ] The sixth", "[x] The sixth")
    repo.gate("continue", "--done")
    repo.run("check")


GATE_TABLE = {
    "rejected": (TWO + "\n## Approval\n\nRejected by Ada: too big\n", "", "stop", "rejected: too big"),
    "error finding": (TWO.replace("[ ] 2", "[/] 2"), "", "stop", "gate-bypassed"),
    "three failures": (steps("- [/] 1. One\n" + FAILURE * 3), "", "stop", "failed 3 times"),
    "stop beats ask": (fork(1) + steps("- [/] 1. One\n" + FAILURE * 3), "", "stop", "failed 3 times"),
    "open fork": (fork(1), "", "ask", "human's answer"),
    "answered fork": (fork(1, "B"), "", "ask", "workdoc pass"),
    "held fork": (fork(1, "Later", marker="⚠️"), "", "ask", "on hold"),
    "changes requested": (TWO + "\nChanges requested by Ada: skip 2\n", "", "ask", "requested: skip 2"),
    "next step gated": (TWO.replace("[ ] 1", "[x] 1"), "", "ask", "Step 2 is behind"),
    "named step behind the gate": (TWO.replace("step 2", "step 1"), "--step 2", "ask", "Step 2 is behind"),
    "stale approval": (signed(TWO).replace("Two", "Three"), "--step 2", "ask", "has changed"),
    "typed approval": (TWO + APPROVED, "--step 2", "ask", "was typed"),
    "unfinished": (steps("- [/] 1. One\n"), "--done", "ask", "in progress"),
    "no evidence": (steps("- [x] 1. One\n  - Verify: by eye\n"), "--done", "ask", "md 1 done --evidence"),
    "failed evidence": (steps("- [x] 1. One\n" + FAILURE), "--done", "ask", "lacks passing evidence"),
    "evidence needed": ("## Evidence needed\n\n- A load test.\n", "--done", "ask", "“A load test”. Show it"),
    "checkpoint": ("## Human checkpoint\n\n- [ ] Budget\n", "--done", "ask", "Ask the human to tick"),
    "before the gate": (TWO, "", "continue", "step 1"),
    "approved": (signed(TWO), "--step 2", "continue", "step 2"),
    "two failures": (steps("- [/] 1. One\n" + FAILURE * 2), "", "continue", "step 1"),
    "finished step": (steps("- [x] 1. One\n"), "--step 1", "continue", "already done"),
    "done or skipped": (steps(f"- [x] 1. One\n{PASS}- [-] 2. Two\n" + FAILURE * 3), "--done", "continue", "Every step"),
}


@pytest.mark.parametrize("case", GATE_TABLE)
def test_gate_table(repo, case):
    text, arguments, verdict, reason = GATE_TABLE[case]
    repo.write(PLAN, text)
    assert reason in repo.gate(verdict, *arguments.split())


def test_gate_stops_for_a_committed_change_to_a_file_that_was_to_stay(repo):
    repo.run("approve")
    repo.write("src/tokens.py", "oops\n")
    repo.commit()
    assert "src/tokens.py has changed" in repo.gate("stop")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["gate", "--step", 9], 2),
        (["gate", "--step", 1, "--done"], 2),
        (["approve", "--changes", " "], 2),
        (["approve", "--changes", "a", "--reject", "b"], 2),
        (["step", 9, "done"], 1),
        (["step", 1, "done", "--evidence", ""], 2),
        (["verify", 9, "--yes"], 1),
        (["drift", "--base", "nowhere"], 2),
    ],
)
def test_bad_requests_change_nothing(repo, arguments, code):
    assert "Traceback" not in repo.run(*arguments, code=code)
    assert not repo.git("status", "--short")


@pytest.mark.parametrize(
    "rest",
    [
        "  - [/] Check the restore\n",
        "\n## Phase 2\n\n- [ ] 2. Restore\n",
        "\n## Human checkpoint\n\n> Pat reviews it.\n",
        "\n## Evidence needed\n\n> - [ ] A load test\n",
        "\n## Evidence needed\n\n```\nmake load-test\n```\n",
        "\n## Approval\n\n> Rejected, do not start.\n",
    ],
)
def test_work_that_is_left_is_seen_however_it_is_laid_out(tmp_path, rest):
    path, done = tmp_path / "left.workdoc.md", steps(f"- [x] 1. Back up\n{PASS}")
    for text, verdict in ((done, "continue"), (done + rest, "ask")):
        path.write_text(text, "utf-8")
        assert workdoc("gate", path, "--done").stdout.split()[0] == verdict


@pytest.mark.parametrize("opener", ["Approval gates:", "## Approval gates"])
@pytest.mark.parametrize("second", ["before step 1", "before any work starts"])
def test_each_gate_in_a_list_holds(tmp_path, opener, second):
    path = tmp_path / "gates.workdoc.md"
    path.write_text(f"{WAIVER}{opener}\n\n- before step 2\n- {second}\n\n## Steps\n\n1. Saw\n2. Glue\n", "utf-8")
    assert workdoc("gate", path).stdout.split()[0] == "ask"
