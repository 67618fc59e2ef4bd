"""Questions in lists, tables and other tools' blocks: whether each is open, and where its answer goes."""

import pytest

from workdoc_grammar.edits.places import make_room
from workdoc_grammar.edits.questions import answer_question, choose_option, recommended_option, reply_to_question
from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.markdown.text import today
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.unread import unread_in

OPEN = "# Loans\n\n## Open questions\n\n"


def read(text, path="plans/a.md"):
    return recognised(parse(text), place_of(path))


def states(text, path="plans/a.md"):
    return [question.state for question in read(text, path).work.questions]


@pytest.mark.parametrize(
    ("header", "row", "after"),
    [
        ("Question|Answer|Status", "How long? | TBD | 🔴 Open", "How long? | 9 | Resolved"),
        ("Question|Answer", "How long? | TBD, ask Ann", "How long? | 9 (was: TBD, ask Ann)"),
        ("#|Decision|Options", "1 | Term | a week, or a day", "1 | Term **Answer:** 9 | a week, or a day"),
        (
            "Owner|Topic|Status",
            "Ann | How long? | with legal",
            "Ann | How long? **Answer:** 9 | Resolved (was: with legal)",
        ),
    ],
)
def test_a_table_is_answered_by_its_columns(header, row, after):
    top = f"{OPEN}|{header}|\n|-|-|\n"
    plan = read(f"{top}| {row} |\n")
    assert answer_question(plan, plan.work.questions[0], "9").text == f"{top}| {after} |\n"
    ready, (line, column, _) = make_room(plan, plan.work.questions[0])
    assert [each.answer.text for each in replace_columns(ready, line, (column, column), "9").work.questions] == ["9"]


def test_plannotator_is_answered_by_a_tick():
    text = ":::question\nWhere?\n\n- Local only — cheap\n- Local - and a server\n\nRecommended: Local\n:::\n"
    plan = read(text)
    [question] = plan.work.questions
    assert [option.text for option in question.options] == ["Local only", "Local"]
    after = choose_option(plan, question, recommended_option(question))
    assert after.text == text.replace("- Local only", "- [ ] Local only").replace("- Local -", "- [x] Local -")

    plan = answer_question(plan, question, "What does it cost?")
    plan = reply_to_question(plan, plan.work.questions[0], "Little.")
    assert answer_question(plan, plan.work.questions[0], "Neither").text.endswith("Little.\n\n- [x] Neither\n:::\n")


def test_spec_kit_answers_go_under_a_heading_for_the_day():
    text = (
        "---\n\ndescription: a\n---\n# Loans\n\n## Clarifications\n\n### Session 2020-01-01\n\n- Q: who? → A: Ann\n\n"
        "## Rules\n\n- [NEEDS CLARIFICATION: when?] for \\[NEEDS CLARIFICATION: how long?]\n"
    )
    plan = read(text, "specs/001-loans/spec.md")
    for answer in ("Now", "a week"):
        plan = answer_question(plan, plan.work.open_questions[0], answer)
    assert plan.title == "Loans"
    assert plan.text.endswith(
        f"A: Ann\n\n### Session {today()}\n\n- Q: when? → A: Now\n- Q: how long? → A: a week\n\n"
        "## Rules\n\n- Now for a week\n"
    )


@pytest.mark.parametrize(
    "body",
    [
        "| Question | Resolved? |\n|-|-|\n| One? | No |\n| Two? | |",
        "| Question | Answer | Status |\n|-|-|-|\n| One? | Leaning to 9 | Open |\n| Two? | | |",
        "Question | Answer\n--- | ---\nOne? |\nTwo? | TBD",
        "・どれにしますか？\n・いつですか？",
        "> - One?\n> - Two?",
        "None.\n\n- One?\n- Two?",
        "### Not yet resolved\n\n- One?\n\n### Partially resolved\n\n- Two?",
        "- ~~Which store?~~ Which cache?\n- ~~When?~~ Reopened: what now?",
        "N/A\n\nOne?\n\nTwo?",
        "No open questions.\n\n| Question | Answer |\n|-|-|\n| One? | |\n| Two? | |",
        "- ~~Redis~~ Postgres or SQLite?\n- [ ] ~~Monday~~ Tuesday?",
        "- One?\n  - Answer: waiting on legal\n- Two?\n  - 回答：田中さんに確認中",
    ],
)
def test_two_open_questions_are_answered_one_at_a_time(body):
    plan = read(f"{OPEN}{body}\n")
    assert states(plan.text) == ["open", "open"]
    assert states(answer_question(plan, plan.work.questions[0], "9").text) == ["settled", "open"]


