"""Parses and words the records below a check: a run of a command, or someone's word. Any other text is a note."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.patterns import pattern

UNKNOWN_TREE = "unknown"
"""The code could not be read."""
CHANGING_TREE = "changing"
"""The code changed while the command ran."""
TREE_DIGITS = 16
"""Formats 1 and 2 had no tree, or a shorter digest of another kind."""

_RUN = pattern(
    r"(?P<outcome>passed|failed as expected|failed|did not fail)(?: (?P<count>\d{1,6}) times)?, "
    r"(?P<ticks>`+)(?P<command>.+?)(?P=ticks), (?P<time>\d{4}-\d\d-\d\d \d\d:\d\d) UTC"
    r"(?:, at \w+)?(?:, tree (?P<tree>\w+))?"
)
# Only a colon may lead on to more words: "passed, but for two" is no pass.
_WORD = pattern(r"(?P<outcome>passed|failed)(?: by hand)?(?: \(checks? (?P<marks>\w+(?:, \w+)*)\))?(?:[.!]?$|: )", re.I)
_FAILED = pattern(r"[\s*_]*failed\b", re.I)
# By whether the command must fail, and whether the check passed.
_OUTCOMES = {
    (False, True): "passed",
    (False, False): "failed",
    (True, True): "failed as expected",
    (True, False): "did not fail",
}
PLACEHOLDER = pattern(r"[\W_]*+(?:none|pending|tbd|todo|n/a|not yet|none yet)?[\W_]*+$(?<![✅❌✓✔])", re.I)


class Record(NamedTuple):
    """What one line of evidence says."""

    source: Literal["run", "hand", "note"]
    passed: bool | None = None
    """None for a note."""
    command: str | None = None
    must_fail: bool = False
    tree: str | None = None
    """The code that a run was about."""
    time: str = ""
    failures: int = 0
    """How many runs in a row have failed."""
    marks: tuple[str, ...] = ()
    """The checks that someone's word was given for. A typed one names none."""


class Evidence(NamedTuple):
    """A record or a note below a step."""

    text: str
    line: int
    end: int

    @property
    def record(self) -> Record:
        return _read(self.text)

    @property
    def failed(self) -> bool:
        return self.record.passed is False

    def moved(self, by: int) -> "Evidence":
        return Evidence(self.text, self.line + by, self.end + by)


@lru_cache(maxsize=16384)  # Every view asks about every step after every key.
def _read(text: str) -> Record:
    if run := _RUN.fullmatch(text):
        must_fail, passed = next(key for key, words in _OUTCOMES.items() if words == run["outcome"])
        failures = 0 if passed else int(run["count"] or 1)
        return Record("run", passed, run["command"].strip(), must_fail, run["tree"], run["time"], failures)
    if word := _WORD.match(text):
        marks = tuple(word["marks"].split(", ")) if word["marks"] else ()
        return Record("hand", word["outcome"].lower() == "passed", marks=marks)
    return Record("hand", passed=False) if _FAILED.match(text) else Record("note")


def outcome_of(run: Record) -> str:
    return _OUTCOMES[run.must_fail, bool(run.passed)] + (f" {run.failures} times" if run.failures > 1 else "")


def of_run(run: Record, commit: str | None) -> str:
    facts = [
        outcome_of(run),
        as_code(str(run.command)),
        f"{run.time} UTC",
        commit and f"at {commit}",
        f"tree {run.tree}",
    ]
    return ", ".join(filter(None, facts))


def by_hand(text: str, marks: Sequence[str], *, passed: bool) -> str:
    return f"{'passed' if passed else 'failed'} by hand {naming(marks)}" + (f": {text}" if text.strip() else "")


def naming(marks: Sequence[str]) -> str:
    return f"(check{'s' * (len(marks) > 1)} {', '.join(marks)})"


def as_note(text: str) -> str:
    return f"noted: {text}"
