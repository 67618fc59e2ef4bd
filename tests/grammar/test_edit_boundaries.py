"""Edits where sections or lines meet."""

from workdoc_grammar.edits.new_forks import BLANK, add_fork
from workdoc_grammar.plan import parse


def test_a_first_fork_goes_inside_a_plan_that_starts_with_one_of_two_steps_headings():
    plan = add_fork(parse("## Steps\n- a\n## Steps\n- b"), BLANK)
    assert plan.text.startswith("## Steps\n- a\n\n## Forks\n")
    assert plan.text.endswith("## Steps\n- b")


def test_a_line_feed_inserted_after_a_lone_carriage_return_joins_it():
    plan = parse("a\nb\rc\n").spliced(2, 2, ["\n"])
    assert plan.parts[0].section.lines == ("a\n", "b\r\n", "c\n")
