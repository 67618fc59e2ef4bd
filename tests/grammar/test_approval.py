"""An approval covers all that the person read, and nothing that only reformats it."""

import re
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from support import EXAMPLES, fork, workdoc
from support.formatting import FORMATTERS, formatted
from support.operations import act, codes, gate, rules_pass
from workdoc_grammar.dialects.tools import GENERIC
from workdoc_grammar.edits.approvals import Signature, record_verdict
from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import parse
from workdoc_grammar.queries.approval import plan_digest, standing, why_stale
from workdoc_grammar.queries.changes import differences
from workdoc_lsp.analysis.diagnostics import engine
from workdoc_lsp.analysis.gate import rule_on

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
        ("at 41d07be\n", "at 41d07be\n  - Evidence: passed, and seen\n    in the browser\n"),
        ("at 41d07be\n", "at 41d07be\n    - 12 tests\n"),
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
            (step.state, [each.command for each in step.verifies], step.lacks_evidence) for step in plan.work.steps
        ]
        return standing(plan), approval.why, approval.commit, approval.done_before, threads, steps, gate(plan)

    example = record_verdict(parse((EXAMPLES / "rate-limit.plan.md").read_text("utf-8")), "approved", SIGNED).text
    asked = record_verdict(parse(APPROVED), "changes", SIGNED, NOTE).text
    texts = [APPROVED, example, asked]
    assert reading(APPROVED)[:4] == ("approved", NOTE, "41d07be", ("1",))
    assert list(map(reading, formatted(formatter, texts, tmp_path))) == list(map(reading, texts))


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


def test_a_digest_of_format_1_is_judged_as_it_was():
    old = f"{STEPS}\n## Approval\n\nApproved by Ada on 2030-01-01 (plan {plan_digest(parse(STEPS))})\n"
    assert (gate(parse(f"New prose.\n\n{old}")), gate(parse(old.replace("Glue", "Nail")))) == ("continue", "ask")


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        *((entry, "ask") for entry in ("Approved:", "Approved by: [name]", "Approved for step 1 only", "Approved by")),
        *((entry, "ask") for entry in ("Approved by Ada for step 1", "Approved: step 1", "Approved\n\nOn hold")),
        *(
            (entry, "ask")
            for entry in (
                "Approved by Ada, pending legal",
                "Approved by NAME",
                "Approved by Ada Pending Review",
                "Approved\nexcept 2",
            )
        ),
        *(
            (f"Must be{below}", "ask")
            for below in (":\n\nApproved", "\nApproved by Sam", "\n\n- Approved\n- Approved by Bo")
        ),
        *((f"Not yet\n\n{entry}", "continue") for entry in ("Approved", "- [x] Approved")),
        *((entry, "ask") for entry in ("❌ Approved", "? Approved", "- [-] Approved")),
        *((entry, "continue") for entry in ("✅ **Approved**", "- [x] Approved")),
        *((entry, "continue") for entry in ("approved", "Approved by Ada King on 2030-01-01.", "Approved, go ahead")),
    ],
)
def test_only_a_plain_yes_approves(entry, verdict):
    assert gate(parse(f"Approval gate: before step 1\n\n{STEPS}\n## Approval\n\n{entry}\n")) == verdict


@pytest.mark.parametrize("hidden", ["Approval gate: before step 1", "- [ ] 3. Drop it", "## Open questions\n\n- Why?"])
@pytest.mark.parametrize("opener", ["```sh", "<!--"])
@pytest.mark.parametrize("is_foreign", [False, True])
def test_an_open_block_hides_nothing_in_silence(opener, hidden, is_foreign):
    plan = parse(f"{STEPS}\n{opener}\nmake\n\n{hidden}\n")
    plan = plan.in_dialect(GENERIC) if is_foreign else plan
    assert (gate(plan), rule_on(plan, [], []).verdict) == ("stop", "ask")
    assert "unclosed-block" not in codes(act(plan, opener, "Close it"))


