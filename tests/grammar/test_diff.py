"""The edits that an editor is sent."""

from itertools import permutations

import pytest

from support import forks_about
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.diff import edits_between

ORDERS = [
    each for size in (1, 2, 3, 4) for each in permutations(("bees", "cats", "dogs", "owls"), size) if "dogs" in each
]


def answered(subjects):
    head, title, rest = forks_about(*subjects).partition("About dogs?")
    return head + title + rest.replace("Input\n", "Input\n\ngo with\n", 1)


@pytest.mark.parametrize("end", ["\n", ""])
@pytest.mark.parametrize("first", [("cats", "dogs", "owls"), ("dogs", "cats"), ("cats", "dogs")])
def test_the_line_that_is_typed_in_is_left_alone_however_the_forks_move(first, end):
    before = parse(answered(first).rstrip() + end)
    line = before.text.splitlines().index("go with")
    for order in ORDERS:
        plan, after = before, parse(answered(order).rstrip() + end)
        edits = edits_between(before, after, typed_at=line)
        for edit in reversed(edits):
            plan = plan.edited(edit)
        assert plan.text == after.text
        assert not any(edit.span[0] <= line <= edit.span[2] for edit in edits)
