"""The gate holds where a plan cannot be read whole."""

import pytest

from support.operations import act, codes, gate
from workdoc_grammar.dialects.tools import GENERIC
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import parse
from workdoc_lsp.gate.ruling import Code, rule_on
from workdoc_lsp.lint import engine

SIGNED = Signature("Ada King of Lovelace", "2030-01-02", "41d07be")
STEPS = "Approval gate: none\n\n## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"


def test_an_empty_plan_holds_the_gate():
    text = ""
    assert gate(parse(text)) == "ask"


def test_a_plan_that_is_all_inside_a_fence_holds_the_gate():
    text = f"Here it is:\n\n```markdown\n{STEPS}\nApproval gate: before step 1\n```\n"
    assert gate(parse(text)) == "ask"


@pytest.mark.parametrize("hidden", ["Approval gate: before step 1", "- [ ] 3. Drop it", "## Open questions\n\n- Why?"])
@pytest.mark.parametrize("opener", ["```sh", "<!--"])
@pytest.mark.parametrize("is_foreign", [False, True])
def test_an_open_block_hides_nothing_in_silence(opener, hidden, is_foreign):
    plan = parse(f"{STEPS}\n{opener}\nmake\n\n{hidden}\n")
    plan = plan.in_dialect(GENERIC) if is_foreign else plan
    assert (gate(plan), rule_on(plan, Code(), []).verdict) == ("stop", "ask")
    assert "unclosed-block" not in codes(act(plan, opener, "Close it"))


def test_a_merge_conflict_stops_the_gate_and_the_approval():
    plan = parse(f"{STEPS}\n## Approval\n\n<<<<<<< HEAD\nRejected: no\n=======\nApproved\n>>>>>>> other\n")
    assert (gate(plan), codes(plan).count("merge-conflict"), rule_on(plan, Code(), []).verdict) == ("stop", 2, "ask")
    with pytest.raises(RefusedError, match="line 10 marks a merge conflict"):
        record_verdict(plan, "approved", SIGNED)


def test_a_rule_that_throws_stops_the_gate(monkeypatch):
    monkeypatch.setitem(engine.RULES, "contradiction", engine.RULES["contradiction"]._replace(check=lambda plan: 1 / 0))
    assert gate(parse(STEPS)) == "stop"
