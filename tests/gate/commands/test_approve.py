"""`workdoc approve`, and the other verdicts."""

import os
import subprocess

import pytest

from support import WORKDOC, fork
from support.rate_limit import PLAN, posix


def test_the_last_verdict_counts_and_approving_twice_adds_nothing(repo):
    assert repo.run("approve", "--reject", "too big").endswith(": too big\n")
    repo.run("approve", "--changes", "skip\nstep 2")
    assert "skip step 2" in repo.gate("ask")
    assert repo.run("approve").splitlines()[-1] == repo.run("approve").splitlines()[-1]
    assert repo.text.count("Approved by") == repo.text.count("## Approval") == 1
    repo.gate("continue", "--step", 2)


def test_approve_prints_the_terms_with_what_is_missing(repo):
    repo.edit("- Unchanged: `src/tokens.py`\n", "")
    repo.edit("  - Verify: `grep -q limiter src/app.py`\n", "")
    repo.write("notes.txt")
    *terms, entry = (" ".join(line.split()) for line in repo.run("approve").splitlines())
    assert terms == [
        "The terms of this plan:",
        "Steps 1. Create src/limiter.py: a token bucket per client",
        "$ test -f src/limiter.py",
        "2. Edit src/app.py: mount the limiter on the login route",
        "Approval Before step 2",
        "Must change src/limiter.py, src/app.py",
        "Already changed notes.txt",
        "Must be shown The sixth try returns 429.",
        "Missing No file is protected.",
        "Step 2 has no check.",
    ]
    assert entry.startswith("Approved by Ada")


def test_after_a_change_approve_prints_only_the_difference(repo):
    repo.run("approve")
    repo.edit("grep -q limiter src/app.py", "true")
    repo.edit("- Unchanged: `src/tokens.py`\n", "")
    lead, *terms, _ = (" ".join(line.split()) for line in repo.run("approve").splitlines())
    assert lead.startswith("Since your last approval") and lead.endswith("The terms differ:")
    assert sorted(terms) == [
        "+ 2. $ true",
        "Missing No file is protected.",
        "Protected - src/tokens.py",
        "Steps - 2. $ grep -q limiter src/app.py",
    ]


@posix
@pytest.mark.parametrize(("flags", "typed", "code"), [([], b"n\n", 1), ([], b"y\n", 0), (["--yes"], b"n\n", 0)])
def test_on_a_terminal_approve_asks_after_the_terms(repo, flags, typed, code):
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        keys.write(typed)
        command = [WORKDOC, "approve", PLAN, *flags]
        done = subprocess.run(command, cwd=repo.root, stdin=stdin, capture_output=True, text=True, timeout=60)
    terms, question, _ = done.stdout.partition("Approve?")
    assert (done.returncode, "src/tokens.py" in terms, bool(question)) == (code, True, not flags)
    assert ("## Approval" in repo.text) == (code == 0)


def test_no_approval_while_a_fork_is_unsettled(repo):
    repo.write(PLAN, fork(1, "B"))
    assert "fork 1 is not settled" in repo.run("approve", code=1)
    assert repo.text == fork(1, "B")
