import json
from collections import Counter
from pathlib import Path

import pytest

from support import fork, workdoc
from support.operations import act, codes, gate, rules_pass
from workdoc_grammar.plan import parse
from workdoc_lsp.gate.turn import whose_turn
from workdoc_lsp.lint.contradictions.prose.comparing import find_conflicts
from workdoc_lsp.lint.engine import apply_safe_fixes
from workdoc_lsp.passes.backends.rules import propose
from workdoc_lsp.passes.operations.asking import MAX_NEW_FORKS

SUSPECT = "## Decisions\n\n- Export links expire after 2 days.\n- Export links expire after 5 days.\n"


@pytest.mark.parametrize(
    ("wording", "one", "other"),
    [
        ("The request timeout is {}.", "30 seconds", "two minutes"),
        ("Export links expire after {}.", "90 minutes", "a day"),
        ("Cap archive uploads at {}.", "1 GB", "200MiB"),
        ("Keep export logs for {}.", "at least a year", "30 days"),
        ("The pool has {} connections.", "at most 10", "at least 1,000"),
        ("The cleanup job runs every {}.", "5 minutes", "2 h"),
        ("The team plan costs {} per seat.", "$8", "$9.50"),
        ("**{}.** The sample rate is {}.", "A|5%", "B|10%"),
        ("Finished files {} encrypted at rest.", "must be", "must not be"),
        ("Finished files {} encrypted at rest.", "are", "aren't"),
        ("{} export contents.", "Always log", "Never log"),
        ("The worker {} export contents.", "logs", "does not log"),
        ("A trailing slash is {}.", "required", "forbidden"),
        ("Turn {} certificate pinning.", "on", "off"),
        ("Certificate pinning is {}.", "turned off", "enabled"),
        ("The sample rate is {}.", "fifteen percent", "20%"),
    ],
)
def test_a_contradiction_is_found_in_either_order(wording, one, other):
    first, second = wording.format(*one.split("|")), wording.format(*other.split("|"))
    assert find_conflicts((first, second)) == find_conflicts((second, first)) == ((0, 1),)


