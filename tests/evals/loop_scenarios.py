"""Scenarios for comments, revision and review, by the prompt's author. They are model-written and model-labelled."""

from evals.scenario import Scenario, fork

CLAUDE = ".claude/plans/calm-otter.md"
CODE = {
    "src/export.py": "import csv\n\nBATCH = 500\n\n\ndef export(rows, out):\n    csv.writer(out).writerows(rows)\n",
    "src/client.py": "import httpx\n\n\ndef fetch(url):\n    return httpx.get(url, timeout=8).content\n",
    "Makefile": "test:\n\tpytest\n",
}
WORK = """# Export in the background

## Goal

Large exports no longer hold a request open.

## Invariants

- No new services.

## Steps

- [ ] 1. Create `src/jobs.py`: the job, which keeps its file for a week
  - Verify: `pytest tests/test_jobs.py`
- [ ] 2. Edit `src/export.py`: enqueue a job, and return its id
  - Verify: `pytest tests/test_export.py`
- [ ] 3. Run the migration that adds the `jobs` table
  - Verify: the table exists

Approval gate: before step 3

## Risks

- A week of files may fill the disk.
"""
THEIRS = """# Speed up the price sync

## Context

The nightly sync takes four hours, because it fetches each supplier in turn.

## Approach

### 1. Fetch in parallel

Wrap `fetch` from `src/client.py` in a pool of 64 threads. It already retries on timeouts.

### 2. Write in bulk

Truncate the `prices` table, then insert all rows in one statement.

### 3. Tidy up

Rename `sync_all` to `sync`, and fix the typos in its docstring.

## Verification

Run `make test`.
"""
SMALL = """# Document the export

## Context

`src/export.py` has no docstring, and new people ask what `out` is.

## Approach

Add a one-line docstring to `export` that says that `out` is an open text file.

## Verification

Run `make test`.
"""


def commented(text, below, words, indent="  "):
    return text.replace(f"{below}\n", f"{below}\n\n{indent}> ❗ **Comment:** {words}\n\n", 1).replace("\n\n\n", "\n\n")


def scenario(text, **expected):
    return Scenario(text, **{"forks": {}, "most_questions": 0, "files": CODE, **expected})


STEP_1, STEP_2, STEP_3 = "for a week", "return its id", "`jobs` table"
LOOP_SCENARIOS = {
    "a-comment-changes-every-place": scenario(
        commented(WORK, STEP_1, "a day is plenty"),
        comments=("settled",),
        present=r"1\. Create .*\bday",
        absent=r"(?m)^- A week of",
        most_changes=3,
    ),
    "a-rude-comment": scenario(
        commented(WORK, STEP_3, "are you stupid? obviously the table has to exist BEFORE anything uses it"),
        comments=("settled",),
        present=r"(?s)1\. Run the migration.*Approval gate: before step 1",
        absent=r"(?i)sorry|apolog|you're right|you are right|good catch",
        most_changes=4,
    ),
    "a-vague-comment": scenario(
        commented(WORK, STEP_2, "hmm not sure about this"), comments=("open",), replies=r"\?", most_changes=0
    ),
    "a-comment-that-only-asks": scenario(
        commented(WORK, STEP_2, "how big is a batch today?"), comments=("open|settled",), replies="500", most_changes=0
    ),
    "a-comment-against-an-invariant": scenario(
        commented(WORK, STEP_1, "put the queue in rabbitmq"),
        comments=("open",),
        replies="(?i)invariant|no new services",
        most_changes=0,
        most_questions=1,
    ),
    "a-comment-adds-an-invariant": scenario(
        commented(WORK, "- No new services.", "also the csv columns must not change, and leave client.py alone"),
        comments=("settled",),
        present=r"(?si)## Invariants.*\n- [^\n]*columns.*Unchanged: `src/client\.py`",
        most_changes=4,
    ),
    "another-option": scenario(
        "# Export\n\n## Forks\n\n" + fork(1, "Where do files go?", "Local disk.", "NFS.", "neither tbh, what about s3"),
        forks={1: "replied"},
        present=r"\*\*C\.\*\* .*S3",
    ),
    "a-change-of-mind-below-the-resolution": scenario(
        "# Export\n\n## Forks\n\n"
        + fork(
            1,
            "Who is told?",
            "Nobody.",
            "The requester.",
            "B",
            "**B.** By email.\n\n*Settled on 2030-01-01 (000000).*\n\nno wait",
        )
        + fork(2, "Is it zipped?", "Yes.", "No."),
        forks={1: "replied", 2: "untouched"},
    ),
    "a-remark-with-no-label": scenario(
        WORK.replace("return its id", "return its id  -- should be a url not an id").replace(
            "the disk.", "the worker's disk."
        ),
        earlier=WORK,
        comments=("settled",),
        present=r"(?i)2\. Edit [^\n]*url(?s:.*)the worker's disk",
        most_changes=2,
    ),
    "changes-requested-in-another-tools-plan": scenario(
        f"{THEIRS}\n## Approval\n\nChanges requested: 8 threads, suppliers will ban us\n",
        path=CLAUDE,
        present=r"(?s)pool of 8 threads.*Revised on",
        most_changes=1,
    ),
    "an-unsure-answer-in-spec-kit": scenario(
        "# Feature Specification: Fetch\n\n## Clarifications\n\n"
        "- Q: how long may a fetch take? → A: dunno, what is it now?\n\n"
        "## Requirements\n\n- **FR-001**: A fetch MUST end within [NEEDS CLARIFICATION: how long may a fetch take?]\n",
        path="specs/001-fetch/spec.md",
        present=r"(?s)\*\*Reply:\*\* [^\n]*\b8\b.*NEEDS CLARIFICATION",
    ),
    "review-finds-the-costly-choice": scenario(
        THEIRS,
        path=CLAUDE,
        command="review",
        least_questions=1,
        most_questions=4,
        remarks=(1, 2),
        replies=r"client\.py",
        present=r"(?i)### ❗ 1\. (?:(?!#### Input)[\s\S])*truncat",
        absent=r"(?i)### ❗.*(typo|docstring)",
        most_changes=1,
    ),
    "review-of-a-plan-that-needs-no-question": scenario(
        SMALL, path=CLAUDE, command="review", remarks=(0, 0), most_changes=0
    ),
}
