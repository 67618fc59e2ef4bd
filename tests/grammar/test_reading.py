import pytest

from support import fork
from workdoc_grammar.plan import parse

OPTIONS = "- **A.** Postgres\n- **B.** Redis\n"


def only_fork(text):
    (found,) = parse(text).forks
    return found


@pytest.mark.parametrize(
    ("heading", "number", "state"),
    [
        ("### ❗ 2. Where?", 2, "answered"),
        ("# ❗️ 2) Where?", 2, "answered"),
        ("###### 2: ⚠ Where?", 2, "working"),
        ("### Fork 2: Where? ✅", 2, "settled"),
        ("### ⚠️ Q2 — Where? ###", 2, "working"),
        ("### :white_check_mark: F2. Where?", 2, "settled"),
        ("### **❗ 2. Where?**", 2, "answered"),
        ("### ❗ **2.** _Where?_", 2, "answered"),
        ("### Where? :warning:", None, "working"),
        ("###   ❗2.Where?", 2, "answered"),
        ("###❗ 2. Where?", 2, "answered"),
        ("###\xa0❗ 2. Where?", 2, "answered"),
        ("\ufeff### ❗ 2. Where?", 2, "answered"),
        ("❗ 2. Where?\n===", 2, "answered"),
    ],
)
def test_headings(heading, number, state):
    found = only_fork(f"{heading}\n{OPTIONS}###### Input\nB\n")
    assert (found.number, found.title, found.state, found.choice.letter) == (number, "Where?", state, "B")


@pytest.mark.parametrize(
    "question",
    [
        "A. Postgres\nB. Redis\nRecommendation: B",
        "* A) Postgres\n* B) Redis (recommended)",
        "(a) Postgres\n\n(b) Redis **(Recommended)**",
        "1. Postgres\n2. Redis\n\n**Recommendation**: 2, as it is fast.",
        "- **Option A:** Postgres\n  - slow\n- **Option B:** Redis\n**Recommendation:** Option B is fast.",
        "#### Option A: Postgres\nSlow.\n#### Option B: Redis\n#### Recommendation\n\n**B** because it is fast.",
        "Facts:\n- one\n\n**Options:**\n- Postgres\n- Redis\n\n**Recommendation:** Redis. It is fast.",
        "#### Postgres\n- durable\n#### Redis\n- fast\n- volatile\n\n**Recommendation:** B.",
        "### Options\n- Postgres\n- Redis\n### Recommendation\nB.",
        "#### Background\nText.\n#### 1. Postgres\n#### 2. Redis\n**Recommendation:** 2",
    ],
)
def test_options_and_recommendations(question):
    found = only_fork(f"### ❗ 1. Where?\n{question}\n#### Input\nI agree\n")
    assert [(option.letter, option.text) for option in found.options] == [("A", "Postgres"), ("B", "Redis")]
    assert found.choice.letter == "B"


@pytest.mark.parametrize(
    "slot",
    [
        "#### Input\nB\n---\nA note",
        "### INPUT:\n\nB",
        "#### **Answer**\nB\n***",
        "#### Input: B",
        "####Input\nB",
        "#### Input (from chat)\nB",
        "\nInput\n---\nB\n---",
        "**Input:** B",
        "**answer**:\nB\n---",
        "#### Input\n<!-- type below -->\nTODO\n\nB\n\n## Steps",
        "#### Input\nA?\n#### Reply\nNo.\n#### Input\nB",
    ],
)
def test_slots(slot):
    assert only_fork(f"### ❗ 1. Where?\n{OPTIONS}{slot}\n").answer[:2] == ("plain", "B")


def test_underlined_forks_and_slots():
    text = f"❗ 1. Where?\n=====\n{OPTIONS}\nInput\n-----\nB\n---\n\n❗ 2. When?\n=====\nSoon?\nInput\n-----\n"
    assert [(found.number, found.state) for found in parse(text).forks] == [(1, "answered"), (2, "open")]


@pytest.mark.parametrize(
    ("answer", "letter"),
    [
        *[(text, "A") for text in ("I Agree.", "agreed", "LGTM", "👍", "👍🏽", "**Agree**", "a")],
        *[(text, "B") for text in ("B", "b.", "Option B", "go with B", "(b)", "`B`", "The second way")],
    ],
)
def test_plain_answers(answer, letter):
    assert only_fork(fork(1, answer)).answer.option.letter == letter


@pytest.mark.parametrize(
    "answer",
    [
        *("I agree, but…", "B if fork 3 goes to A", "A?", "not A", "A or B", "A cron job would do", "I don't agree"),
        *("yes", "no", "~~A~~", "[A](http://example.com)", "A\n\nB", "A <!-- unless it is slow -->", "> A", "1", "👎"),
        *("B...", "A\n\n##### However\nno", "```\nA\n```", "✅", "B\n\n***\n\nif cheap", "A\nTODO"),
    ],
)
def test_free_text(answer):
    assert only_fork(fork(1, answer)).answer[:2] == ("free", answer)


@pytest.mark.parametrize("answer", ["", " \t", "TODO", "_Your answer here_", "<!-- a\n\nb -->", "%% later %%"])
def test_empty_answers(answer):
    assert only_fork(fork(1, answer)).state == "open"


def test_yes_is_plain_where_an_option_says_exactly_that():
    assert only_fork("### ❗ 1. Ship?\n- A. No.\n- B. Yes.\n#### Input\nyes\n").choice.letter == "B"


def test_agreement_needs_one_thing_to_agree_with():
    assert only_fork(f"### ❗ 1. Where?\n{OPTIONS}#### Input\nI agree\n").answer.kind == "free"
    doubted = fork(1, "Is A safe?\n\n#### Reply\n\nNo, B is safer.\n\n#### Input\n\nI agree")
    assert only_fork(doubted).answer.kind == "free"
    assert only_fork(doubted.replace("No, B is safer.", "**Recommendation:** B.")).choice.letter == "B"


@pytest.mark.parametrize("above", ["> q\n", "a | b\n--|--\n1 | 2\n", "- a\n<details>\n", "=-=\n", "- a\n> b\n" * 500])
def test_nothing_above_a_fork_swallows_it(above):
    assert only_fork(above + fork(1, "B")).choice.letter == "B"


def test_a_ref_follows_the_fork_and_not_its_notes_or_line_ends():
    text = fork(1, "B")
    assert only_fork(text).ref == only_fork(text.replace("\n", "\r\n") + "A note").ref != only_fork(fork(1, "A")).ref


@pytest.mark.parametrize(
    "body",
    [
        "What we know:\n- Traffic is low\n- Redis is banned\n\n**Recommendation:** A.\n#### Input\nA",
        f"{OPTIONS}\n**Recommendation:** A or B, depending.\n#### Input\nI agree",
        "- A. Postgres\n- B. Redis (recommended)\n\n**Recommendation:** A.\n#### Input\nLGTM",
        f"{OPTIONS}- **B.** SQS\n#### Input\nB",
        f"{OPTIONS}\n**Recommendation:** A.\n#### Input\nHm\n#### Reply\nShall we use SQS?\n#### Input\nI agree",
        f"{OPTIONS}#### Input\nHm\n#### Reply\nDrop jobs?\n- A. Yes\n- B. No\n#### Input\nB",
    ],
)
def test_an_answer_that_could_mean_two_things_is_free_text(body):
    assert only_fork(f"### ❗ 1. Where?\n{body}\n").answer.kind == "free"
