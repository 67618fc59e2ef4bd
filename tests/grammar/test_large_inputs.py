"""Large and awkward files are read in about linear time and memory.

Each group runs in a child process, which is this file as a script. The caps count CPU time and not the clock, and are
many times what a case needs, so a loaded machine cannot fail one. Run by hand, it takes a factor for the sizes:

    PYTHONPATH=tests python tests/grammar/test_abuse.py repeats 10
"""

import os
import subprocess
import sys
import time
from itertools import cycle, product

import pytest

from support import ROOT
from support.awkward import FILLERS, PLACES, REPEATS, long_line, repeated
from support.reading import read_in_every_way
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.changes import differences
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_lsp.review.overview import describe

resource = pytest.importorskip("resource", reason="Windows has no caps on a process's resources")

SECONDS_A_CASE = 10
MEMORY = 2 * 2**30
# These cost so little for each line that a quadratic loop shows only in a larger file.
LARGER = {"one paragraph": 20, "fences": 8, "indented code": 8, "nested lists": 20, "references": 4, "decisions": 4}


def lines(factor):
    """Punctuation in every place, and every filler in some place."""
    for place, filler in [*product(PLACES, "*<"), *zip(cycle(PLACES), FILLERS)]:
        yield f"{filler!r} in {place}", long_line(place, filler, 40_000 * factor)
    for place in PLACES:
        yield f"a megabyte of spaces in {place}", long_line(place, " ", 1_000_000 // PLACES[place].count("@"))


def repeats(factor):
    for name in REPEATS:
        yield name, repeated(name, 50_000 * factor * LARGER.get(name, 1))


def bombs(factor):
    levels = [f"&a{level + 1} [{', '.join([f'*a{level}'] * 9)}]" for level in range(40)]
    yield "aliases", f"---\ngoal: [&a0 x, {', '.join(levels)}]\n---\n"
    yield "aliases by key", "```yaml\ngoal: &a0 x\n" + "".join(f"facts: {level}\n" for level in levels) + "```\n"
    for depth in (499, 100_000 * factor):
        yield f"{depth} brackets", f"---\ngoal: {'[' * depth}{']' * depth}\n---\n"
    for filler in FILLERS:
        yield f"{filler!r} in headings that are read as Markdown", f"# a{filler * (990 // len(filler))}x\n" * factor


GROUPS = {group.__name__: group for group in (lines, repeats, bombs)}


@pytest.mark.parametrize("group", GROUPS)
def test_awkward_files_stay_within_the_caps(group):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests"), "PYTHONUTF8": "1"}
    child = subprocess.run([sys.executable, __file__, group], env=environment, capture_output=True, encoding="utf-8")
    assert child.returncode == 0, f"{child.stdout.splitlines()[-1:]}\n{child.stderr[-2000:]}"


def cap(kind, limit):
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


def run_group(group, factor=1):
    cap(resource.RLIMIT_CORE, 0)
    if sys.platform == "linux":  # macOS refuses this cap.
        cap(resource.RLIMIT_AS, MEMORY)
    for name, text in GROUPS[group](factor):
        print(f"{time.process_time():.1f} s: {name}", flush=True)
        cap(resource.RLIMIT_CPU, int(time.process_time()) + SECONDS_A_CASE * factor)
        plan = parse(text)
        read_in_every_way(plan)
        describe(recognised(plan, place_of(".claude/plans/a.md")), "a.md", 1)


def test_long_plans_differ_in_just_the_blocks_that_changed():
    text = "".join(f"## Part {number}\n\nThe same.\n\nValue {number} is low.\n\n" for number in range(800))
    later = text.replace("Value 1 is low", "Value 1 is high").replace("Value 798 is low.\n\n", "")
    found = differences(parse(text), parse(later))
    assert [(each.kind, each.block.text) for each in found] == [
        ("changed", "Value 1 is high."),
        ("removed", "Value 798 is low."),
    ]


if __name__ == "__main__":
    run_group(sys.argv[1], *map(int, sys.argv[2:]))
