"""The terms quote what stands under Approval or below a fork, and would be passed over by signing."""

import pytest

from support import fork
from workdoc_grammar.plan import parse
from workdoc_lsp.gate.terms_shown import missing_from

PLAN = "# Plan\n\n## Steps\n\n- [ ] 1. Export nightly\n\n## Approval\n\n"
SIGNED = "Approved by Ada on 2026-05-12 (plan 97a3f6e4)\nTerms: 0b51d2aa\nBase commit: 41d07be\n\n"


def quotes(text):
    return [line for line in missing_from(parse(PLAN + text)) if line.startswith("Under Approval")]


@pytest.mark.parametrize("above", ["", SIGNED])
@pytest.mark.parametrize("words", ["Not until step 2 is dropped", "Approved, but leave the index alone"])
def test_a_condition_is_quoted(above, words):
    assert quotes(f"{above}{words}\n") == [f"Under Approval, “{words}” is not read as a verdict or a term."]


@pytest.mark.parametrize(
    "text",
    [
        "",
        SIGNED,
        f"Not yet\n\n{SIGNED}",
        "Approval gate: before step 1\n",
        "Changes requested: split it\n\nRevised on 2026-05-11.\n",
    ],
)
def test_what_is_read_or_was_signed_over_is_not(text):
    assert quotes(text) == []


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    ("below", "is_note"),
    [
        ("no wait, use redis", True),
        ("**Approval gate:** before step 1", False),
        ("Approval gate: none", False),
        ("Steps:\n\n- [ ] 1. Export", False),
        ("> ❗ **Comment:** why?", False),
        ("<!-- a reminder -->", False),
    ],
)
def test_so_is_a_note_below_a_fork(gap, below, is_note):
    missing = missing_from(parse(f"# Plan\n\n{fork(1).rstrip()}\n{gap}{below}\n"))
    wanted = [f"Below fork 1, “{below}” is a note, and changes no decision."] if is_note else []
    assert [line for line in missing if line.startswith("Below")] == wanted
