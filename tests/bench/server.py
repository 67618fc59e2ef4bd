"""Times `workdoc serve` beside other Markdown servers."""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from bench.client import Client, Typist
from bench.documents import long_plan, spec_kit_tasks, task_list, workdoc
from bench.tables import row, table
from support import WORKDOC
from support.repository import make_repository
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