@pytest.mark.parametrize(
    ("wording", "one", "other"),
    [
        # The same amount, or a bound that the other meets.
        ("Export links expire after {}.", "1.1 hours", "66 minutes"),
        ("Export links expire after {}.", "30 days", "a month"),
        ("The upload limit is {}.", "1 GB", "1024 MB"),
        ("The pool has {} connections.", "twenty-four", "24"),
        ("The pool has {} connections.", "twenty four", "24"),
        ("Keep export logs for {}.", "at least a week", "30 days"),
        ("A failed job gets at most {} attempts.", "3", "5"),
        ("Export logs are kept for {} days or more.", "7", "30"),
        ("The cleanup job runs at least every {} minutes.", "5", "10"),
        ("The request timeout is {} s.", "about 30", "31"),
        ("The request timeout is {} s.", "5-30", "10"),
        ("The request timeout is {} to 60 s.", "5", "10"),
        ("The export limit is {}.", "5 GB", "10 minutes"),
        # A name, or one of several.
        ("Step {}: run the export tests.", "4", "6"),
        ("The export service listens on port {}.", "80", "443"),
        ("The library supports Python {}.", "3.11", "3.12"),
        ("The Python version is {}.", "3", "3.12"),
        ("The gateway uses {} for failures.", "429", "503"),
        ("An allowed page size is {}.", "10", "50"),
        ("Layout breakpoint: {} px.", "768", "1024"),
        ("Alert once the disk is {} full.", "80%", "95%"),
        ("Disk alerts fire at {}.", "80%", "95%"),
        ("A reminder is sent after {} days.", "3", "7"),
        ("Export links never expire after {} s.", "5", "10"),
        ("Thumbnails can be {} pixels wide.", "128", "256"),
        ("{} replica must {} local.", "One|be", "One|not be"),
        ("Some exports {} compressed.", "are", "are not"),
        # Another subject, or none.
        ("{} exports time out after {}.", "Small|10 seconds", "Large|an hour"),
        ("{}: the response time is {} hours.", "P1|2", "P2|8"),
        ("Files {} are scanned.", "under 10 MB", "over 20 MB"),
        ("Files {} the cache are checked.", "in", "not in"),
        ("Users who {} verified get a reminder.", "are", "are not"),
        ("The timeout is {} s.", "5", "10"),
        ("Its links expire after {} days.", "2", "5"),
        # An exception, a change, or no plain ban.
        ("Export links expire after {}.", "2 days", "5 days; that is for admins"),
        ("The request timeout is now {} s.", "5", "10"),
        ("Finished files {} encrypted.", "are not", "will be"),
        ("Finished files {} encrypted.", "are", "are not always"),
        ("The header {} present.", "may be", "may not be"),
        ("A trailing slash is {}.", "not required", "forbidden"),
    ],
)
def test_a_near_miss_is_left_alone(wording, one, other):
    first, second = wording.format(*one.split("|")), wording.format(*other.split("|"))
    assert find_conflicts((first, second)) == find_conflicts((second, first)) == ()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Uploads time out after 30 s.", "The timeout for uploads is 2 minutes."),
        ("The orders queue has 4 consumers.", "Configure the orders queue with 8 consumers."),
        ("Refunds have a 30-day window.", "The refund window is 2 weeks."),
        ("Invitations are valid for 7 days.", "An invitation expires after 48 hours, so that stale ones go away."),
        ("Keep audit logs for 90 days to save space.", "Audit logs are deleted after a year."),
        ("Avatars are limited to 2 MB.", "The maximum avatar size is 5 MB."),
        ("A team is limited to 5 members.", "A team must have at least 8 members."),
        ("The JS bundle must not exceed 200 KB.", "The JS bundle is 350 KB. Charts make up the bulk."),
        ("Backups are taken hourly.", "Take backups every 6 hours."),
        ("The API is limited to 100 requests a minute.", "The API limit is 500 requests per minute."),
        ("Cache search results for 5 minutes.", "Search results are cached for an hour."),
        ("Retry failed jobs 3 times.", "Failed jobs are retried 5 times."),
        ("A release needs two approvals.", "Each release requires one approval."),
        ("In staging, the pool size is 5.", "The pool size is 10 in staging."),
        ("Commit the lockfile.", "Lockfiles must never be committed, because they churn."),
        ("The gateway calls the ledger.", "The ledger is never called by the gateway."),
        ("Sign-up requires a phone number.", "A phone number is optional for sign-up."),
        ("Users can change their username.", "Users cannot change their usernames."),
        ("Telemetry is on by default.", "Telemetry is disabled by default."),
        ("Force pushes to `main` are forbidden.", "Force pushes to `main` are allowed."),
        ("Guests must verify their email address.", "Guests don't have to verify their email address."),
    ],
)
def test_the_frame_around_a_subject_does_not_matter(first, second):
    assert find_conflicts((first, second)) == find_conflicts((second, first)) == ((0, 1),)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The gateway calls the ledger.", "The ledger never calls the gateway."),
        ("The gateway calls the ledger.", "The gateway is never called by the ledger."),
        ("The hub polls the sensor every 5 s.", "The sensor polls the hub every 60 s."),
        ("Copy data from staging to production.", "Never copy data from production to staging."),
        ("A team has at most 5 users.", "A user has at least 8 teams."),
        ("Every invoice requires an order.", "An invoice is optional for orders."),
        ("The UI uses the core.", "The core does not need the UI."),
        ("Guests can invite.", "Guests cannot be invited."),
        ("We build on Windows.", "We do not build for Windows."),
        ("The proxy speaks HTTPS.", "The proxy never speaks HTTP."),
        ("Drop the `user` table.", "Never drop the `users` table."),
        ("Admins use passkeys.", "Passkeys are optional for admins."),
        ("Login is required to save drafts.", "Login is not required to keep browsing."),
        ("Requests are logged.", "Requests are not all logged."),
        ("The cluster has 5 nodes.", "The cluster needs 3 nodes."),
        ("The worker gets 512 MB.", "The worker uses 200 MB."),
        ("The pool is limited to 20 connections.", "The pool has 10 connections."),
        ("The sync runs every 5 minutes.", "The sync runs for 2 minutes."),
        ("Accounts are locked for 15 minutes.", "Accounts are locked after 5 minutes."),
        ("Links expire after 7 days.", "Links are deleted after 30 days."),
        ("The board has a 5 V rail.", "The board has a 12 V rail."),
        ("Reject passwords under 8 characters.", "Reject passwords over 64 characters."),
        ("The client retries 502 errors.", "The client retries 503 errors."),
        ("The pool size is 5. This applies to staging.", "The pool size is 50."),
        ("The pool size is 5 (staging).", "The pool size is 50."),
        ("The pool size is 5; admins can raise it.", "The pool size is 50."),
        ("The bundle is 180 KB, compressed.", "The bundle is 600 KB."),
        ("Seats cost $8 a month.", "Seats cost $80 a year."),
        ("A job is retried up to 3 times.", "A job is retried up to 5 times."),
    ],
)
def test_order_and_words_that_carry_meaning_do(first, second):
    assert find_conflicts((first, second)) == find_conflicts((second, first)) == ()


