"""Which of a plan's headings, boxes and lists are its steps, and which are their criteria."""

import pytest

from workdoc_grammar.edits.steps import add_report, set_state
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.proof import proof_of
from workdoc_grammar.queries.terms import terms_digest, terms_of
from workdoc_grammar.queries.unread import unread_in

PHASES = "## Phase 1: Saw\n\nAlong the line.\n\n## Phase 2: Glue\n\nThinly.\n\n"


def read(text, path="plans/a.md"):
    return recognised(parse(text), place_of(path))


def titles(text, path="plans/a.md"):
    return [step.title for step in read(text, path).work.steps]


@pytest.mark.parametrize(
    "text",
    [
        "### T1: Saw\n- [ ] Straight\n### T2: Glue\n- [ ] Holds",
        "### Task A: Saw\n- [ ] Straight\n### Task B: Glue",
        "## Phase I — Saw\n## Phase II — Glue",
        "## Step 1-1: Saw\n## Step 1-2: Glue",
        "## Этап 1. Saw\n## Этап 2. Glue",
        "## Work package 0: Saw\n## Work package 1: Glue",
        "## Option 1: Oak\n## Option 2: Ash\n## Part A: Saw\n## Part B: Glue",
        "## Implementation\n### Part 1: Saw\n- Slowly\n- Twice\n### Part 2: Glue",
        "## Issue 1: Too long\n## Issue 2: Loose\n## Steps\n1. Saw\n2. Glue",
        "### [ ] 1. Saw\n- [ ] Straight\n### [x] 2. Glue\n- [ ] Holds",
        "### Task 1: [ ] Saw\n### Task 2: [x] Glue",
        "### - [ ] Saw\n### - [x] Glue",
        "### [DONE] Task 1: Saw\n### Task 2: Glue",
        "### Task 1: Shelf\n- [ ] Step 1: Saw\n### Task 2: Desk\n- [ ] Step 1: Glue",
        "## Phase 1: Shelf\n- [ ] Saw\n## Phase 2: Desk\n- [ ] Glue\n### Exit criteria\n- [ ] Holds",
        "## Phase 1: Saw\n### Success Criteria:\n#### Automated:\n- [ ] Straight\n## Phase 2: Glue",
        "## Phase 1: Saw\n### Step 1: Mark\n### Step 2: Cut\n## Phase 2: Glue",
        f"{PHASES}## Definition of done\n- [ ] Holds",
        f"{PHASES}## Verification\n### Step 1: Push\n### Step 2: Pull",
        f"{PHASES}## Implementation order\n1. The first\n2. The second",
        f"## Summary\n### Phase 1: a\n### Phase 2: b\n## In full\n{PHASES.replace('##', '###')}",
        "## Progress\n- [x] Phase 1: Saw\n- [ ] Phase 2: Glue\n## Phase 1: a\n## Phase 2: b",
        "## Steps\n1. Saw\n2. Glue\n### Verification\n1. Push\n## Acceptance criteria\n- [ ] Holds",
        "- [ ] 1. Saw\n  - [ ] Straight\n- [ ] Glue\n  - Acceptance criteria:\n    - [ ] Holds",
        "## Overview\n| Task | Status |\n|-|-|\n| Saw | Done |\n| Glue | |",
        "## Milestones\n### M0: Saw\n### M1: Glue",
        "## Board\n- [x] M1: Saw\n- [ ] M2: Glue\n## M1: a\nStatus: open\n## M2: b\nStatus: open",
        "## Scope\n### 1. Saw\n**Acceptance:**\n- Straight\n### 2. Glue\n#### Verification\n- Holds",
        "## Backend changes\n### 1. Saw\n## Frontend changes\n### 1. Glue\n## Tests\n- [ ] Push",
        "## Migration plan\n1. Saw\n2. Glue\n## Rollback plan\n1. a\n2. b\n3. c",
        "## Approach\n### 1. Saw\n### 2. Glue\n## Other approach considered\n### 1. Nail",
        "## Changes in detail\n### A. Saw\n### B. Glue",
        "## Plan by part\n### Top\n### Legs\n## Execution phases\n1. Saw\n2. Glue",
        "## Phase 1: Saw\n- [ ] Mark\n- [ ] Cut\n## Phase 2: Glue\nThinly.",
        "## Phase 1: Shelf\n- [ ] Saw\n- [ ] Glue\n\n**Quality gate:**\n- [ ] Holds\n## Phase 2: Future ideas",
        "## Phase 1: a\n## Phase 2: b\n## Implementation timeline\n### Week 1\n- [ ] Saw\n- [ ] Glue",
        "## Phase 1: Saw\n## Phase 2: Glue\n## Phase 2 results",
        "## Phase 1: Saw\n## Phase 1 complete when:\n- [ ] Straight\n## Phase 2: Glue",
        "##\xa0Phase\xa01:\xa0Saw\n## Phase 2: Glue",
        "## Task tree\n### Monday\n1. Saw\n### Tuesday\n2. Glue",
        "## Steps\n### Monday\n1. Saw\n### Tuesday\n2. Glue",
        "## Selected tasks\n### Saw\n1. Mark\n2. Cut\n### Glue\n1. Mix\n### Risks\n- Rot",
        "## Implementation\n### Saw\n- Slowly\n### Glue\n- Thinly",
        "## Tasks\n| ID | What |\n|-|-|\n| T1 | Saw |\n| T2 | Glue |",
    ],
)
def test_the_steps_are_sawing_and_gluing(text):
    assert [title.rpartition(": ")[2] for title in titles(f"# Shelf\n\n{text}\n")] == ["Saw", "Glue"]


