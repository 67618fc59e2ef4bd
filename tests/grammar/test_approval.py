"""An approval covers all that the person read, and nothing that only reformats it."""

import re
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from support import EXAMPLES, fork, workdoc
from support.formatting import FORMATTERS, formatted
from support.operations import codes, gate, rules_pass
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.edits.records import record_run, record_start
from workdoc_grammar.edits.steps import add_report
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import standing, why_stale
from workdoc_grammar.queries.changes import differences
from workdoc_grammar.queries.proof import proof_of
from workdoc_grammar.work.evidence import Record
from workdoc_grammar.work.start import GONE, Start
from workdoc_lsp.gate.ruling import Code, rule_on

SIGNED = Signature("Ada King of Lovelace", "2030-01-02", "41d07be")
SOURCE = (Path(__file__).parents[1] / "formatters" / "everything.workdoc.md").read_text("utf-8")
NOTE = "go slowly, and stop if the first export is rejected by the store"
APPROVED = record_verdict(rules_pass(SOURCE), "approved", SIGNED, NOTE).text
STEPS = "## Steps\n\n- [ ] 1. Saw\n- [ ] 2. Glue\n"


def edited(old, new):
    assert old in APPROVED
    return parse(APPROVED.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    * Even those of 2019 & before.\n", ""),
        ("    * Even", "* Even"),
        *(
            ("Tell support\n", f"Tell support\n\n{block}\n\n")
            for block in ("  > Or not", "| a |\n| - |", "```\nrm\n```")
        ),
        ("## Files", "And drop the table.\n\n## Files"),
        ("## Files", "## Also\n\n## Files"),
        ("## Files", "<!-- and drop the table -->\n\n## Files"),
        ("## Approval\n", "## Approval\n\nThis also covers dropping the table.\n"),
        ("Where do jobs wait?", "Where do jobs die?"),
        ("A: Yes.", "A: No."),
        ("tests/test_job.py -k", "tests/ test_job.py -k"),
        ("make  migrate", "make migrate"),
        ("`*.lock`", "`.lock`"),
        ("b:'c'", "b:'d'"),
        ("example.org/notes", "example.org/other"),
        ("the design.md", "the other.md"),
        ("Approval gate: before step 3\n", ""),
        ("[-] 2.", "[ ] 2."),
        ("## Approval\n", "## Approval\n\nRejected by Pat on 2030-01-03: do not\n"),
        ("at 41d07be\n", "at 41d07be\nThen deploy it.\n"),
        ("at 41d07be\n", "at 41d07be\n  Then deploy it.\n"),
        ("at 41d07be\n", "at 41d07be\n    - Then deploy it.\n"),
        ("- One.", "- One.\n\n### More work\n\nDrop the table."),
        ("## Approval\n", "## Approval (withdrawn)\n"),
        ("[-] 2.", "[x] 2."),
        ("Skipped: step 2\n", "Skipped: step 2\nOn hold until Monday\n"),
        ("Skipped: step 2\n", "Skipped: step 2\n\n- On hold until Monday\n"),
        ("Skipped: step 2\n", "Skipped: step 2\n\n> wait\n"),
        ("store”", "store” but not step 3"),
    ],
)
def test_what_makes_an_approval_stale(old, new):
    plan = edited(old, new)
    assert (standing(plan), gate(plan), "stale-approval" in codes(plan)) == ("stale", "ask", True)
    assert standing(record_verdict(plan, "approved", SIGNED)) == "approved"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[ ] 3.", "[/] 3."),
        ("[ ] 3.", "[-] 3."),
        ("at 41d07be\n", "at 41d07be\n  - Evidence: passed: seen\n    in the browser\n"),
        ("- One.", "- One.\n- Two."),
        ("## Files", "## Unknowns\n\n- How many?\n\n## Next action\n\nStep 3.\n\n## Files"),
        ("Tell support\n", "Tell support\n\n  > ✅ **Comment:** Who?\n  >\n  > **Closed.**\n\n"),
    ],
)
def test_progress_and_comments_do_not(old, new):
    assert gate(edited(old, new)) == "continue"


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_all_that_we_write_survives_a_formatter(formatter, tmp_path):
    def reading(text):
        plan = parse(text)
        approval = plan.work.approvals[-1]
        threads = [(thread.state, " ".join(thread.title.split())) for thread in plan.threads]
        steps = [
            (step.state, [each.command for each in step.verifies], proof_of(plan, step)) for step in plan.work.steps
        ]
        return standing(plan), approval.why, approval.start, approval.skipped, threads, steps, gate(plan)

    example = record_verdict(parse((EXAMPLES / "rate-limit.plan.md").read_text("utf-8")), "approved", SIGNED).text
    asked = record_verdict(parse(APPROVED), "changes", SIGNED, NOTE).text
    texts = [APPROVED, example, asked]
    assert reading(APPROVED)[:4] == ("approved", NOTE, Start("41d07be"), ("2",))
    assert list(map(reading, formatted(formatter, texts, tmp_path))) == list(map(reading, texts))


