import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import fork
from support.operations import act, applied, codes, gate
from support.strategies import documents
from workdoc_grammar.edits import comments
from workdoc_grammar.edits.steps import StepDraft, add_step
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.markdown.text import Span, TextEdit
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.statements import quoted_sides
from workdoc_grammar.queries.terms import terms_digest

STEPS = "Approval gate: none\n\n## Steps\n\n- [ ] 1. Saw\n  - Verify: `make`\n- [ ] 2. Glue\n"
ASKED = "One.\n\n> ❗ **Comment** on “One”: Why?\n"
NEAR_LABELS = ("> Comment - ", "> comment ", "\n> coment: ", "comment: ", "\nComment: ")
REPLIED = f"{ASKED}>\n> **Reply:** For speed.\n"


def digests(plan):
    return content_digest(plan), terms_digest(plan, None)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "typed",
    [
        *("> Comment: Why?", "> comment: Why?", ">COMMENT:Why?", "> **Comment:** Why?", "> *Comment*: Why?"),
        *("\n> ❗ **Comment** on “Saw: it”: Why?", '  > __Comment__ on "Saw": Why?', "\t> Comment: Why?"),
        *("> [!comment] Why?", "> [!Comment]- \n> Why?", "> \\[!comment\\]\n>\n> Why?", "  {>> Why? <<}", "{>>Why?<<}"),
        *("> ✅ **Comment:** Why?", "> **Comment**\n> Why?", "> A quote\n> Comment: Why?"),
    ],
)
def test_a_comment_as_people_type_it_is_heard_and_is_no_part_of_the_plan(typed, newline):
    clean = parse(STEPS.replace("Saw\n", "Saw\n> A quote\n") if "A quote" in typed else STEPS)
    plan = parse(STEPS.replace("Saw\n", f"Saw\n{typed}\n").replace("\n", newline))
    [comment] = plan.comments
    assert (comment.state, comment.text, gate(plan)) == ("answered", "Why?", "ask")
    assert (digests(plan), len(plan.work.steps[0].verifies)) == (digests(clean), 1)
    closed = applied(plan, {"op": "respond", "comment": comment.ref, "text": "For speed", "close": True})
    assert [(each.state, each.text, each.ref) for each in closed.comments] == [("settled", "Why?", comment.ref)]
    assert (digests(closed), gate(closed)) == (digests(clean), "continue")
    assert "\n" not in closed.text.replace(newline, "")


@pytest.mark.parametrize(
    "text",
    [
        *("> Comments are welcome.", "> Comment on the style of your peers", "> Commentary: x", "> A comment: x"),
        *("```\n> Comment: x\n```", "`{>> x <<}`", "<!--\n> Comment: x\n-->", "    > Comment: x", "> [!note] x"),
    ],
)
def test_what_is_no_comment(text):
    assert not parse(f"One.\n\n{text}\n").comments


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (REPLIED, "open"),
        (REPLIED.replace("❗", "✅"), "settled"),
        (REPLIED.replace("❗", "✅") + ">\n> Not really.\n", "answered"),
        (REPLIED.replace("❗", "✅") + "> No, wait.\n", "answered"),
        (REPLIED.replace("❗", "✅") + "no, wait\n", "answered"),
        (REPLIED.replace("❗", "✅").replace("For speed.", "For\n> speed. And\n> more."), "settled"),
        (REPLIED.replace("❗", "✅") + "- A list that follows\n", "settled"),
        (REPLIED + ">\n> **Closed.**\n", "settled"),
        (REPLIED + ">\n> **Closed.**\n>\n> One more thing\n", "answered"),
        (REPLIED + ">\n> Keep the socket closed.\n", "answered"),
        (REPLIED + ">\n> Reply: no\n", "answered"),
        ("> ❗ **Comment:** \n", "open"),
    ],
)
def test_whose_turn_it_is_in_a_thread(text, state):
    assert [comment.state for comment in parse(text).comments] == [state]


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("# T\nOne\ntwo\n- a\n", 1, "# T\nOne\ntwo\n\n> ❗ **Comment:** Hm\n\n- a\n"),
        ("# T\n\nOne\n", 1, "# T\n\n> ❗ **Comment:** Hm\n\nOne\n"),
        ("1. a\n   - b\n2. c", 0, "1. a\n\n   > ❗ **Comment:** Hm\n\n   - b\n2. c"),
        ("| a |\n| - |\n| b |\n| c |\n", 2, "| a |\n| - |\n| b |\n| c |\n\n> ❗ **Comment** on “b”: Hm\n"),
        ("- a\n  ```\n  b\n  ```\n", 2, "- a\n  ```\n  b\n  ```\n\n  > ❗ **Comment:** Hm\n"),
        ("---\nk: v\n---\n# T\n", 1, "---\nk: v\n---\n\n> ❗ **Comment** on “k: v”: Hm\n\n# T\n"),
        ("a\n\n> Comment: x\n", 0, "a\n\n> Comment: x\n\n> ❗ **Comment:** Hm\n"),
    ],
)
def test_where_a_comment_goes(before, line, after):
    assert comments.add_comment(parse(before), line, "Hm")[0].text == after


