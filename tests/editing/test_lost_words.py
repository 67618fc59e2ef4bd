"""What another program's write drops of the person's words is found, and comes back without deciding anything new."""

import pytest

from support import fork
from workdoc_grammar.edits.questions import answer_question, reply_to_question
from workdoc_grammar.plan import parse
from workdoc_lsp.editing.lost_words import lost_words, restored

SPEC = "# Photos\n\n## Rules\n\n- Keep photos for [NEEDS CLARIFICATION: how long?]\n"
LISTED = "# Photos\n\n## Open questions\n\n- How long?\n  - It is about photos.\n"


def put_back(before, after):
    return restored(after, lost_words(before, after))


def answered(text, words):
    plan = parse(text)
    return answer_question(plan, plan.work.questions[0], words)


@pytest.mark.parametrize("words", ["B", "B, if cheap"])
@pytest.mark.parametrize("change", [("first way", "other road"), ("Question 1?", "Something else?")])
def test_an_answer_whose_fork_changed_too_comes_back_as_history(words, change):
    plan = put_back(parse(fork(1, words) + fork(2)), parse(fork(1).replace(*change) + fork(2)))
    assert [(each.state, each.words) for each in plan.forks] == [("open", [words]), ("open", [])]


def test_a_later_answer_comes_back_beside_an_earlier_one():
    assert put_back(parse(fork(1, "Never abroad")), parse(fork(1, "B"))).forks[0].words == ["B\n\nNever abroad"]


def test_an_answer_whose_fork_is_gone_comes_back_as_a_comment():
    plan = put_back(parse("# Plan\n\n" + fork(1, "B, if cheap")), parse("# Plan\n"))
    assert plan.comments[0].words == ["Before “Question 1?” was changed or removed, I had answered: B, if cheap"]


@pytest.mark.parametrize("text", [SPEC, LISTED])
def test_another_tools_question_is_answered_again_only_if_it_is_the_same(text):
    before = answered(text, "30 days")
    assert put_back(before, parse(text)).text == before.text
    plan = put_back(before, parse(text.replace("photos", "bans")))
    assert plan.work.questions[0].state == "open" and plan.comments[0].words[0].endswith("30 days")


@pytest.mark.parametrize("text", [SPEC, LISTED])
def test_a_reply_drops_nothing(text):
    before = answered(text, "What is usual?")
    assert lost_words(before, reply_to_question(before, before.work.questions[0], "A month.")) == []


def test_nor_does_a_change_that_keeps_the_answer():
    assert lost_words(parse(fork(1, "B")), parse(fork(1, "B").replace("first way", "other road"))) == []
