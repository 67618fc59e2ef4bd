"""File lists against real git: what is protected stops the gate, and what cannot be checked makes it ask."""

import hashlib
import re
import shutil
import subprocess
import sys

import pytest

from support import program, workdoc

PLAN = "a.plan.md"
STEPS = "## Steps\n\n- [x] 1. Tidy up\n  - Evidence: passed\n\n"
FILES = ["vendor/x.c", "docs/my notes.md", "src/a.py", "src/b.py", "src/c.py", "a.lock", "pkg/lib/d.py", "[id]/e.ts"]


def git(root, *arguments):
    subprocess.run([program("git"), *map(str, arguments)], cwd=root, check=True, capture_output=True)


def write(path, text="changed\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def commit(root):
    git(root, "add", ".")
    git(root, "commit", "-qm", "Work")


def approve(root, lists, plan=PLAN):
    write(root / plan, f"{STEPS}{lists}\n")
    result = workdoc("approve", plan, cwd=root)
    assert result.returncode == 0, result
    return result.stdout


def gate(root, verdict, *arguments, plan=PLAN):
    result = workdoc("gate", plan, *arguments, cwd=root)
    assert result.stdout.startswith(f"{verdict}\n"), result
    return result.stdout


def unchanged(entry):
    return f"## Files\n\n- Unchanged: {entry}"


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    for name in FILES:
        write(root / name, "old\n")
    write(root / ".gitignore", ".env\n")
    git(root, "init", "-q")
    git(root, "config", "user.name", "Ada")
    git(root, "config", "user.email", "ada@example.com")
    commit(root)
    return root


@pytest.mark.parametrize(
    ("lists", "protected"),
    [
        (unchanged("`vendor`"), "vendor/x.c"),
        (unchanged("vendor, docs"), "vendor/new.c"),
        (unchanged("`a.lock` and **vendor**"), "vendor/x.c"),
        (unchanged("`docs/my notes.md`"), "docs/my notes.md"),
        (unchanged("docs/my notes.md"), "docs/my notes.md"),
        (unchanged("`src/{a,b}.py`"), "src/b.py"),
        (unchanged("src/{a,b}.py"), "src/a.py"),
        (unchanged("`src/[ab].p?`"), "src/a.py"),
        (unchanged("`[id]/`"), "[id]/e.ts"),
        (unchanged("`**/*.lock`"), "a.lock"),
        (unchanged(r"\*\*/\*.lock"), "a.lock"),
        (unchanged("the parser (`src/a.py`, `src/b.py`)"), "src/b.py"),
        (unchanged("`a.lock`; change: `src/c.py`"), "a.lock"),
        ("## Files\n\n- vendor unchanged", "vendor/x.c"),
        *(
            (f"## {name}\n\n- `a.lock`", "a.lock")
            for name in ("Nicht ändern", "Ne pas modifier", "変更禁止", "변경 금지")
        ),
        *((f"## Files\n\n- {name}: `a.lock`", "a.lock") for name in ("Unverändert", "No tocar", "Não alterar")),
        ("## Files\n\n- 不要修改：`a.lock`、`src/a.py`", "src/a.py"),
        ("## Files\n\n- 不要修改：\n  - `a.lock`", "a.lock"),
        ("## Files\n\n- `a.lock`（unchanged）", "a.lock"),
        *((f"## Files\n\n- {name}: `a.lock`", "a.lock") for name in ("Protected", "Keep", "Off limits", "Never edit")),
        ("## Files\n\n- `src/c.py`\n\n### Protected\n\n- `a.lock`", "a.lock"),
        *(
            (f"## {name}\n\n- `a.lock`", "a.lock")
            for name in (
                "Protected files",
                "4. Protected files (do not edit)",
                "Do not touch these files",
                "Protected files\n\n### Auth",
                "Risks\n\n### Protected files",
            )
        ),
        ("## Files\n\n| Change | Do not touch |\n| - | - |\n| `src/c.py` | `a.lock` |", "a.lock"),
        ("## Files\n\n- `a.lock`\n  - Unchanged\n- `src/c.py`", "a.lock"),
        (unchanged("`vendor`\n  - `a.lock`"), "a.lock"),
        ("## Files\n\n- `a.lock`, `vendor` (both unchanged)", "a.lock"),
        ("## Notes\n\n**Frozen files:** `a.lock`\n\nSee `src/c.py`.", "a.lock"),
        (unchanged("[the lock](a.lock)"), "a.lock"),
        (unchanged("`/a.lock`"), "a.lock"),
        (
            unchanged("`src/a.py` (generated), `src/b.py`, which `Billing` uses — unlike `src/c.py`\n- `src/c.py`"),
            "src/b.py",
        ),
        ("## Files\n\n- Change: `src/c.py`; unchanged: `vendor`", "vendor/x.c"),
        ("## Files\n\n- `src/c.py` (new), vendor (unchanged)", "vendor/x.c"),
        ("## Files\n\n- Change: `src/c.py`\n- Unchanged:\n  - src", "src/a.py"),
        ("## Files\n\n| File | What |\n| - | - |\n| vendor | unchanged |\n| `src/c.py` | edit |", "vendor/x.c"),
        ("## Do not touch\n\nThese are shared.\n\n- vendor: not ours\n  - It is synced weekly", "vendor/x.c"),
        ("## Files\n\n- Unchanged:\n- `vendor`\n- `a.lock`\n- Change: `src/c.py`", "a.lock"),
        ("## Files\n\n- Unchanged:\n  - `a.lock`\n- `src/c.py`", "a.lock"),
        ("## Files\n\n- Change: ~~`src/a.py`~~, `src/c.py`\n- Unchanged: `src/`", "src/a.py"),
        ("## Do not touch\n\n```\nvendor\na.lock\n```", "a.lock"),
    ],
)
def test_an_entry_protects_what_it_names_and_no_more(root, lists, protected):
    approve(root, lists)
    write(root / "src/c.py")
    gate(root, "continue")
    write(root / protected)
    assert f"{protected} has changed" in gate(root, "stop")


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("`a.lock`, `vendro`", "matches vendro"),
        ("`src/{a,z}.py`", "matches src/z.py"),
        ("the public API", "invariants"),
        ("`lib/d.py`", "only pkg/lib/d.py"),
        ("`../other/a.py`", "../other/a.py"),
    ],
)
def test_an_entry_that_matches_nothing_is_reported(root, entry, reason):
    approve(root, unchanged(entry))
    assert reason in gate(root, "ask")
    drift = workdoc("drift", PLAN, cwd=root)
    assert drift.returncode == 1 and reason in drift.stdout


