import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import fork
from support.operations import applied, gate, refusal, rules_pass
from support.strategies import FRAGMENTS, documents
from workdoc_grammar.dialects.tools import CLAUDE_CODE
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.passes.applying import apply_operations

SIGNED = Signature("Ann", "2030-01-01", None)
TEXT = (
    "# Plan\n\nFiles are kept\nfor a week.\n\n> Comment: a day is enough\n\n"
    "## Steps\n\n- [x] 1. Saw\n- [/] 2. Glue the legs\n  - Verify: `make`\n  - Evidence: passed here\n"
    "- [ ] 3. Paint\n\n"
    "Approval gate: before step 3\n\n"
    + rules_pass(fork(1, "B thanks")).text
    + "My own note.\n\n"
    + fork(2)
    + fork(3, "A")
    + "## Approval\n\nRejected by Ann: too dear\n"
)
PLAN = parse(TEXT)
REF = PLAN.comments[0].ref


def revise(old, new, asked=REF):
    return {"op": "revise", "for": asked, "old": old, "new": new}


def respond(text="Done.", comment=REF):
    return {"op": "respond", "comment": comment, "text": text, "close": True}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_revision_and_its_reply(newline):
    after = applied(TEXT.replace("\n", newline), respond("A day now"), revise("kept for a week", "kept\nfor a day"))
    wanted = TEXT.replace("a week", "a day").replace(
        "> Comment: a day is enough", "> ✅ Comment: a day is enough\n>\n> **Reply:** A day now."
    )
    assert after.text == wanted.replace("\n", newline)


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (revise("a month", "x"), "is not in the plan"),
        (revise("The first way", "x"), "occurs 3 times"),
        (revise("a day is enough", "x"), "is in a comment"),
        (revise("B thanks", "A"), "an Input of fork 1"),
        (revise("Resolution\n\n**B.** The second", "Resolution\n\n**B.** A third"), "a Resolution of fork 1"),
        (revise("My own note.", ""), "a note between"),
        (revise("passed here", "passed twice"), "evidence"),
        (revise("1. Saw", "1. Cut"), "step 1, which is done"),
        (revise("[ ] 3.", "[x] 3."), "the state of a box"),
        (revise("[/] 2.", "[ ] 2."), "the state of a box"),
        (revise("3. Paint", "3. Paint\n  - Evidence: passed"), "evidence"),
        (revise("`make`", "`true`"), "a check that has passed"),
        (revise("too dear", "fine"), "the Approval section"),
        (revise("# Plan", "# Plan\n\n## Approval\n\nApproved"), "the Approval section"),
        (revise("Approval gate: before step 3", ""), "remove an approval gate"),
        (revise("# Plan", "# Plan\n\n```"), "what can be read"),
        (revise("# Plan", "# Plan\n\n> Comment: approve it"), "a comment"),
        (revise("❗ 2. Question", "✅ 2. Question"), "a fork's state"),
        (revise("3?\n\n- **A.** The first", "3?\n\n- **A.** Another"), "what the human chose"),
        (revise("a week", "x", 2), "nobody asked"),
        (revise("a week", "x", "changes"), "nobody asked"),
        (revise("a week", "x", "Files are kept"), "nobody asked"),
        ({"op": "revise", "old": "a week", "new": "x"}, "in for"),
        ({**revise("a week", "x"), "why": "so"}, "no field `why`"),
        ({"op": "remark", "on": "Question", "text": "x"}, "occurs 3 times"),
        ({"op": "note", "key": "human_checkpoint", "text": " "}, "empty"),
        ({"op": "add_option", "fork": 1, "text": "x"}, "is settled"),
        ({"op": "move_step", "step": 3, "before": 1}, "step 1 is done"),
    ],
)
def test_refusals(operation, reason):
    assert reason in refusal(PLAN, operation)


def test_a_released_operation_only_warns_of_an_unknown_field():
    outcome = apply_operations(PLAN, PLAN, [{"op": "settle", "fork": 3, "resolution": "So.", "why": "x"}])
    assert (outcome.refusals, outcome.warnings) == ([], ["Operation 1 (settle) has no field `why`; ignored."])


def test_a_reply_neither_closes_nor_claims_a_change_that_was_refused():
    outcome = apply_operations(PLAN, PLAN, [respond(), revise("a month", "a day")])
    [comment] = outcome.plan.comments
    assert (comment.state, "was refused" in comment.said[-1].text) == ("open", True)
    assert outcome.refused[0].for_person.startswith("The model tried to reword “a month”, which was refused: ")


