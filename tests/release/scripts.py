"""Plans, each with the commands that take it through its life.

FILE stands for its path. LAST_COMMENT and FIRST_QUESTION stand for the refs that `status` gives them.
"""

import json
import shlex
from typing import NamedTuple

from support import fork


class Typed(NamedTuple):
    """An edit by hand."""

    old: str
    new: str

    def into(self, text):
        assert self.old in text
        return text.replace(self.old, self.new, 1)


class Script(NamedTuple):
    path: str
    text: str
    lines: list
    is_read_in_repository: bool = False
    """Whether its stored plan is read beside the code that it was approved and verified on."""

    @property
    def commands(self):
        """The arguments and standard input of each. A list stands for `apply` with those operations."""
        for line in self.lines:
            if isinstance(line, list):
                yield ["apply", "FILE"], json.dumps({"operations": line})
            else:
                yield line if isinstance(line, Typed) else shlex.split(line), ""


_HEAD = (
    "# Export in the background\n\n## Goal\n\nExports hold no request open.\n\n## Invariants\n\n- No new services\n\n"
)
_WORK = """## Decisions

- Files are gzipped (assumed)

## Files

- Change: `app.py`
- Unchanged: `tokens.py`

## Steps

- [ ] 1. Edit `app.py`: enqueue the export
  - Verify: `grep -q hello app.py`
- [ ] 2. Run the migration
  - Verify: the table is there
- [ ] 3. Create `job.py`
  - Verify: `test -f job.py`

Approval gate: before step 2

## Evidence needed

- [ ] A large export ends.
"""
_CLASH = {
    "op": "contradiction",
    "title": "Is Redis worth a new service?",
    "quotes": ["No new services", "Jobs wait in Redis"],
    "options": ["Keep the invariant.", "Allow Redis."],
    "recommendation": {"choice": "A", "reason": "The load is small."},
}

