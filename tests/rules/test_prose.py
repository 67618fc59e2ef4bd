import pytest

from workdoc_lsp.rules.prose import comparing
from workdoc_lsp.rules.prose.comparing import find_conflicts


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A failed job gets at most 3 attempts.", "A failed job is tried five times."),
        ("Export links expire after 90 minutes.", "Export links expire after a day."),
        ("Cap archive uploads at 1 GB.", "Archive uploads may be up to 200 MiB."),
        ("Keep export logs for at least a year.", "Export logs are kept for 30 days."),
        ("The cleanup job runs hourly", "The cleanup job runs every 5 minutes."),
        ("The cleanup job starts at 14:00.", "The cleanup job starts at 3:30 pm."),
        ("The old endpoint closes on 1 March 2030.", "The old endpoint closes on `2030-04-01`."),
        ("The request timeout is 30 seconds.", "The request timeout is two minutes."),
        ("The job queue is kept in Redis.", "Keep the job queue in Postgres."),
        ("Export files are compressed with Brotli.", "We chose Zstandard to compress export files."),
        ("Never log export contents.", "Log export contents so that support can help."),
        ("Finished files are encrypted at rest.", "Finished files aren't encrypted at rest."),
    ],
)
def test_a_contradiction_is_found_in_either_order(first, second):
    assert len(find_conflicts((first, second))) == len(find_conflicts((second, first))) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Export links expire after 90 minutes.", "Export links expire after an hour and a half."),
        ("Export links expire after 30 days.", "Export links expire after a month."),
        ("Keep export logs for at least a week.", "Export logs are kept for 30 days."),
        ("Export links expire after a day.", "Export links are sent within 60 seconds."),
        ("Small exports time out after 10 seconds.", "Large exports time out after an hour."),
        ("Exports are capped at 2 GB per file.", "Video exports are capped at 50 GB per file."),
        ("Run 2 export workers in staging.", "Run 8 export workers in production."),
        ("In phase one, the job queue is kept in Redis.", "The job queue is kept in Postgres."),
        ("Never log export contents, except in a dry run.", "Log export contents in a dry run."),
        ("We considered keeping the job queue in Redis.", "The job queue is kept in Postgres."),
        ("The job queue is kept in Postgres, not Redis.", "Keep the job queue in Postgres."),
        ("The job queue runs on Postgres.", "Monitor the job queue with Grafana."),
        ("`Reader` parses the export file header.", "`Checker` parses the export file header."),
        ("Never log export contents.", "Export contents are redacted in the log."),
        ("Never log passwords.", "Log failed password attempts."),
        ("The export queue of zone12 keeps 3 rows.", "The export queue of zone123 keeps 9 rows."),
        ("Step 4: run the export tests.", "Step 6: run the export tests."),
    ],
)
def test_a_near_miss_is_left_alone(first, second):
    assert find_conflicts((first, second)) == find_conflicts((second, first)) == ()


def test_comparisons_grow_with_the_statements_and_not_with_their_square(monkeypatch):
    compared = []
    monkeypatch.setattr(comparing, "clash", lambda *pair: compared.append(pair))
    find_conflicts(tuple(f"The export cache holds {n} entries." for n in range(2, 1002)))
    assert 1000 <= len(compared) <= 30 * 1000
