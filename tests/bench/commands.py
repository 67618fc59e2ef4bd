"""Times commands and hooks, and how soon an agent wakes."""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from bench.documents import mixed_page, workdoc
from bench.tables import row, table
from support import WORKDOC, claude_session, fork
from support.editor import running_editor, until


def searching(root):
    """`WORKDOC_BENCH_PAGES` may name a folder of real Markdown files, whose copies are then searched too."""
    real = [each.read_text("utf-8") for each in sorted(Path(os.environ.get("WORKDOC_BENCH_PAGES", root)).glob("*.md"))]
    runs = [[WORKDOC, "status"], ["rumdl", "check", "--no-cache"], ["rumdl", "check"]]
    names = ("`status`, first run, ms", "`status`, ms", "`rumdl check --no-cache`, ms", "`rumdl check`, cached, ms")
    table("Among 1,000 ordinary files", *names)
    pages = {"Generated": mixed_page} | (
        {"Real": lambda index: f"{real[index % len(real)]}\n{index}\n"} if real else {}
    )
    for label, page in pages.items():
        for index in range(1000):
            (path := root / label / f"docs{index % 20}" / f"p{index}.md").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(page(index), "utf-8")
        subprocess.run(["git", "init", "-q"], cwd=root / label, check=True)
        time.sleep(2)  # The index does not rely on the times of a file that was just written.
        samples = [[run_time(command, root / label) for command in runs] for _ in range(6)]
        row(label, samples[0][0], *map(median, zip(*samples[1:], strict=True)))


def run_time(command, folder):
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return (time.perf_counter() - started) * 1000


def commands(root):
    path = root / "plan.workdoc.md"
    path.write_text(workdoc(50), encoding="utf-8")
    before_tool = {**claude_session("guarded"), "cwd": str(root), "hook_event_name": "PreToolUse"}
    tying = before_tool | {"tool_name": "Bash", "tool_input": {"command": f"workdoc gate {path}"}}
    event = before_tool | {"tool_name": "Edit", "tool_input": {"file_path": str(root / "a.py")}}
    said = [subprocess.check_output([WORKDOC, "hook"], input=json.dumps(each).encode()) for each in (tying, event)]
    assert b"deny" in said[1]  # The guard has read the plan, and asked the gate.
    runs = {
        'python -c "import mistune"': [sys.executable, "-c", "import mistune"],
        "workdoc check": [WORKDOC, "check", path],
        "workdoc hook": [WORKDOC, "hook"],
    }
    samples = {name: [] for name in runs}
    for _ in range(25):
        for name, command in runs.items():
            started = time.perf_counter()
            assert (
                subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, cwd=root).returncode < 2
            )
            samples[name].append((time.perf_counter() - started) * 1000)
    table("Command, on 50 forks", "ms", "× the first")
    floor = median(next(iter(samples.values())))
    for name, times in samples.items():
        row(f"`{name}`", median(times), median(times) / floor)


def agents(root):
    (root / ".workdoc").mkdir()
    subprocess.run([WORKDOC, "status"], cwd=root, capture_output=True, check=True)  # The hook looks in the index.
    edit = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(root / "a.py")}}
    event = json.dumps({**claude_session("bench"), "cwd": str(root), **edit}).encode()
    runs = {'python -c "import json"': [sys.executable, "-c", "import json"], "workdoc hook": [WORKDOC, "hook"]}
    samples = {name: [] for name in runs}
    for _ in range(50):
        for name, command in runs.items():
            started = time.perf_counter()
            subprocess.run(command, input=event, check=True, cwd=root)
            samples[name].append((time.perf_counter() - started) * 1000)
    table("With nothing to do", "ms", "× the first")
    for name, times in samples.items():
        row(f"`{name}`", median(times), median(times) / median(next(iter(samples.values()))))
    table("From an explicit save to the end of `workdoc wait`", "median ms", "worst ms")
    for name, words in (("A plain answer", "B"), ("An answer in one's own words", "B, but slower")):
        times = asyncio.run(wakes(root / f"{len(words)}.workdoc.md", words))
        row(name, median(times), max(times))


async def wakes(path, words, rounds=10):
    times = []
    async with running_editor(path.parent, options={"notifications": True}) as editor:
        buffer = editor.heed_notifications().open(path, "".join(fork(number) for number in range(1, 51)))
        for number in range(1, rounds + 1):
            waiter = await asyncio.create_subprocess_exec(WORKDOC, "wait", path, stdout=subprocess.DEVNULL)
            await until(lambda: editor.agent_of(buffer) == "waiting")
            await asyncio.sleep(1)
            buffer.answer(number, words)
            started = time.perf_counter()
            buffer.save()
            assert await waiter.wait() == 0
            times.append((time.perf_counter() - started) * 1000)
            await until(lambda: editor.agent_of(buffer) == "working")
    return times
