"""The boxes, ids and places that people give their steps."""

import pytest

from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.edits.steps import add_evidence, set_state
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.fingerprint import content_digest

OPEN = "# Loans\n\n## Open questions\n\n"
SPACE = "aidlc/spaces/default/intents/a/aidlc-state.md"


def read(text, path="plans/a.md"):
    return recognised(parse(text), place_of(path))


def steps(text, path="plans/a.md"):
    return [(step.number, step.title, step.state) for step in read(text, path).work.steps]


@pytest.mark.parametrize(
    ("path", "box", "state"),
    [
        *((SPACE, f"[{mark}]", "in_progress") for mark in "-?R"),
        (SPACE, "[S]", "skipped"),
        ("specs/001-a/tasks.md", "[-]", "pending"),
        ("openspec/changes/a/tasks.md", "[1]", "pending"),
        ("plans/a.md", "[!]", "pending"),
        ("plans/a.md", "[ x]", "done"),
        ("plans/a.md", "\\[ \\]", "pending"),
        ("plans/a.md", "［ｘ］", "done"),
    ],
)
def test_a_box_is_read_and_ticked_where_it_stands(path, box, state):
    plan = read(f"- {box} Saw\n", path)
    assert steps(plan.text, path) == [(None, "Saw", state)]
    after = set_state(plan, plan.work.steps[0], "pending" if state == "done" else "done")
    assert after.text.startswith(f"- {box[0]}") and after.text.endswith(f"{box[-1]} Saw\n")
    assert content_digest(after) == content_digest(plan)


@pytest.mark.parametrize("item", ["[1] A paper", "[a](b.md)", "[x][docs]"])
def test_a_citation_or_a_link_is_no_box(item):
    assert not steps(f"- {item}\n")


def test_an_id_is_kept_and_a_name_is_not_taken_for_one():
    text = "- [ ] TASK-007 Saw\n- [ ] S2: Glue\n- [ ] S3 bucket\n- [ ] 步骤 4：Paint\n"
    assert [step[:2] for step in steps(text)] == [
        ("TASK-007", "Saw"),
        ("S2", "Glue"),
        (None, "S3 bucket"),
        ("4", "Paint"),
    ]


def test_numbers_that_start_over_get_their_task_and_ids_do_not():
    text = "## Task 1\n\n- [ ] Step 1: a\n- [ ] 7.1 b\n\n## Task 2\n\n- [ ] Step 1: c\n- [ ] Step 2: d\n"
    assert [number for number, *_ in steps(text)] == ["1.1", "7.1", "2.1", "2.2"]


def test_work_in_a_callout_is_edited_inside_it():
    plan = read(f"{OPEN}> [!question] How long?\n\n## Steps\n\n> [!todo]\n> - [ ] Saw\n> - [ ] Glue\n")
    approved = content_digest(plan)
    plan = set_state(plan, plan.work.steps[0], "done")
    plan = add_evidence(plan, plan.work.steps[0], "sawn")
    assert content_digest(plan) == approved
    plan = answer_question(plan, plan.work.questions[0], "A week")
    assert plan.text == (
        f"{OPEN}> [!question] How long?\n>\n> **Answer:** A week\n\n## Steps\n\n"
        "> [!todo]\n> - [x] Saw\n>   - Evidence: sawn\n> - [ ] Glue\n"
    )


def test_a_note_among_the_steps_is_none_of_them():
    assert len(steps("## Steps\n\n1. Saw\n\n> [!NOTE]\n> 1. Is it dry?\n> 2. Mind the dust.\n")) == 1


def test_a_box_at_the_end_of_a_heading():
    plan = read("### Step 1: Saw [x]\n\n### Step 2: Glue [ ]\n")
    assert set_state(plan, plan.work.next_step, "done").text == plan.text.replace("[ ]", "[x]")