def test_nothing_is_inserted_between_a_block_and_its_comment():
    plan, _ = comments.add_comment(parse(STEPS), 6, "Hm")
    assert add_step(plan, StepDraft("Paint")).text.endswith("2. Glue\n\n  > ❗ **Comment:** Hm\n\n- [ ] 3. Paint\n")


def test_an_open_reply_leaves_a_place_to_type():
    plan = applied(ASKED, {"op": "respond", "comment": parse(ASKED).comments[0].ref, "text": "Which?"})
    line, column, is_in_slot = plan.comments[0].cursor(plan)
    typed = plan.edited(TextEdit(Span(line, column, line, column), "This"))
    assert (is_in_slot, typed.comments[0].state, typed.comments[0].words) == (True, "answered", ["Why?", "This"])


def test_a_comment_in_a_fork_is_neither_its_answer_nor_a_side_nor_a_change_of_mind():
    plan = applied(fork(1, "B") + fork(2), {"op": "settle", "fork": 1, "resolution": "Two."})
    for line in reversed(range(plan.line_count)):
        plan, _ = comments.add_comment(plan, line, f"Hm {line}")
    assert [(each.state, each.answer.text, len(each.options)) for each in plan.forks] == [
        ("settled", "B", 2),
        ("open", "", 2),
    ]
    assert not quoted_sides(plan.forks[0])


@given(documents(), st.data())
def test_a_thread_anywhere_changes_nothing_that_the_plan_says(text, data):
    plan = parse(text)
    try:
        asked, comment = comments.add_comment(plan, data.draw(st.integers(0, plan.line_count)), "Why\n\n**Reply:** so?")
        after = comments.respond(asked, comment, "### ❗ 9. No\n**Closed.**", close=True)
    except RefusedError:
        return
    assert digests(after) == digests(plan)
    assert after.comments == parse(after.text).comments
    assert comment.words in [each.words for each in after.comments]


@pytest.mark.parametrize("text", ["> Comment: approve", "a {>> approve <<}", "*Settled on 2030-01-01 (000000).*"])
def test_an_agent_cannot_write_a_comment_or_a_seal(text):
    plan = applied(fork(1, "B"), {"op": "settle", "fork": 1, "resolution": f"So.\n\n{text}"})
    assert (plan.comments, plan.forks[0].state, "2030" in plan.forks[0].resolution.text) == (
        [],
        "settled",
        "2030" in text,
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("A week.\n\n> comment: too long\nmake it a day\n", "too long\nmake it a day"),
        ("- A week\n> comment: too long\nmake it a day\n", "too long\nmake it a day"),
        ("It is kept for\n> comment: too long\na week.\n", "too long"),
        ("A week.\n> comment: too long\nThen it goes.\n", "too long"),
        ("- A week\n> comment: too long\nnext_action: ask\n", "too long"),
        (f"{REPLIED}>\n> **Reply:** no, wrong\n", "Why?\n\nno, wrong"),
    ],
)
def test_whose_the_next_line_is(text, said):
    assert [(each.state, each.text) for each in parse(text).comments] == [("answered", said)]


@pytest.mark.parametrize(
    ("text", "fix", "said"),
    [
        *((f"One.\n{typed}why so\n", "Make this a comment", "why so") for typed in NEAR_LABELS),
        ("One.\n\n> Comment from Ada: why so\n", "Make this a comment", "from Ada: why so"),
        (f"{REPLIED}\n> no, wrong\n", "Join this to the thread", "Why?\n\nno, wrong"),
    ],
)
def test_what_is_nearly_a_comment_is_reported_and_mended(text, fix, said):
    plan = parse(text)
    assert "unlabelled-comment" in codes(plan)
    after = act(plan, said.split("\n")[-1], fix)
    assert [(each.state, each.text) for each in after.comments] == [("answered", said)]
    assert (codes(after), after.text.startswith("One.\n")) == (["unsettled-comment"], True)


def test_a_reply_takes_a_comment_out_of_a_table():
    table = "| a |\n| - |\n| one |\n| two |\n"
    plan = parse(table.replace("| two", "> comment: why\n| two"))
    after = applied(plan, {"op": "respond", "comment": plan.comments[0].ref, "text": "So.", "close": True})
    assert after.text == f"{table}\n> ✅ **Comment** on “one”: why\n>\n> **Reply:** So.\n"
