"""However a plan words it, what may mean "wait" or "not done" holds the gate."""

import pytest

from support import fork, workdoc
from support.operations import act, codes, gate
from workdoc_grammar.dialects.tools import GENERIC
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import parse
from workdoc_lsp.analysis.diagnostics import engine
from workdoc_lsp.analysis.gate import rule_on

SIGNED = Signature("Ada King of Lovelace", "2030-01-02", "41d07be")
STEPS = "## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        *((entry, "ask") for entry in ("Approved:", "Approved by: [name]", "Approved for step 1 only", "Approved by")),
        *((entry, "ask") for entry in ("Approved by Ada for step 1", "Approved: step 1", "Approved\n\nOn hold")),
        *(
            (entry, "ask")
            for entry in (
                "Approved by Ada, pending legal",
                "Approved by NAME",
                "Approved by Ada Pending Review",
                "Approved\nexcept 2",
            )
        ),
        *(
            (f"Must be{below}", "ask")
            for below in (":\n\nApproved", "\nApproved by Sam", "\n\n- Approved\n- Approved by Bo")
        ),
        *((f"Not yet\n\n{entry}", "continue") for entry in ("Approved", "- [x] Approved")),
        *((entry, "ask") for entry in ("❌ Approved", "? Approved", "- [-] Approved")),
        *((entry, "continue") for entry in ("✅ **Approved**", "- [x] Approved")),
        *((entry, "continue") for entry in ("approved", "Approved by Ada King on 2030-01-01.", "Approved, go ahead")),
    ],
)
def test_only_a_plain_yes_approves(entry, verdict):
    assert gate(parse(f"Approval gate: before step 1\n\n{STEPS}\n## Approval\n\n{entry}\n")) == verdict


@pytest.mark.parametrize("hidden", ["Approval gate: before step 1", "- [ ] 3. Drop it", "## Open questions\n\n- Why?"])
@pytest.mark.parametrize("opener", ["```sh", "<!--"])
@pytest.mark.parametrize("is_foreign", [False, True])
def test_an_open_block_hides_nothing_in_silence(opener, hidden, is_foreign):
    plan = parse(f"{STEPS}\n{opener}\nmake\n\n{hidden}\n")
    plan = plan.in_dialect(GENERIC) if is_foreign else plan
    assert (gate(plan), rule_on(plan, [], []).verdict) == ("stop", "ask")
    assert "unclosed-block" not in codes(act(plan, opener, "Close it"))


def test_a_merge_conflict_stops_the_gate_and_the_approval():
    plan = parse(f"{STEPS}\n## Approval\n\n<<<<<<< HEAD\nRejected: no\n=======\nApproved\n>>>>>>> other\n")
    assert (gate(plan), codes(plan).count("merge-conflict"), rule_on(plan, [], []).verdict) == ("stop", 2, "ask")
    with pytest.raises(RefusedError, match="line 8 marks a merge conflict"):
        record_verdict(plan, "approved", SIGNED)


def test_a_rule_that_throws_stops_the_gate(monkeypatch):
    monkeypatch.setitem(engine.RULES, "contradiction", engine.RULES["contradiction"]._replace(check=lambda plan: 1 / 0))
    assert gate(parse(STEPS)) == "stop"


def test_a_fork_that_was_settled_with_no_answer_waits_to_be_confirmed():
    plan = parse(fork(1, marker="✅", resolution="**B.** The second way."))
    assert (gate(plan), codes(plan)) == ("ask", ["unconfirmed-decision"])
    confirmed = act(plan, "1. Question", "Confirm this")
    assert (gate(confirmed), codes(confirmed), confirmed.forks[0].choice.letter) == ("continue", [], "B")
    assert gate(act(parse(fork(1)), "1. Question", "Mark resolved")) == "continue"
    assert gate(record_verdict(plan, "approved", SIGNED)) == "continue"


def test_a_project_can_require_approval_of_every_plan(tmp_path):
    (tmp_path / ".workdoc.toml").write_text("require-approval = true\n")
    (tmp_path / "PLAN.md").write_text(STEPS)
    assert "Approve the plan" in workdoc("status", cwd=tmp_path).stdout
    exits = [workdoc(command, "PLAN.md", cwd=tmp_path).returncode for command in ("gate", "approve", "gate")]
    assert exits == [1, 0, 0]
    for table in ("[agent]", "[rules]", "[gate]"):
        (tmp_path / ".workdoc.toml").write_text(f"{table}\nrequire-approval = true\n")
        result = workdoc("gate", "PLAN.md", cwd=tmp_path)
        assert (result.returncode, f"is under {table}; move it" in result.stderr) == (2, True)


