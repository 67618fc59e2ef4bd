"""Which differences are shown as changes, and from which text."""

import pytest

from support import fork
from workdoc_grammar.plan import parse
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.revisions import changes_between, revisions, text_without

APPROVED = "## Approval\n\nApproved\n"
LISTED = "# T\n\n## Open questions\n\n- Which store?\n"
TAGGED = "# T\n\n## Question 1\nWhich store?\n\nA) Disk\nB) Memory\n\n[Answer]:{}\n"
TABLE = "# T\n\n## Open questions\n\n| Question | Answer |\n| --- | --- |\n| Which store? | {} |\n"
MARKER = "# T\n\n- Kept for {}\n"
FILED = "\n## Clarifications\n\n### Session 2030-01-01\n\n- Q: how long? → A: a day\n"


def settled(answer, resolution):
    return fork(1, answer, marker="✅", resolution=resolution)


@pytest.mark.parametrize(
    ("earlier", "now", "shown"),
    [
        (fork(1), fork(1, "B"), []),
        (fork(1), settled("B", "Two."), []),
        (fork(1, "A"), settled("B", "Two."), []),
        (settled("A", "One."), settled("B", "Two."), []),
        (LISTED, LISTED + "  - **Answer:** Disk\n", []),
        (TAGGED.format(""), TAGGED.format(" B"), []),
        (TABLE.format(""), TABLE.format("Disk"), []),
        (MARKER.format("[NEEDS CLARIFICATION: how long?]"), MARKER.format("a day") + FILED, []),
        (MARKER.format("[NEEDS CLARIFICATION: how long?]"), "# T\n\n- Sold for a day\n", ["- Sold for a day"]),
        (fork(1), settled("", "Two."), ["Two."]),
        (settled("B", "Two."), settled("B", "Three."), ["Three."]),
        (settled("A", "One.") + APPROVED, settled("B", "Two.") + APPROVED, ["A", "One.", "B", "Two."]),
        (fork(1), fork(1, "B").replace("simpler", "cheaper"), ["**Recommendation:** A. It is cheaper."]),
    ],
)
def test_answers_and_their_writing_up_are_no_changes(earlier, now, shown):
    assert [each.block.text for each in revisions(parse(earlier), parse(now))] == shown


@pytest.mark.parametrize("steps", ["- b\n- c\n- a\n", "- a\n- c\n", "- a\n- b\n- b two\n- c\n", "- a\n- b!\n- c"])
def test_taking_the_changes_back_keeps_the_answers(steps):
    earlier, plan = parse(f"{fork(1)}## Notes\n\n- a\n- b\n- c\n"), parse(f"{fork(1, 'B')}## Notes\n\n{steps}")
    assert text_without(revisions(earlier, plan), earlier, plan) == f"{fork(1, 'B')}## Notes\n\n- a\n- b\n- c\n"


def test_the_draft_is_the_text_before_the_first_revision_of_this_plan(tmp_path):
    path = tmp_path / "a.workdoc.md"
    path.touch()

    def after_pass(before, after, *, by_hand=False):
        History(str(path), parse(after)).note_pass(parse(before), None if by_hand else parse(after))
        draft = History(str(path), parse(after)).draft
        return draft and [each.block.text for each in changes_between(draft, parse(after))]

    assert after_pass("# T\n", "# T\n\nA week.\n") is None
    assert after_pass("# T\n\nA week.\n", "# T\n\nA day.\n", by_hand=True) is None
    assert after_pass("# T\n\nA day.\n", "# T\n\nA day.\n") == ["A day."]
    assert after_pass("# T\n\nA day.\n", "# T\n\nA day.\n\nMore.\n") == ["A day.", "More."]
    assert after_pass("# Other\n\nRed.\n", "# Other\n\nBlue.\n") == ["Blue."]