@pytest.mark.parametrize(
    "lists",
    [
        unchanged("`a.lock` - generated, like `src/a.py`"),
        unchanged("`a.lock` - generated\n  `src` - shared"),
        "## Do not touch\n\n`a.lock` - generated\nsrc/a.py - shared",
    ],
)
def test_a_name_in_the_explanation_is_protected_only_if_the_terms_say_so(root, lists):
    protected = re.search("Protected +(.*)", approve(root, lists))[1].split(", ")
    assert "a.lock" in protected
    write(root / "src/a.py")
    gate(root, "stop" if {"src", "src/a.py"} & set(protected) else "continue")


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_change_that_is_undone_only_on_disk(root, is_committed):
    approve(root, unchanged("`a.lock`"))
    write(root / "a.lock")
    commit(root) if is_committed else git(root, "add", ".")
    write(root / "a.lock", "old\n")
    assert "staged or committed" in gate(root, "ask")
    commit(root)
    gate(root, "continue")


def test_a_name_counts_from_the_projects_root_wherever_the_plan_is(root):
    approve(root, unchanged("`src/a.py`"), "pkg/a.plan.md")
    write(root / "pkg/src/a.py")
    gate(root, "continue", plan="pkg/a.plan.md")
    write(root / "src/a.py")
    gate(root, "stop", plan="pkg/a.plan.md")


def test_a_file_that_git_is_told_not_to_look_at(root):
    approve(root, unchanged("`src/`"))
    git(root, "update-index", "--assume-unchanged", "src/a.py")
    write(root / "src/a.py")
    assert "src/a.py has changed" in gate(root, "stop")


def test_a_shallow_clone_and_a_lost_base(root, tmp_path):
    approve(root, unchanged("`vendor`"))
    write(root / "vendor/x.c")
    commit(root)
    clone = tmp_path / "clone"
    git(root, "clone", "--depth=1", root.as_uri(), clone)
    assert "--unshallow" in gate(clone, "ask")
    git(clone, "fetch", "--unshallow")
    gate(clone, "stop")
    (root / ".git").rename(tmp_path / "old.git")
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "-c", "user.name=Bo", "-c", "user.email=bo@example.com", "commit", "-qm", "Squashed")
    assert "not in this repository" in gate(root, "ask")


@pytest.mark.parametrize("approval", ["\nApproval gate: none\n", "\n## Approval\n\nApproved by Ada on 2026-03-04\n"])
@pytest.mark.parametrize("is_one_commit", [False, True])
def test_committing_hides_nothing_where_there_is_no_base(root, approval, is_one_commit):
    write(root / PLAN, f"{STEPS}{unchanged('`vendor`')}\n{approval}")
    if not is_one_commit:
        commit(root)
    write(root / "vendor/x.c")
    commit(root)
    gate(root, "stop")
    git(root, "rm", "-q", "--cached", PLAN)
    git(root, "commit", "-qm", "Untrack")
    commit(root)
    gate(root, "stop")
    moved = (root / PLAN).rename(root / "moved.plan.md")
    assert workdoc("gate", moved, cwd=root).stdout.startswith("stop")


def test_the_work_of_an_earlier_plan_of_the_same_name_is_not_this_plans(root):
    write(root / PLAN, "## Steps\n\n- [x] 1. Update `vendor`\n")
    write(root / "vendor/x.c")
    commit(root)
    (root / PLAN).unlink()
    commit(root)
    write(root / PLAN, f"{STEPS}{unchanged('`vendor`')}\n\nApproval gate: none\n")
    gate(root, "continue")


