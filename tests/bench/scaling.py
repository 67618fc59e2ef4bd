"""How time and memory grow with the size of a plan."""

import gc
import json
import re
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path

from bench.documents import workdoc
from bench.tables import row, table
from support import WORKDOC
from workdoc_grammar.plan import parse
from workdoc_lsp.lint.engine import RULES, run_rule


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
