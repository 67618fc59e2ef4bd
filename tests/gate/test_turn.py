import pytest

from support import fork
from support.operations import gate
from workdoc_grammar.plan import parse
from workdoc_lsp.gate.ruling import Code, rule_on
from workdoc_lsp.gate.turn import Task, whose_turn

WAIVER = "Approval gate: none\n\n"
SAWN = f"{WAIVER}## Steps\n\n- [x] 1. Saw\n  - Evidence: passed\n"
STEPS = "## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n  - Verify: `make`\n\n"
DONE = STEPS.replace("[ ]", "[x]")
GATE = "Approval gate: before step 2\n\n"


@pytest.mark.parametrize(
    ("text", "actor", "task"),
    [
        (fork(1) + WAIVER + STEPS, "person", Task.ANSWER),
        ("## Open questions\n\n- Why?\n\n" + WAIVER + STEPS, "person", Task.ANSWER),
        (fork(1) + fork(2, "B"), "agent", Task.WRITE_UP),
        (fork(1, "B", marker="⚠️") + fork(2), "person", Task.ANSWER),
        (fork(1, "B", marker="⚠️"), "agent", Task.HELD),
        (STEPS + GATE, "agent", Task.STEP),
        (STEPS.replace("[ ]", "[x]", 1) + GATE, "person", Task.APPROVE),
        (WAIVER + STEPS + "## Approval\n\nChanges requested: split 2\n", "agent", Task.REVISE),
        (WAIVER + STEPS.rstrip() + "\n  - Evidence: failed" * 3, "person", Task.UNSTICK),
        (STEPS, "person", Task.APPROVE),
        (WAIVER + DONE, "agent", Task.PROVE),
        (SAWN + "\n## Human checkpoint\n\n- [ ] Look\n", "person", Task.CHECKPOINT),
        (SAWN, None, None),
        (fork(1) + "## Approval\n\nRejected: no\n", None, None),
    ],
)
def test_who_acts_next_and_that_the_gate_agrees(text, actor, task):
    plan = parse(text)
    turn = whose_turn(plan)
    assert (turn.actor, turn.next and turn.next.task) == (actor, task)
    if task:
        may_work = task in (Task.STEP, Task.PROVE, Task.CHECKPOINT)
        assert (rule_on(plan, Code(), []).verdict == "continue") == may_work
        assert rule_on(plan, Code(), [], done=True).verdict != "continue"


@pytest.mark.parametrize("slots", ["", "A\n\n#### Resolution\n\n**A.** One.\n\n#### Input\n\nB after all\n"])
def test_a_tick_above_an_input_that_nothing_settles_holds_the_gate(slots):
    assert gate(parse(f"### ✅ 1. Which?\n\n- **A.** One\n- **B.** Two\n\n#### Input\n\n{slots}")) == "ask"
