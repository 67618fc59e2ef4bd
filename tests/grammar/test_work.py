import pytest

from support import EXAMPLES, fork
from workdoc_grammar.edits.approvals import Signature, confirm, record_verdict
from workdoc_grammar.edits.records import record_run
from workdoc_grammar.edits.repairs import dismiss
from workdoc_grammar.edits.steps import StepDraft, add_step, set_state
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import is_typed_yes, standing
from workdoc_grammar.queries.detection import Place, recognised
from workdoc_grammar.queries.fingerprint import content_digest
from workdoc_grammar.queries.proof import proof_of
from workdoc_grammar.queries.terms import terms_digest
from workdoc_grammar.work.evidence import Record

STEPS = "## Steps\n- [ ] 1. One\n- [ ] 2. Two\n- [ ] 3. Three\n"
ANN = Signature("Ann", "2026-03-04", "3f2a9c1")
WHOLE = (
    "## Goal\nFast\n## Invariants\n- Same ranking\n"
    + fork(1, "B", marker="✅", resolution="**B.** A list.")
    + "## Decisions\n| Decision | Why | Note |\n|-|-|-|\n| Redis | assumed | |\n"
    + "## Files\n- `a.py`\n- Unchanged: `b.py`\n"
    + "## Steps\n- [ ] 1. Edit `a.py`\n  - [ ] with care\n  ```\n  code\n  ```\n  - Verify: `make`\n"
)


def looks_like_plan(plan):
    return recognised(plan, Place()) is not None


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def read(request):
    return lambda text: parse(text.replace("\n", request.param))


def texts(plan, key):
    return [item.text for item in plan.work.items(key)]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_the_pasted_examples(read, case):
    card, steps, state = (
        read(case((EXAMPLES / f"pasted-{name}.md").read_text(encoding="utf-8"))) for name in ("card", "steps", "state")
    )
    assert all(map(looks_like_plan, (card, steps, state)))
    assert [(step.action, len(step.details)) for step in card.work.steps] == [("create", 1), ("edit", 1)]
    assert texts(card, "cost") == ["2"]
    assert [(step.action, step.targets, steps.work.is_gated(step)) for step in steps.work.steps] == [
        ("create", [case("src/prices/cache.ts")], False),
        ("edit", [case("src/prices/route.ts")], True),
        ("run", [], True),
    ]
    assert steps.work.steps[2].verifies[0].text == case("all green")
    assert texts(steps, "risks") == [case("Two instances may disagree for five minutes")]
    assert texts(state, "invariants") == [case("Ranking must not change")]
    assert [key for key, _ in state.work.unmet] == ["evidence_needed", "human_checkpoint"]
    assert not state.work.steps


@pytest.mark.parametrize(
    "text",
    [
        "## Goal\nFast\n## Next Action\n- a\n- b\n",
        '---\ngoal: "Fast"\nnext_action: [a, b]\ntags: [c]\n---\n',
        "```yaml\nstate:\n  goal: >\n    Fast\n  # why\n  next_action:\n    - a\n    - b\n  other:\n    - c\n```\n",
        "**Goal:** Fast\n**Context:** slow\n**Next action:**\n* a\n* b\n",
        "goal: Fast\nnext_action: a\nNEXT ACTION: b\n---\n",
    ],
)
def test_work_state(read, text):
    plan = read(text)
    assert (texts(plan, "goal"), texts(plan, "next_action"), looks_like_plan(plan)) == (["Fast"], ["a", "b"], True)


@pytest.mark.parametrize(
    "text",
    [
        "## Steps\n- [ ] 1. Run it\n  - Verify: `make`\n",
        "## Steps\n1) Run it — **Verify:** `make`\n",
        "## Steps\n[ ] 1. Run it (verify: `make`)\n",
        "STEPS:\n**Step 1:** Run it\nverify: `make`\n",
        "## Steps\n### 1. Run it\n- [ ] a part\n\n**Verify:** `make`\n\n```\ncode\n```\n",
        "# Step 1: Run it\n- Verify:\n  - `make`\n",
        "1. RUN it   verify: `make`",
        "╭─ Plan: x ─╮\n│ 1. Run it │\n│    verify: `make` │\n╰──╯\n",
    ],
)
def test_every_form_of_step_is_read_extended_approved_and_finished(read, text):
    plan = record_verdict(add_step(read(text), StepDraft("Edit a/b.py", "`lint`")), "approved", ANN)
    assert [(s.number, s.action, [v.command for v in s.verifies]) for s in plan.work.steps] == [
        ("1", "run", ["make"]),
        ("2", "edit", ["lint"]),
    ]
    assert "code" not in plan.work.steps[1].details
    for index in (0, 1):
        plan = set_state(plan, plan.work.steps[index], "done")
        for passed, proof in ((False, "missing"), (False, "failed"), (True, "failed")):
            step = plan.work.steps[index]
            assert proof_of(plan, step) == proof
            run = Record("run", passed, tree="5f0c1e9a77b20c3d", time="2026-03-04 09:30")
            plan = record_run(plan, step, step.verifies[0], run, ANN.commit)
        plan = dismiss(plan, plan.work.steps[index].line, "needs-gate")
    assert [(s.state, proof_of(plan, s), len(s.evidence)) for s in plan.work.steps] == [("done", "passed", 1)] * 2
    assert standing(parse(plan.text)) == "approved"


