"""Parses and words a step's evidence: a run of a command, or someone's report."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.markdown.inline import CODE_SPAN, without_code
from workdoc_grammar.markdown.patterns import pattern

Source = Literal["run", "hand", "note", "typed"]
"""`workdoc verify`; `workdoc step` with an outcome; the same without one; anything else."""

UNKNOWN_TREE = "unknown"

_RUN_FACTS = pattern(
    r"\W{1,4}(?P<day>[\d-]{10})\s+(?P<time>\d\d:\d\d)\s+UTC(?:\W+at\W+\w+)?(?:\W+tree\W+(?P<tree>\w+))?"
)
_BY_HAND = pattern(r"(passed|failed)\s+by\s+hand:")
_NOTE = pattern(r"noted:")
NOT_YET = pattern(r"[\W_]*+(?:none|pending|tbd|todo|n/a|not yet|none yet)?[\W_]*+$(?<![✅❌✓✔])", re.I)
_PASSED = pattern(r"[\s*_]*(?:passed\b|✅)", re.I)
_PASSED_OUTRIGHT = pattern(r"[\s*_]*(?:passed[\s*_]*(?:[,:;.(—–-]|$)|✅)", re.I)
_FAILED = pattern(
    r"^[\W_]*fail(?:s|ure|ing)?\b|❌|\b(?:did ?n[o']t|does ?n[o']t) pass\b|\bnot (?:yet )?(?:run|passing)\b"
    r"|(?<!\b0 )(?<!\bno )(?<!none )(?<!\ba )(?<!\bthe )(?<!\bno tests )\b(?:failed|failing|timed out)\b"
    r"|(?<!\bno )\b(?:tests?|checks?|build|it|still|now) fails?\b(?! (?:as|when|if|with(?:out)?|on|for|no)\b)"
    r"|(?<![\w.])[1-9]\d{0,5} (?:errors?|fail(?:ure)?s?)\b(?! (?:fixed|gone))"
    r"|\b(?:(?:errors|failures)[=:] ?|fail:? )[1-9]"
    r"|^\W*exit(?:ed)?(?: with)?(?: code| status)? [1-9]\d*\W*$",
    re.I,
)


class EvidenceFields(NamedTuple):
    source: Source
    outcome: Literal["passed", "failed"] | None
    """None where it does not say."""
    command: str | None = None
    tree: str | None = None
    """The code that a run was about. Format 1 did not record it."""
    time: str = ""


class Evidence(NamedTuple):
    text: str
    line: int

    @property
    def reading(self) -> EvidenceFields:
        return _read(self.text)

    @property
    def failed(self) -> bool:
        return self.reading.outcome == "failed"


@lru_cache(maxsize=16384)  # Every view asks about every step after every key.
def _read(text: str) -> EvidenceFields:
    # A run is known by its command and time, however the words around them are restyled.
    span, is_ours = CODE_SPAN.search(text), _BY_HAND.match(text) or _NOTE.match(text)
    if not is_ours and span and (facts := _RUN_FACTS.match(text, span.end())):
        return _run(text, span[2], facts)
    if not is_ours and (facts := _RUN_FACTS.search(text)) and facts["tree"]:
        return _run(text, text[: facts.start()].partition(",")[2], facts)  # Pasting drops the signs of code.
    if text.startswith("~~"):  # It was taken back, which must not count as saying that the check passed.
        return EvidenceFields("hand", "failed")
    if said := _BY_HAND.match(text):
        return EvidenceFields("hand", "passed" if said[1] == "passed" else "failed")
    if _NOTE.match(text):
        return EvidenceFields("note", None)
    words = without_code(text)
    if _PASSED_OUTRIGHT.match(words):
        return EvidenceFields("typed", "passed")
    return EvidenceFields("typed", "failed" if _FAILED.search(words) else None)


def _run(text: str, command: str, facts: re.Match[str]) -> EvidenceFields:
    has_passed = _PASSED.match(text) and not re.search(r"(?i)fail|❌", text[facts.end() :])
    outcome: Literal["passed", "failed"] = "passed" if has_passed else "failed"
    return EvidenceFields("run", outcome, command.strip(), facts["tree"], facts["day"] + facts["time"])


def of_run(check: str, time: str, commit: str | None, tree: str, *, passed: bool) -> str:
    """`check` is the command in its code span."""
    facts = ["passed" if passed else "failed", check, f"{time} UTC", commit and f"at {commit}", f"tree {tree}"]
    return ", ".join(filter(None, facts))


def by_hand(text: str, *, passed: bool) -> str:
    return f"{'passed' if passed else 'failed'} by hand: {text}"


def as_note(text: str) -> str:
    return f"noted: {text}"
