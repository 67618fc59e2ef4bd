"""`workdoc step` and `verify`."""

import os
import re
import subprocess

from support import WORKDOC, workdoc
from support.rate_limit import PLAN, TWO, posix, steps


def test_step(repo):
    repo.write(PLAN, TWO.replace("One\n", "One\n  - Verify: by eye\n"))
    for state, mark in {"in_progress": "/", "skipped": "-", "In-Progress": "/", "pending": " ", "Done": "x"}.items():
        said = repo.run("step", 1, state)
        assert f"- [{mark}] 1. One\n" in repo.text
    assert "done --evidence TEXT --passed" in said
    assert repo.run("step", 1, "done", "--evidence", "looked", "--passed") == "Step 1 is done.\n"
    assert re.search(r"by eye\n  - Evidence: passed by hand \(check \w{6}\): looked\n- \[ \] 2\.", repo.text)
    assert "behind a gate" in repo.run("step", 2, "in_progress")


def verifying(*commands):
    return steps("".join(f"- [ ] {n}. Check {n}\n  - Verify: `{command}`\n" for n, command in enumerate(commands, 1)))


@posix
def test_verify_asks_on_a_terminal_and_runs_in_the_root(repo):
    repo.write("src/a.plan.md", verifying("touch declined", "touch accepted"))
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        keys.write(b"\ny\n")
        command = [WORKDOC, "verify", "a.plan.md"]
        said = subprocess.check_output(command, cwd=repo.root / "src", stdin=stdin, text=True, timeout=60)
    assert re.search(r"\$ touch declined\nRun it in .*not run\n.*\$ touch accepted\nRun it in .*passed", said, re.S)
    assert [(repo.root / name).exists() for name in ("declined", "accepted")] == [False, True]
    assert (repo.root / "src/a.plan.md").read_text().count("Evidence:") == 1


def test_nothing_runs_without_a_terminal_or_yes(repo):
    repo.write(PLAN, verifying("touch ran"))
    result = workdoc("verify", PLAN, cwd=repo.root, stdin="y\n")
    assert (result.returncode, "$ touch ran" in result.stdout, "--yes" in result.stderr) == (2, True, True)
    for command in ("check", "show", "gate", "drift", "approve"):
        repo.run(command)
    repo.edit("`touch ran`", "`touch ran` and look")
    assert "nothing to run" in repo.run("verify", "--yes")
    assert not (repo.root / "ran").exists()


@posix
def test_a_timeout_is_a_failure_that_keeps_the_output(repo):
    repo.write(PLAN, verifying("echo started; sleep 60"))
    assert "| started\n  timed out after 1 s" in repo.run("verify", "--yes", "--timeout", 1, code=1)
    assert "Evidence: failed" in repo.text


@posix
def test_a_failure_shows_the_end_of_its_output_and_ends_its_step(repo):
    repo.write(PLAN, verifying("seq 100; echo bad >&2; exit 7") + "  - Verify: `true`\n")
    lines = repo.run("verify", "--yes", code=1).splitlines()
    assert lines[1:] == [*(f"  | {n}" for n in range(82, 101)), "  | bad", "  failed with status 7"]