def test_a_choices_label_outranks_its_place():
    plan = read(":::question\nWhich language?\n\n- [ ] C\n- [ ] Go\n- [ ] Rust\n:::\n")
    assert "- [x] C\n" in answer_question(plan, plan.work.questions[0], "C").text


@pytest.mark.parametrize(
    "body",
    [
        "None.\n\n- We chose Redis.",
        "None. These were resolved in review.\n\n- Which store?",
        "- ~~Which store?~~ Redis.",
        "- ~~Which store~~? Redis",
        "- ~~The store~~ Redis",
    ],
)
def test_what_is_struck_out_or_only_remarked_on_stays_settled(body):
    assert states(f"{OPEN}{body}\n") == ["settled"]


@pytest.mark.parametrize("words", ["haven't decided", "will decide later", "I need to ask legal", "maybe the first"])
def test_an_answer_that_puts_the_decision_off_waits_for_a_pass(words):
    assert states(f"{OPEN}- Which?\n  - Answer: {words}\n") == ["answered"]


@pytest.mark.parametrize(
    "text",
    [
        "## Risks and open questions\n\n- It may rain.\n- One?",
        "## Open questions / risks\n\n1. **Rain**: it may.\n2. **Wood**\n   - One?",
        "## Open questions & assumptions\n\n### Assumptions\n\n- It is oak.\n\n### Questions\n\n- Whether to oil",
        "## Open questions, and risks\n\n**Risks**\n\n- Rain\n\n**Questions**\n\n- Whether to oil",
        "## Risks & open questions\n\n### 1. Rain\n\nIt may.\n\n### 2. Wood\n\nOak or ash?",
        "## Risks & open questions\n\n| Item | Note |\n|-|-|\n| Rain | It may |\n| Wood | Oak or ash? |",
        "## Risks and open questions\n\n- Rain\n- **Open:** the wood",
        "## Risiken und offene Fragen\n\n- Es regnet.\n- Welches Holz?",
        "## 风险与待确认问题\n\n- 可能下雨。\n- 用哪种木材？",
        "## Open questions\n\n- Assumption: it is oak.\n- **Note:** it rains.\n- Whether to oil",
        "## Open questions\n\n1. [Wood](#wood)\n\n### Wood\n\n- One?",
        "## Open questions (for Ann and Bob)\n\n- Whether to oil",
        "## Further considerations\n\n1. Rain may come.\n2. Oil or wax?",
        "## Open questions\n\n### Now\n\n- One?\n\n### Deferred to implementation\n\n- Two?",
        "## Open questions for later\n\n- Two?\n\n## Open questions and future work\n\n- Paint it.\n- One?",
        "## Assumptions and open questions\n\n- Open questions:\n  - none\n- Assumption A-1: oak\n- One?",
        "## 八、待确认（请先看）\n\n1. 用哪种木材？",
        "## Open questions\n\n**Deferred to planning**\n\n- Two?\n\n**Resolve before planning**\n\n- One?",
        "## Open questions\n\n- **Deferred:** two?\n  - Oak\n- **Future proofing:** one?",
        "## No open questions\n\n- It is oak.\n- But which oil?",
        "# Settle the open questions\n\n## Background\n\n- It is oak.\n\n## Finish\n\n- Oil or wax?",
    ],
)
def test_among_remarks_only_what_asks_is_a_question(text):
    plan = read(f"{text}\n")
    assert states(plan.text) == ["open"]
    assert states(answer_question(plan, plan.work.questions[0], "9").text) == ["settled"]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("Which wood? → Oak", "Oak"),
        ("**Which wood?** -> Oak, as agreed.", "Oak, as agreed."),
        ("用哪种木材？→ 橡木", "橡木"),
        ("Which wood?\n  ⇒ Oak", "Oak"),
        *((f"Which wood? → {said}", None) for said in ("TBD", "Oak or ash?", "Recommend oak", "probably oak", "")),
        ("**The wood** → Oak", "Oak"),
        ("Whether to rename a → b", None),
        ("Does a → b hold?", None),
    ],
)
def test_an_arrow_after_the_question_leads_to_its_answer(line, answer):
    plan = read(f"{OPEN}- {line}\n")
    [question] = plan.work.questions
    assert (question.answer.text if question.is_answered else None) == answer
    assert answer or states(answer_question(plan, question, "9").text) == ["settled"]


