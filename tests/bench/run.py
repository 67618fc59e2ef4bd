"""Times `workdoc serve` beside other Markdown servers, and prints the tables of docs/measurements.md.

From `tests/`: python -m bench.run [PART]..., where a part is one of the functions listed at the end.
"""

import asyncio
import gc
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median, quantiles

from bench.client import Client, Typist
from bench.documents import long_plan, mixed_page, spec_kit_tasks, task_list, workdoc
from bench.long_history import long_history
from bench.tables import row, table
from support import WORKDOC, claude_session, fork
from support.editor import running_editor, until
from support.repository import make_repository
from workdoc_grammar.plan import parse
from workdoc_lsp.lint.engine import RULES, run_rule
from workdoc_lsp.server.features.diagnostics import DEBOUNCE_SECONDS

EMPTY_SERVER = "from pygls.lsp.server import LanguageServer; LanguageServer('empty', '1').start_io()"
SERVERS = {
    "workdoc": [WORKDOC, "serve"],
    "rumdl": [shutil.which("rumdl"), "server"],
    "Marksman": [shutil.which("marksman"), "server"],
}
SERVERS = {name: command for name, command in SERVERS.items() if command[0]}


def start(name, root, command=None):
    environment = dict(os.environ)
    prefix = Path(SERVERS[name][0]).resolve().parents[1] if name == "Marksman" else None
    if prefix and (prefix / "conda-meta").exists():
        environment |= {"CONDA_PREFIX": str(prefix), "DOTNET_ROOT": str(prefix / "lib" / "dotnet")}
    return Client(command or SERVERS[name], root, environment)


def open_plan(client, root, forks):
    path, text = root / "plan.workdoc.md", workdoc(forks)
    return Typist(client, path, text)


def typing(root):
    table(
        "Forks",
        "Size",
        "workdoc, ms",
        *(f"{name}, ms" for name in list(SERVERS)[1:]),
        "× rumdl",
        "workdoc, MB",
        "rumdl, MB",
    )
    for forks, keys in ((50, 60), (500, 40), (5000, 16)):
        times, memory = {}, {}
        for name in SERVERS if forks < 5000 else ("workdoc", "rumdl"):
            with start(name, root) as client:
                typist = open_plan(client, root, forks)
                typist.outline()
                client.drain(1.5)
                samples = []
                for _ in range(keys):
                    sent = typist.press()
                    samples.append(typist.outline() - sent)
                    client.drain(0.12)  # A typist's pace, at which every server also works out its diagnostics.
                times[name], memory[name] = median(samples) * 1000, client.megabytes
        size = f"{len(workdoc(forks).encode()) / 1000:,.0f} KB"
        ratio = times["workdoc"] / times["rumdl"]
        row(forks, size, *(times.get(name, "not run") for name in SERVERS), ratio, memory["workdoc"], memory["rumdl"])


SHAPES = (
    ("A long plan, mostly code", "docs/superpowers/plans/a.md", long_plan(), "- [ ] ", 1),
    ("A spec-kit task list", "specs/001-a/tasks.md", spec_kit_tasks(), "- [ ] ", 1),
    ("200 tasks under 10 headings", "specs/002-a/tasks.md", task_list(200, 10), "- [ ] ", 1),
    ("2,000 tasks under 100 headings", "specs/003-a/tasks.md", task_list(2000, 100), "- [ ] ", 1),
    ("5,000 forks", "a.workdoc.md", workdoc(5000), "B, as long", 0.1),
)


def real_typing(root):
    table("Typing in", "Size", "workdoc, ms", "rumdl, ms", "× rumdl", "Goal")
    for label, name, text, lead, goal in SHAPES:
        times = [slow_keys(server, root, root / name, text, lead) for server in ("workdoc", "rumdl")]
        row(label, f"{len(text.encode()) / 1000:,.0f} KB", *times, times[0] / times[1], goal)


def slow_keys(server, root, path, text, lead):
    """The 90th percentile, in ms, for a typist who does not wait for the server to fall silent."""
    pause = random.Random(1).uniform
    with start(server, root) as client:
        typist = Typist(client, path, text, lead)
        typist.outline()
        client.drain(1.5)
        samples = []
        for _ in range(40 if len(text) > 1e6 else 100):
            sent = typist.press()
            samples.append(typist.outline() - sent)
            time.sleep(pause(0.03, 0.2))
    return quantiles(samples, n=10)[-1] * 1000


def searching(root):
    """`WORKDOC_BENCH_PAGES` may name a folder of real Markdown files, whose copies are then searched too."""
    real = [each.read_text("utf-8") for each in sorted(Path(os.environ.get("WORKDOC_BENCH_PAGES", root)).glob("*.md"))]
    runs = [[WORKDOC, "status"], [SERVERS["rumdl"][0], "check", "--no-cache"], [SERVERS["rumdl"][0], "check"]]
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