_FORMAT_1 = {
    "threads": Script(
        "threads.workdoc.md",
        f"{_HEAD}## Forks\n\n{fork(1, 'B')}A note.\n\n{fork(2, 'A, if it is cheap. Is it?')}{fork(3)}{fork(4)}",
        [
            "check FILE --fix",
            "pass FILE --backend rules --diff",
            "pass FILE --prompt",
            "pass FILE --backend rules",
            [{"op": "reply", "fork": 2, "text": "It is."}],
            "answer FILE 2 'Then yes' --resolution 'The first way.' --choice A",
            "answer FILE 3 'Whatever fork 4 says'",
            [{"op": "hold", "fork": 3, "text": "It needs fork 4."}, {"op": "settle", "fork": 4, "resolution": "No."}],
            "answer FILE --new 'Which region?' 'Europe only'",
            "reopen FILE 1",
            "reopen FILE 4",
            "answer FILE 9 B",
            "answer FILE 1",
            "approve FILE",
            [
                {"op": "note", "key": "facts", "text": "The old app follows no redirect."},
                {"op": "ask", "title": "Who?"},
            ],
            "gate FILE",
        ],
    ),
    "supersessions": Script(
        "supersessions.workdoc.md",
        f"{_HEAD}## Forks\n\n{fork(1, 'B')}{fork(2, 'A')}{fork(3, 'B')}",
        [
            [{"op": "settle", "fork": 1, "resolution": "Jobs wait in Redis."}, _CLASH],
            "answer FILE 4 B",
            [{"op": "settle", "fork": 4, "resolution": "Redis is allowed.", "supersedes": ["No new services"]}],
            "pass FILE --backend rules --again",
            [{"op": "supersede", "fork": 3, "supersedes": [2]}, {"op": "reopen", "fork": 9}],
            [
                {"op": "add_step", "action": "edit", "target": "app.py", "text": "enqueue", "verify": "`true`"},
                {"op": "add_step", "text": "Tell support at once", "gate": True},
                {"op": "edit_step", "step": 2, "text": "Tell the users"},
            ],
            "approve FILE",
            "gate FILE --step 2",
        ],
    ),
    "evidence": Script(
        "evidence.workdoc.md",
        f"{_HEAD}{fork(1, 'B')}{_WORK}",
        [
            "pass FILE",
            "gate FILE --step 2",
            "gate FILE --step 9",
            "approve FILE --changes 'Split step 2'",
            "gate FILE",
            "step FILE 1 in_progress",
            "verify FILE 1",
            "verify FILE 1 --yes --timeout 60",
            "step FILE 1 done",
            "approve FILE",
            "step FILE 2 done --evidence 'I saw the table'",
            "verify FILE 3 --yes",
            "drift FILE",
            "drift FILE --base HEAD",
            "drift FILE --base nowhere",
            "gate FILE --done",
        ],
    ),
    "stale": Script(
        "stale.plan.md",
        f"{_HEAD}{_WORK}",
        ["approve FILE", [{"op": "edit_step", "step": 3, "text": "Create `jobs.py`"}], "gate FILE --step 2"],
    ),
    "rejected": Script(
        "rejected.plan.md",
        f"{_HEAD}{_WORK}",
        ["step FILE 3 skipped", "approve FILE --reject 'Too costly'", "gate FILE"],
    ),
    "skeleton": Script(
        "skeleton.workdoc.md",
        "",
        [
            "new FILE --task 'Cache the price list' --backend rules",
            "new FILE --task Again",
            "show FILE",
            "show none.md",
        ],
    ),
    "claude-code": Script(
        ".claude/plans/calm-otter.md",
        "# Loans\n\n## 1. Add a shelf\n\n## 2. Add a desk\n\n## Open questions\n\n1. How long?\n2. Who pays?\n",
        ["answer FILE 1 'Ten days'", "step FILE 1 done", "gate FILE", "answer FILE 2 Nobody", "approve FILE"],
    ),
    "spec-kit": Script(
        "specs/001-loans/spec.md",
        "# Loans\n\n## Rules\n\n- Term: [NEEDS CLARIFICATION: how long?]\n\n- [ ] T001 Saw\n- [ ] T002 Glue\n",
        ["step FILE T001 done", "step FILE T002 skipped"],
    ),
    "ai-dlc": Script(
        "aidlc-docs/questions.md",
        "".join(f"## Question {n}\nHow long?\n\nA) A week\nB) A month\n\n[Answer]:\n\n" for n in (1, 2)),
        ["answer FILE 1 B", "answer FILE 2 B --resolution 'A month.'", "check FILE", "init", "doctor"],
    ),
}

