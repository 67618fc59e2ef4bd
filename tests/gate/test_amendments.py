"""Amendments: an agent asks for other terms, and the approval stands meanwhile."""

import json
import re
from pathlib import Path

import pytest

from support import workdoc
from support.repository import PLAN, STEPS, amend, approved, plan_text
from workdoc_grammar.plan import parse

pytestmark = pytest.mark.usefixtures("in_repository")


def run(command, *arguments, code=0):
    result = workdoc(command, PLAN, *arguments)
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr


def proposed(**fields):
    result = amend(**fields)
    assert result.returncode == 0, result.stdout + result.stderr


def edit(old, new):
    assert old in plan_text()
    Path(PLAN).write_text(plan_text().replace(old, new), "utf-8")


def test_it_stops_only_the_step_that_it_touches():
    approved()
    run("next")
    proposed(allow=["rates.txt"])
    assert "**Amendment to the terms:** It is needed.\n    >\n    > - Let step 1 change: `rates.txt`" in plan_text()
    assert "Step 1 waits for the human to accept or decline" in run("gate", "--step", 1, code=1)
    for step, name, word in ((2, "b", "two"), (3, "c", "three")):
        assert f"Go on with step {step}" in run("next")
        Path(f"{name}.txt").write_text(word)
    assert "Step 1 waits" in run("next", code=1)
    assert "Accepted and signed." in run("amendment", "--accept")
    assert "Go on with step 1" in run("next")
    Path("a.txt").write_text("one")
    Path("rates.txt").write_text("new")
    assert "Every step is finished" in run("next")
    assert "- Unchanged: `vendor/`\n- Change: `rates.txt`" in plan_text()


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"text": "Create `d.txt`", "verify": "`test -f d.txt`"}, "4. Create d.txt $ test -f d.txt Approval"),
        ({"text": "Create `d.txt`", "before": 2}, "2. Create d.txt 3. Edit b.txt"),
        ({"step": 2, "text": "Edit `e.txt`: say it", "verify": "`true`"}, "2. Edit e.txt: say it $ true 3."),
        ({"skip": 3}, "say three (skipped)"),
        ({"allow": ["vendor/x.c", "docs/"]}, "May change vendor/x.c, docs/ Protected rates.txt, vendor/"),
        ({"allow": ["rates.txt", "vendor/"]}, "No file is protected."),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_accepting_makes_the_change_and_signs_it(fields, shown, newline):
    approved(STEPS.replace("\n", newline))
    proposed(**fields)
    assert shown not in " ".join(run("show").split())
    assert "waits for the human to accept or decline" in run("gate", "--done", code=1)
    run("amendment", "--accept")
    assert shown in " ".join(run("show").split())
    run("gate")
    assert "approve" not in run("gate", "--done", code=1)


def test_declining_keeps_the_terms_and_tells_the_agent():
    approved()
    proposed(skip=1)
    run("amendment", "--decline", "--why", "We need it")
    assert "Go on with step 1" in run("gate")
    assert "We need it" in run("wait", "--timeout", 5)


def test_it_signs_nothing_else():
    approved()
    proposed(allow=["d.txt"])
    run("step", 3, "skipped")
    run("comment", "Not this one", "--on", "say two")
    run("amendment", "--accept")
    said = run("gate", "--done", code=1)
    assert "Step 3 was skipped after the approval" in said and "Not this one" in said

    proposed(allow=["e.txt"])
    edit("say one", "say anything")
    assert "still needs your approval" in run("amendment", "--accept")
    assert "has changed since" in run("gate", code=1)


def test_it_forgives_no_protected_file_and_keeps_the_note():
    Path(PLAN).write_text(STEPS, "utf-8")
    run("approve", "--note", "Keep it short")
    proposed(skip=3)
    run("amendment", "--accept")
    assert "note with the approval: Keep it short\n" in run("gate")
    Path("rates.txt").write_text("new")
    proposed(skip=2)
    run("amendment", "--accept")
    run("gate", code=3)


