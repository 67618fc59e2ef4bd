import re

import pytest

from support import fork, unsealed
from support.operations import act, applied, codes, gate, rules_pass
from workdoc_grammar.edits.forks import reopen
from workdoc_grammar.edits.questions import answer_question
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.statements import binding_statements, quoted_sides
from workdoc_grammar.threads.forks.seal import seal_digest
from workdoc_lsp.editing.actions.accepting import accept_all

SETTLED = rules_pass("## Invariants\n\n- No new services.\n\n" + fork(1, "B") + fork(2, "A")).text
CLASH = {
    "op": "contradiction",
    "title": "Which?",
    "quotes": ["No new services", "The second way"],
    "options": ["Keep the rule.", "Allow it."],
}


def replaced(old, new):
    return parse(SETTLED.replace(old, new, 1))


def test_a_resolution_ends_in_its_seal():
    assert re.search(
        r"\*\*B\.\*\* The second way\.\n\n\*Settled on \d{4}-\d\d-\d\d \([0-9a-f]{6}\)\.\*\n\n---", SETTLED
    )
    assert seal_digest("B, *but* capped", "**B.** A list of ≤ 10.") == "b740c2"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Input\n\nB\n", "Input\n\nNo, use SQS instead\n"),
        (").*\n", ").*\n\nno wait, do not build this\n"),
        (").*\n\n", ").*\nno wait, do not build this\n"),
        (").*", ").* no wait"),
        ("Resolution\n\n**B.** The second way.", "Resolution\n\n**B.** The second way. But not yet."),
    ],
)
def test_a_change_of_mind_unsettles_the_fork_until_the_decision_stands(old, new):
    plan = replaced(old, new)
    assert (plan.forks[0].state, plan.forks[0].choice, codes(plan), gate(plan)) == (
        "answered",
        None,
        ["changed-decision"],
        "ask",
    )
    assert rules_pass(plan) is plan
    stands = act(plan, "1. Question", "The decision stands")
    assert (stands.forks[0].choice.letter, codes(stands), gate(stands)) == ("B", [], "continue")
    assert set(unsealed(plan.text).split()) <= set(stands.text.split()) | {
        word for word in plan.text.split() if "(" in word
    }
    anew = applied(plan, {"op": "settle", "fork": 1, "resolution": "SQS."})
    assert (anew.forks[0].resolution.text, gate(anew)) == ("SQS.", "continue")
    assert act(plan, "1. Question", "Choose A").forks[0].choice.letter == "A"
    assert act(plan, "1. Question", "Mark resolved").forks[0].state == "settled"


def test_rules_settle_another_plain_answer_and_an_erased_one_is_open():
    assert rules_pass(replaced("Input\n\nB\n", "Input\n\nA\n")).forks[0].resolved_option.letter == "A"
    assert replaced("Input\n\nB\n", "Input\n").forks[0].state == "open"


def test_a_seal_survives_a_formatter():
    said = "B, but *only* if:\n\n* it_is <https://a.example> cheap\n* 2 < 3 & so on\n\n1. one\n2. two"
    text = applied(fork(1, said), {"op": "settle", "fork": 1, "resolution": "A *cheap* list of words."}).text
    for old, new in [
        ("*only*", "_only_"),
        ("* ", "- "),
        ("it_is", "it\\_is"),
        ("2. two", "1. two"),
        ("list of", "list\nof"),
        ("*Settled", "_Settled"),
        (").*", ")._"),
        ("& so", "&amp; so"),
        ("\n", "\r\n"),
    ]:
        text = text.replace(f"\n{old}", f"\n{new}") if old == "* " else text.replace(old, new)
        assert parse(text).forks[0].state == "settled", old


def binding(plan):
    return [
        statement.text
        for statement in binding_statements(plan)
        if not (statement.fork and quoted_sides(statement.fork))
    ]