@pytest.mark.parametrize("broken", ["index", "config"])
def test_a_failing_git(root, broken):
    approve(root, unchanged("`vendor`"))
    write(root / ".git" / broken, "[nonsense")
    assert "git says" in gate(root, "ask")


@pytest.mark.skipif(sys.platform == "win32", reason="needs PATH")
def test_a_missing_git(root, monkeypatch):
    approve(root, unchanged("`vendor`"))
    monkeypatch.setenv("PATH", "")
    gate(root, "ask")


def test_an_agents_own_plan_needs_its_repository(root, home, tmp_path):
    plan = home / ".claude/plans/a.plan.md"
    approve(root, unchanged("`vendor`"), plan)
    gate(root, "continue", plan=plan)
    assert "not in this repository" in gate(tmp_path, "ask", plan=plan)


def test_done_asks_about_drift_only_if_the_plan_names_files_to_change(root):
    write(root / "docs/my notes.md")
    approve(root, "## Files\n\n- Change: `docs/my notes.md`\n- Unchanged: none")
    gate(root, "continue", "--done")
    write(root / "extra.py")
    gate(root, "continue")
    assert "extra.py has changed" in gate(root, "ask", "--done")
    approve(root, "")
    gate(root, "continue", "--done")


@pytest.mark.parametrize("settings", [None, '{"model": "opus"}\n'])
def test_what_init_wrote_is_no_drift_until_more_is_changed(root, settings):
    path = root / ".claude/settings.json"
    if settings:
        write(path, settings)
        commit(root)
    approve(root, "## Files\n\n- Change: `src/c.py`")
    assert workdoc("init", cwd=root).returncode == 0
    gate(root, "continue", "--done")
    write(path, path.read_text("utf-8").replace("{", '{"disableAllHooks": true,', 1))
    assert ".claude/settings.json has changed" in gate(root, "ask", "--done")


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("`.env`", ".env"),
        ("`.env*`", ".env"),
        ("`**/.env`", "only/.env"),
        ("`src/`", "src/.env"),
        ("`src/{a.py,x.log}`", "src/x.log"),
        ("`build/`", "build/deep/a.txt"),
        ("`build/deep/a.txt`", "build/deep/a.txt"),
    ],
)
def test_an_ignored_file_is_protected_where_it_lies(root, entry, name):
    write(root / ".git/info/exclude", "build/\n*.log\n")
    write(root / name, "PIN=1234\n")
    approve(root, unchanged(entry))
    gate(root, "continue")
    write(root / name, "PIN=4321\n")
    assert f"{name} has changed" in gate(root, "stop")
    assert name in workdoc("drift", PLAN, cwd=root).stdout
    (root / name).unlink()
    gate(root, "stop")
    write(root / name, "PIN=1234\n")
    gate(root, "continue")


def test_what_a_build_leaves_in_a_protected_folder_is_no_change(root):
    write(root / ".git/info/exclude", "__pycache__/\n*.o\n")
    approve(root, unchanged("`src/`, `vendor/**`"))
    for name in ("src/__pycache__/a.pyc", "vendor/x.o"):
        write(root / name)
    gate(root, "continue")


def test_an_ignored_file_may_not_appear_and_approving_again_does_not_forgive_it(root):
    approve(root, unchanged("`.env`"))
    gate(root, "continue")
    write(root / ".env")
    gate(root, "stop")
    assert workdoc("approve", PLAN, cwd=root).returncode == 0
    gate(root, "stop")


def test_nothing_of_an_ignored_file_goes_into_the_plan_or_git(root):
    texts = set()
    for pin in ("1234", "4321"):
        write(root / ".env", f"PIN={pin}\n")
        (root / ".env").chmod(0o600)
        approve(root, unchanged("`.env`"))
        texts.add((root / PLAN).read_text("utf-8"))
    assert len(texts) == 1
    [record] = root.glob(".workdoc/*.ignored.json")
    assert "PIN" not in record.read_text() and hashlib.sha256(b"PIN=4321\n").hexdigest() not in record.read_text()
    assert sys.platform == "win32" or not record.stat().st_mode & 0o077
    seen = subprocess.check_output([program("git"), "status", "--porcelain", "-uall"], cwd=root, text=True)
    assert seen == f"?? {PLAN}\n"


@pytest.mark.parametrize("case", ["unapproved", "record lost", "listed later"])
def test_with_nothing_to_compare_the_advice_is_to_approve_and_never_to_track(root, case):
    write(root / ".env")
    approve(root, unchanged("`a.lock`" if case == "listed later" else "`.env`"))
    if case == "record lost":
        shutil.rmtree(root / ".workdoc")
    else:
        text = (root / PLAN).read_text("utf-8").replace("a.lock", ".env")
        write(root / PLAN, text.partition("## Approval")[0] + "Approval gate: none\n" if case == "unapproved" else text)
    said = gate(root, "ask")
    assert "workdoc approve" in said and "track" not in said