def test_the_gate_does_not_go_past_a_done_step_whose_check_failed():
    plan = parse(STEPS.replace("[ ] 1. Saw\n", "[x] 1. Saw\n  - Verify: `make`\n  - Evidence: failed, `make`\n"))
    assert rule_on(plan, [], []).reasons == ["Go back to step 1, whose check failed. Run `workdoc verify FILE 1`."]
    assert rule_on(plan, [], [], plan.work.steps[1]).verdict == "ask"


def test_a_gate_of_two_parts_holds_from_the_earlier():
    assert gate(parse(f"Approval gate: before any work, and again after step 1\n\n{STEPS}")) == "ask"


@pytest.mark.parametrize(
    ("lead", "tail", "outcome"),
    [("**passed**,", "", "passed"), ("✅ passed (3 tests) -", "", "passed"), ("passed,", " - now FAILS", "failed")],
)
def test_a_run_that_was_restyled_is_still_that_run(lead, tail, outcome):
    evidence = f"  - Evidence: {lead} `make`, 2030-01-01 09:30 UTC, at 41d07be, tree `5f0c`{tail}\n"
    assert parse(STEPS + evidence).work.steps[1].evidence[0].reading[:4] == ("run", outcome, "make", "5f0c")


@pytest.mark.parametrize(
    "below",
    [
        "  - Verify:\n\n    ```sh\n    make test\n    ```\n",
        "  - Verify:\n    ```sh\n    cd app\n    make test\n    ```\n",
        "  - Verify: it works\n  - Evidence: passed 3 of 5, 2 failed\n",
        "  - [ ] Sand it too\n",
        "  - Verify: it works\n  - Evidence: now fails\n",
        "  - Verify: it works\n  - Evidence: exited with status 1\n",
        "  - Verify: it works\n  - Evidence: ~~passed by hand: it did~~\n",
        "\n##Human checkpoint\n\n- Ada looks at it\n",
        "  - Human checkpoint: Ada looks at it\n",
        "\n## Evidence needed: a load test\n",
        "\n## Final human checkpoint\n\nAda looks at it\n",
        *(f"\n{lead} Ada looks\n" for lead in ("> Human checkpoint:", "Human checkpoint 1:", "**Human checkpoint**")),
        "\n## Human checkpoint — the page\n\n- Ada looks at it\n",
        "\n## Evidence needed\n\n- [x] A log\n\nA screenshot too.\n",
        "\n## Human checkpoint\n\n- [x] Review\n\nAda must run this:\n\n```sh\nmake\n```\n",
        "\n## Human checkpoint\n\n- [x] Review\n  - [ ] Ada signs off\n",
    ],
)
def test_nothing_unproved_or_unticked_is_done(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), [], [], done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


def test_the_gate_does_not_go_past_an_unfinished_step_whose_check_failed():
    plan = parse(STEPS.replace("Saw\n", "Saw\n  - Evidence: failed by hand: it split\n"))
    assert [rule_on(plan, [], [], step).verdict for step in plan.work.steps] == ["continue", "ask"]


