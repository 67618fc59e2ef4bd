"""The terms quote what stands under Approval and would be passed over by signing."""

import pytest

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