def test_another_amendment_follows_its_step_when_a_new_one_renumbers_it():
    approved()
    proposed(skip=3)
    proposed(text="Create `d.txt`", before=2)
    assert "several amendments wait" in run("amendment", "--accept", code=1)
    new, _ = json.loads(run("status", "--format", "json"))[0]["comments"]
    assert new["amendment"] == ["Add a step before step 2: Create `d.txt`"]
    run("amendment", new["ref"], "--accept")
    assert "- Skip step 4" in run("amendment", "--accept")
    assert "- [-] 4. Edit `c.txt`" in plan_text()


@pytest.mark.parametrize("words", ["Accepted", "yes", "- Skip step 1 too", "Approved"])
def test_words_in_the_thread_are_a_reply_and_accept_nothing(words):
    approved()
    proposed(skip=3)
    edit("  > \n", f"  > {words}\n")
    [thread] = parse(plan_text()).comments
    assert (thread.state, thread.words, len(thread.changes)) == ("answered", [words], 1)
    assert "waits for the agent" in run("gate", code=1)


def test_a_formatter_may_wrap_it():
    approved()
    proposed(text="Create `d.txt` with all the words in it", verify="`test -f d.txt`")
    [before] = parse(plan_text()).comments
    edit("It is needed", "It is\n    > needed")
    edit("Add a step", "Add\xa0a step")
    edit("with all", "with\n    >   all")
    edit("    >\n    > \n", "")
    [after] = parse(plan_text()).comments
    assert (after.ref, after.changes, after.state) == (before.ref, before.changes, "open")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({}, "asks for no change"),
        ({"text": "Edit `vendor/x.c`: mend it"}, "only if you `allow` it too"),
        ({"skip": 9}, "no step 9"),
        ({"verify": "`true`"}, "needs the `step`"),
        ({"step": 1, "verify": "`grep -q one a.txt`"}, "say that already"),
        ({"skip": 1, "reason": " "}, "give the reason"),
    ],
)
def test_one_that_could_not_be_accepted_is_refused(fields, why):
    approved()
    before = plan_text()
    assert why in amend(**fields).stderr and plan_text() == before


def test_there_is_nothing_to_amend_before_an_approval():
    Path(PLAN).write_text(STEPS, "utf-8")
    assert "no approval stands" in amend(skip=1).stderr


def test_a_quote_about_some_amendment_is_plain_text():
    assert not parse(f"{STEPS}\n> **Amendment to the terms:** see the contract.\n\n> ✅ **Amendment:** done\n").comments


TASKS = """# Job

> For agentic workers: go task by task. Step 2 of the wizard stays.

### Task 1: Saw

- [ ] **Step 1: Mark**
- [ ] **Step 2: Cut**

Run: `true`

### Task 2: Glue

- [ ] **Step 1: Spread**
- [ ] **Step 2: Press**
"""


def accepted(text, /, **fields):
    """What the person is shown, and the plan's lines afterwards but for threads and records."""
    approved(text)
    proposed(**fields)
    shown = run("amendment", "--accept")
    assert "Accepted and signed." in shown
    lines = plan_text().partition("## Approval")[0].splitlines()
    return shown, [line for line in lines if line.strip() and not re.match(r"\s*>(?! For)", line)]


def lines_of(text):
    return list(filter(None, text.splitlines()))


def test_a_new_step_changes_no_words_but_the_numbers_of_later_steps():
    text = STEPS.replace("say one", "fix step 2 of the wizard")
    shown, lines = accepted(text, text="Look", before=2)
    assert lines == lines_of(text.replace("] 3.", "] 4.").replace("] 2.", "] 2. Look\n- [ ] 3."))
    assert "where the plan says “step 2”, that stays" in shown


def test_a_new_task_leaves_the_steps_inside_tasks_alone():
    shown, lines = accepted(TASKS, text="Sand", verify="`false`", before=2)
    assert lines == lines_of(TASKS.replace("Task 2:", "Task 2: Sand\n- Run: `false`\n### Task 3:"))
    assert "Note" not in shown