@pytest.mark.parametrize(
    "text",
    [
        applied(SETTLED, {**CLASH, "gives_up": ["The second way", "No new services"]}).text,
        applied(SETTLED, {**CLASH, "options": ["The invariant stands.", "Fork 1 stands.", "Both stand."]}).text,
    ],
    ids=["a model's", "a rule's"],
)
def test_taking_the_other_side_brings_the_first_loser_back(text):
    plan = act(text, "3. Which", "Choose A")
    assert (binding(plan), gate(plan)) == (["**A.** The first way.", "No new services."], "continue")
    for letter, left in (("B", ["**B.** The second way.", "**A.** The first way."]), ("A", binding(plan))):
        plan = act(reopen(plan, plan.forks[2]), "3. Which", f"Choose {letter}")
        assert (binding(plan), plan.text.count("Superseded"), gate(plan)) == (left, 1, "continue")


def test_the_other_side_of_an_answer_against_its_resolution():
    plan = rules_pass(fork(1, "B", marker="✅", resolution="**A.** The first way."))
    for letter, choice in ("AB", "BA", "AB"):
        plan = act(plan, "2. Which", f"Choose {letter}")
        assert (plan.forks[0].choice.letter, codes(plan)) == (choice, [])
        plan = reopen(plan, plan.forks[1])


def answered(text, words):
    head, _, tail = text.rpartition("#### Input\n")
    return f"{head}#### Input\n\n{words}\n{tail}"


@pytest.mark.parametrize(
    "settle",
    [
        lambda text: act(text, "3. Which", "Choose A"),
        lambda text: rules_pass(answered(text, "A")),
        lambda text: act(answered(text, "keep the rule I guess"), "3. Which", "Mark resolved"),
        lambda text: applied(answered(text, "the rule"), {"op": "settle", "fork": 3, "resolution": "The rule."}),
    ],
    ids=["Choose", "rules", "Mark resolved", "a write-up"],
)
def test_a_clash_whose_loser_is_not_marked_is_reported_again(settle):
    plan = settle(applied(SETTLED, CLASH).text)
    assert (codes(plan), gate(plan), rules_pass(plan) is plan) == (["contradiction"], "stop", True)
    assert act(plan, "3. Which", "The invariant stands").forks[0].superseded
    for mended in (
        act(plan, "3. Which", "The invariant stands"),
        act(plan, "3. Which", "Both stand"),
        applied(plan, {"op": "supersede", "fork": 3, "supersedes": []}),
    ):
        assert (codes(mended), gate(mended)) == ([], "continue")


@pytest.mark.parametrize(
    ("said", "letter"),
    [
        *(
            ("yeah A", "A"),
            ("A is fine", "A"),
            ("b, thanks", "B"),
            ("Ok, go with B please!", "B"),
            ("B works for me", "B"),
        ),
        *(("yes, I agree. Thanks", "A"), ("B: <- this one", "B")),
        *(
            (text, None)
            for text in (
                "no, B",
                "A is wrong",
                "A, I guess",
                "yeah",
                "a is fine?",
                "B thanks but no",
                "not B please",
                "ok",
            )
        ),
    ],
)
def test_a_choice_among_courtesies(said, letter):
    choice = rules_pass(fork(1, said)).forks[0].resolved_option
    assert (choice and choice.letter) == letter


@pytest.mark.parametrize(
    "reply",
    ["Try:\n\n- **C.** An SQS queue.", "There is also option C: An SQS queue. It is cheap.", "C. An SQS queue."],
)
def test_an_option_that_a_reply_offers_can_be_chosen(reply):
    plan = applied(fork(1, "Any other?"), {"op": "reply", "fork": 1, "text": reply})
    assert rules_pass(answered(plan.text, "C")).forks[0].resolution.text == "**C.** An SQS queue."
    assert act(plan, "1. Question", "Choose C").forks[0].choice.letter == "C"


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ("second way.", "second way. yes this", "B: yes this"),
        ("second way.", "second way. - Yes, but capped.", "B: - Yes, but capped."),
        ("second way.", "second way.\n  this one please", "B: this one please"),
        ("- **B.**", "- [x] **B.**", "B"),
        ("simpler.", "simpler.\nB", "B"),
        ("simpler.", "simpler. I disagree, it is not.", "I disagree, it is not."),
        ("simpler.", "simpler.\n\nUse SQS instead.", "Use SQS instead."),
        ("1?\n", "1?\n\nb please\n", "b please"),
    ],
)
def test_an_answer_in_the_wrong_place_is_moved(old, new, answer):
    plan = parse(fork(1).replace(old, new))
    assert "misplaced-answer" in codes(plan)
    assert act(plan, "1. Question", "Move this").text.replace("[ ] ", "") == fork(1, answer)