def test_a_merge_conflict_stops_the_gate_and_the_approval():
    plan = parse(f"{STEPS}\n## Approval\n\n<<<<<<< HEAD\nRejected: no\n=======\nApproved\n>>>>>>> other\n")
    assert (gate(plan), codes(plan).count("merge-conflict"), rule_on(plan, [], []).verdict) == ("stop", 2, "ask")
    with pytest.raises(RefusedError, match="line 8 marks a merge conflict"):
        record_verdict(plan, "approved", SIGNED)


def test_a_rule_that_throws_stops_the_gate(monkeypatch):
    monkeypatch.setitem(engine.RULES, "contradiction", engine.RULES["contradiction"]._replace(check=lambda plan: 1 / 0))
    assert gate(parse(STEPS)) == "stop"


def test_a_fork_that_was_settled_with_no_answer_waits_to_be_confirmed():
    plan = parse(fork(1, marker="✅", resolution="**B.** The second way."))
    assert (gate(plan), codes(plan)) == ("ask", ["unconfirmed-decision"])
    confirmed = act(plan, "1. Question", "Confirm this")
    assert (gate(confirmed), codes(confirmed), confirmed.forks[0].choice.letter) == ("continue", [], "B")
    assert gate(act(parse(fork(1)), "1. Question", "Mark resolved")) == "continue"
    assert gate(record_verdict(plan, "approved", SIGNED)) == "continue"


def test_the_digest_that_saved_plans_hold_never_changes():
    assert parse(APPROVED).work.approvals[-1].digest == "86200c28"


def test_a_project_can_require_approval_of_every_plan(tmp_path):
    (tmp_path / ".workdoc.toml").write_text("require-approval = true\n")
    (tmp_path / "PLAN.md").write_text(STEPS)
    assert "Approve the plan" in workdoc("status", cwd=tmp_path).stdout
    exits = [workdoc(command, "PLAN.md", cwd=tmp_path).returncode for command in ("gate", "approve", "gate")]
    assert exits == [1, 0, 0]
    (tmp_path / ".workdoc.toml").write_text("[agent]\nrequire-approval = true\n")
    assert workdoc("gate", "PLAN.md", cwd=tmp_path).returncode == 2


def test_the_gate_does_not_go_past_a_done_step_whose_check_failed():
    plan = parse(STEPS.replace("[ ] 1. Saw\n", "[x] 1. Saw\n  - Verify: `make`\n  - Evidence: failed, `make`\n"))
    assert rule_on(plan, [], []).reasons == ["Go back to step 1, whose check failed. Run `workdoc verify FILE 1`."]
    assert rule_on(plan, [], [], plan.work.steps[1]).verdict == "ask"


def test_a_gate_of_two_parts_holds_from_the_earlier():
    assert gate(parse(f"Approval gate: before any work, and again after step 1\n\n{STEPS}")) == "ask"


@pytest.mark.parametrize(
    ("lead", "tail", "outcome"),
    [("**passed**,", "", "passed"), ("✅ passed (3 tests) -", "", "passed"), ("passed,", " - now FAILS", "failed")],
)
def test_a_run_that_was_restyled_is_still_that_run(lead, tail, outcome):
    evidence = f"  - Evidence: {lead} `make`, 2030-01-01 09:30 UTC, at 41d07be, tree `5f0c`{tail}\n"
    assert parse(STEPS + evidence).work.steps[1].evidence[0].reading[:4] == ("run", outcome, "make", "5f0c")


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


@pytest.mark.parametrize(
    "below",
    [
        "  - Verify:\n\n    ```sh\n    make test\n    ```\n",
        "  - Verify:\n    ```sh\n    cd app\n    make test\n    ```\n",
        "  - Verify: it works\n  - Evidence: passed 3 of 5, 2 failed\n",
        "  - [ ] Sand it too\n",
        "  - Verify: it works\n  - Evidence: now fails\n",
        "  - Verify: it works\n  - Evidence: exited with status 1\n",
        "  - Verify: it works\n  - Evidence: ~~passed by hand: it did~~\n",
        "\n##Human checkpoint\n\n- Ada looks at it\n",
        "  - Human checkpoint: Ada looks at it\n",
        "\n## Evidence needed\n\n- [x] A log\n\nA screenshot too.\n",
        "\n## Human checkpoint\n\n- [x] Review\n\nAda must run this:\n\n```sh\nmake\n```\n",
        "\n## Human checkpoint\n\n- [x] Review\n  - [ ] Ada signs off\n",
    ],
)
def test_nothing_unproved_or_unticked_is_done(below):
    steps = "## Steps\n\n- [x] 1. Saw\n"
    assert [rule_on(parse(text), [], [], done=True).verdict for text in (steps, steps + below)] == ["continue", "ask"]


