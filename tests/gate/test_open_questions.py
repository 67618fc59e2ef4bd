"""The gate holds for whatever may be an open question."""

import pytest

from support import fork
from support.operations import act, codes, gate
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.plan import parse

SIGNED = Signature("Ada King of Lovelace", "2030-01-02", "41d07be")
STEPS = "Approval gate: none\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"


def test_a_fork_with_a_bold_line_for_its_heading_holds_the_gate():
    text = "### ✅ 1. Oak?\n\n#### Input\n\nYes\n\n#### Resolution\n\nOak.\n\n---\n\n**❗ 2. Oil?**\n\n#### Input\n"
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        f"### ✅ 1. Oak or ash?\n\n#### Input\n\n{words}\n"
        for words in ("not sure, ask Bo", "What does oak cost?", "Which is harder?\n\n#### Resolution\n\nTBD")
    ],
)
def test_a_ticked_fork_whose_answer_decides_nothing_holds_the_gate(text):
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        *(f"## Open questions\n\n- Oil?\n  - **Answer:** {words}\n" for words in ("[fill in]", "needed by Friday")),
        *(f"## Open questions\n\n- Oil? {said}\n" for said in ("**Answer:** waiting on legal", "Decision: pending")),
        "## Open questions\n\n| Question |\n| - |\n| Oil? **Answer:** pending |\n",
        "## Clarifications\n\n- Q: Oil? → A: TBD\n",
    ],
)
def test_a_placeholder_for_an_answer_holds_the_gate(text):
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        *(f"## Open questions\n\n- Oil?\n  {answer}\n" for answer in ("**Answer:** ~~No~~", "~~**Answer:** Wax~~")),
        "## Open questions\n\n| Question | Answer |\n| - | - |\n| Oil? | ~~Wax~~ |\n",
        "## Open questions\n\n| Question | Status |\n| - | - |\n| Oil? | ~~Resolved~~ |\n",
        "## Open questions\n\n- Oil? ~~RESOLVED~~\n",
        "## Question 1\n\nOil?\n\nA) Yes\nB) No\n\n[Answer]: ~~A~~\n",
    ],
)
def test_an_answer_or_a_status_that_is_struck_out_holds_the_gate(text):
    assert gate(parse(text)) == "ask"


def test_options_in_a_questions_own_line_are_no_answer():
    text = "## Open questions\n\n- Which finish? A: oil or B: wax\n"
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize(
    "text",
    [
        "## Open questions\n\n- Which finish?\n  **Answer:** Oil\n\n  Wait, can we use wax?\n",
        "## Open questions\n\n- Q: Which finish?\n  A: Oil\n  Q: How many coats?\n",
    ],
)
def test_a_further_question_below_an_answer_holds_the_gate(text):
    assert gate(parse(text)) == "ask"


def test_questions_under_a_heading_with_no_space_hold_the_gate():
    text = "##Open questions\n\n- Oil?\n"
    assert gate(parse(text)) == "ask"


def test_a_fork_that_was_settled_with_no_answer_waits_to_be_confirmed():
    plan = parse(fork(1, marker="✅", resolution="**B.** The second way."))
    assert (gate(plan), codes(plan)) == ("ask", ["unconfirmed-decision"])
    confirmed = act(plan, "1. Question", "Confirm this")
    assert (gate(confirmed), codes(confirmed), confirmed.forks[0].choice.letter) == ("continue", [], "B")
    assert gate(act(parse(fork(1)), "1. Question", "Mark resolved")) == "continue"
    assert gate(record_verdict(plan, "approved", SIGNED)) == "continue"


@pytest.mark.parametrize(
    ("heading", "verdict"),
    [
        ("Open questions (1 resolved, 1 open)", "ask"),
        ("Open questions (3 resolved)", "ask"),
        ("Open questions (resolved ones are struck out)", "ask"),
        ("Open questions (strike out when resolved)", "ask"),
        ("Open and resolved questions", "ask"),
        ("Resolved and open questions", "ask"),
        ("5. Resolved open questions", "continue"),
        ("Open questions for v2 (all 3 resolved)", "continue"),
        ("Open Questions — RESOLVED during review", "continue"),
        ("Open questions (resolved 2030-01-02)", "continue"),
        ("待确认问题（均已解决）", "continue"),
        ("Offene Fragen (alle geklärt)", "continue"),
    ],
)
def test_a_heading_closes_its_questions_only_if_it_speaks_of_them_all(heading, verdict):
    assert gate(parse(f"{STEPS}\n## {heading}\n\n- Which region?\n")) == verdict


@pytest.mark.parametrize("answer", ["~~Oil~~ Wax", "Wax, ~~or oil~~"])
def test_what_stands_beside_struck_words_is_an_answer(answer):
    assert gate(parse(f"{STEPS}\n## Open questions\n\n- Which finish?\n  **Answer:** {answer}\n")) == "continue"