def diagnostics(root):
    results = {}
    for name, debounce in (("workdoc", DEBOUNCE_SECONDS), ("rumdl", 0)):
        with start(name, root) as client:
            typist = open_plan(client, root, 500)
            client.drain(1.5)
            published, actions = [], []
            for _ in range(30):
                sent = typist.press()
                arrived, _ = client.wait_for(lambda message: message.get("method") == "textDocument/publishDiagnostics")
                published.append(arrived - sent - debounce)
                client.drain(0.15)
                sent, place = typist.press(), {"line": typist.line, "character": 0}
                params = {
                    "textDocument": typist.id,
                    "range": {"start": place, "end": place},
                    "context": {"diagnostics": []},
                }
                actions.append(client.request("textDocument/codeAction", params)[0] - sent)
                client.drain(0.15)
            results[name] = median(published) * 1000, median(actions) * 1000
    table("At 500 forks", "workdoc, ms", "rumdl, ms", "× rumdl")
    for label, ours, theirs in zip(
        ("Keystroke to diagnostics", "Keystroke to code actions"), *results.values(), strict=True
    ):
        row(label, ours, theirs, ours / theirs)


def launch(root):
    table("Launch to first outline", "workdoc, ms", "Empty pygls, ms", "Marksman, ms", "× empty pygls")
    for others in (0, 8000):
        for index in range(others):
            (root / f"notes{index % 80}").mkdir(exist_ok=True)
            (root / f"notes{index % 80}" / f"{index}.md").write_text(f"# Note {index}\n\nSee [[{index + 1}]].\n")
        samples = {"workdoc": [], "empty": [], "Marksman": []}
        for attempt in range(15):
            for name in samples if attempt < 3 and "Marksman" in SERVERS else ("workdoc", "empty"):
                with start(name, root, [sys.executable, "-c", EMPTY_SERVER] if name == "empty" else None) as client:
                    typist = open_plan(client, root, 50)
                    params = {"textDocument": typist.id}
                    arrived = (
                        client.request("textDocument/documentSymbol", params)[0]
                        if name == "empty"
                        else typist.outline()
                    )
                    samples[name].append((arrived - client.started) * 1000)
        ours, empty, marksman = (median(times) if times else "not run" for times in samples.values())
        row(f"Beside {others:,} other files", ours, empty, marksman, ours / empty)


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


def with_steps(forks, seed):
    steps = "".join(
        f"- [{' x'[n % 2]}] {n}. Edit `src/m{n}.py`: move part {n}\n  - Verify: `make t{n}`\n"
        for n in range(1, forks + 1)
    )
    decisions = "".join(f"- Part p{seed}x{n} keeps its name (assumed).\n" for n in range(forks))
    return f"{workdoc(forks, seed)}## Decisions\n\n{decisions}\n## Steps\n\n{steps}\nApproval gate: before step 2\n"


def cost(forks, rule, seed):
    """Seconds and peak bytes, each from a fresh text, so that no cache helps."""
    measured = []
    for traced in (False, True):
        text = with_steps(forks, seed * 2 + traced)
        plan = rule and parse(text)
        gc.collect()
        gc.disable()
        if traced:
            tracemalloc.start()
        started = time.process_time()
        kept = run_rule(rule, plan, {}, lambda _: False) if rule else parse(text)
        measured.append(tracemalloc.get_traced_memory()[1] if traced else time.process_time() - started)
        tracemalloc.stop()
        gc.enable()
        del kept
    return measured


def scaling(root):
    table("From 200 to 2,000 forks and steps", "ms at 2,000", "× time", "× memory")
    for name, rule in {"Parsing": None, **{f"`{code}`": rule for code, rule in RULES.items()}}.items():
        small, large = (
            [min(column) for column in zip(*(cost(n, rule, seed) for seed in range(runs)), strict=True)]
            for n, runs in ((200, 5), (2000, 3))
        )
        row(name, large[0] * 1000, large[0] / small[0], large[1] / max(small[1], 1))


def whole_commands(root):
    """Less the start-up, which would flatter the ratio."""
    table("At ten times the size", "From", "s, small", "s, large", "× time")
    floor = min(timed(root, "status") for _ in range(5))
    for name, size, unit, prepare in (
        ("`verify`", 20, "steps", to_verify),
        ("`pass`, which settles a third of the forks", 500, "forks", to_settle),
        ("`apply`, with a reply in a third of the forks", 300, "forks", to_apply),
        ("`gate --done`", 200, "forks and steps", to_gate),
        ("`changes`", 200, "forks and steps", to_compare),
    ):
        small, large = (min(fresh_run(root, prepare, n) for _ in range(2)) - floor for n in (size, size * 10))
        row(name, f"{size} {unit}", small, large, large / small)