def test_the_gate_does_not_go_past_an_unfinished_step_whose_check_failed():
    plan = parse(STEPS.replace("Saw\n", "Saw\n  - Evidence: failed by hand: it split\n"))
    assert [rule_on(plan, [], [], step).verdict for step in plan.work.steps] == ["continue", "ask"]


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_an_approval_excuses_the_threads_that_it_names_until_the_person_says_more(formatter, tmp_path):
    asked = fork(1, title="Is it cancelled, or *rejected*? And a good many more words, to make it wrap")
    plan = parse(f"# Plan\n\n{STEPS}\nIt is slow.\n\n> Comment: Why?\n\n## Forks\n\n{asked}")
    [text] = formatted(formatter, [record_verdict(plan, "approved", SIGNED, as_it_is=True).text], tmp_path)
    assert "Left open: “Why?”" in " ".join(text.split()) and gate(parse(text)) == "continue"
    assert gate(parse(text.replace("Comment: Why?", "Comment: Why? Stop."))) == "ask"
    revised = parse(text.replace("Glue", "Nail"))
    assert (gate(revised), gate(record_verdict(revised, "approved", SIGNED))) == ("ask", "continue")


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"Approval gate: {words}\n\n{STEPS}"
            for words in (
                "before any work, because step 2 is final",
                "all steps, especially step 2",
                "now (see step 2)",
                "now, and again before step 2",
                "before/after step 1",
                "before and after step 1",
                "before step 2, and step 1 too",
                "everything up to step 2",
                "every step except step 2",
                "before step 2 and also\nbefore step 1",
                "before steps 2 and\n1",
                "none for reading, but one\nbefore step 1",
            )
        ),
        *(
            f"{lead} an approval{gap}before step 1.\n\n{STEPS}"
            for lead in ("There is", "- Mind")
            for gap in ("\n  gate: ", " gate\n")
        ),
        STEPS.replace("Saw\n", "Saw\n\nApproval gate: someone must sign\noff before step 1\n\n"),
        *(f"{STEPS}\n{line}\n" for line in ("Approval: not yet", "## Approval: not yet", "## Approval (on hold)")),
        f"{STEPS}\n## Approval status\n\nNot yet\n",
        STEPS.replace("Saw\n", "Saw\n  - Approval gate: ask before this, as step 2 depends on it\n"),
        *(f"{STEPS}\n## Approval\n\n{words}\n" for words in ("Not approved by Ada", "Wait until Monday")),
        "",
        f"Here it is:\n\n```markdown\n{STEPS}\nApproval gate: before step 1\n```\n",
        "### ✅ 1. Oak?\n\n#### Input\n\nYes\n\n#### Resolution\n\nOak.\n\n---\n\n**❗ 2. Oil?**\n\n#### Input\n",
        *(
            f"### ✅ 1. Oak or ash?\n\n#### Input\n\n{words}\n"
            for words in ("not sure, ask Bo", "What does oak cost?", "Which is harder?\n\n#### Resolution\n\nTBD")
        ),
        *(f"## Open questions\n\n- Oil?\n  - **Answer:** {words}\n" for words in ("[fill in]", "needed by Friday")),
        *(f"## Open questions\n\n- Oil?\n  {answer}\n" for answer in ("**Answer:** ~~No~~", "~~**Answer:** Wax~~")),
        "## Open questions\n\n| Question | Answer |\n| - | - |\n| Oil? | ~~Wax~~ |\n",
        "## Open questions\n\n| Question | Status |\n| - | - |\n| Oil? | ~~Resolved~~ |\n",
        "## Open questions\n\n- Oil? ~~RESOLVED~~\n",
        "## Question 1\n\nOil?\n\nA) Yes\nB) No\n\n[Answer]: ~~A~~\n",
        *(f"## Open questions\n\n- Oil? {said}\n" for said in ("**Answer:** waiting on legal", "Decision: pending")),
        "## Open questions\n\n| Question |\n| - |\n| Oil? **Answer:** pending |\n",
        "## Clarifications\n\n- Q: Oil? → A: TBD\n",
        "## Open questions\n\n- Which finish? A: oil or B: wax\n",
        "## Open questions\n\n- Which finish?\n  **Answer:** Oil\n\n  Wait, can we use wax?\n",
        "## Open questions\n\n- Q: Which finish?\n  A: Oil\n  Q: How many coats?\n",
        "##Open questions\n\n- Oil?\n",
    ],
)
def test_what_may_mean_wait_holds_the_first_step(text):
    assert gate(parse(text)) == "ask"