@pytest.mark.parametrize(
    "text",
    [
        "## Python 3\n## Python 2",
        "## Windows 10\n## Windows 11",
        "## R1: Cheap\n## R2: Strong",
        "## 1. Today\n### 1.1 Wood\n### 1.2 Glue\n## 2. Design",
        "## Next steps\n1. Paint\n2. Sell",
        "## Future changes\n### 1. Paint\n### 2. Sell",
        "## Example 1\n## Example 2",
        "## Risks\n### Item 1: Rain\n### Item 2: Rot",
        "## Open questions\n### Point 1: Oil?\n### Point 2: Wax?",
        "## Acceptance criteria\n- [ ] It holds",
    ],
)
def test_what_is_only_numbered_or_boxed_is_no_step(text):
    assert titles(f"# Shelf\n\n{text}\n") == []


def test_criteria_are_checks_by_hand_which_a_tick_does_not_prove():
    text = (
        "### Task 1: Saw\n\n- [x] Straight\n- [ ] Smooth\n\n### Task 2: Glue\n\n- [x] Holds\n\n## Done when\n\n- Up\n"
    )
    plan = read(text)
    assert [(step.state, [each.text for each in step.by_hand]) for step in plan.work.steps] == [
        ("in_progress", ["Straight", "Smooth"]),
        ("done", ["Holds"]),
    ]
    assert [each.title for each in plan.work.checks] == ["Up"] and not unread_in(plan)
    after = set_state(plan, plan.work.steps[0], "done")
    assert proof_of(after, after.work.steps[0]) == "missing"
    after = add_report(after, after.work.steps[0], "seen", passed=True)
    assert proof_of(after, after.work.steps[0]) == "passed"
    assert [row.text for row in after.work.loose_ends] == ["Smooth"]
    assert (content_digest(after), terms_digest(after, None)) == (content_digest(plan), terms_digest(plan, None))


def test_a_title_that_names_a_task_is_not_its_only_step():
    assert titles("# Task 4.3: Shelf\n\n## Steps\n\n1. Saw\n2. Glue\n") == ["Saw", "Glue"]
    assert titles("# Phase D: Shelf\n\n## Goal\n\nIt holds.\n") == []


def test_criteria_need_no_boxes_and_a_record_below_them_is_none():
    plan = read("## Step 1: Saw\n\n### Verification\n\n- `make`\n- Straight\n  - to the eye\n\n## Step 2: Glue\n")
    step = add_report(plan, plan.work.steps[0], "seen", passed=True).work.steps[0]
    assert [(each.name, bool(each.command)) for each in step.verifies] == [("make", True), ("Straight", False)]


def test_a_box_that_headings_outrank_is_reported():
    assert [each.shape for each in unread_in(read(f"{PHASES}## Before the release\n\n- [ ] Tell Ann\n"))] == ["box"]


def test_evidence_below_a_steps_questions_is_none_of_them():
    plan = read("## Step 1: Saw\n\n**Open questions:**\n\n- Which saw?\n\n## Step 2: Glue\n")
    assert len(add_report(plan, plan.work.steps[0], "sawn", passed=True).work.questions) == 1


def test_evidence_below_a_steps_files_is_none_of_them():
    plan = read("## Changes\n\n### U1. Saw\n\n**Files:**\n- `saw.py`\n\n### U2. Glue\n")
    after = add_report(plan, plan.work.steps[0], "see `log.txt`", passed=True)
    assert terms_digest(after, None) == terms_digest(plan, None)


def test_ticking_one_plain_bullet_gives_each_a_box():
    plan = read("## Steps\n\n- Saw\n- Glue\n")
    after = set_state(plan, plan.work.steps[1], "done")
    assert after.text.endswith("- [ ] Saw\n- [x] Glue\n") and content_digest(after) == content_digest(plan)