def timed(folder, *arguments):
    given = Path(folder, "input").read_text() if Path(folder, "input").exists() else ""
    started = time.perf_counter()
    result = subprocess.run([WORKDOC, *arguments], cwd=folder, input=given, capture_output=True, text=True)
    assert result.returncode == 0 or arguments[0] == "gate", result.stderr[:500]
    return time.perf_counter() - started


def fresh_run(root, prepare, size):
    with tempfile.TemporaryDirectory(dir=root) as folder:
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
        path = Path(folder, "a.workdoc.md")
        command, *options = prepare(path, size)
        return timed(folder, command, path, *options)


def to_verify(path, steps):
    path.write_text("## Steps\n\n" + "".join(f"- [x] {n + 1}. Saw\n  - Verify: `true {n}`\n" for n in range(steps)))
    return "verify", "--yes"


def to_settle(path, forks):
    path.write_text(re.sub("(?m)^B, as long.*", "B", workdoc(forks)), encoding="utf-8")
    return "pass", "--backend", "rules"


def to_apply(path, forks):
    path.write_text(text := workdoc(forks), encoding="utf-8")
    answered = [each.number for each in parse(text).forks if each.state == "answered"]
    operations = [{"op": "reply", "fork": number, "text": "How long?"} for number in answered]
    path.with_name("input").write_text(json.dumps({"operations": operations}))
    return ("apply",)


def to_gate(path, size):
    path.write_text(with_steps(size, 1), encoding="utf-8")
    return "gate", "--done"


def to_compare(path, size):
    """A tenth of the steps and decisions have changed since changes were asked for."""
    path.write_text(with_steps(size, 1), encoding="utf-8")
    timed(path.parent, "approve", path, "--changes", "Shorter")
    text = re.sub(r"(part \d*0|x\d*0 keeps)\b", r"\1 at once", path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")
    return ("changes",)


def other_views(root):
    table("From a key, in ms", "Lenses", "Folding", "Side bar", "Review page")
    for label, name, text, lead, _ in SHAPES[:4]:
        with start("workdoc", root) as client:
            typist = Typist(client, root / name, text, lead)
            page = {"command": "workdoc.page", "arguments": [{**typist.id, "git": False}]}
            requests = [(f"textDocument/{view}", {"textDocument": typist.id}) for view in ("codeLens", "foldingRange")]
            times = []
            for request in [*requests, ("workdoc/plans", {}), ("workspace/executeCommand", page)]:
                samples = []
                for _ in range(11):
                    client.drain(0.12)
                    sent = typist.press()
                    samples.append(client.request(*request)[0] - sent)
                times.append(median(samples) * 1000)
        row(label, *times)


def work_view(root):
    table("The work", "Opening, ms", "The whole list, ms", "With no change, ms", "Opening a file, ms")
    for files in (2, 200):
        plan = make_repository(root / str(files)) / "job.workdoc.md"
        plan.write_text("# Job\n\n## Steps\n\n- [/] 1. Write the files\n")
        subprocess.run([WORKDOC, "approve", plan], stdin=subprocess.DEVNULL, capture_output=True, check=True)
        with start("workdoc", plan.parent) as client:
            rounds = []
            for turn in range(8):
                for number in range(files):
                    lines = (f"value_{line} = compute({number}, {turn})\n" for line in range(100))
                    plan.with_name(f"f{number}.py").write_text("".join(lines))
                opening = show_work(client, plan, False, opening=True)
                rounds.append([opening, *(show_work(client, plan, is_open) for is_open in (False, False, True))])
        row(f"{files} files, {files * 100:,} lines", *map(median, zip(*rounds[1:], strict=True)))


def show_work(client, plan, is_open, **more):
    folds = {f"file step 1 f{number}.py": is_open and number == 1 for number in range(200)}
    request = {"command": "workdoc.workPage", "arguments": [{"uri": plan.as_uri(), "folds": folds, **more}]}
    sent = time.perf_counter()
    arrived, page = client.request("workspace/executeCommand", request)
    assert ("value_99" in "".join(page["sections"])) == is_open
    return (arrived - sent) * 1000


if __name__ == "__main__":
    # Users' Python keeps its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parts = (
        real_typing,
        other_views,
        work_view,
        searching,
        long_history,
        typing,
        diagnostics,
        launch,
        commands,
        agents,
        scaling,
        whole_commands,
    )
    for part in [part for part in parts if part.__name__ in sys.argv[1:] or not sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = str(Path(folder, ".cache"))
            (Path(folder) / ".marksman.toml").touch()
            part(Path(folder).resolve())
