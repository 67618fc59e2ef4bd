"""From approval to verified work, in a real git repository."""

import json
import os
import re
import subprocess
import sys

import pytest

from support import EXAMPLES, WORKDOC, fork, program, workdoc
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.plan import parse

PLAN = "rate-limit.plan.md"
VERDICTS = {"continue": 0, "ask": 1, "stop": 3}
APPROVED = "\n## Approval\n\nApproved by Ada on 2026-03-04\n"
WAIVER = "Approval gate: none\n\n"
PASS = "  - Evidence: passed\n"
FAILURE = "  - Evidence: failed\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


class Repository:
    def __init__(self, root):
        self.root = root
        self.git("init", "-q")
        self.git("config", "user.name", "Ada")
        self.git("config", "user.email", "ada@example.com")
        self.write(PLAN, (EXAMPLES / PLAN).read_text())
        self.write("src/app.py")
        self.write("src/tokens.py")

    @property
    def text(self):
        return (self.root / PLAN).read_text()

    def git(self, *arguments):
        return subprocess.check_output([program("git"), *arguments], cwd=self.root, text=True).strip()

    def commit(self):
        self.git("add", ".")
        self.git("commit", "-qm", "Work")
        return self.git("rev-parse", "--short", "HEAD")

    def write(self, name, text="# code\n"):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, old, new):
        assert old in self.text
        self.write(PLAN, self.text.replace(old, new, 1))

    def run(self, command, *arguments, code=0):
        result = workdoc(command, PLAN, *arguments, cwd=self.root)
        assert result.returncode == code, result
        return result.stdout + result.stderr

    def gate(self, verdict, *arguments):
        first, reasons = self.run("gate", *arguments, code=VERDICTS[verdict]).split("\n", 1)
        assert first == verdict
        return reasons


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path)
    repository.commit()
    return repository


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


def steps(text):
    return f"{WAIVER}## Steps\n\n{text}"


def signed(text):
    return record_verdict(parse(text), "approved", Signature("Ada", "2026-03-04", None)).text


TWO = "## Steps\n\n- [ ] 1. One\n- [ ] 2. Two\n\nApproval gate: before step 2\n"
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


def test_each_kind_of_drift_committed_or_not(repo):
    repo.run("approve")
    repo.run("step", 2, "done")
    repo.write("src/limiter.py")
    repo.write("committed.txt")
    repo.commit()
    repo.write("new/untracked é.txt")
    (repo.root / "src/tokens.py").unlink()
    assert repo.run("drift", code=1).splitlines()[:-1] == [
        *("Changed though listed as unchanged:", "  src/tokens.py"),
        *("Changed but not planned:", "  committed.txt", "  new/untracked é.txt"),
        *("Done but not changed:", "  src/app.py"),
    ]


def test_drift_is_since_the_work_began_or_the_base(repo):
    repo.write("extra.txt")
    base = repo.commit()
    repo.run("step", 1, "in_progress")
    repo.write("src/limiter.py")
    repo.run("step", 1, "done")
    repo.commit()
    assert repo.run("drift") == f"No drift: 1 file changed since the work began (at {base}).\n"
    assert repo.run("drift", "--base", "HEAD~2", code=1).endswith("  extra.txt\n2 files changed since HEAD~2.\n")


def test_the_plan_ignored_files_and_new_timestamps_are_not_drift(repo):
    repo.write(".git/info/exclude", "local.toml\n")
    repo.write("local.toml")
    repo.write(PLAN, steps(f"- [x] 1. Create `local.toml`\n- [x] 2. Edit `{PLAN}`\n"))
    os.utime(repo.root / "src/tokens.py", (1, 1))
    assert repo.run("drift") == "No drift: 0 files changed since HEAD.\n"


def test_before_the_first_commit_the_work_begins_at_a_snapshot(tmp_path):
    repo = Repository(tmp_path)
    repo.run("approve")
    assert "Base snapshot" in repo.text
    repo.gate("continue")
    repo.write("src/tokens.py", "oops\n")
    repo.commit()
    assert "src/tokens.py has changed" in repo.gate("stop")


def test_outside_a_repository(tmp_path):
    (tmp_path / PLAN).write_text((EXAMPLES / PLAN).read_text())
    result = workdoc("drift", PLAN, cwd=tmp_path)
    assert (result.returncode, "not in a git repository" in result.stderr) == (2, True)
    assert [workdoc(command, PLAN, cwd=tmp_path).returncode for command in ("approve", "gate")] == [0, 1]
    assert "matches src/tokens.py" in workdoc("gate", PLAN, cwd=tmp_path).stdout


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