def as_resolutions(first, second):
    return fork(1, marker="✅", resolution=first) + fork(2, marker="✅", resolution=second)


def as_decisions(first, second):
    return f"## Decisions\n\n- {first}\n- {second}\n"


@pytest.mark.parametrize("as_plan", [as_resolutions, as_decisions])
def test_the_score_on_model_written_model_labelled_pairs(as_plan):
    lines = Path(__file__).with_name("prose_pairs.jsonl").read_text("utf-8").splitlines()
    pairs = [json.loads(line) for line in lines]
    reported = Counter(
        pair["label"] for pair in pairs if "contradiction" in codes(parse(as_plan(pair["a"], pair["b"])))
    )
    assert Counter(pair["label"] for pair in pairs) == {"compatible": 800, "contradiction": 400}
    assert reported["compatible"] <= 1
    # The others differ in their words, so they are a model's to find.
    assert reported["contradiction"] >= 17


def test_a_statement_is_reported_once_against_one_that_it_clashes_with():
    amounts = ["at least 2", "at most 50", "at least 10", "5", "60"]
    assert find_conflicts([f"The export cache holds {amount} entries." for amount in amounts]) == ((2, 3), (3, 4))


def test_decisions_under_different_headings_have_different_subjects():
    text = "## Decisions\n\n### Staging\n\n- The pool size is 5.\n\n### Production\n\n- The pool size is 50.\n"
    assert codes(parse(text)) == []
    assert codes(parse(text.replace("### Production\n\n", ""))) == ["contradiction"]


def test_only_the_person_turns_a_suspicion_into_a_fork():
    plan = parse(SUSPECT)
    assert (codes(plan), gate(plan), whose_turn(plan).duties) == (["contradiction"], "continue", [])
    assert propose(plan, {}) == propose(plan, {"contradiction": "error"}) == []
    assert apply_safe_fixes(plan, {}) == (plan, 0)
    assert gate(act(plan, "5 days", "Turn this contradiction into a fork")) == "ask"


def test_suspicions_do_not_use_up_the_forks_of_a_rules_pass():
    suspects = "".join(f"- The pool size is {size}.\n" for size in range(2 * MAX_NEW_FORKS))
    plan = rules_pass(f"## Decisions\n\n{suspects}\n" + fork(1, "B", marker="✅", resolution="**A.** The first way."))
    assert [each.state for each in plan.forks] == ["settled", "open"]


def test_a_model_is_shown_a_suspicion_apart_from_the_findings(tmp_path):
    path = tmp_path / "a.workdoc.md"
    path.write_text(SUSPECT, "utf-8")
    prompt = workdoc("pass", path, "--prompt").stdout
    assert "leave it alone and say nothing of it.\n- line 4: “Export links expire after 5 days” seems to" in prompt
    assert "The program's own findings" not in prompt
