"""Times commands in a project of 50,000 files and 300 old plans, beside the same commands in a tiny one."""

import json
import re
import subprocess
import time
from itertools import count
from statistics import median

from bench.documents import long_plan, ordinary_page, workdoc
from bench.tables import row, table
from support import WORKDOC, claude_session
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.edits.records import record_acceptance
from workdoc_grammar.plan import parse
from workdoc_grammar.work.acceptance import Acceptance

PLAN = """# Job

## Files

- Unchanged: `src/p0/d0/m1.py`

## Steps

- [ ] 1. Edit `src/p0/d0/m0.py`: count
  - Verify: `true`
"""
_DAY = 86400


def source_name(number):
    return f"src/p{number // 1000}/d{number // 20 % 50}/m{number}.py"


def old_plan(number, names):
    """A tenth are long plans of another tool's. The rest are workdocs whose work was accepted."""
    if number % 10 == 9:
        return f"docs/superpowers/plans/{number}.md", long_plan(number)
    forks = re.split("(?m)^(?=### )", workdoc(18, number))
    steps = "".join(f"- [x] {place}. Edit `{name}`: keep its state\n" for place, name in enumerate(names, 1))
    plan = parse("".join(forks[::3]) + f"## Steps\n\n{steps}")
    plan = record_verdict(plan, "approved", Signature("Ada", "2025-01-01", None))
    return f"plans/{number}.workdoc.md", record_acceptance(plan, Acceptance("Ada", "2025-01-02", "", "0" * 12)).text


def make_project(root, files, plans):
    """Each plan has a commit of its own, with five files. A fiftieth of the other files are Markdown."""
    stream, began = [], int(time.time()) - (plans + 30) * _DAY

    def commit(day, texts):
        stream.append(f"commit refs/heads/main\ncommitter Ada <a@example.com> {began + day * _DAY} +0000\ndata 0\n")
        stream.extend(f"M 100644 inline {name}\ndata {len(text.encode())}\n{text}\n" for name, text in texts.items())

    pages = {f"docs/d{number % 50}/p{number}.md": ordinary_page(number) for number in range(files // 50)}
    code = {source_name(number): f"value = {number}\n" for number in range(files - len(pages))}
    commit(0, code | pages | {".gitignore": "*.pyc\nbuild/\n"})
    for number in range(plans):
        names = [source_name(10 + (number * 131 + each) % (len(code) - 10)) for each in range(5)]
        commit(number + 1, dict([old_plan(number, names)]) | dict.fromkeys(names, f"value = -{number}\n"))
    root.mkdir()
    for line in ("init -q -b main", "config user.name Ada", "config user.email a@example.com"):
        subprocess.run(["git", *line.split()], cwd=root, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(stream).encode(), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)
    time.sleep(1)  # Git reads again each file that is as new as its index.
    subprocess.run(["git", "update-index", "-q", "--really-refresh"], cwd=root, check=True)
    (root / "job.workdoc.md").write_text(PLAN)
    for command in ("approve", "next"):
        run(root, [WORKDOC, command, "job.workdoc.md"])
    for number in range(3):  # The work so far.
        (root / source_name(0)).write_text(f"draft = {number}\n")
        subprocess.run(["git", "commit", "-qam", "Count"], cwd=root, check=True)
    return root


def run(root, command, event=None):
    """The time in ms, and what was printed."""
    given = json.dumps({**claude_session(root.name), "cwd": str(root), **event} if event else {}).encode()
    started = time.perf_counter()
    done = subprocess.run(command, cwd=root, input=given, capture_output=True)
    assert not done.returncode, done
    return (time.perf_counter() - started) * 1000, done.stdout.decode()


def tool_call(name, **given):
    return {"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": given}


def long_history(root):
    projects = [make_project(root / "tiny", 20, 1), make_project(root / "large", 50_000, 300)]
    for each in projects:
        (each / ".workdoc/index.sqlite").unlink(missing_ok=True)
    first_runs = [run(each, [WORKDOC, "why", source_name(10)])[0] for each in projects]
    hook, edits = [WORKDOC, "hook"], count()

    def edit(project):
        (project / source_name(0)).write_text(f"value = {next(edits)}\n")

    def timed(label, command, event=None, *, says="", before=lambda _: None):
        samples = []
        for _ in range(7):
            for each in projects:
                before(each)
            runs = [run(each, command, event) for each in projects]
            assert all(says in said for _, said in runs), runs
            samples.append([*(ms for ms, _ in runs), run(projects[1], ["git", "status", "--short"])[0]])
        tiny, large, status = map(median, zip(*samples, strict=True))
        row(label, tiny, large, status, large / (tiny + status))

    table("With a warm index", "Tiny, ms", "Large, ms", "`git status`, ms", "× tiny and `git status`")
    timed("`status`", [WORKDOC, "status"], says="Job")
    timed("The hook that starts a conversation", hook, {"hook_event_name": "SessionStart"}, says="job.workdoc.md")
    for each in projects:
        run(each, hook, tool_call("Bash", command="workdoc gate job.workdoc.md"))
    timed("The guard, with a protected file", hook, tool_call("Edit", file_path=source_name(0)), before=edit)
    for each in projects:
        run(each, [WORKDOC, "next", "job.workdoc.md"])
    timed("`verify`, after an edit", [WORKDOC, "verify", "job.workdoc.md", "--yes"], says="passed", before=edit)
    timed("`gate --done`", [WORKDOC, "gate", "job.workdoc.md", "--done"], says="continue")
    timed("`why` for a file", [WORKDOC, "why", source_name(10)], says="plans/0.workdoc.md")
    timed("`why` for a line", [WORKDOC, "why", f"{source_name(10)}:1"], says="plans/0.workdoc.md")
    timed("`why` for words", [WORKDOC, "why", "where to keep the state"], says=".workdoc.md")
    table("With no index", "Tiny, ms", "Large, ms")
    row("`why`", *first_runs)
