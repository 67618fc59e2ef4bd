"""Work is done only when its checks have passed and its checkpoints are ticked."""

import pytest

from workdoc_grammar.plan import parse
from workdoc_lsp.gate.ruling import Code, rule_on

STEPS = "## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"


@pytest.mark.parametrize(
    "below",
    [
        "  - Verify:\n\n    ```sh\n    make test\n    ```\n",
        "  - Verify:\n    ```sh\n    cd app\n    make test\n    ```\n",
    ],
)
def test_a_step_whose_fenced_check_has_not_run_is_not_done(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), Code(), done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


@pytest.mark.parametrize(
    "below",
    [
        "  - Verify: it works\n  - Evidence: passed 3 of 5, 2 failed\n",
        "  - Verify: it works\n  - Evidence: now fails\n",
        "  - Verify: it works\n  - Evidence: exited with status 1\n",
        "  - Verify: it works\n  - Evidence: ~~passed by hand: it did~~\n",
    ],
)
def test_a_step_whose_evidence_is_no_plain_pass_is_not_done(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), Code(), done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


def test_a_step_with_an_unticked_box_below_it_is_not_done():
    below = "  - [ ] Sand it too\n"
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), Code(), done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


@pytest.mark.parametrize(
    "below",
    [
        "\n##Human checkpoint\n\n- Ada looks at it\n",
        "  - Human checkpoint: Ada looks at it\n",
        "\n## Final human checkpoint\n\nAda looks at it\n",
        *(f"\n{lead} Ada looks\n" for lead in ("> Human checkpoint:", "Human checkpoint 1:", "**Human checkpoint**")),
        "\n## Human checkpoint — the page\n\n- Ada looks at it\n",
    ],
)
def test_work_is_not_done_before_a_human_checkpoint_in_any_form(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), Code(), done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


@pytest.mark.parametrize(
    "below", ["\n## Evidence needed: a load test\n", "\n## Evidence needed\n\n- [x] A log\n\nA screenshot too.\n"]
)
def test_work_is_not_done_while_evidence_is_needed(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), Code(), done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


@pytest.mark.parametrize(
    "below",
    [
        "\n## Human checkpoint\n\n- [x] Review\n\nAda must run this:\n\n```sh\nmake\n```\n",
        "\n## Human checkpoint\n\n- [x] Review\n  - [ ] Ada signs off\n",
    ],
)
def test_work_is_not_done_while_part_of_a_checkpoint_is_unticked(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), Code(), done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


def test_the_gate_does_not_go_past_a_done_step_whose_check_failed():
    plan = parse(STEPS.replace("[ ] 1. Saw\n", "[x] 1. Saw\n  - Verify: `make`\n  - Evidence: failed, `make`\n"))
    assert rule_on(plan, Code(), []).reasons == ["Go back to step 1, whose check failed. Run `workdoc verify FILE 1`."]
    assert rule_on(plan, Code(), [], plan.work.steps[1]).verdict == "ask"


def test_the_gate_does_not_go_past_an_unfinished_step_whose_check_failed():
    plan = parse(STEPS.replace("Saw\n", "Saw\n  - Evidence: failed by hand: it split\n"))
    assert [rule_on(plan, Code(), [], step).verdict for step in plan.work.steps] == ["continue", "ask"]


@pytest.mark.parametrize(
    ("lead", "tail", "outcome"),
    [("**passed**,", "", "passed"), ("✅ passed (3 tests) -", "", "passed"), ("passed,", " - now FAILS", "failed")],
)
def test_a_run_that_was_restyled_is_still_that_run(lead, tail, outcome):
    evidence = f"  - Evidence: {lead} `make`, 2030-01-01 09:30 UTC, at 41d07be, tree `5f0c`{tail}\n"
    assert parse(STEPS + evidence).work.steps[1].evidence[0].reading[:4] == ("run", outcome, "make", "5f0c")


def test_a_merge_cannot_put_an_older_pass_after_a_failure():
    runs = [
        f"  - Evidence: {how}, `make`, 2030-01-02 09:{minute} UTC\n" for how, minute in (("failed", 31), ("passed", 30))
    ]
    assert parse(f"## Steps\n\n- [x] 1. Saw\n  - Verify: `make`\n{''.join(runs)}").work.steps[0].is_disproved


def test_words_after_a_checklists_name_are_a_title_above_its_items():
    steps = "## Steps\n\n- [x] 1. Saw\n\n"
    assert rule_on(parse(f"{steps}## Human checkpoint: UI\n\n- [x] Seen\n"), Code(), done=True).verdict == "continue"


def test_a_checklist_that_says_none_asks_for_nothing():
    plan = parse("## Steps\n\n- [x] 1. Saw\n\n## Human checkpoint\n\nNone.\n")
    assert rule_on(plan, Code(), [], done=True).verdict == "continue"