@pytest.mark.parametrize(
    "text",
    [
        "Fast, e.g. for reads.",
        "Use npm. npm is there already.",
        "Map `a <- b`.",
        "One. No more. I/O is slow.",
        "Wraps\n  over lines.",
    ],
)
def test_an_authors_own_words_are_not_misplaced(text):
    plan = parse(fork(1).replace("The second way.", text).replace("simpler.", "simpler.\n\nBecause it is there."))
    assert codes(plan) == ["unanswered-fork"]


def test_accept_all_leaves_whatever_the_person_has_touched():
    commented = fork(4).replace("4?\n", "4?\n> Comment: hm\n")
    plan = accept_all(
        parse(fork(1) + fork(2, "B?") + fork(3).replace("simpler.", "simpler.\n\nB") + commented + fork(5))
    )
    assert [each.state for each in plan.forks] == ["settled", "answered", "open", "open", "settled"]


UNSURE = "not sure, what do the others do?"
OPEN = "# Loans\n\n## Open questions\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "# Loans\n\n## Rules\n\n- Term: [NEEDS CLARIFICATION: how long?]\n",
        f"{OPEN}- How long?\n",
        f"{OPEN}### How long?\n",
        f"{OPEN}| Question | Owner |\n| - | - |\n| How long? | Ann |\n",
        "## Question 1\nHow long?\n\nA) A week\n\n[Answer]:\n",
        ":::question\nHow long?\n\n- [ ] A week\n:::\n",
    ],
    ids=["marker", "item", "heading", "table", "tag", "directive"],
)
def test_an_unsure_answer_to_another_tools_question_gets_a_reply(text):
    plan = parse(text)
    unsure = answer_question(plan, plan.work.questions[0], UNSURE)
    [question] = unsure.work.questions
    assert (question.state, question.answer.text, gate(unsure)) == ("answered", UNSURE, "ask")
    assert ("NEEDS CLARIFICATION" in unsure.text) == ("NEEDS CLARIFICATION" in text)
    for plan in (unsure, applied(unsure, {"op": "reply", "fork": question.ref, "text": "Two weeks. Is that enough?"})):
        [question] = plan.work.questions
        assert question.state == ("answered" if plan is unsure else "open")
        settled = answer_question(plan, question, "Ten days")
        assert [(each.state, each.answer.text) for each in settled.work.questions] == [("settled", "Ten days")]
        assert UNSURE in settled.text


def test_an_answer_keeps_the_remark_in_its_slot():
    plan = parse("## Question 1\nHow long?\n\n[Answer]: TBD - legal says 30 days?\n")
    after = answer_question(plan, plan.work.questions[0], "Ten days")
    assert (after.text.splitlines()[-1], after.is_settled) == (
        "[Answer]: Ten days (was: TBD - legal says 30 days?)",
        True,
    )


def test_rules_do_not_reverse_a_resolution_that_the_person_rewrote():
    plan = replaced("Resolution\n\n**B.** The second way.", "Resolution\n\n**A.** The first way.")
    assert (rules_pass(plan) is plan, codes(plan), gate(plan)) == (True, ["changed-decision"], "ask")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("#### Input", "#### Input b", "has no Input"),
        ("#### Input", "> no i want b\n\n#### Input", "outside its Input"),
        ("second way.", "second way.\n- C. on disk, i want this", "outside its Input"),
        ("- **A.**", "use redis pls\n\n- **A.**", "outside its Input"),
        ("second way.", "second way.\n\n  > ✅ **Comment:** better?\n  >\n  > **Reply:** Yes.", "has a comment"),
    ],
)
def test_accept_all_says_why_it_leaves_a_fork(old, new, why):
    with pytest.raises(RefusedError, match=f"fork 1 .*{why}"):
        accept_all(parse(fork(1).replace(old, new)))
