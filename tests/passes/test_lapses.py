"""A supersession holds only while what it rested on does."""

import pytest

from support import fork, unsealed
from support.answers import WON
from support.operations import act, applied, codes, gate, rules_pass
from workdoc_grammar.edits.forks import reopen
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.statements import quoted_sides
from workdoc_lsp.passes.upkeep import do_upkeep

RULED = "## Invariants\n\n- No new services.\n\n" + fork(1, "B") + fork(2, "A")
CLASH = {
    "op": "contradiction",
    "title": "Which?",
    "quotes": ["No new services", "The second way"],
    "options": ["Keep the rule.", "Allow it."],
    "gives_up": ["The second way", "No new services"],
}


def kept(plan):
    return do_upkeep(plan, plan.threads, {})


def ruled(letter):
    return act(applied(rules_pass(RULED), CLASH), "3. Which", f"Choose {letter}").text


def rechosen(text, number, letter):
    plan = parse(text)
    return act(reopen(plan, plan.fork_numbered(number)), f" {number}. ", f"Choose {letter}")


def replaced(text, old, new):
    assert old in text
    return parse(text.replace(old, new, 1))


OUTRIGHT = applied(rules_pass(RULED), {"op": "supersede", "fork": 1, "supersedes": [2]}).text
BY_HAND = "\n\n#### Input\n\nB\n\n#### Resolution\n\n**B.** Fork 2 stands.\n\n---"


@pytest.mark.parametrize(
    ("change", "sides"),
    [
        (lambda: rechosen(WON, 1, "A"), ["Fork 1", "Fork 2"]),
        (lambda: rechosen(unsealed(WON), 1, "A"), ["Fork 1", "Fork 2"]),
        (lambda: act(replaced(WON, "Input\n\nB\n", "Input\n\nSQS\n"), "1. Q", "Mark resolved"), ["Fork 1", "Fork 2"]),
        (lambda: act(replaced(WON, "Input\n\nB\n", "Input\n"), "1. Q", "Mark resolved"), ["Fork 3", "Fork 2"]),
        (lambda: parse(WON.rstrip("-\n") + BY_HAND), ["Fork 1", "Fork 2"]),
        (lambda: rechosen(ruled("B"), 1, "A"), ["Fork 1", "The invariant"]),
        (lambda: replaced(ruled("A"), "- No new services.", "- Few services."), ["Fork 3", "Fork 1"]),
        (lambda: rechosen(OUTRIGHT, 1, "A"), ["Fork 1", "Fork 2"]),
    ],
    ids=["winner", "no seals", "free text", "undecided", "by hand", "invariant lost", "invariant won", "outright"],
)
def test_the_loser_binds_again_and_the_person_is_asked_once(change, sides):
    plan = change()
    assert (codes(plan), gate(plan)) == (["contradiction"], "stop")
    asked = kept(plan)
    new = asked.forks[-1]
    assert ([side.label for side in quoted_sides(new)], gate(asked)) == (sides, "ask")
    assert ("Superseded" in asked.text, kept(asked) is asked) == (False, True)
    for letter in "ABC":
        answered = act(asked, f"{new.number}. Which stands:", f"Choose {letter}")
        assert (codes(answered), gate(answered), kept(answered) is answered) == ([], "continue", True)


def test_the_quick_fix_asks_as_a_pass_does():
    plan = rechosen(WON, 1, "A")
    assert act(plan, "3. Which", "Ask again").text == kept(plan).text


@pytest.mark.parametrize(
    "same",
    [
        lambda: rechosen(WON, 1, "B"),
        lambda: rechosen(WON, 3, "A"),
        lambda: rechosen(OUTRIGHT, 1, "B"),
        lambda: act(replaced(WON, "Input\n\nB\n", "Input\n\nB, surely\n"), "1. Q", "The decision stands"),
        lambda: applied(
            replaced(
                WON, "Input\n\nB\n", "Input\n\nB\n\n#### Resolution\n\n**B.** The second way.\n\n#### Input\n\nB\n"
            ).text.replace("✅ 1.", "❗ 1."),
            {"op": "settle", "fork": 1, "resolution": "In other words."},
        ),
    ],
)
def test_the_same_decision_keeps_the_mark(same):
    plan = same()
    assert (plan.forks[1].superseded, gate(plan), kept(plan) is plan) == ("fork", "continue", True)


def test_a_new_answer_under_the_same_option_drops_the_old_marks():
    clash = applied(rules_pass(RULED), {**CLASH, "gives_up": []}).text.rstrip("-\n") + "\n\nA, mostly\n"
    settle = {"op": "settle", "fork": 3, "choice": "A", "resolution": "Mostly."}
    first = applied(clash, {**settle, "supersedes": [1]})
    second = applied(replaced(first.text, "A, mostly", "A, but keep fork 1"), {**settle, "supersedes": []})
    assert "Superseded" not in second.text