def test_the_phases_of_planning_with_files_are_its_steps_and_get_its_words():
    plan = read("### Phase 1: Saw\n- [ ] Mark\n- **Status:** pending\n### Phase 2: Glue\n- [ ] Mix\n", "task_plan.md")
    assert "**Status:** in_progress\n" in set_state(plan, plan.work.steps[0], "in_progress").text


@pytest.mark.parametrize(
    ("before", "state", "after"),
    [
        ("## Phase 1: Saw\n\n**Status:** NOT STARTED", "done", "**Status:** DONE"),
        ("## Phase 1: Saw\n\nStatus: ✅ Complete (2026-01-02)", "pending", "Status: Pending\n"),
        ("## Phase 1: Saw\n\n**Size:** S | **Status**: `todo`, ask Ann", "skipped", "**Status**: skipped, ask Ann"),
        ("## 阶段 1：Saw\n\n- **状态**：进行中", "done", "**状态**：已完成"),
        ("## Phase 1: Saw [in_progress]", "done", "Saw [done]"),
        ("## Phase 1 (Done): Saw", "in_progress", "1 (In progress): Saw"),
        ("## Phase 1: Saw — ✅ COMPLETE", "pending", "Saw — PENDING"),
        ("## Phase 1: Saw — DONE (by Ann)", "pending", "Saw — PENDING (by Ann)"),
        ("## Phase 1: Saw ✅ COMPLETE", "pending", "Saw "),
        ("## Steps\n\n1. Saw\n   - Status: Done", "pending", "Status: Pending"),
        ("## Steps\n\n| # | Task | Status |\n|-|-|-|\n| 1 | Saw | ⬜ |", "done", "| Saw | Done |"),
        ("## Steps\n\n| # | Task | Status |\n|-|-|-|\n| 1 | Saw |  |", "done", "| Saw | Done |"),
        ("## Steps\n\n| # | Task | Done |\n|-|-|-|\n| 1 | Saw | [ ] |", "done", "| Saw | [x] |"),
        (
            "## Steps\n\n| # | Task | Status |\n|-|-|-|\n| 1 | Saw | Open |\n| 2 | Glue | Merged |",
            "done",
            "Saw | Merged",
        ),
    ],
)
def test_a_status_is_read_and_changed_where_it_stands_and_no_approval_covers_it(before, state, after):
    plan = read(f"{before}\n")
    assert plan.work.steps[0].title.removesuffix(" (by Ann)") == "Saw" and plan.work.steps[0].state != state
    moved = set_state(plan, plan.work.steps[0], state)
    assert after in moved.text and moved.work.steps[0].state == state
    assert content_digest(moved) == content_digest(plan)


@pytest.mark.parametrize("added", [" (done)", " — DONE", " ✅ Complete", "\n\n**Status:** done"])
def test_an_agent_may_add_a_status(added):
    plan, after = (read(PHASES.replace("Saw", f"Saw{each}")) for each in ("", added))
    assert (after.work.steps[0].state, content_digest(after)) == ("done", content_digest(plan))


@pytest.mark.parametrize(
    "text",
    [
        "## Step 5 - Done",
        "## Step 1: Handle `(done)` events",
        "## Step 1: Saw\n\nStatus: not complete",
        "## Step 1: Saw\n\nStatus: ✅ partially done",
        "## Step 1: Saw\n\nThe order gets:\n\n- status: done",
        "## Step 1: Saw\n\n```yaml\nstatus: done\n```",
    ],
)
def test_other_words_do_not_finish_a_step(text):
    assert [step.is_finished for step in read(f"{text}\n").work.steps] == [False]


def test_words_beside_a_status_are_approved():
    one, other = (read(f"## Step 1: Saw\n\nStatus: done, {said}\n") for said in ("by hand", "and drop the table"))
    assert content_digest(one) != content_digest(other)


@pytest.mark.parametrize(
    ("kept", "protected"),
    [
        ("| What | Where |\n|-|-|\n| The signature of `f()` | `a.py` |\n| The parser | `b.py` |", ["b.py"]),
        ("- The order of the keys in `a.py`", []),
        ("| File | Why |\n|-|-|\n| `a.py` | It works |", ["a.py"]),
    ],
)
def test_what_stays_inside_a_file_that_changes_does_not_protect_it(kept, protected):
    plan = read(f"## Unchanged\n\n{kept}\n\n## Steps\n\n- [ ] Edit `a.py`\n")
    assert [each.name for each in terms_of(plan).protected if not each.is_aside] == protected