def test_a_merge_cannot_put_an_older_pass_after_a_failure():
    runs = [
        f"  - Evidence: {how}, `make`, 2030-01-02 09:{minute} UTC\n" for how, minute in (("failed", 31), ("passed", 30))
    ]
    assert parse(f"## Steps\n\n- [x] 1. Saw\n  - Verify: `make`\n{''.join(runs)}").work.steps[0].is_disproved


def test_approving_again_takes_in_a_step_that_was_skipped_since():
    skipped = parse(record_verdict(parse(STEPS), "approved", SIGNED).text.replace("[ ] 2", "[-] 2"))
    again = record_verdict(skipped, "approved", SIGNED)
    assert record_verdict(again, "approved", SIGNED) is again
    assert gate(parse(again.text.replace("[-] 2", "[ ] 2"))) == "ask"


@pytest.mark.parametrize(
    ("heading", "verdict"),
    [
        ("Open questions (1 resolved, 1 open)", "ask"),
        ("Open questions (3 resolved)", "ask"),
        ("Open questions (resolved ones are struck out)", "ask"),
        ("Open questions (strike out when resolved)", "ask"),
        ("Open and resolved questions", "ask"),
        ("Resolved and open questions", "ask"),
        ("5. Resolved open questions", "continue"),
        ("Open questions for v2 (all 3 resolved)", "continue"),
        ("Open Questions — RESOLVED during review", "continue"),
        ("Open questions (resolved 2030-01-02)", "continue"),
        ("待确认问题（均已解决）", "continue"),
        ("Offene Fragen (alle geklärt)", "continue"),
    ],
)
def test_a_heading_closes_its_questions_only_if_it_speaks_of_them_all(heading, verdict):
    assert gate(parse(f"{STEPS}\n## {heading}\n\n- Which region?\n")) == verdict


@pytest.mark.parametrize("answer", ["~~Oil~~ Wax", "Wax, ~~or oil~~"])
def test_what_stands_beside_struck_words_is_an_answer(answer):
    assert gate(parse(f"{STEPS}\n## Open questions\n\n- Which finish?\n  **Answer:** {answer}\n")) == "continue"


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


@pytest.mark.parametrize("heading", ["Approval: Rejected", "Approval — rejected", "5. Approval (REJECTED)"])
def test_a_rejection_counts_in_the_heading(heading):
    plan = parse(f"{STEPS}\n## {heading}\n")
    assert (gate(plan), gate(record_verdict(plan, "approved", SIGNED))) == ("stop", "continue")


def test_a_skipped_step_is_known_again_when_its_list_is_renumbered():
    approved = record_verdict(parse("## Steps\n\n1. [x] Saw\n3. [-] Burn\n4. [ ] Glue\n"), "approved", SIGNED).text
    renumbered = approved.replace("3. [", "2. [").replace("4. [", "3. [")
    swapped = renumbered.replace("[-] Burn", "[ ] Burn").replace("[ ] Glue", "[-] Glue")
    assert (gate(parse(renumbered)), gate(parse(swapped))) == ("continue", "ask")