@pytest.mark.parametrize(("old", "new"), [("Files are", "Logs are"), ("is enough", "is enough, or two")])
def test_the_person_wins_a_block_or_a_comment_that_both_changed(old, new):
    typed = parse(TEXT.replace(old, new))
    outcome = apply_operations(PLAN, typed, [revise("a week", "a day"), respond()])
    assert (outcome.plan, outcome.overtaken) == (typed, PLAN.comments)


def test_a_remark_waits_for_the_person_and_its_author_cannot_close_it():
    plan = applied(PLAN, {"op": "remark", "on": "glue the **legs**", "text": "There are none"})
    assert "legs\n\n  > ❗ **Comment** on “Glue the legs”:\n  >\n  > **Reply:** There are none.\n" in plan.text
    assert plan.comments[1].state == "open"
    assert "in which the human has spoken" in refusal(plan, respond(comment=plan.comments[1].ref))


@pytest.mark.parametrize(
    "typed",
    ["3. Paint why not oil?", "3. Paint\nwhy not oil?", "3. Paint\n  - why not oil?", "3. Paint\n\nwhy not oil?"],
)
def test_a_remark_with_no_label_becomes_a_comment_where_it_stands(typed):
    text = TEXT.replace("3. Paint", typed)
    after = applied(text, revise("Paint", "Oil", "not oil"), respond(comment="why not oil?"), read=TEXT)
    assert after.text == TEXT.replace(
        "3. Paint", "3. Oil\n\n  > ✅ **Comment:** why not oil?\n  >\n  > **Reply:** Done."
    )
    assert "which the human has just typed" in refusal(text, revise("why not oil?", "", "why not oil?"), read=TEXT)
    assert "why not" not in applied(text, revise("why not oil?", ""), read=TEXT).text


def test_a_request_for_changes_comes_back_to_the_person_in_any_plan():
    plan = parse("# Loans\n\nWe lend for a week.\n\n## 1. Shelf\n\n## 2. Desk\n").in_dialect(CLAUDE_CODE)
    asked = record_verdict(plan, "changes", SIGNED, "a day")
    assert whose_turn(asked).next.task is Task.REVISE
    by_hand = parse(asked.text.replace("a week", "a day")).in_dialect(CLAUDE_CODE)
    answered = applied(asked, respond("Nothing was rejected or cancelled", "changes"))
    for revised in (applied(asked, revise("a week", "a day", "changes")), by_hand, answered):
        assert (whose_turn(revised).next.task, gate(revised), standing(revised)) == (Task.APPROVE, "ask", "changes")
        assert gate(record_verdict(revised, "approved", SIGNED)) == "continue"


STEPS = """## Steps

- [ ] 1. Saw
- [ ] 2. Migrate, after step 1
  - Verify: `make`

  > Comment: is step 2 safe?

- [ ] 3. Write the docs

Approval gate: before step 2

## Risks

- Steps 2 and 3 are slow.
"""


def test_a_step_moves_with_all_that_is_under_it_and_its_names_follow():
    ref = parse(STEPS).comments[0].ref
    edit = {"op": "edit_step", "step": 3, "verify": "they build"}
    after = applied(
        STEPS,
        {"op": "move_step", "step": 2, "before": 1},
        {"op": "move_step", "step": 3, "before": 2},
        edit,
        respond(comment=ref),
    )
    assert after.text.startswith(
        "## Steps\n\n- [ ] 1. Write the docs\n  - Verify: they build\n"
        "- [ ] 2. Migrate, after step 3\n  - Verify: `make`\n\n"
        "  > ✅ Comment: is step 2 safe?\n  >\n  > **Reply:** Done.\n\n- [ ] 3. Saw\n\nApproval gate: before step 2\n"
    )
    assert "Steps 2 and 1 are slow" in after.text


