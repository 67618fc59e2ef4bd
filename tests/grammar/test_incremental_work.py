"""Steps, questions and the rest are read section by section, and must equal a fresh reading."""

import re
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.reading import views_of
from support.strategies import DIALECTS, any_plans, fragments, typing
from workdoc_grammar.dialects.tools import CLAUDE_CODE, TOOLS, WORKDOC
from workdoc_grammar.markdown import blocks
from workdoc_grammar.markdown.text import Span, TextEdit, split_lines
from workdoc_grammar.plan import parse
from workdoc_grammar.threads.questions import listed as listed_questions
from workdoc_grammar.work import step_reader


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
@settings(max_examples=settings().max_examples // 2)
@given(any_plans, st.data())
def test_the_work_and_its_views_after_edits_equal_those_of_a_fresh_parse(dialect, text, data):
    plan = parse(text).in_dialect(dialect)
    for _ in range(6):
        views_of(plan)
        line = data.draw(st.integers(0, max(plan.line_count - 1, 0)))
        end = min(line + data.draw(st.sampled_from([0, 0, 1, 4])), max(plan.line_count - 1, 0))
        plan = plan.edited(TextEdit(Span(line, 0, end, 0), data.draw(st.one_of(typing, fragments))))
        assert views_of(plan) == views_of(parse(plan.text).in_dialect(dialect))


LIST_LINES = [
    "- a",
    "- [ ] a",
    "* **a**",
    "  - a",
    "    - a",
    "1. a",
    "-",
    "a",
    "  a",
    "     a",
    "",
    "",
    " ",
    "# a",
    "---",
]
lists = st.lists(
    st.sampled_from([*LIST_LINES, "> a", "  ```", "`a`", "[x] a", "  <!--", "  # a", "  ---"]), max_size=12
).map("\n".join)


@settings(max_examples=settings().max_examples * 10)
@given(lists)
@example("- a\n  - b\n  - c\n")
def test_a_list_is_read_item_by_item_as_mistune_reads_it_whole(text):
    quickly = blocks.read_blocks(split_lines(text))
    with patch.object(blocks, "_WHOLE_ITEM", re.compile("(?!)")):
        assert quickly == blocks.read_blocks(split_lines(text))


KIRO = next(tool for tool in TOOLS if tool.name == "kiro")


@pytest.mark.parametrize("dialect", [WORKDOC, CLAUDE_CODE, KIRO], ids=lambda dialect: dialect.name)
@pytest.mark.parametrize("typed", ["x", "\n"])
def test_a_key_reads_only_its_own_section_again(dialect, typed, monkeypatch):
    phases = "".join(f"### Phase {n}\n\n- [ ] {n}.1 Saw\n- [ ] {n}.2 Glue\n\n" for n in range(1, 51))
    plan = parse(f"## Tasks\n\n{phases}## Open questions\n\n- Why?\n").in_dialect(dialect)
    views_of(plan)
    read = []
    for module, name in ((step_reader, "_step"), (listed_questions, "_question")):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda head, *rest, f=original: read.append(head.text) or f(head, *rest))
    line = plan.work.steps[41].line
    after = plan.edited(TextEdit(Span(line, 15, line, 15), typed))
    assert (len(after.work.steps), len(after.work.questions)) == (100, 1)
    assert read == ["21.1 Saw", f"21.2 Glue{typed.strip()}"]


@pytest.mark.parametrize("typed", ["x", "\n"])
def test_a_key_reads_only_its_own_task_heading_again(typed, monkeypatch):
    tasks = "".join(f"### Task {n}: Saw\n\nStatus: open\n\n- [ ] Straight\n\n" for n in range(1, 51))
    plan = parse(f"## Tasks\n\n{tasks}").in_dialect(CLAUDE_CODE)
    views_of(plan)
    read, original = [], step_reader._step
    monkeypatch.setattr(step_reader, "_step", lambda head, *rest: read.append(head.text) or original(head, *rest))
    line = plan.work.steps[20].end - 1
    assert len(plan.edited(TextEdit(Span(line, 14, line, 14), typed)).work.steps) == 50
    assert set(read) == {"Task 21: Saw"}