@pytest.mark.parametrize(
    "text",
    [
        *(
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
                "~~before step 2~~ now",
                "before step 2 (and step 1)",
                "none for reading, but one\nbefore step 1",
            )
        ),
        *(
            f"{lead} an approval{gap}before step 1.\n\n{STEPS}"
            for lead in ("There is", "- Mind")
            for gap in ("\n  gate: ", " gate\n")
        ),
        STEPS.replace("Saw\n", "Saw\n\nApproval gate: someone must sign\noff before step 1\n\n"),
        *(f"{STEPS}\n{line}\n" for line in ("Approval: not yet", "## Approval: not yet", "## Approval (on hold)")),
        *(f"{STEPS}\nApproval gate {name} before step 1\n" for name in ("1:", "#2 -", "A", "for the saw:")),
        *(
            f"{STEPS}\n{mention}\n"
            for mention in ("## Final approval gate", "Approval gate → step 1", "> We need an approval gate here.")
        ),
        *(STEPS.replace("Saw", words) for words in ("Wait at the approval gate", "Saw. This is an approval gate.")),
        "## Task 1: Saw\n\n- [x] Step 1: Mark\n- [ ] Step 2: Cut\n\nApproval gate: before step 2\n\n## Task 2: Glue\n",
        f"{STEPS}\n### Approval gate 1\n\nBefore step 1\n",
        f"{STEPS}\n## Approval status\n\nNot yet\n",
        STEPS.replace("Saw\n", "Saw\n  - Approval gate: ask before this, as step 2 depends on it\n"),
        *(f"{STEPS}\n## Approval\n\n{words}\n" for words in ("Not approved by Ada", "Wait until Monday")),
        "",
        f"Here it is:\n\n```markdown\n{STEPS}\nApproval gate: before step 1\n```\n",
        "### ✅ 1. Oak?\n\n#### Input\n\nYes\n\n#### Resolution\n\nOak.\n\n---\n\n**❗ 2. Oil?**\n\n#### Input\n",
        *(
            f"### ✅ 1. Oak or ash?\n\n#### Input\n\n{words}\n"
            for words in ("not sure, ask Bo", "What does oak cost?", "Which is harder?\n\n#### Resolution\n\nTBD")
        ),
        *(f"## Open questions\n\n- Oil?\n  - **Answer:** {words}\n" for words in ("[fill in]", "needed by Friday")),
        *(f"## Open questions\n\n- Oil?\n  {answer}\n" for answer in ("**Answer:** ~~No~~", "~~**Answer:** Wax~~")),
        "## Open questions\n\n| Question | Answer |\n| - | - |\n| Oil? | ~~Wax~~ |\n",
        "## Open questions\n\n| Question | Status |\n| - | - |\n| Oil? | ~~Resolved~~ |\n",
        "## Open questions\n\n- Oil? ~~RESOLVED~~\n",
        "## Question 1\n\nOil?\n\nA) Yes\nB) No\n\n[Answer]: ~~A~~\n",
        *(f"## Open questions\n\n- Oil? {said}\n" for said in ("**Answer:** waiting on legal", "Decision: pending")),
        "## Open questions\n\n| Question |\n| - |\n| Oil? **Answer:** pending |\n",
        "## Clarifications\n\n- Q: Oil? → A: TBD\n",
        "## Open questions\n\n- Which finish? A: oil or B: wax\n",
        "## Open questions\n\n- Which finish?\n  **Answer:** Oil\n\n  Wait, can we use wax?\n",
        "## Open questions\n\n- Q: Which finish?\n  A: Oil\n  Q: How many coats?\n",
        "##Open questions\n\n- Oil?\n",
    ],
)
def test_what_may_mean_wait_holds_the_first_step(text):
    assert gate(parse(text)) == "ask"


def test_a_merge_cannot_put_an_older_pass_after_a_failure():
    runs = [
        f"  - Evidence: {how}, `make`, 2030-01-02 09:{minute} UTC\n" for how, minute in (("failed", 31), ("passed", 30))
    ]
    assert parse(f"## Steps\n\n- [x] 1. Saw\n  - Verify: `make`\n{''.join(runs)}").work.steps[0].is_disproved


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


@pytest.mark.parametrize("heading", ["Approval: Rejected", "Approval — rejected", "5. Approval (REJECTED)"])
def test_a_rejection_counts_in_the_heading(heading):
    plan = parse(f"{STEPS}\n## {heading}\n")
    assert (gate(plan), gate(record_verdict(plan, "approved", SIGNED))) == ("stop", "continue")


def test_words_after_a_checklists_name_are_a_title_above_its_items():
    steps = "## Steps\n\n- [x] 1. Saw\n\n"
    assert rule_on(parse(f"{steps}## Human checkpoint: UI\n\n- [x] Seen\n"), [], [], done=True).verdict == "continue"


@pytest.mark.parametrize("words", ["required before step 2", "1: before step 2", "before step 2, as it burns"])
def test_a_gate_that_is_understood_lets_earlier_steps_go(words):
    plan = parse(f"{STEPS}\nApproval gate: {words}\n")
    assert [rule_on(plan, [], [], step).verdict for step in plan.work.steps] == ["continue", "ask"]


@pytest.mark.parametrize("further", ["### 2. Glue", "| # | Step |\n| - | - |\n| 2 | Glue |"])
def test_a_numbered_heading_or_row_among_boxes_is_reported(further):
    assert "unread-step" in codes(parse(f"## Steps\n\n- [x] 1. Saw\n\n{further}\n"))


def test_a_checklist_that_says_none_asks_for_nothing():
    plan = parse("## Steps\n\n- [x] 1. Saw\n\n## Human checkpoint\n\nNone.\n")
    assert rule_on(plan, [], [], done=True).verdict == "continue"
