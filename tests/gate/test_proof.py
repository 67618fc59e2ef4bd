"""Work is done only when its checks have passed and its checkpoints are ticked."""

import pytest

from workdoc_grammar.plan import parse
from workdoc_lsp.gate.ruling import Code, rule_on

STEPS = "Approval gate: none\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"
TICKED = "Approval gate: none\n\n## Steps\n\n- [x] 1. Saw\n"
PROVED = f"{TICKED}  - Evidence: passed\n"
TREE = "5f0c1e9a77b20c3d"
RUN = f"`make`, 2030-01-01 09:30 UTC, at 41d07be, tree {TREE}"


def at_the_end(text):
    return rule_on(parse(text), Code(TREE), done=True).verdict


def test_a_tick_alone_proves_no_step():
    assert (at_the_end(TICKED), at_the_end(PROVED)) == ("ask", "continue")


@pytest.mark.parametrize(
    "below",
    [
        "  - Verify:\n\n    ```sh\n    make test\n    ```\n",
        "  - Verify:\n    ```sh\n    cd app\n    make test\n    ```\n",
    ],
)
def test_a_step_whose_fenced_check_has_not_run_is_not_done(below):
    assert at_the_end(PROVED + below) == "ask"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        *((words, "continue") for words in ("passed", "Passed.", "passed: it did", "passed by hand: it did")),
        *((words, "ask") for words in ("passed 3 of 5, 2 failed", "now fails", "~~passed by hand: it did~~", "fine")),
        *((f"passed{sign} but not on Safari", "ask") for sign in (",", ";", ".", " -", " —", "")),
    ],
)
def test_only_a_plain_pass_proves_a_check_by_hand(words, verdict):
    assert at_the_end(f"{TICKED}  - Verify: it works\n  - Evidence: {words}\n") == verdict


def test_a_step_with_an_unticked_box_below_it_is_not_done():
    below = "  - [ ] Sand it too\n"
    assert at_the_end(PROVED + below) == "ask"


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
    assert at_the_end(PROVED + below) == "ask"


@pytest.mark.parametrize(
    "below", ["\n## Evidence needed: a load test\n", "\n## Evidence needed\n\n- [x] A log\n\nA screenshot too.\n"]
)
def test_work_is_not_done_while_evidence_is_needed(below):
    assert at_the_end(PROVED + below) == "ask"


@pytest.mark.parametrize(
    "below",
    [
        "\n## Human checkpoint\n\n- [x] Review\n\nAda must run this:\n\n```sh\nmake\n```\n",
        "\n## Human checkpoint\n\n- [x] Review\n  - [ ] Ada signs off\n",
    ],
)
def test_work_is_not_done_while_part_of_a_checkpoint_is_unticked(below):
    assert at_the_end(PROVED + below) == "ask"


def test_the_gate_does_not_go_past_a_done_step_whose_check_failed():
    plan = parse(STEPS.replace("[ ] 1. Saw\n", f"[x] 1. Saw\n  - Verify: `make`\n  - Evidence: failed, {RUN}\n"))
    assert rule_on(plan, Code(), []).reasons == ["Go back to step 1, whose check failed. Run `workdoc verify FILE 1`."]
    assert rule_on(plan, Code(), [], plan.work.steps[1]).verdict == "ask"


def test_the_gate_does_not_go_past_an_unfinished_step_whose_check_failed():
    plan = parse(STEPS.replace("Saw\n", "Saw\n  - Evidence: failed by hand: it split\n"))
    assert [rule_on(plan, Code(), [], step).verdict for step in plan.work.steps] == ["continue", "ask"]


@pytest.mark.parametrize("check", ["`make`", "by eye"])
@pytest.mark.parametrize(
    "run",
    [f"**passed**, {RUN}", f"✅ passed - {RUN}", f"passed, {RUN} - now FAILS", f"passed, {RUN}".replace("`", "")],
)
def test_a_run_that_was_reworded_proves_nothing(check, run):
    assert at_the_end(f"{TICKED}  - Verify: `make`\n  - Evidence: passed, {RUN}\n") == "continue"
    assert at_the_end(f"{TICKED}  - Verify: {check}\n  - Evidence: {run}\n") == "ask"


def test_a_merge_cannot_put_an_older_pass_after_a_failure():
    runs = [
        f"  - Evidence: {how}, `make`, 2030-01-02 09:{minute} UTC\n" for how, minute in (("failed", 31), ("passed", 30))
    ]
    assert parse(f"## Steps\n\n- [x] 1. Saw\n  - Verify: `make`\n{''.join(runs)}").work.steps[0].is_disproved


def test_words_after_a_checklists_name_are_a_title_above_its_items():
    assert at_the_end(f"{PROVED}\n## Human checkpoint: UI\n\n- [x] Seen\n") == "continue"


def test_a_checklist_that_says_none_asks_for_nothing():
    assert at_the_end(f"{PROVED}\n## Human checkpoint\n\nNone.\n") == "continue"