CHECKED = """# Archive

## Steps

- [x] 1. Edit `job_a.sh`: move the orders, which are *many*, and which nobody has looked at for years
  - Verify: `grep -q "moved;  all" job_a.sh`
  - Verify: the page at /orders_old shows __no__ order, however far one scrolls and whatever one searches for
- [x] 2. Write the test first
  - Verify: `make new-test`
  - Expected: FAIL

The next one cannot be undone by anybody, so mind. Approval gate: before step 3

### Step 3: Tell support ✅

| Step | What | Status |
|-|-|-|
| 4 | Close the ticket | done |

## Verification

```sh
# All of them
for part in a_b c; do
\tmake "test-$part"
done
```

```console
$ make lint
All good
```

* `make docs` passes
* The report reads well to someone who has never seen the *old* one, and prints on a single page

| Browser | Shows |
|-|-|
| Safari | the report |

1. Open the page.
1. `make e2e`
"""
TREE = "5f0c1e9a77b20c3d"
START = Start(
    "41d07be",
    done=("1", "2"),
    changed=(
        ("my notes_a_.md", "0a1b2c3d"),
        ("old/*.py", GONE),
        *((f"src/__part{n}__/", "12345678") for n in range(9)),
    ),
)


def with_every_record(plan):
    for index in range(len(plan.work.steps) + len(plan.work.checks)):

        def step():
            return [*plan.work.steps, *plan.work.checks][index]  # noqa: B023

        for verify in step().runnable:
            for passed in (False, False, True):
                run = Record("run", passed, tree=TREE, time="2030-01-02 09:30")
                plan = record_run(plan, step(), verify, run, "41d07be")
        if not step().verifies or step().by_hand[0].text:
            words = "seen in a_b * 2 browsers - and so on, 1. at length, until a formatter has to wrap it"
            plan = add_report(plan, step(), words, passed=True)
    return plan


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_signed_terms_and_every_record_survive_a_formatter(formatter, tmp_path):
    def reading(plan):
        work = plan.work
        records = [[each.record for each in step.evidence] for step in [*work.steps, *work.checks]]
        return rule_on(plan, Code(TREE), done=True).reasons, standing(plan), work.record.start, work.start, records

    approved = record_verdict(record_start(parse(CHECKED), START), "approved", SIGNED, NOTE)
    proved = with_every_record(approved)
    assert [bool(check.runnable) for check in proved.work.checks] == [True, True, True, False, False, False, True]
    assert (rule_on(proved, Code(TREE), done=True).verdict, proved.work.record.start) == ("continue", START)
    before, after = map(parse, formatted(formatter, [approved.text, proved.text], tmp_path))
    assert reading(after) == reading(proved), after.text
    assert reading(with_every_record(before)) == reading(proved), before.text


# Every word but those of progress, the comment and the approval.
SAYING = re.sub(
    r"(?m)^  - Evidence.*|^  >.*|^## Facts\n\n.*|\[[ x-]\]|(?s:^## Approval.*)|\*Settled on.*",
    lambda found: " " * len(found[0]),
    APPROVED,
)
WORDS = list(re.finditer(r"[^\W_]+", SAYING))
GAPS = [
    found.start()
    for found in re.finditer(
        r"(?<=[a-z,]{3}) (?=[a-z]{3})", re.sub("(?m)^[#|].*|^  [mc].*|<.*>", lambda found: "." * len(found[0]), SAYING)
    )
]


@given(st.sampled_from(WORDS), st.sampled_from(["", "{0}s", "not {0}", "{0} {0}", "x"]))
def test_any_change_of_a_word_stops_the_gate(word, form):
    assume(form.format(word[0]) != word[0])
    text = APPROVED[: word.start()] + form.format(word[0]) + APPROVED[word.end() :]
    assert gate(parse(text)) != "continue"


@given(
    st.lists(st.sampled_from(GAPS), unique=True), st.sampled_from("-*"), st.sampled_from(["\n", "\r\n"]), st.booleans()
)
def test_no_change_of_layout_stops_it(gaps, bullet, newline, has_bom):
    text = APPROVED
    for gap in sorted(gaps, reverse=True):
        margin = "  " if text[text.rfind("\n", 0, gap) + 1] in "-* " else ""
        text = f"{text[:gap]}\n{margin}{text[gap + 1 :]}"
    text = re.sub(r"(?m)^( *)[-*+] ", rf"\1{bullet} ", text).replace("\n\n#", "\n\n\n#").replace("__", "**")
    assert gate(parse("\ufeff" * has_bom + text.replace("\n", newline))) == "continue"


