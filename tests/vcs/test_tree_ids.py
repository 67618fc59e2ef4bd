"""Our id of a tree is git's, since saved plans hold it."""

from hypothesis import given, settings
from hypothesis import strategies as st

from workdoc_lsp.vcs.snapshots import write_tree
from workdoc_lsp.vcs.tree_ids import tree_id

NAMES = st.lists(
    st.sampled_from(["a", "a.b", "a-", "a0", "B", "é", "\U0001f600", "\uff21", "x y"]), min_size=1, max_size=4
)
MODES = st.sampled_from(["100644", "100755", "120000", "160000"])


@settings(max_examples=40)
@given(st.dictionaries(NAMES.map("/".join), MODES, max_size=12), st.sampled_from([40, 64]))
def test_it_is_the_one_that_git_writes(modes, digits):
    files = {
        name: f"{mode} {place + 1:0{digits}x}"
        for place, (name, mode) in enumerate(modes.items())
        if not any(other.startswith(f"{name}/") for other in modes)
    }
    assert tree_id(files) == write_tree(files)
