"""Evidence is about this code: the real command, real git and the real formatters."""

import re
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from support import WORKDOC, sh, workdoc
from support.formatting import FORMATTERS, formatted
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.proof import proof_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

PLAN = "a.workdoc.md"
HEAD = "Approval gate: none\n\n## Steps\n\n"
OLD_RUN = "passed, `true`, 2026-05-11 09:30 UTC, at 41d07be"


class Folder:
    def __init__(self, root):
        self.root = root

    def sh(self, script):
        sh(self.root, script)

    @property
    def text(self):
        return (self.root / PLAN).read_text("utf-8")

    def write(self, text):
        (self.root / PLAN).write_text(text, "utf-8")

    def plan(self, *steps):
        """Done steps, each given as the lines below it."""
        below = ["".join(f"  - {line}\n" for line in lines.split("\n")) for lines in steps]
        self.write(HEAD + "".join(f"- [x] {n}. Part {n}\n{lines}" for n, lines in enumerate(below, 1)))

    def run(self, command, *arguments, code=0):
        result = workdoc(command, PLAN, *arguments, cwd=self.root)
        assert result.returncode == code, result
        return result.stdout + result.stderr

    def verify(self, *arguments, code=0):
        """The commands that ran."""
        return re.findall(r"\$ (.*)", self.run("verify", "--yes", *arguments, code=code))

    def report(self, text, *flags):
        return self.run("step", 1, "done", "--evidence", text, *flags)

    def is_done(self):
        self.run("gate", "--done")

    def asks(self):
        return self.run("gate", "--done", code=1)


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "repo").mkdir()
    folder = Folder(tmp_path / "repo")
    folder.sh("git init -q; echo 1 >app.py; echo '*.log' >.gitignore; git add .; git commit -qm Start")
    folder.plan("Verify: `true`")
    return folder


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (":", "echo 2 >app.py"),
        (":", "echo 2 >app.py; git commit -qam More"),
        (":", "rm app.py"),
        (":", "git mv app.py main.py"),
        (":", "chmod +x app.py"),
        (":", "echo Hello >README.md"),
        ("echo 2 >app.py", "git stash -q"),
        ("echo 1 >'naïve \"x\".py'", "echo 2 >'naïve \"x\".py'"),
        ("ln -s nowhere link", "ln -sf app.py link"),
        ("git update-index --assume-unchanged app.py", "echo 2 >app.py"),
        ("git update-index --skip-worktree app.py", "echo 2 >app.py"),
        ("git init -q lib; echo 1 >lib/a", "echo 2 >lib/a"),
        ("git init -q lib; (cd lib; echo 1 >a; git add a; git commit -qm A); git add lib", "echo 2 >lib/a"),
        ("rm -rf .git", "echo 2 >app.py"),
    ],
)
def test_a_change_to_the_code_outdates_a_command(repo, before, change):
    repo.sh(before)
    repo.verify()
    repo.sh(change)
    assert f"out of date: the code has changed. Run `workdoc verify {PLAN} --stale`" in repo.asks()
    assert repo.verify("--stale") == ["true"]
    repo.is_done()


@pytest.mark.parametrize(
    "change",
    [
        "git add .; git commit -qm Work",
        "echo 3 >app.py; echo 2 >app.py",
        "echo x >out.log; mkdir -p .workdoc; echo x >.workdoc/x",
        "echo '# Other' >b.workdoc.md; mkdir plans; echo '- [ ] Do' >plans/c.md",
        "rm -rf .git",
    ],
)
def test_what_is_no_change_to_the_code_outdates_nothing(repo, change):
    repo.sh("echo 2 >app.py; echo 1 >new.sh; chmod +x new.sh; ln -s app.py link")
    repo.verify()
    repo.sh(change)
    repo.is_done()
    assert repo.verify("--stale") == []


def test_a_clone_has_the_same_code_even_with_other_line_ends(repo):
    repo.sh("echo 2 >app.py; echo 1 >new.py")
    repo.verify()
    repo.sh("git add .; git commit -qm Work; git clone -q -c core.autocrlf=true . ../clone; touch ../clone/*.py")
    Folder(repo.root.parent / "clone").is_done()


@pytest.mark.parametrize("setting", [":", "git update-index --split-index --untracked-cache"])
def test_nothing_in_git_is_written(repo, setting):
    def stored():
        paths = [repo.root / ".git", *(repo.root / ".git").rglob("*")]
        # Git touches a shared index whenever it reads one.
        times = {path: path.stat().st_mtime_ns for path in paths if not path.name.startswith("sharedindex.")}
        return times, {path: path.read_bytes() for path in paths if path.is_file()}

    repo.write("## Files\n\n- Unchanged: `.gitignore`\n\n## Steps\n\n- [ ] 1. Edit `app.py`\n  - Verify: `true`\n")
    repo.sh(f"{setting}; echo 1 >new.py; touch .gitignore; find .git -exec touch -t 202001010000 {{}} +")
    before = stored()
    repo.run("approve")
    repo.sh("echo 2 >app.py")
    repo.run("gate")
    repo.run("step", 1, "done")
    repo.verify()
    repo.is_done()
    assert stored() == before