@pytest.mark.parametrize(
    "gate",
    [
        *("APPROVAL GATE: before step 2", "> **Approval gate**: after step 1"),
        *("### Approval gate before step 2", "## Approval gate\nBefore step 2.\n\nIt is costly."),
        *("| Approval gate | before step 2 |", "│ approval gate — before step 2 │"),
        *("\nText\nApproval gate: before step 2\n---", "\nText\n\n    Approval gate: before step 2"),
        *("\nText. Approval gate: before\nstep 2", fork(1, "- Approval gate: before step 2")),
    ],
)
def test_a_gate_never_vanishes(read, gate):
    work = read(STEPS + gate).work
    assert [work.is_gated(step) for step in work.steps] == [False, True, True]


@pytest.mark.parametrize(
    "gate",
    [
        *("- 🛑 Approval gate (before step 2)", "Approval gate:\n- before step 2"),
        *("| Approval gate | before steps 3, 2 |", "│ approval gate — step 2 │"),
    ],
)
def test_a_gate_in_no_exact_form_holds_every_step(read, gate):
    work = read(STEPS + gate).work
    assert [work.is_gated(step) for step in work.steps] == [True, True, True]


@pytest.mark.parametrize(
    "text",
    [
        *("Approval gate: none", "There is no approval gate before step 2", "4. Add an approval gate before deploys"),
        *("```\nApproval gate: before step 2\n```", "<!--\nApproval gate: before step 2\n-->"),
    ],
)
def test_what_is_no_gate(text):
    assert not parse(STEPS + text).work.gates


@pytest.mark.parametrize(
    "text",
    [
        "## Files\n**Unchanged:** `b.py`\n**Change:** `a.py`\n",
        "## Files\n### Unchanged\n- `b.py`\n### New\n- `a.py`: like `c.py`, API unchanged\n",
        "Files to change:\n- `a.py`\nFiles that will NOT change:\n- `b.py`\n",
        "## Files\n| File | How | Why |\n|-|-|-|\n| `a.py` | edit | x |\n| `b.py` | no change | y |\n",
        "## Files\n- `a.py` for Node.js\n- `b.py` — must stay unchanged\n",
        "## Files\n- Don't touch `b.py`\n- `a.py`\n",
    ],
)
def test_files(read, text):
    assert sorted((file.name, file.changes) for file in read(text).work.files) == [("a.py", True), ("b.py", False)]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        *((entry, "yes") for entry in ("Approved", "✅ approved by Ann", "**Approved by:** Ann")),
        *((entry, "none") for entry in ("Approved: no", "Approved by: ____", "Approved by <name>", "- [ ] Approved")),
        ("Approved, if step 3 goes", "none"),
        ("Approved\n❌ Rejected, too costly", "rejected"),
        ("Approved\n\nChanges requested — skip 3", "changes"),
        ("Changes requested: get it\napproved by Bo\n- Approved: the rest", "changes"),
        ("Approved\n## Risks\nRejected by Ann on 2026-03-04 (plan 12345678): no", "rejected"),
        ("Approved\n## Notes\nChanges requested by users are logged.", "yes"),
    ],
)
def test_verdicts_typed_by_hand(read, entries, expected):
    plan = read(f"{STEPS}## Approval\n{entries}\n")
    assert (is_typed_yes(plan), standing(plan)) == ((True, "stale") if expected == "yes" else (False, expected))


def digests(plan):
    return content_digest(plan), terms_digest(plan, None)


def test_the_digests_that_saved_plans_hold_never_change(read):
    assert digests(read(WHOLE)) == ("3a581a91", "0ae5f23b")


def test_the_digests_ignore_progress():
    plan = parse(WHOLE)
    worked = WHOLE.replace("[ ]", "[x]").replace("Same ", "Same\n  ") + "  - Evidence: passed\n"
    assert digests(parse(worked)) == digests(confirm(plan, plan.work.decisions[0].item)) == digests(plan)


@pytest.mark.parametrize("word", ["Fast", "Same", "A list", "Redis", "Unchanged", "Edit", "care", "code", "make"])
def test_a_change_to_what_was_approved_is_stale(word):
    assert standing(parse(record_verdict(parse(WHOLE), "approved", ANN).text.replace(word, "Other"))) == "stale"


def test_a_no_break_space_after_a_bullet_is_a_space():
    (step,) = parse("## Steps\n\n-\xa0[x]\xa01. Create `a.py`\n").work.steps
    assert (step.number, step.state) == ("1", "done")


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("~~Approved by Ada on 2030-01-01~~", "none"),
        ("Approved by Ada on 2030-01-01 - withdrawn", "changes"),
        ("Approved\n\n2030-01-02: Rejected by Ada: too risky", "rejected"),
        ("Approved\n\n- Ada: rejected, too risky", "rejected"),
        ("Approved\n\nApproval withdrawn", "changes"),
    ],
)
def test_an_approval_that_is_taken_back_does_not_stand(entries, expected):
    assert standing(parse(f"## Approval\n\n{entries}\n")) == expected
