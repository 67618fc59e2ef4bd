import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import workdoc
from support.operations import applied, gate, rules_pass
from support.strategies import FRAGMENTS
from workdoc_grammar.edits.comments import close_comment, continue_comment
from workdoc_grammar.plan import parse
from workdoc_lsp.passes.applying import MAX_NEW_FORKS, apply_operations
from workdoc_lsp.passes.seen_answers import SeenAnswers, baseline_of

TEXT = "# Plan\n\n## Invariants\n\n- No new services\n- Jobs wait in Redis\n"
ASKS = [{"op": "ask", "title": f"Why {n}?", "options": ["This.", "That."]} for n in range(MAX_NEW_FORKS + 1)]
CLASH = {"op": "contradiction", "title": "Is Redis new?", "quotes": ["No new services", "wait in Redis"]}


def test_apply_lists_the_forks_that_it_has_no_room_for(tmp_path):
    path = tmp_path / "a.workdoc.md"
    path.write_text(TEXT, "utf-8")
    result = workdoc("apply", path, stdin=json.dumps({"operations": [*ASKS, CLASH, CLASH]}))
    assert (result.returncode, result.stderr) == (0, "")
    assert "A comment lists 2 more questions; reply there to go on." in result.stdout
    plan = parse(path.read_text("utf-8"))
    [comment] = plan.comments
    assert len(plan.forks) == MAX_NEW_FORKS
    assert "“Why 10?”; “Is Redis new?” (The invariant: “No new services” against The invariant: “wait" in comment.text
    assert "Is Redis new?" in workdoc("pass", path, "--prompt").stdout


def test_the_list_holds_the_gate_until_the_person_closes_it():
    plan = rules_pass(applied(TEXT, *ASKS).text.replace("#### Input\n\n", "#### Input\n\nA"))
    assert {fork.state for fork in plan.forks} == {"settled"}
    assert (gate(plan), gate(close_comment(plan, plan.comments[0]))) == ("ask", "continue")


def test_only_a_reply_is_a_reason_for_the_pass_that_opens_the_rest(tmp_path):
    memory, plan = SeenAnswers(str(tmp_path / "a.md"), by_model=True), applied(TEXT, *ASKS)
    assert not memory.has_news(plan, baseline_of(plan), plan)
    replied, comment = continue_comment(plan, plan.comments[0], "Go on.")
    assert memory.has_news(replied, baseline_of(plan), replied)
    done = applied(replied, ASKS[-1], {"op": "respond", "comment": comment.ref, "text": "Opened.", "close": True})
    assert (done.forks[-1].title, done.comments[0].state) == ("Why 10?", "settled")


@pytest.mark.parametrize(("is_closed", "lists"), [(False, 1), (True, 2)])
def test_a_question_is_listed_again_only_if_its_thread_is_closed(is_closed, lists):
    plan = applied(TEXT, *ASKS)
    plan = close_comment(plan, plan.comments[0]) if is_closed else plan
    others = [{"op": "ask", "title": f"How {n}?"} for n in range(MAX_NEW_FORKS)]
    assert len(applied(plan, *others, ASKS[-1]).comments) == lists


def test_a_fork_that_would_be_refused_is_not_listed():
    plan = parse(TEXT)
    outcome = apply_operations(plan, plan, [*ASKS[:-1], ASKS[0], {**CLASH, "quotes": ["No new services", "Kafka"]}])
    assert (len(outcome.refusals), outcome.unopened, len(outcome.plan.comments)) == (2, [], 0)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=6).map(lambda lines: "\n".join(["Text", *lines])))
def test_a_listed_title_stays_text(title):
    plan = parse(applied(TEXT, *ASKS[:-1], {"op": "ask", "title": title}).text)
    assert [thread.state for thread in plan.threads] == ["open"] * (MAX_NEW_FORKS + 1)