def test_a_failing_git_gives_ask_and_vouches_for_nothing(repo):
    repo.verify()
    repo.sh("echo broken >.git/index")
    assert "git says" in repo.asks()
    repo.verify()
    assert "git says" in repo.asks()
    repo.sh("rm .git/index; git reset -q")
    assert "could not be read" in repo.asks()


def test_a_changed_command_has_not_run(repo):
    repo.plan("Verify: `echo a b`\nVerify: `true`")
    repo.verify()
    repo.write(repo.text.replace("Verify: `echo a b`", "Verify: `echo a  b`"))
    assert "Step 1 lacks passing evidence" in repo.asks()
    assert repo.verify("--stale") == ["echo a  b"]
    repo.is_done()


def test_checks_that_add_files_do_not_outdate_each_other(repo):
    repo.plan("Verify: `echo 1 >one`", "Verify: `echo 2 >two`")
    for _ in range(2):
        repo.verify()
        repo.is_done()


def test_a_check_that_rewrites_a_file_outdates_those_before_it(repo):
    repo.plan("Verify: `echo 1 >out`", "Verify: `echo 2 >out`")
    repo.verify()
    assert re.findall(r"Step (\d)'s evidence .* is out of date", repo.asks()) == ["1"]


def test_until_the_end_code_may_change_and_pending_steps_are_not_stale(repo):
    repo.verify()
    repo.write(repo.text + "- [ ] 2. Later\n  - Verify: `false`\n")
    repo.sh("echo 2 >app.py")
    assert "step 2" in repo.run("gate")
    assert repo.verify("--stale") == ["true"]


def test_a_run_of_an_earlier_release_is_out_of_date_and_a_check_by_hand_never_is(repo):
    repo.plan("Verify: by eye", f"Verify: `true`\nEvidence: {OLD_RUN}")
    repo.report("looked", "--passed")
    repo.sh("echo 2 >app.py")
    assert "an earlier release recorded it" in repo.asks()
    assert repo.verify("--stale") == ["true"]
    repo.is_done()


def test_each_kind_of_check_needs_its_own_evidence(repo):
    repo.plan("Verify: `true`", "Verify: `true`\nVerify: by eye")
    repo.report("it works", "--passed")
    assert "Step 1 lacks" in repo.asks()
    repo.verify()
    assert re.findall(r"Step \d", repo.asks()) == ["Step 2"]


def test_only_a_passing_run_clears_a_failed_command(repo):
    repo.plan("Verify: `true`\nVerify: `test -f new.py`")
    repo.verify(code=1)
    repo.report("it works", "--passed")
    assert "lacks passing evidence" in repo.asks()
    repo.sh("touch new.py")
    repo.verify("--stale")
    repo.is_done()


def test_a_command_that_passes_does_not_hide_another_that_keeps_failing(repo):
    repo.plan("Verify: `true`\nVerify: `false`")
    for _ in range(3):
        repo.verify(code=1)
    assert "failed 3 times" in repo.run("gate", code=3)


def test_a_failed_command_that_was_replaced_is_cleared_by_the_new_one(repo):
    repo.plan("Verify: `false`")
    repo.verify(code=1)
    repo.write(repo.text.replace("Verify: `false`", "Verify: `true`"))
    repo.asks()
    repo.verify("--stale")
    repo.is_done()


def test_only_passed_clears_a_failed_check_in_prose(repo):
    repo.plan("Verify: `true`\nVerify: by eye")
    repo.report("the page is blank", "--failed")
    notes = ("will verify later", OLD_RUN, "passed it on to Bo")
    repo.write(repo.text + "".join(f"  - Evidence: {words}\n" for words in notes))
    repo.verify()
    repo.asks()
    repo.report("the 3 errors are no more", "--passed")
    repo.is_done()


def test_a_done_step_whose_check_failed_is_next_again(repo):
    repo.plan("Verify: `false`")
    repo.write(repo.text + "- [ ] 2. Later\n")
    repo.verify(code=1)
    work = parse(repo.text).work
    assert [work.next_step] == work.disproved_before(work.steps[1]) == work.steps[:1]
    assert "step 2" not in workdoc("gate", PLAN, cwd=repo.root).stdout


@pytest.mark.parametrize("flags", [["--evidence", "it works"], ["--evidence", "x", "--passed", "--failed"]])
def test_words_need_one_outcome(repo, flags):
    before = repo.text
    repo.run("step", 1, "done", *flags, code=2)
    assert repo.text == before


