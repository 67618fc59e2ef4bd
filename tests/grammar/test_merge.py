from hypothesis import given
from hypothesis import strategies as st

from workdoc_grammar.queries.merge import merge

BASE = [f"line {number}" for number in range(6)]
EDITS = st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=6, max_size=6)


def edited(edits, who):
    forms = {"keep": "{0}\n", "drop": "", "change": "{0} by {1}\n", "add": "{0}\nbelow {0} by {1}\n"}
    return "".join(forms[edit].format(line, who) for line, edit in zip(BASE, edits, strict=True)) + "end\n"


@given(EDITS, EDITS)
def test_each_line_that_either_side_wrote_stands_once(ours, theirs):
    base, one, other = edited(["keep"] * 6, ""), edited(ours, "us"), edited(theirs, "them")
    lines = merge(base, one, other).text.splitlines()
    assert all(lines.count(line) == 1 for line in (one + other).splitlines() if " by " in line)
    assert merge(base, one, one) == merge(base, one, base) == merge(base, base, one) == (one, [])


def test_neighbouring_changes_are_no_clash_and_line_ends_are_ours():
    assert merge("a\nb\n", "A\r\nb\r\n", "a\nB\n") == ("A\r\nB\r\n", [])
