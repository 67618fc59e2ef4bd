"""Which steps an approval gate holds. One that is not understood holds them all."""

import pytest

from support import workdoc
from support.operations import gate
from workdoc_grammar.plan import parse
from workdoc_lsp.gate.ruling import Code, rule_on

STEPS = "## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"
WAIVER = "Approval gate: none\n\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Approval gate: {words}\n\n{STEPS}"
        for words in (
            "before any work, because step 2 is final",
            "all steps, especially step 2",
            "now (see step 2)",
            "now, and again before step 2",
            "before/after step 1",
            "before and after step 1",
            "before step 2, and step 1 too",
            "everything up to step 2",
            "every step except step 2",
            "before step 2 and also\nbefore step 1",
            "before steps 2 and\n1",
            "before starting; step 2 is risky",
            "required, step 2 is risky",
            "before starting; once more before step 2",
            *(f"before steps 2{sign}1" for sign in ("/", ",", " + ", ", and ", " or ")),
            "before step 2 and step one",
            "up front, then before step 2",
            "not before step 2",
            "required before step 2",
            "~~before step 2~~ now",
            "before step 2 (and step 1)",
            "none for reading, but one\nbefore step 1",
        )
    ],
)
def test_a_gate_that_may_mean_the_first_step_holds_it(text):
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{lead} an approval{gap}before step 1.\n\n{STEPS}"
            for lead in ("There is", "- Mind")
            for gap in ("\n  gate: ", " gate\n")
        ),
        STEPS.replace("Saw\n", "Saw\n\nApproval gate: someone must sign\noff before step 1\n\n"),
    ],
)
def test_a_gate_that_is_wrapped_over_lines_holds(text):
    assert gate(parse(WAIVER + text)) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{STEPS}\nApproval gate {name} before step 1\n" for name in ("1:", "#2 -", "A", "for the saw:")),
        f"{STEPS}\n### Approval gate 1\n\nBefore step 1\n",
    ],
)
def test_a_gate_with_a_number_or_a_name_holds(text):
    assert gate(parse(WAIVER + text)) == "ask"


@pytest.mark.parametrize("words", ["Saw", "Wait at the approval gate", "Saw. This is an approval gate."])
def test_steps_need_approval_unless_it_is_waived_and_a_mere_mention_is_no_gate(words):
    steps = STEPS.replace("Saw", words)
    assert (gate(parse(steps)), gate(parse(WAIVER + steps))) == ("ask", "continue")


def test_a_gate_before_a_number_that_a_task_and_a_step_share_holds_the_first_step():
    text = (
        "## Task 1: Saw\n\n- [x] Step 1: Mark\n- [ ] Step 2: Cut\n\nApproval gate: before step 2\n\n## Task 2: Glue\n"
    )
    assert gate(parse(text)) == "ask"


def test_a_gate_under_a_step_holds_it_though_it_names_a_later_one():
    text = STEPS.replace("Saw\n", "Saw\n  - Approval gate: ask before this, as step 2 depends on it\n")
    assert gate(parse(WAIVER + text)) == "ask"


def test_a_project_can_require_approval_of_every_plan(tmp_path):
    (tmp_path / ".workdoc.toml").write_text("require-approval = true\n")
    (tmp_path / "PLAN.md").write_text(WAIVER + STEPS)
    assert "Approve the plan" in workdoc("status", cwd=tmp_path).stdout
    exits = [workdoc(command, "PLAN.md", cwd=tmp_path).returncode for command in ("gate", "approve", "gate")]
    assert exits == [1, 0, 0]
    for table in ("[agent]", "[rules]", "[gate]"):
        (tmp_path / ".workdoc.toml").write_text(f"{table}\nrequire-approval = true\n")
        result = workdoc("gate", "PLAN.md", cwd=tmp_path)
        assert (result.returncode, f"is under {table}; move it" in result.stderr) == (2, True)


def test_a_gate_of_two_parts_holds_from_the_earlier():
    assert gate(parse(f"Approval gate: before any work, and again after step 1\n\n{STEPS}")) == "ask"


@pytest.mark.parametrize("words", ["before step 2", "after step 1.", "before step 2, as it burns"])
def test_a_gate_that_is_understood_lets_earlier_steps_go(words):
    plan = parse(f"{STEPS}\nApproval gate: {words}\n")
    assert [rule_on(plan, Code(), [], step).verdict for step in plan.work.steps] == ["continue", "ask"]


@pytest.mark.parametrize("lead", ["", "It burns. ", "- It burns. "])
@pytest.mark.parametrize("words", ["before step 2", "before step 2\nand step 1"])
def test_a_gate_says_the_same_wherever_a_line_breaks(lead, words):
    whole = f"Approval gate: {words}"
    for at in (at for at, letter in enumerate(whole) if letter == " "):
        wrapped = f"{whole[:at]}\n{whole[at + 1 :]}".replace("\n", "\n  " if lead.startswith("-") else "\n")
        gates = parse(f"{lead}{wrapped}\n\n{STEPS}").work.gates
        assert [each.text for each in gates] == [words.replace("\n", " ")], wrapped