@pytest.mark.parametrize(
    ("steps", "added"),
    [
        ("- [ ] **Step 1: Saw**\n  - **Verify:** `a`", "- [ ] **Step 2: Look**\n  - **Verify:** `true`"),
        ("- [ ] T001 Saw\n- [ ] T009 Glue", "- [ ] T010 Look\n  - Verify: `true`"),
        ("* [ ] 1.1 Saw\n* [ ] 2.1 Glue", "* [ ] 2.2 Look\n  * Verify: `true`"),
        ("1) Saw\n2) Glue", "3) Look\n   - Verify: `true`"),
        ("### 1. Saw\n\n### 2. Glue", "### 3. Look\n- Verify: `true`"),
        ("### [ ] Task 1 — Saw\n\n### [ ] Task 2 — Glue", "### [ ] Task 3 — Look\n- Verify: `true`"),
        (
            "### Phase 1: Saw\n\n- **Status:** pending\n\n### Phase 2: Glue\n\n- **Status:** pending",
            "### Phase 3: Look\n- **Status:** pending\n- Verify: `true`",
        ),
    ],
)
def test_a_new_step_is_in_the_plans_own_style(steps, added):
    _, lines = accepted(text := f"# Job\n\n## Steps\n\n{steps}\n", text="Look", verify="`true`")
    assert lines == lines_of(text + added)


def test_a_wrapped_step_and_its_wrapped_check_are_replaced_whole_and_their_words_kept_in_the_thread():
    text = "## Steps\n\n- [ ] 1. Edit `a.txt` so\n  it\n  says: one\n  - Verify: it reads\n    well\n  - Be brief\n"
    shown, lines = accepted(text, step=1, text="Edit `b.txt`", verify="it rhymes")
    assert lines[1:] == ["- [ ] 1. Edit `b.txt`", "  - Verify: it rhymes", "  - Be brief"]
    for words in ("“Edit `a.txt` so it says: one”", "In place of the check: it reads well"):
        assert words in shown and words in plan_text()


@pytest.mark.parametrize("name", ["rates.txt", "vendor/x.c"])
def test_the_person_is_shown_that_a_file_loses_its_protection(name):
    shown, _ = accepted(STEPS, step=1, allow=[name, "d.txt"])
    assert f"`{name}` is protected. This ends its protection, for every step." in shown and shown.count("Note") == 1


def test_the_reason_for_a_protection_outlasts_it():
    shown, _ = accepted(STEPS.replace(", `vendor/`", ": finance owns it"), allow=["rates.txt"])
    assert "“finance owns it”" in shown and "finance owns it" in plan_text()


def test_one_that_would_do_more_than_it_says_cannot_be_accepted():
    approved()
    proposed(allow=["rates.txt"])
    edit("    > - Note: `rates.txt` is protected. This ends its protection, for every step.\n", "")
    before = plan_text()
    assert "more than it says" in run("amendment", "--accept", code=1) and plan_text() == before


def test_of_several_checks_it_names_the_one_that_it_replaces():
    text = STEPS.replace("a.txt`\n", "a.txt`\n  - Verify:\n    ```sh\n    make\n    ```\n")
    approved(text)
    assert "say which one `verify` `replaces`" in amend(step=1, verify="`true`").stderr
    assert "has no check “cc”" in amend(step=1, verify="`true`", replaces="cc").stderr
    shown, lines = accepted(text, step=1, verify="`true`", replaces="make")
    assert "In place of the check: `make`" in shown and lines == lines_of(text.replace("make", "true"))


def test_a_closed_plan_takes_none():
    approved()
    run("close", "--anyway", "Enough")
    before = plan_text()
    assert "the plan is closed" in amend(skip=1).stderr and plan_text() == before


def test_a_phase_can_be_put_before_the_first():
    phases = (f"### Phase {n}: {word}\n- [ ] Do it\n- **Status:** pending\n" for n, word in ((1, "Saw"), (2, "Glue")))
    approved("# Task Plan: Job\n\n## Current Phase\n\nPhase 1\n\n## Phases\n\n" + "\n".join(phases))
    proposed(text="Look", before=1)
    run("amendment", "--accept")
    assert re.findall("### Phase (.*)", plan_text()) == ["1: Look", "2: Saw", "3: Glue"]
