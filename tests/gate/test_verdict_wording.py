"""Only a plain yes can be signed, and a no counts wherever it is written."""

import pytest

from support.operations import gate
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import is_typed_yes

SIGNED = Signature("Ada King of Lovelace", "2030-01-02", "41d07be")
STEPS = "Approval gate: none\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{STEPS}\n{line}\n" for line in ("Approval: not yet", "## Approval: not yet", "## Approval (on hold)")),
        f"{STEPS}\n## Approval status\n\nNot yet\n",
        *(f"{STEPS}\n## Approval\n\n{words}\n" for words in ("Not approved by Ada", "Wait until Monday")),
    ],
)
def test_an_approval_that_is_withheld_in_any_words_holds_the_first_step(text):
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize(
    ("entry", "is_yes"),
    [
        *((entry, False) for entry in ("Approved:", "Approved by: [name]", "Approved for step 1 only", "Approved by")),
        *((entry, False) for entry in ("Approved by Ada for step 1", "Approved: step 1", "Approved\n\nOn hold")),
        *(
            (entry, False)
            for entry in (
                "Approved by Ada, pending legal",
                "Approved by NAME",
                "Approved by Ada Pending Review",
                "Approved\nexcept 2",
            )
        ),
        *(
            (f"Must be{below}", False)
            for below in (":\n\nApproved", "\nApproved by Sam", "\n\n- Approved\n- Approved by Bo")
        ),
        *((f"Not yet\n\n{entry}", True) for entry in ("Approved", "- [x] Approved")),
        *((entry, False) for entry in ("❌ Approved", "? Approved", "- [-] Approved")),
        *((entry, True) for entry in ("✅ **Approved**", "- [x] Approved")),
        *((entry, True) for entry in ("approved", "Approved by Ada King on 2030-01-01.", "Approved, go ahead")),
    ],
)
def test_only_a_plain_yes_can_be_signed_and_none_approves_until_it_is(entry, is_yes):
    plan = parse(f"{STEPS}\n## Approval\n\n{entry}\n".replace("none", "before step 1", 1))
    assert (is_typed_yes(plan), gate(plan)) == (is_yes, "ask")


@pytest.mark.parametrize("heading", ["Approval: Rejected", "Approval — rejected", "5. Approval (REJECTED)"])
def test_a_rejection_counts_in_the_heading(heading):
    plan = parse(f"{STEPS}\n## {heading}\n")
    assert (gate(plan), gate(record_verdict(plan, "approved", SIGNED))) == ("stop", "continue")
