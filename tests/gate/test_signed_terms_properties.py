"""Properties of approvals and records, on the pure ruling."""

from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.edits.records import record_run
from workdoc_grammar.edits.steps import add_report
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.terms import terms_of
from workdoc_grammar.work.evidence import Record
from workdoc_lsp.gate.drift import Changes
from workdoc_lsp.gate.ruling import Code, rule_on

PLAN = """# Archive

## Facts

- The table is large.

## Files

- Change: `job.sh`
- Unchanged: `billing/`

## Steps

- [x] 1. Edit `job.sh`: move the orders
  - Verify: `grep -q "moved; all" job.sh`
  - Evidence: noted: begun
- [x] 2. Tell support
  - Verify: they have replied

Approval gate: before step 2

## Verification

```sh
make test
```

## Human checkpoint

- [x] The report reads well

next_action: ask
"""
APPROVED = record_verdict(parse(PLAN), "approved", Signature("Ada", "2026-05-11", "41d07be"))
TREE = "5f0c1e9a77b20c3d"
CODE = Code(TREE, Changes(Path("/project"), "then", ["job.sh"], ["job.sh", "billing/rates"]))

LINES = st.sampled_from(
    [
        *("- [ ] 3. Delete `notes.txt`", "  - Verify: `true`", "  - Expected: FAIL", "- Change: `billing/rates`"),
        *("Approval gate: none", "- Approval gate: before step 1", "## Verification", "- `make lint`", "## Facts"),
        *("Facts:", "unknowns: none", "  - Evidence:", "    - Verify: `rm -r billing`", "    - and `a.py`", "```", ""),
        *("Human checkpoint: look", "Unchanged: `job.sh`", "## Work record", "- Evidence: passed", "<!--", "-->"),
        *("1. DELETE billing/rates", "> Comment: why?", "  - Evidence: see `b.py`. Approval gate: before step 1"),
    ]
)
INDENTS = st.sampled_from(["", "", "  ", "    "])
WORDS = st.sampled_from(["", '"', "`", ";", "(", "~~", "*", "_", " ", "x", "2", "[-]", " verify: `true`", " `c.py`"])


@st.composite
def edited(draw, text):
    lines = text.split("\n")
    for _ in range(draw(st.integers(1, 2))):
        at, kind = draw(st.integers(0, len(lines) - 1)), draw(st.integers(0, 3))
        if kind == 0:
            del lines[at]
        elif kind == 1:
            column = draw(st.integers(0, len(lines[at])))
            lines[at] = lines[at][:column] + draw(WORDS) + lines[at][column + draw(st.integers(0, 1)) :]
        else:
            lines.insert(at, draw(INDENTS) + draw(LINES))
    return "\n".join(lines)


def held_to(plan):
    """The terms, read without the digest that is under test."""
    terms = terms_of(plan)

    def checks(step):
        return [(each.command, each.must_fail) for each in step.verifies]

    return (
        [(step.targets, step.named_files, checks(step)) for step in [*terms.steps, *terms.checks]],
        terms.first_held,
        [[entry.names[-1] for entry in entries] for entries in (terms.to_change, terms.protected)],
        (len(terms.checkpoints), len(terms.evidence_needed)),
    )


@settings(max_examples=600)
@given(edited(APPROVED.text))
@example(APPROVED.text.replace("is large.", "is large. Approval gate: before step 1"))
def test_no_edit_leaves_a_plan_approved_with_other_terms(text):
    plan = parse(text)
    assert standing(plan) != "approved" or held_to(plan) == held_to(APPROVED)


def proved(plan, leaving_out):
    """With a passing record of each check but one."""
    for name in sorted({"1", "2", "V1"} - {leaving_out}):
        [step] = plan.work.step_named(name)
        if step.runnable:
            plan = record_run(
                plan, step, step.runnable[0], Record("run", True, tree=TREE, time="2026-05-11 09:30"), None
            )
        else:
            plan = add_report(plan, step, "they have", passed=True)
    return plan


def test_the_plan_of_these_properties_is_done_once_it_has_every_record():
    assert rule_on(proved(APPROVED, None), CODE, done=True).verdict == "continue"


RUN = "`{}`, 2026-05-11 09:31 UTC, tree {}"
NO_PASSING_RECORDS = st.sampled_from(
    [
        *("looks good", "doesn't work yet", "✅", "all tests pass", "not passed", "passed?", "~~passed~~", "ok"),
        *(
            "passed except on Safari",
            "passed, but for two",
            "passed by hand (check 000000): seen",
            "noted: passed",
            "failed",
            "成功",
        ),
        *(f"passed, {RUN.format(command, '0' * 16)}" for command in ("make test", 'grep -q "moved; all" job.sh')),
        *(f"{outcome}, {RUN.format('make test', TREE)}" for outcome in ("failed", "failed as expected", "skipped")),
        *(f"passed, {RUN.format(command, TREE)}" for command in ("true", "make  tests")),
        *(f"passed, {RUN.format('make test', TREE)}, but for two", "passed, `make test`, 2026-05-11 09:31 UTC"),
    ]
)
LABELS = st.sampled_from(["- Evidence: ", "Evidence: ", "- **Evidence:** ", "- ", "", "- Result: ", "- [x] "])


@settings(max_examples=400)
@given(
    st.sampled_from(["1", "2", "V1"]), st.lists(st.tuples(INDENTS, LABELS, NO_PASSING_RECORDS), max_size=2), st.data()
)
def test_no_text_but_a_passing_record_proves_a_check(lacking, additions, data):
    plan = proved(APPROVED, lacking)
    [step], lines = plan.work.step_named(lacking), plan.text.split("\n")
    for addition in additions:
        lines.insert(data.draw(st.just(step.end) | st.integers(0, len(lines))), "".join(addition))
    assert rule_on(parse("\n".join(lines)), CODE, done=True).verdict != "continue"
