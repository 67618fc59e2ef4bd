"""Forks and other tools' questions, through the interface that they share."""

import pytest

from support import fork
from workdoc_grammar.dialects import tools
from workdoc_grammar.dialects.dialect import Dialect, Fingerprint
from workdoc_grammar.markdown.text import Span, TextEdit
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised

OPEN = "## Open questions\n\n"
SLOTS = {
    "fork": fork(1),
    "listed": f"{OPEN}- How long?\n  - **Answer:**\n",
    "table": f"{OPEN}| Question | Owner |\n| - | - |\n| How long? | Ann. **Answer:** |\n",
    "tag": "## Question 1\nHow long?\n\nA) A week\n\n[Answer]:\n",
    "directive": ":::question\nHow long?\n\n**Answer:**\n:::\n",
    "marker": "## Clarifications\n\n- Q: how long? → A:\n\n## Rules\n\n- Term: [NEEDS CLARIFICATION: how long?]\n",
}


@pytest.mark.parametrize("text", SLOTS.values(), ids=SLOTS)
def test_what_is_typed_at_the_cursor_is_the_answer(text):
    plan = parse(f"# Loans\n\n{text}")
    [thread] = plan.threads
    line, column, is_in_slot = thread.cursor(plan)
    assert (thread.state, thread.answer.text, is_in_slot, plan.thread_at(line)) == ("open", "", True, thread)
    [answered] = plan.edited(TextEdit(Span(line, column, line, column), "Ten days")).threads
    assert answered.answer.text == "Ten days"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("- How long?\n  - **Decision:**\n    - A week", "A week"),
        ("- How long? → A: A week", "A week"),
        ("- **Renewable?** No, one term.", "No, one term."),
        ("- ~~How long?~~", ""),
        ("| Question | Answer |\n| - | - |\n| Who pays? | Nobody |", "Nobody"),
    ],
)
def test_the_words_of_a_listed_answer(text, answer):
    [thread] = parse(f"{OPEN}{text}\n").threads
    assert (thread.state, thread.answer.text) == ("settled", answer)


def test_a_question_with_no_slot_says_so():
    plan = parse(f"{OPEN}- How long?\n")
    assert not plan.threads[0].cursor(plan).is_in_slot


def test_a_new_tool_is_one_row(monkeypatch):
    row = Dialect("acme", "Acme", r"/\.acme/", Fingerprint(title="Acme plan"), also_reads={">": "in_progress"})
    monkeypatch.setattr(tools, "TOOLS", (*tools.TOOLS, row))
    for path, title in ((".acme/a.md", "Loans"), ("a.md", "Acme plan: Loans")):
        plan = recognised(parse(f"# {title}\n\n- [>] Saw\n\n{OPEN}- How long?\n"), place_of(path))
        assert (plan.dialect, plan.work.steps[0].state, plan.threads[0].state) == (row, "in_progress", "open")
