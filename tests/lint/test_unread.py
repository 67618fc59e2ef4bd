"""A box, a todo or a question that is not read is reported."""

import pytest

from workdoc_grammar.plan import parse
from workdoc_grammar.queries.detection import place_of, recognised
from workdoc_grammar.queries.unread import unread_in


def read(text, path="plans/a.md"):
    return recognised(parse(text), place_of(path))


def test_a_fence_that_runs_on_over_a_box_is_reported():
    text = "- [x] Saw\n\n```python\nnever closed\n\n- [ ] Glue\n\n```sh\nmake\n```\n"
    assert [(each.line, each.shape) for each in unread_in(read(text))] == [(5, "fenced")]
    assert not unread_in(read(text.replace("```python", "```markdown") + "```\n"))


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nls\n\n## Open questions\n\n- Why?\n\n```sh\npwd\n```",
        "> [!question] Shall we?",
        "\n\\- [ ] Glue",
    ],
)
def test_what_is_not_read_is_reported(text):
    assert len(unread_in(read(f"- [x] Saw\n\n{text}\n"))) == 1


@pytest.mark.parametrize(
    "line", ["Offene Frage: Welche DB?", "**Question ouverte :** quelle base ?", "待解决问题：用哪个数据库？"]
)
def test_a_labelled_question_is_reported_in_any_language(line):
    assert unread_in(read(f"# Plan\n\n{line}\n")) == [(2, "question")]


@pytest.mark.parametrize(
    "todo", ["{id: b, content: Glue, status: pending}", "Glue", "[ ] Glue", "title: Glue\n    status: completed"]
)
def test_a_todo_in_another_form_is_reported_and_leaves_the_one_above_alone(todo):
    first = "  - id: a\n    content: Saw\n    status: pending\n    dependencies:\n      - z\n"
    plan = read(f"---\ntodos:\n{first}  - {todo}\n---\n", ".cursor/plans/a.plan.md")
    assert ([step.state for step in plan.work.steps], unread_in(plan)) == (["pending"], [(7, "todo")])


@pytest.mark.parametrize(
    ("status", "lines"), [("pending", [2]), ("in_progress", [2]), ("completed", []), ("cancelled", [])]
)
def test_an_unfinished_todo_is_reported_in_a_plan_of_our_own(status, lines):
    text = f"---\ntodos:\n  - id: a\n    content: Saw\n    status: {status}\n---\n## Steps\n\n- [x] 1. Glue\n"
    assert [each.line for each in unread_in(read(text, "a.workdoc.md"))] == lines


@pytest.mark.parametrize(
    ("below", "shapes"),
    [
        ("\n**Open question:** Oil or wax?", ["question"]),
        ("\nFinish it [Needs clarification: with what?]", ["question"]),
        ("\nOpen questions: none.", []),
        ("\nOil or wax? [NEEDS CLARIFICATION]", ["question"]),
        ("\nDry it for [NEEDS CLARIFICATION] days", ["question"]),
        ("\nNo [NEEDS CLARIFICATION] markers remain", []),
        ("\nUnknowns:\n- [ ] 1. Which wood\n- [ ] 2. Which glue", []),
        ("\n## Risks and open questions\n\n- The wood may split.", []),
        ("\n## Open questions\n\n**Deferred**\n\n- Which oil?", []),
        ("\n## No open questions\n\nWe know the wood.", []),
    ],
)
def test_what_gives_no_question_is_reported(below, shapes):
    plan = parse(f"## Steps\n\n- [x] 1. Saw\n{below}\n")
    assert [each.shape for each in unread_in(plan)] == shapes
