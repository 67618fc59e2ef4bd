"""Amendments: an agent asks for other terms, and the approval stands meanwhile."""

import json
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