def test_an_approval_of_an_earlier_release_is_stale_and_the_next_keeps_its_base():
    old = parse(re.sub(r"Terms: \w+\n", "", APPROVED))
    assert gate(old) == "ask" and "from an earlier release" in why_stale(old)
    again = record_verdict(old, "approved", SIGNED._replace(commit="9999999"))
    assert (gate(again), again.work.start.commit) == ("continue", "41d07be")


def test_the_digest_that_saved_plans_hold_never_changes():
    assert parse(APPROVED).work.approvals[-1].digest == "86200c28"


def test_a_refusal_counts_wherever_a_merge_leaves_it():
    rejected = record_verdict(parse(STEPS), "rejected", SIGNED, "no")
    approval = record_verdict(parse(STEPS), "approved", SIGNED).text.partition("## Approval\n")[2]
    merged = parse(rejected.text + approval)
    assert gate(merged) == "ask" and "without sight of “Rejected by" in why_stale(merged)
    assert gate(record_verdict(rejected, "approved", SIGNED)) == "continue"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("next_action: go\n- Wipe staging\n\n", "next_action: go\n- Wipe live\n\n"),
        ("---\nstatus: ready\n---\n\n", "---\nstatus: on hold\n---\n\n"),
        ("## Decisions\n\n- [x] Staging\n- [ ] Live\n\n", "## Decisions\n\n- [ ] Staging\n- [x] Live\n\n"),
    ],
)
def test_what_only_looks_like_progress_is_covered(before, after):
    approved = record_verdict(parse(before + STEPS), "approved", SIGNED).text
    assert gate(parse(approved.replace(before, after))) == "ask"


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_an_approval_excuses_the_threads_that_it_names_until_the_person_says_more(formatter, tmp_path):
    asked = fork(1, title="Is it cancelled, or *rejected*? And a good many more words, to make it wrap")
    plan = parse(f"# Plan\n\n{STEPS}\nIt is slow.\n\n> Comment: Why?\n\n## Forks\n\n{asked}")
    [text] = formatted(formatter, [record_verdict(plan, "approved", SIGNED, as_it_is=True).text], tmp_path)
    assert "Left open: “Why?”" in " ".join(text.split()) and gate(parse(text)) == "continue"
    assert gate(parse(text.replace("Comment: Why?", "Comment: Why? Stop."))) == "ask"
    revised = parse(text.replace("Glue", "Nail"))
    assert (gate(revised), gate(record_verdict(revised, "approved", SIGNED))) == ("ask", "continue")


def test_approving_again_takes_in_a_step_that_was_skipped_since():
    skipped = parse(record_verdict(parse(STEPS), "approved", SIGNED).text.replace("[ ] 2", "[-] 2"))
    again = record_verdict(skipped, "approved", SIGNED)
    assert record_verdict(again, "approved", SIGNED) is again
    assert gate(parse(again.text.replace("[-] 2", "[ ] 2"))) == "ask"


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Delete logs/old now.", "Delete logs/old* now."),
        ("Run `rm -rf build/tmp`.", "Run `rm -rf build /tmp`."),
        ("```python\nif a:\n    b()\n    c()\n```", "```python\nif a:\n    b()\nc()\n```"),
        ("```diff\n- a\n```", "```diff\n+ a\n```"),
        ("| A | B |\n| - | - |\n| yes | |", "| A | B |\n| - | - |\n| | yes |"),
    ],
)
def test_a_change_of_signs_or_spaces_that_stales_an_approval_is_listed(was, now):
    before, after = parse(f"* An *old* item\n\nText.\n\n{was}\n"), parse(f"- An _old_ item\n\nText.\n\n{now}\n")
    [change] = differences(before, after)
    assert change.kind == "changed" and change.new.text in now


def test_a_skipped_step_is_known_again_when_its_list_is_renumbered():
    approved = record_verdict(parse("## Steps\n\n1. [x] Saw\n3. [-] Burn\n4. [ ] Glue\n"), "approved", SIGNED).text
    renumbered = approved.replace("3. [", "2. [").replace("4. [", "3. [")
    swapped = renumbered.replace("[-] Burn", "[ ] Burn").replace("[ ] Glue", "[-] Glue")
    assert (gate(parse(renumbered)), gate(parse(swapped))) == ("continue", "ask")


def test_a_plan_whose_skipped_step_has_a_word_for_its_id_can_be_approved(tmp_path):
    path = tmp_path / "a.plan.md"
    path.write_text("---\nname: T\ntodos:\n  - id: burn\n    content: Burn\n    status: cancelled\n---\n# T\n")
    assert [workdoc(command, path).returncode for command in ("approve", "gate")] == [0, 0]
    path.write_text(path.read_text().replace("cancelled", "pending"))
    assert workdoc("gate", path).returncode == 1


def test_a_withdrawn_approval_is_called_that():
    plan = parse(record_verdict(parse(STEPS), "approved", SIGNED).text + "\nWithdrawn\n")
    assert rule_on(plan, Code(), []).reasons[0].startswith("The approval was taken back on line 12.")
