"""Small texts that once raised an exception, or left an edited plan unlike a fresh parse."""

import pytest

from support.reading import read_in_every_way
from workdoc_grammar.edits.new_forks import BLANK, add_fork
from workdoc_grammar.plan import parse

FINDS = {
    "a dotless i in a slot": "### ❗ 1. Why?\n#### ınput\n",
    "a dotted I in a label": "### ❗ 1. Why?\n**İnput:** A\n",
    "a dotless i in a shortcode": "### :warnıng: 1. Why?\n",
    "more digits than int takes": f"Estimated credits: {'1' * 5000}\n",
    "labels nested past the stack": "Steps:\n" * 1500 + "a\n\n" * 1500,
}


@pytest.mark.parametrize("name", FINDS)
def test_it_is_read(name):
    read_in_every_way(parse(FINDS[name]))


def test_a_first_fork_goes_inside_a_plan_that_starts_with_one_of_two_steps_headings():
    plan = add_fork(parse("## Steps\n- a\n## Steps\n- b"), BLANK)
    assert plan.text.startswith("## Steps\n- a\n\n## Forks\n")
    assert plan.text.endswith("## Steps\n- b")


def test_a_line_feed_inserted_after_a_lone_carriage_return_joins_it():
    plan = parse("a\nb\rc\n").spliced(2, 2, ["\n"])
    assert plan.parts[0].section.lines == ("a\n", "b\r\n", "c\n")
