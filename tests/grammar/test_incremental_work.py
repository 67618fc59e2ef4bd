"""Steps, questions and the rest are read section by section, and must equal a fresh reading."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.strategies import QUESTIONS, WORK, documents, typing
from workdoc_grammar.dialects.tools import CLAUDE_CODE, KIRO, WORKDOC
from workdoc_grammar.markdown.text import Span, TextEdit
from workdoc_grammar.plan import parse
from workdoc_grammar.threads.questions import listed as listed_questions
from workdoc_grammar.work import step_reader

DIALECTS = [WORKDOC, CLAUDE_CODE, KIRO]
fragments = st.sampled_from(WORK + QUESTIONS).map(lambda text: text + "\n")


def reading(plan):
    work = plan.work
    lists = [(region.label, region.opener, region.rows) for region in work.regions]
    return (
        lists,
        work.steps,
        work.questions,
        work.gates,
        work.approvals,
        work.files,
        work.decisions,
        work.unmet,
        plan.comments,
    )


@settings(max_examples=300)
@given(st.one_of(documents(), st.lists(fragments, max_size=20).map("".join)), st.sampled_from(DIALECTS), st.data())
def test_the_work_after_edits_equals_that_of_a_fresh_parse(text, dialect, data):
    plan = parse(text).in_dialect(dialect)
    for _ in range(6):
        reading(plan)
        line = data.draw(st.integers(0, max(plan.line_count - 1, 0)))
        end = min(line + data.draw(st.sampled_from([0, 0, 1, 4])), max(plan.line_count - 1, 0))
        plan = plan.edited(TextEdit(Span(line, 0, end, 0), data.draw(st.one_of(typing, fragments))))
        assert reading(plan) == reading(parse(plan.text).in_dialect(dialect))


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
@pytest.mark.parametrize("typed", ["x", "\n"])
def test_a_key_reads_only_its_own_section_again(dialect, typed, monkeypatch):
    phases = "".join(f"### Phase {n}\n\n- [ ] {n}.1 Saw\n- [ ] {n}.2 Glue\n\n" for n in range(1, 51))
    plan = parse(f"## Tasks\n\n{phases}## Open questions\n\n- Why?\n").in_dialect(dialect)
    reading(plan)
    read = []
    for module, name in ((step_reader, "_step"), (listed_questions, "_question")):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda head, *rest, f=original: read.append(head.text) or f(head, *rest))
    line = plan.work.steps[41].line
    after = plan.edited(TextEdit(Span(line, 15, line, 15), typed))
    assert (len(after.work.steps), len(after.work.questions)) == (100, 1)
    assert read == ["21.1 Saw", f"21.2 Glue{typed.strip()}"]
