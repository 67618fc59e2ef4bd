import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import fork
from support.strategies import FRAGMENTS
from workdoc_grammar.plan import parse
from workdoc_lsp.passes.applying import apply_operations

TEXT = (
    "# Plan\n\n## Invariants\n\n- No new services\n- Nothing is lost,\n  ever.\n\n## Forks\n\n"
    + fork(1, "B", marker="✅", resolution="**B.** A Redis list.")
    + "My note.\n\n"
    + fork(2, "B")
    + fork(3, "A, if it is cheap. Is it?")
    + fork(4)
)
PLAN = parse(TEXT)
ASK = {"op": "ask", "title": "Who trims it?", "options": ["A. We do.", "A job."], "recommendation": {"choice": "B"}}
CLASH = {**ASK, "op": "contradiction", "title": "Is Redis new?", "quotes": ["No new services", "a redis list"]}


def settle(number, **fields):
    return {"op": "settle", "fork": number, "resolution": "So it is.", **fields}


def applied(*operations, plan=PLAN):
    outcome = apply_operations(plan, plan, operations)
    assert outcome.refusals == []
    return outcome.plan


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (settle(9), "there is no fork 9"),
        (settle("abcdef12"), "goes stale"),
        (settle(4), "is empty"),
        (settle(1), "settled already"),
        (settle(3, choice="Z"), "Z is not an option"),
        (settle(2, choice="A"), "the human chose B"),
        (settle(2, resolution="**A.** The first way."), "the human chose B"),
        (settle(3, resolution=" "), "resolution is empty"),
        (settle(3, supersedes=["My note"]), "the human's note"),
        (settle(3, supersedes=[4]), "decided nothing"),
        (settle(3, supersedes=[3]), "itself"),
        (settle(True), "number or ref"),
        ({"op": "settle", "fork": 3}, "resolution"),
        ({"op": "reply", "fork": 4, "text": "Pick A."}, "is empty"),
        ({"op": "reopen", "fork": 3, "text": "Why?"}, "not settled"),
        ({**ASK, "title": "question 4"}, "fork 4 asks that already"),
        ({**ASK, "options": "A job."}, "expected a list"),
        ({**ASK, "recommendation": {"choice": "C"}}, "not an option"),
        ({**CLASH, "quotes": ["No new services", "Kafka"]}, "not in the document"),
        ({"op": "note", "key": "approval", "text": "Approved"}, "`key` must be"),
        ({"op": "approve"}, "`op` must be"),
        ("settle", "`op` must be"),
    ],
)
def test_a_refusal_gives_its_reason_and_the_rest_applies(operation, reason):
    outcome = apply_operations(PLAN, PLAN, [operation, settle(2)])
    (refusal,) = outcome.refusals
    assert reason in refusal
    assert outcome.plan.text == applied(settle(2)).text


def test_a_thread_is_replied_to_held_and_reopened():
    hold = {"op": "hold", "fork": 2, "text": "It needs fork 4."}
    plan = applied(hold, {"op": "reply", "fork": 3, "text": "Yes."}, {"op": "reopen", "fork": 1, "text": "Still B?"})
    assert [fork.state for fork in plan.forks] == ["open", "working", "open", "open"]
    assert plan.forks[0].choice is None
    assert applied(hold, plan=plan) is plan
    assert applied(settle(2), plan=plan).forks[1].choice.letter == "B"


def test_a_contradiction_quotes_both_sides_once_and_its_loser_is_superseded():
    plan = applied(CLASH)
    assert "> **The invariant:** No new services\n\n> **Fork 1:** a redis list\n\n- **A.** We do.\n" in plan.text
    assert "asks that already" in apply_operations(plan, plan, [{**CLASH, "title": "Again?"}]).refusals[0]
    answered = parse(plan.text.rstrip("-\n") + "\n\nB\n")
    done = applied(settle(5, supersedes=[1, "No new services", "nothing is lost, ever"]), plan=answered)
    assert "- No new services. Superseded by fork 5.\n- Nothing is lost,\n  ever. Superseded by fork 5.\n" in done.text
    assert done.forks[0].choice is None
    assert applied({"op": "supersede", "fork": 5, "supersedes": [1, "No new services"]}, plan=done) is done


def test_the_human_wins_a_fork_that_both_changed():
    typed = parse("Typed above.\n\n" + TEXT.replace("Is it?", "Is it? No, B."))
    outcome = apply_operations(PLAN, typed, [settle(2), settle(3, choice="A")])
    assert [fork.number for fork in outcome.overtaken] == [3]
    assert outcome.plan.text == applied(settle(2), plan=typed).text


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=6).map(lambda lines: "\n".join(["Text", *lines])))
def test_text_in_an_operation_stays_text(text):
    ask = {"op": "ask", "title": text, "options": [text, "No."], "recommendation": {"choice": "A", "reason": text}}
    plan = parse(applied(settle(2, resolution=text), {"op": "reply", "fork": 3, "text": text}, ask).text)
    assert [fork.state for fork in plan.forks] == ["settled", "settled", "open", "open", "open"]
    assert [len(fork.slots) for fork in plan.forks] == [2, 2, 3, 1, 1]
    assert len(plan.parts) == len(PLAN.parts) + 1
    assert not any(part.unclosed or part.section.ignores for part in plan.parts)


def test_guessed_field_names_keep_their_meaning():
    assert "the human chose B" in apply_operations(PLAN, PLAN, [settle(2, option="Option A")]).refusals[0]
    step = {"op": "add_step", "action": "create", "target": "src/a.py", "description": "the job"}
    plan = applied({**ASK, "recommendation": "B"}, step, {"op": "edit_step", "step": 1, "status": "skipped"})
    assert plan.forks[-1].advice.option.letter == "B"
    assert "- [-] 1. Create `src/a.py`: the job\n" in plan.text


def test_a_reworded_step_keeps_its_target_and_the_words_that_it_drops():
    plan = parse("## Steps\n\n- [ ] 1. Edit `a.py`: mount it (keep the old flag!)\n")
    after = applied({"op": "edit_step", "step": 1, "text": "mount it"}, plan=plan)
    assert after.text.endswith("1. Edit `a.py`: mount it\n  - Was: Edit `a.py`: mount it (keep the old flag!)\n")


@pytest.mark.parametrize("name", ["fork 1", "Fork #1", "#1", "1", "Fork 1's Resolution"])
def test_a_loser_that_is_named_is_not_looked_for_as_a_quotation(name):
    plan = parse(TEXT.replace("- No new services", "- No new services, whatever Fork 1's Resolution says"))
    after = applied(settle(2, supersedes=[name]), plan=plan)
    assert (after.forks[0].superseded, after.text.count("Superseded")) == ("fork", 1)


def test_a_step_can_be_named_as_the_loser():
    plan = parse(TEXT + "## Decisions\n\n- Step 1 comes first\n\n## Steps\n\n- [ ] 1. Add Redis\n")
    assert "Add Redis. Superseded by fork 2." in applied(settle(2, supersedes=["step 1"]), plan=plan).text
