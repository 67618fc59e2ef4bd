"""What the person answers in an agent's own dialog, as an edit of the plan. `tests/coding_agents` has the dialog."""

import pytest

from support import fork, unsealed
from workdoc_grammar.dialects.tools import CLAUDE_CODE
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import standing
from workdoc_lsp.agents.dialog_answers import with_answer
from workdoc_lsp.agents.events import Question

STEPS = "# Cache\n\n## Steps\n\n- [ ] 1. Create `cache.py`\n"
STORES = {"Redis": "Fast", "Redis cluster": "Costly", "A": "Named like a letter"}


def answered(text, *question):
    return with_answer(parse(text), Question(*question))


@pytest.mark.parametrize(("label", "letter"), [("Redis", "A"), ("Redis cluster", "B"), ("A", "C")])
def test_a_pick_settles_a_new_fork_on_that_option_and_only_once(label, letter):
    plan = answered(STEPS, "Which store?", STORES, label)
    [added] = plan.forks
    assert (added.title, added.state, added.resolved_option.letter) == ("Which store?", "settled", letter)
    assert STORES[label] in added.resolution.text
    assert with_answer(plan, Question("Which store?", STORES, label)) is plan


@pytest.mark.parametrize(
    ("answer", "note"),
    [("none, use a dict", ""), ("Redis, Redis cluster", ""), ("Redis", "but trim it"), ("# x\n```\n---", "")],
)
def test_the_persons_own_words_are_kept(answer, note):
    [added] = answered(STEPS, "Which store?", STORES, answer, note).forks
    assert added.state == "settled"
    for word in f"{answer} {note}".split():
        assert word.strip("#`-") in added.words[-1] and word.strip("#`-") in added.resolution.text


def test_a_question_in_return_decides_nothing():
    assert answered(STEPS, "Which store?", STORES, "what does it cost?").forks[0].state == "answered"


def test_the_fork_that_asks_the_same_takes_the_answer_and_a_change_of_mind():
    ways = {"The first way": "", "The second way": ""}
    plan = answered(STEPS + "\n" + fork(1, title="Which way?"), "Which way?", ways, "The second way")
    assert [each.resolved_option.letter for each in plan.forks] == ["B"]
    plan = with_answer(plan, Question("Which way?", ways, "The first way"))
    assert [each.resolved_option.letter for each in plan.forks] == ["A"]
    assert "**B.** The second way." in unsealed(plan.text).partition("#### Input")[2]


def test_words_in_the_file_are_not_overruled():
    plan = answered(fork(1, "only if it is cheap", title="Which way?"), "Which way?", {}, "the second")
    assert plan.forks[0].state == "answered" and "only if it is cheap" in plan.text and "the second" in plan.text


def test_another_tools_question_is_answered_in_its_own_syntax():
    plan = parse("# Cache\n\n## Open questions\n\n- Which store?\n").in_dialect(CLAUDE_CODE)
    plan = with_answer(plan, Question("Which store?", STORES, "Redis"))
    assert not plan.forks and plan.threads[0].words == ["Redis"]


def test_an_approval_stands():
    approved = record_verdict(parse(STEPS), "approved", Signature("Ada", "2030-01-01", None))
    plan = with_answer(approved, Question("Which store?", STORES, "Redis", "but trim it"))
    assert standing(plan) == "approved" and [each.state for each in plan.threads] == ["settled"]
    assert all(words in plan.text for words in ("Which store?", "Redis: Fast", "but trim it"))
