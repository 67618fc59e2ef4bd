import re

from hypothesis import given
from hypothesis import strategies as st

from support.strategies import documents, typing
from workdoc_grammar.markdown.text import Span, TextEdit, bare, split_lines
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.diff import edits_between
from workdoc_lsp.editing.actions.offers import offers
from workdoc_lsp.lint.engine import RULES, check
from workdoc_lsp.passes.applying import apply_operations
from workdoc_lsp.passes.backends.rules import propose

BOX = re.compile(r"\[[ x/-]\]")


def rules_pass(plan):
    return apply_operations(plan, plan, propose(plan, {})).plan


def model(plan):
    return [
        (section.lines, section.headings, section.blocks, fork and fork.slots) for section, _, fork, *_ in plan.parts
    ]


def human_text(plan):
    """Every line of every Input, and every line outside the forks."""
    for section, _, fork, *_ in plan.parts:
        if not fork:
            yield from section.lines[1:]
            continue
        for slot in fork.inputs:
            yield from slot.source.split("\n")
        yield from section.lines[fork.end :]


def is_subsequence(small, large):
    rest = iter(large)
    return all(letter in rest for letter in small)


@given(st.one_of(st.text(), documents()))
def test_any_text_parses_and_every_rule_runs_on_it(text):
    plan = parse(text)
    assert plan.text == text
    for rule in RULES.values():
        assert all(0 <= finding.span.line < plan.line_count for finding in rule.check(plan))


@given(documents(), st.data())
def test_no_edit_removes_a_character_of_an_input_or_a_note(text, data):
    plan = parse(text)
    line = data.draw(st.integers(0, plan.line_count))
    for result in [rules_pass(plan), *(offer.result for offer in offers(plan, check(plan, {}), line, line))]:
        assert is_subsequence(BOX.sub("[]", "".join(map(bare, human_text(plan)))), result.text)
        assert len(result.work.gates) >= len(plan.work.gates)
        assert model(result) == model(parse(result.text))
        assert "\r\n" not in text or "\n" not in result.text.replace("\r\n", "")
        patched = plan
        for edit in reversed(edits_between(plan, result)):
            patched = patched.edited(edit)
        assert patched.text == result.text


@given(documents())
def test_a_pass_run_twice_equals_a_pass_run_once(text):
    once = rules_pass(parse(text))
    assert rules_pass(parse(once.text)).text == once.text


@given(documents())
def test_a_pass_settles_only_plain_answers(text):
    plan = parse(text)
    for before, after in zip(plan.forks, rules_pass(plan).forks, strict=False):
        assert after.state == before.state or before.answer.kind == "plain"


@given(documents(), st.data())
def test_an_edited_plan_equals_a_fresh_parse(text, data):
    plan = parse(text)
    for _ in range(6):
        lines = split_lines(text)
        lines += [""] if not lines or lines[-1] != bare(lines[-1]) else []
        first = data.draw(st.integers(0, len(lines) - 1))
        last = min(first + data.draw(st.sampled_from([0, 0, 0, 1, 2, 9])), len(lines) - 1)
        columns = [min(data.draw(st.sampled_from([0, 0, 2, 99])), len(bare(lines[line]))) for line in (first, last)]
        start, end = sorted(columns) if first == last else columns
        typed = data.draw(typing)
        plan = plan.edited(TextEdit(Span(first, start, last, end), typed))
        text = "".join(lines[:first]) + lines[first][:start] + typed + lines[last][end:] + "".join(lines[last + 1 :])
        assert model(plan) == model(parse(text))
        assert [f[:4] for f in check(plan, {})] == [f[:4] for f in check(parse(text), {})]
