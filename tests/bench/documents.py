"""Generated workdocs: a third of the forks settled, a third answered and a third open, about 570 bytes each."""

import random

_THINGS = "queue cache index worker ledger router bucket mailer parser archive gateway scheduler importer report"
_QUALITIES = "primary nightly shared regional internal public legacy bulk audit billing search upload session tenant"


def workdoc(forks, seed=1):
    pick = random.Random(seed).choice
    parts = [
        "# A generated plan\n\n## Goal\n\nThe service is split.\n\n## Invariants\n\n- Nothing is lost.\n\n## Forks\n\n"
    ]
    for number in range(1, forks + 1):
        subject = f"{pick(_QUALITIES.split())} {pick(_THINGS.split())} of zone{number}"
        parts.append(
            f"### {'✅' if number % 3 == 0 else '❗'} {number}. Where does the {subject} keep its state?\n\n"
            f"The {subject} is restarted on every deploy, and what it holds in memory is then gone. It is read\n"
            "far more often than it is written, and `src/state.py` has the code that both callers share today.\n\n"
            "- **A.** In a table of the main database.\n"
            "- **B.** In a store of its own, with a nightly copy.\n"
            "- **C.** Nowhere: it is rebuilt at each start.\n\n"
            "**Recommendation:** A. It needs no new service, and the load is small.\n\n"
            "#### Input\n\n"
        )
        if number % 3 == 0:
            parts.append(f"I agree.\n\n#### Resolution\n\n**A.** The {subject} keeps {number} rows.\n\n")
        elif number % 3 == 1:
            parts.append("B, as long as the copy is checked.\n\n")
        parts.append("---\n\n")
    return "".join(parts)


def _words(pick):
    return f"{pick(_QUALITIES.split())} {pick(_THINGS.split())}"


def task_list(tasks, headings, seed=1):
    """Boxes with ids under phases, a third of them ticked, as spec-kit and OpenSpec write them."""
    pick = random.Random(seed).choice
    parts = ["# Tasks: Split the service\n\n**Input**: the design documents of this folder\n"]
    for number in range(tasks):
        if number % (tasks // headings) == 0:
            parts.append(f"\n## Phase {number // (tasks // headings) + 1}: The {_words(pick)}\n\n")
        box = "x" if number < tasks // 3 else " "
        parts.append(f"- [{box}] T{number + 1:03} Move the {_words(pick)} to `src/m{number}.py`\n")
    return "".join(parts)


def spec_kit_tasks(seed=1):
    """About 10 KB: 54 tasks in small groups, and then notes."""
    pick = random.Random(seed).choice
    parts = ["# Tasks: Split the service\n\n**Input**: the design documents of this folder\n"]
    for number in range(54):
        if number % 9 == 0:
            parts.append(f"\n## Phase {number // 9 + 1}: The {_words(pick)}\n\n**Purpose**: it stands alone.\n")
        if number % 3 == 0:
            parts.append(f"\n### The {_words(pick)}\n\n")
        parts.append(
            f"- [{'x' if number < 9 else ' '}] T{number + 1:03} [P] Test that the {_words(pick)} keeps its state "
            f"across a restart, in `tests/contract/test_{pick(_THINGS.split())}_{number}.py`\n"
        )
    for title in ("Dependencies", "Parallel work", "Notes", "Rules"):
        parts += [f"\n## {title}\n\n", *(f"- The {_words(pick)} comes before the {_words(pick)}\n" for _ in range(10))]
    return "".join(parts)


def long_plan(seed=1):
    """About 77 KB, as superpowers writes them: a few long tasks, whose steps quote code and Markdown."""
    pick = random.Random(seed).choice
    parts = ["# Split the service\n\n> **For agentic workers:** follow each task.\n\n**Goal:** The service is split.\n"]
    for task in range(1, 9):
        parts.append(
            f"\n### Task {task}: The {_words(pick)}\n\n**Files:**\n- Modify: `src/m{task}.py`\n- Test: `t{task}.py`\n"
        )
        for step in range(1, 6):
            prose = "".join(
                f"The {_words(pick)} reads `{pick(_THINGS.split())}.py` before it starts.\n" for _ in range(5)
            )
            notes = "".join(f"- The **{_words(pick)}** must not outlive its caller.\n" for _ in range(4))
            code = "".join(f"    state[{line}] = load({_words(pick)!r}, retries={line})\n" for line in range(26))
            parts.append(
                f"\n- [ ] **Step {step}: Move the {_words(pick)}**\n\n{prose}\n{notes}\n```python\ndef move():\n"
                f"{code}```\n"
                f"\nRun: `pytest t{task}.py`\nExpected: it passes\n"
            )
    return "".join(parts)


def ordinary_page(seed):
    """A page of a manual, of about 5 KB, with the words that plans use too."""
    pick = random.Random(seed).choice
    parts = [f"# The {_words(pick)}\n"]
    for title in ("Goal", "Install", "Steps", "Input", "Output", "Open questions"):
        parts += [
            f"\n## {title}\n\n",
            *(f"The {_words(pick)} is [described](p{n}.md) in `docs`, and answers at once.\n" for n in range(6)),
        ]
        parts += ["\n", *(f"- The **{_words(pick)}** comes first.\n" for _ in range(6)), "\n```sh\nmake run\n```\n"]
    return "".join(parts)


def mixed_page(seed):
    """A manual's page, a changelog, a README with badges and tables, or a guide with emoji, of 2 to 50 KB."""
    pick, size = random.Random(seed).choice, 1 + seed % 9
    kinds = (
        lambda n: ordinary_page(seed + n).partition("\n")[2],
        lambda n: (
            f"\n## [1.{n}.0](releases/{n}) (2025-01-01)\n\n### ⚠ BREAKING CHANGES\n\n"
            + "".join(f"* **{_words(pick)}:** plan the next action ([#{m}](pull/{m}))\n" for m in range(40))
        ),
        lambda n: (
            f"\n## The {_words(pick)}\n\n[![ci](b{n}.svg)](ci) <!-- badge -->\n\n| Input | Meaning |\n| --- | --- |\n"
            + "".join(
                f"| `{pick(_THINGS.split())}` | The {_words(pick)} has an [answer](a{m}.md) |\n" for m in range(30)
            )
        ),
        lambda n: (
            f"\n## ✅ Checkpoint {n}\n\n"
            + "".join(f"- [ ] Check the {_words(pick)} for evidence\n" for _ in range(20))
            + '\n```yaml\ninput:\n  plan: { name: "a" }\n```\n'
        ),
    )
    return f"# The {_words(pick)}\n" + "".join(map(kinds[seed % 4], range(size)))