def test_formatters_change_nothing_that_evidence_says(repo, tmp_path):
    def reading(text):
        plan = parse(text)
        steps = plan.work.steps
        return [([v.command for v in s.verifies], [e.record for e in s.evidence], proof_of(plan, s)) for s in steps]

    repo.plan("Verify: by eye", "Verify: `echo a_b '*'  and so on and on`")
    inline = "".join(f"- [x] {n}. Part {'x' * n * 8} verify: `test -f app.py`\n" for n in range(3, 8))
    repo.write(repo.text + inline)
    repo.verify()
    repo.report(" ".join(f"{'x' * n} a_b * run: it, risks: few, Error: none" for n in range(1, 25)), "--passed")
    repo.is_done()
    for name in FORMATTERS:
        (after,) = formatted(name, [repo.text], tmp_path)
        assert reading(after) == reading(repo.text), after


def test_a_full_stop_leaves_a_command_a_command(repo):
    repo.plan("Verify: `true`.")
    assert repo.verify() == ["true"]
    repo.is_done()
    repo.sh("echo 2 >app.py")
    assert "out of date" in repo.asks()


@pytest.mark.parametrize(("words", "flag", "code"), [("it fails with 401", "--passed", 0), ("passed", "--failed", 1)])
def test_the_flag_says_how_a_check_went_whatever_the_words(repo, words, flag, code):
    repo.plan("Verify: a stranger is turned away")
    repo.report(words, flag)
    repo.run("gate", "--done", code=code)


def test_a_file_that_a_done_step_deletes_must_be_gone(repo):
    repo.write("## Files\n\n- Change: `app.py`\n\n## Steps\n\n- [ ] 1. Delete `app.py`\n")
    repo.run("approve")
    repo.run("step", 1, "done", "--passed")
    repo.sh("echo 9 >app.py")
    assert "app.py is still there" in repo.asks()
    repo.sh("rm app.py")
    repo.is_done()


def test_so_must_one_whose_step_was_ticked_before_the_approval(repo):
    repo.write("## Files\n\n- Change: `app.py`\n\n## Steps\n\n- [x] 1. Delete `app.py`\n")
    repo.run("approve")
    assert "app.py is still there" in repo.asks()


def test_work_is_not_done_in_the_middle_of_a_merge(repo):
    repo.sh("git checkout -qb side; echo 2 >app.py; git commit -qam A; git checkout -q -; echo 3 >app.py")
    repo.sh("git commit -qam B; ! git merge -q side")
    repo.verify()
    assert "merge conflict in app.py" in repo.asks()


@pytest.mark.parametrize(
    ("command", "commits"), [("rebase", "side"), ("cherry-pick", "..side"), ("cherry-pick", "side")]
)
def test_work_is_not_done_while_git_has_commits_to_apply(repo, command, commits):
    repo.sh(
        "git checkout -qb side; for n in 1a 2a; do echo $n >app.py; git commit -qm A app.py; done; git checkout -q -"
    )
    repo.sh(f"echo 3 >app.py; git commit -qam B; ! git {command} {commits} && echo 4 >app.py && git add app.py")
    repo.verify()
    assert "commits still to apply" in repo.asks()
    repo.sh(f"git {command} --quit")
    repo.is_done()


def test_runs_do_not_pile_up_but_are_counted_and_logged(repo):
    repo.plan("Verify: `echo try >>n.log; echo try $(grep -c . n.log); test -f ok.log`")
    for outcome, code in (("failed", 0), ("failed 2 times", 0), ("failed 3 times", 3)):
        repo.verify(code=1)
        assert re.findall(r"Evidence: ([\w ]+),", repo.text) == [outcome]
        said = repo.run("gate", code=code)
    assert "Step 1 failed 3 times in a row" in said
    repo.sh("touch ok.log")
    repo.verify()
    assert re.findall(r"Evidence: ([\w ]+),", repo.text) == ["passed"]
    repo.is_done()
    logged = re.findall(r"\| try (\d)\n +(\w+)", repo.run("verify", "--log"))
    assert logged == [("1", "failed"), ("2", "failed"), ("3", "failed"), ("4", "passed")]
    repo.sh("rm ok.log")
    repo.verify(code=1)
    assert re.findall(r"Evidence: ([\w ]+),", repo.text) == ["failed"]


HOLDER = """
import pathlib, time, filelock
with filelock.FileLock("../lock"):
    pathlib.Path("../ready").touch()
    time.sleep(60)
"""


def test_killing_verify_ends_its_check_and_records_nothing(repo, tmp_path):
    (tmp_path / "holder.py").write_text(HOLDER)
    repo.plan(f"Verify: `'{sys.executable}' ../holder.py & wait`")
    before, deadline = repo.text, time.monotonic() + 60
    with subprocess.Popen([WORKDOC, "verify", PLAN, "--yes"], cwd=repo.root, stdout=subprocess.DEVNULL) as verify:
        while not (tmp_path / "ready").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        verify.kill()
    assert (tmp_path / "ready").exists()
    with FileLock(tmp_path / "lock", timeout=15):
        assert repo.text == before