_FORMAT_2 = {
    "comments": Script(
        "comments.workdoc.md",
        f"{_HEAD}{_WORK}",
        [
            "comment FILE --line 5 'Say for how long'",
            [
                {"op": "revise", "for": "LAST_COMMENT", "old": "request open", "new": "request open for a second"},
                {"op": "respond", "comment": "LAST_COMMENT", "text": "It now says so.", "close": True},
            ],
            "changes FILE --since pass --format json",
            "comment FILE --on 'No new services' 'Not even Redis?'",
            [{"op": "respond", "comment": "LAST_COMMENT", "text": "Not even that. Is it needed?"}],
            "comment FILE --thread LAST_COMMENT 'No' --close",
            "comment FILE --on 'enqueue the export' 'Where to?'",
            [{"op": "respond", "comment": "LAST_COMMENT", "text": "A table. Will that do?"}],
            "comment FILE --thread LAST_COMMENT 'Which table?'",
            [{"op": "remark", "on": "Run the migration", "text": "There is none."}],
            Typed("## Files\n", "## Files\n\n> [!comment]\n> Is that all?\n"),
            Typed("A large export ends.", "A large export ends. {>> How large? <<}"),
            "approve FILE",
            "review FILE --prompt",
            "wait FILE --timeout 1 --quiet-period 0 --format json",
            "untie FILE",
        ],
    ),
    "seals": Script(
        "seals.workdoc.md",
        f"{_HEAD}## Forks\n\n{fork(1, 'B')}{fork(2, 'Three tries')}{fork(3, 'Daily')}{fork(4, 'Gzip')}{fork(5)}",
        [
            [{"op": "add_option", "fork": 5, "text": "The third way.", "recommend": True}],
            "accept FILE",
            "pass FILE --backend rules",
            [
                {"op": "settle", "fork": 2, "resolution": "A job is tried thrice."},
                {"op": "settle", "fork": 3, "resolution": "It runs each day."},
                {"op": "settle", "fork": 4, "resolution": "Files are packed."},
            ],
            Typed("Three tries", "Five tries"),
            [{"op": "settle", "fork": 2, "resolution": "A job is tried five times."}],
            Typed("each day", "each week"),
            Typed("Gzip", "Zip"),
            "gate FILE",
        ],
    ),
    "contradictions": Script(
        "contradictions.workdoc.md",
        f"{_HEAD}## Forks\n\n{fork(1, 'B')}{fork(2, 'A')}",
        [
            [
                {"op": "settle", "fork": 1, "resolution": "Jobs wait in Redis."},
                {"op": "settle", "fork": 2, "resolution": "The request waits for its file."},
                _CLASH | {"gives_up": ["Jobs wait in Redis", "No new services"]},
                {
                    "op": "contradiction",
                    "title": "Does the request wait?",
                    "quotes": ["Exports hold no request open", "The request waits for its file"],
                },
            ],
            "answer FILE 3 B",
            "pass FILE --backend rules",
            "gate FILE",
        ],
    ),
    "changes-requested": Script(
        "changes.plan.md",
        f"{_HEAD}{_WORK}",
        ["approve FILE --note 'Go slowly'", "approve FILE --changes 'Drop the migration'", "gate FILE"],
    ),
    "revised": Script(
        "revised.plan.md",
        f"{_HEAD}{_WORK}",
        [
            "approve FILE --changes 'Create the job first'",
            [
                {"op": "move_step", "step": 3, "before": 1, "for": "changes"},
                {"op": "add_step", "text": "Tell support", "before": 2, "for": "changes"},
                {"op": "respond", "comment": "changes", "text": "The job comes first."},
            ],
            "changes FILE --format json",
            "gate FILE",
        ],
    ),
    "verified": Script(
        "verified.workdoc.md",
        # It changes no file, so it is done on the code that the repository starts with.
        f"{_HEAD}{fork(1, 'B')}{_WORK}".replace("- Change: `app.py`\n", "").replace("Edit `app.py`: enqueue", "Try"),
        [
            "pass FILE --backend rules",
            "step FILE 3 skipped",
            "approve FILE --note 'Go slowly'",
            "verify FILE 1 --yes",
            "step FILE 1 done",
            "verify FILE --stale --yes",
            "step FILE 2 in_progress --failed --evidence 'No table'",
            "step FILE 2 done --passed --evidence 'I saw the table'",
            Typed("[ ] A large", "[x] A large"),
            "gate FILE --done",
        ],
        is_read_in_repository=True,
    ),
    "claude-code-replies": Script(
        ".claude/plans/brisk-heron.md",
        "# Loans\n\n## Steps\n\n1. Add a shelf\n\n## Open questions\n\n1. How long?\n2. Who pays?\n",
        [
            "answer FILE 1 'Not sure. What is usual?'",
            [{"op": "reply", "fork": "FIRST_QUESTION", "text": "Two weeks."}],
            "answer FILE 1 'Two weeks'",
            "comment FILE --on 'Add a shelf' 'Of oak?'",
            [{"op": "respond", "comment": "LAST_COMMENT", "text": "Of pine."}],
        ],
    ),
    "ai-dlc-replies": Script(
        "aidlc-docs/questions.md",
        "## Question 1\nHow long?\n\nA) A week\nB) A month\n\n[Answer]: What is usual?\n",
        ["gate FILE", [{"op": "reply", "fork": "FIRST_QUESTION", "text": "A week."}]],
    ),
    "spec-kit-answers": Script(
        "specs/001-loans/spec.md",
        "# Loans\n\n## Rules\n\n- Term: [NEEDS CLARIFICATION: how long?]\n- Fee: [NEEDS CLARIFICATION: how much?]\n",
        ["gate FILE", "answer FILE FIRST_QUESTION 'Ten days'"],
    ),
}

SCRIPTS = _FORMAT_1 | _FORMAT_2
SCRIPTS_OF = {"format1": list(_FORMAT_1), "format2": list(SCRIPTS)}