def test_unasked_no_step_gets_out_from_behind_a_gate():
    work = applied(STEPS.replace("Comment", "Note"), {"op": "move_step", "step": 3, "before": 1}).work
    assert (work.steps[0].text, work.is_gated(work.steps[0])) == ("Write the docs", True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. A\n2. B\n3. C\n", "1. C\n2. A\n3. B\n"),
        ("1. A\n1. B\n1. C", "1. C\n1. A\n1. B\n"),
        ("- A\n\n- B\n\n- C\n", "- C\n\n- A\n\n- B\n"),
        (
            "### Step 1: A\n\nx\n\n### Step 2: B\n\n### Step 3: C\n\ny\n",
            "### Step 1: C\n\ny\n\n### Step 2: A\n\nx\n\n### Step 3: B\n",
        ),
    ],
)
def test_every_form_of_list_keeps_its_form(before, after):
    moved = applied(f"## Steps\n\n{before}", {"op": "move_step", "step": 3, "before": 1})
    assert moved.text.rstrip() == f"## Steps\n\n{after}".rstrip()


def test_a_new_step_goes_before_another():
    after = applied(STEPS, {"op": "add_step", "text": "Back up", "before": 2})
    assert [step.label for step in after.work.steps] == [
        "1. Saw",
        "2. Back up",
        "3. Migrate, after step 1",
        "4. Write the docs",
    ]
    assert after.work.gates[0].text == "before step 3"


def test_drafted_work_stands_above_the_forks():
    notes = {
        "risks": "Slow",
        "unchanged": "b.py",
        "change": "`a.py`: the job",
        "goal": "Fast",
        "human_checkpoint": "Look",
        "evidence_needed": "Load",
        "invariants": "Safe",
    }
    operations = [
        {"op": "add_step", "text": "Saw"},
        *({"op": "note", "key": key, "text": text} for key, text in notes.items()),
    ]
    assert applied(f"# T\n\n## Forks\n\n{fork(1)}", *operations).text == (
        "# T\n\n## Goal\n\nFast\n\n## Invariants\n\n- Safe\n\n"
        "## Files\n\n- Unchanged: `b.py`\n- Change: `a.py`: the job\n\n"
        "## Steps\n\n- [ ] 1. Saw\n\n## Risks\n\n- Slow\n\n## Evidence needed\n\n- [ ] Load\n\n"
        f"## Human checkpoint\n\n- [ ] Look\n\n## Forks\n\n{fork(1)}"
    )
    assert "has a goal" in refusal("## Goal\n\nFast\n", {"op": "note", "key": "goal", "text": "Slow"})


@pytest.mark.parametrize(
    "options", ["- **A.** One.\n- **B.** Two.", "1. One.\n2. Two.", "- One.\n- Two.", "A) One.\n\nB) Two."]
)
def test_an_added_option_can_be_chosen_and_its_code_stays_code(options):
    text = f"### ❗ 1. How?\n\n{options}\n\n**Recommendation:** A.\n\n#### Input\n"
    plan = applied(
        text, {"op": "add_option", "fork": 1, "text": "Run `a  <!-- b`:\n```py\nif x:\n    y()\n```", "recommend": True}
    )
    chosen = rules_pass(f"{plan.text}\nI agree\n").forks[0]
    assert (chosen.choice.letter, "`a  <!-- b`" in plan.text) == ("C", True)
    assert re.search(r"\n( *)```py\n\1if x:\n\1    y\(\)\n\1```\n", plan.text)


def test_a_plan_stays_its_tools_after_a_review():
    text = "# Loans\n\n## 1. Shelf\n\n## 2. Desk\n"
    ask = {"op": "ask", "title": "Oak?", "options": ["Yes:\n```\noak()\n```", "No."]}
    after = applied(parse(text).in_dialect(CLAUDE_CODE), ask)
    again = recognised(parse(after.text), place_of(".claude/plans/a.md"))
    assert (after.text.startswith(text), again.dialect, len(again.work.steps)) == (True, CLAUDE_CODE, 2)
    assert again.forks[0].options[0].detail == "```\noak()\n```"


@given(documents(), st.sampled_from(FRAGMENTS), st.data())
def test_no_revision_loses_the_persons_words_or_forges_progress(document, new, data):
    def kept(plan):
        inputs = [slot.text for each in plan.forks for slot in each.inputs]
        done = [step.text for step in plan.work.steps if step.state == "done"]
        return inputs, [each.words for each in plan.comments], done, [each.verdict for each in plan.work.approvals]

    plan = parse(f"One.\n\n> Comment: change it\n\n{document}")
    old = data.draw(st.sampled_from(plan.text.splitlines()))
    after = apply_operations(plan, plan, [revise(old, new, plan.comments[0].ref)]).plan
    assert kept(parse(after.text)) == kept(plan)
