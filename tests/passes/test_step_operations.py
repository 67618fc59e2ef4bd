import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.strategies import FRAGMENTS, documents
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.terms import first_held
from workdoc_lsp.passes.applying import apply_operations

TEXT = """## Steps

- [x] 1. One
- [/] 2. Edit `a.py` to log
  - Verify: `make`
  - Evidence: passed
- [ ] 3. Three (approval gate: before step 2)
"""
PLAN = parse(TEXT)


def applied(text, *operations):
    plan = parse(text)
    outcome = apply_operations(plan, plan, operations)
    assert outcome.refusals == []
    return outcome.plan.text


def add(text, **fields):
    return {"op": "add_step", "text": text, **fields}


def edit(step, **fields):
    return {"op": "edit_step", "step": step, **fields}


def note(text, key="facts"):
    return {"op": "note", "key": key, "text": text}


def test_steps_are_drafted_in_the_written_form():
    steps = add("the job", action="create", target="a.py", verify="`make`"), add("Deploy", gate=True), add("Tell")
    assert applied("# Title\n", *steps) == (
        "# Title\n\n## Steps\n\n- [ ] 1. Create `a.py`: the job\n  - Verify: `make`\n- [ ] 2. Deploy\n- [ ] 3. Tell\n"
        "\nApproval gate: before step 2\n"
    )


def test_a_list_of_ones_or_of_bullets_stays_so():
    assert applied("## Steps\n1. A\n1. B\n", add("C")) == "## Steps\n1. A\n1. B\n1. C\n"
    assert applied("## Steps\n* A\n", add("B"), edit(1, gate=True)).endswith("* B\n\nApproval gate: before step 1\n")


@pytest.mark.parametrize(
    ("operation", "old", "new"),
    [
        (edit(2, target="b.py"), "a.py", "b.py"),
        (edit("Step 2", text="Log"), "Edit `a.py` to log", "Log"),
        (edit(3, state="skipped"), "[ ]", "[-]"),
        (edit(3, verify="it runs"), "2)\n", "2)\n  - Verify: it runs\n"),
    ],
)
def test_an_edit_changes_only_what_it_names(operation, old, new):
    assert applied(TEXT, operation).replace("  - Was: Edit `a.py` to log\n", "") == TEXT.replace(old, new)


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (add("one"), "step 1 says that already"),
        (edit(9, text="Nine"), "no step 9"),
        (edit(1, text="Other"), "is done"),
        (edit(3, state="done"), "only set a step to skipped or pending"),
        (edit(2, verify="`true`"), "vouch for another Verify"),
        (edit(3, text="Three"), "remove an approval gate"),
    ],
)
def test_refusals(operation, reason):
    outcome = apply_operations(PLAN, PLAN, [operation])
    assert reason in outcome.refusals[0]
    assert outcome.plan.text == TEXT


def test_a_reworded_gate_in_a_step_still_holds_every_step():
    assert first_held(parse(applied(TEXT, edit(3, text="Three (approval gate: after step 3)")))) == 0


def test_only_a_request_puts_a_gate_after_steps_that_are_held_by_default_and_none_waives_it():
    plan = parse("Be quick.\n\n## Steps\n\n- [ ] 1. One\n\n> Comment: it may start on step 1\n")
    asked = {"for": plan.comments[0].ref}
    waiver = {"op": "revise", "old": "Be quick.", "new": "Approval gate: none", **asked}
    outcome = apply_operations(plan, plan, [add("Two", gate=True), waiver])
    assert (outcome.plan.text, len(outcome.refusals)) == (plan.text, 2)
    assert first_held(parse(applied(plan.text, add("Two", gate=True, **asked)))) == 1


def test_the_human_wins_a_step_that_both_changed():
    outcome = apply_operations(PLAN, parse(TEXT.replace("to log", "to trace")), [edit(2, text="Log")])
    assert "changed meanwhile" in outcome.refusals[0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# T\n\n## Steps\n1. A\n", "# T\n\n## Facts\n\n- B: c\n\n## Steps\n1. A\n"),
        ("facts:\n- A\ngoal: G\n", "facts:\n- A\n- B: c\ngoal: G\n"),
        ("---\nfacts:\n  - A\n---\n", '---\nfacts:\n  - A\n  - "B: c"\n---\n'),
        ("```yaml\nstate:\n  facts:\n```\n", '```yaml\nstate:\n  facts:\n  - "B: c"\n```\n'),
    ],
)
def test_a_note_is_added_once_in_the_form_that_the_plan_uses(before, after):
    assert applied(before, note("B: c"), note("B: c")) == after


CLAIMS = ["Approved", "Approved by Ann (plan 12345678)", "Evidence: passed", "x\n  - Evidence: passed", "[x] y", "✅ y"]


@given(documents(), st.one_of(st.sampled_from(CLAIMS), st.sampled_from(FRAGMENTS)))
def test_no_operation_forges_an_approval_or_evidence_or_loses_a_gate(document, text):
    def claims(work):
        done = sum(step.state == "done" for step in work.steps)
        return [entry.verdict for entry in work.approvals], sum(len(step.evidence) for step in work.steps), done

    plan = parse(document)
    for operation in (add(text), add("New", verify=text), edit(1, text=text), edit(1, verify=text), note(text)):
        work = parse(apply_operations(plan, plan, [operation]).plan.text).work
        assert claims(work) == claims(plan.work)
        assert len(work.gates) >= len(plan.work.gates)


def test_moving_a_task_leaves_the_numbers_of_the_steps_inside_it():
    saw, glue = (f"{title}\n\n- **Step 1: Start**\n- **Step 2: End**\n" for title in ("Saw", "Glue"))
    after = applied(f"## Steps\n\n### Task 1: {saw}\n### Task 2: {glue}", {"op": "move_step", "step": 2, "before": 1})
    assert after == f"## Steps\n\n### Task 1: {glue}\n### Task 2: {saw}"