@pytest.mark.parametrize("tag", ["[回答]:", "【答案】：", "[Respuesta]:", "[answer]:"])
def test_a_tag_may_be_in_any_language(tag):
    plan = read(f"## Q1\nWhich?\n\nA) Oak\nB) Ash\n\n{tag}\n", "aidlc-docs/a.md")
    one, other = (answer_question(plan, plan.work.open_questions[0], letter) for letter in "AB")
    assert one.text.endswith(f"{tag} A\n") and not one.work.open_questions
    assert content_digest(one) != content_digest(other)
    unsure = answer_question(plan, plan.work.questions[0], "What does it cost?")
    assert reply_to_question(unsure, unsure.work.questions[0], "Little.").text.count(tag[:-1]) == 2


SPEC = "specs/001-loans/spec.md"
PROMPT = "_[Wait for user response]_"
ASKED = """Question 1: Loan period

**Context**: FR-003
> Books are lent for [NEEDS CLARIFICATION: how long?]

**What we need to know**: How long may a book be kept?

| Option | Answer | Implications |
|--------|--------|--------------|
| A | A week | More returns |
| **B** | A month | Longer queues |
| Custom | Provide your own answer | Say how long |

"""


@pytest.mark.parametrize("lead", ["# Loans\n\n## ", f"{OPEN}### ", "# Loans\n\n## Clarifications Needed\n\n### "])
@pytest.mark.parametrize("tag", ["**Your choice**:", "**Your Choice:**"])
def test_spec_kits_own_question_is_read_once_and_answered_in_place_of_its_prompt(lead, tag):
    plan = read(f"{lead}{ASKED}{tag} {PROMPT}\n", SPEC)
    [question] = plan.work.questions
    assert (question.title, question.state) == ("Loan period", "open") and not unread_in(plan)
    assert [option.text for option in question.options] == ["A week", "A month"]
    after = choose_option(plan, question, question.options[1])
    assert after.text == f"{lead}{ASKED}{tag} B\n" and after.work.questions[0].choice.text == "A month"


@pytest.mark.parametrize("slot", ["B", f"{PROMPT}B", f"B {PROMPT}", f"{PROMPT}\nB", "[Awaiting your input] B"])
def test_its_answer_counts_over_the_prompt_or_beside_it(slot):
    [question] = read(f"## {ASKED}**Your choice**: {slot}\n", SPEC).work.questions
    assert (question.state, question.answer.text, question.choice.text) == ("settled", "B", "A month")


def test_a_doubt_there_gets_a_reply_and_a_new_place_to_answer():
    plan = read(f"## {ASKED}**Your choice**: not sure\n", SPEC)
    replied = reply_to_question(plan, plan.work.questions[0], "A week is usual.")
    [question] = answer_question(replied, replied.work.questions[0], "A").work.questions
    assert (question.title, question.choice.text) == ("Loan period", "A week")


def test_your_choice_is_no_tag_outside_a_numbered_question():
    assert not states("# Loans\n\n## Privacy\n\n- **Your choice**: stay local, or not\n", SPEC)
    assert states(f"{OPEN}### How long?\n\n**Your choice**: a week or a month?\n") == ["open"]
