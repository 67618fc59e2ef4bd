"""One step of the work."""

import re
from typing import Literal, NamedTuple

from workdoc_grammar.inline import CODE_SPAN, plain, without_code
from workdoc_grammar.paths import paths_in
from workdoc_grammar.patterns import pattern
from workdoc_grammar.text import Span
from workdoc_grammar.work.rows import Row

StepState = Literal["pending", "in_progress", "done", "skipped"]
Action = Literal["create", "edit", "delete", "run"]

MARKS: dict[StepState, str] = {"pending": " ", "in_progress": "/", "done": "x", "skipped": "-"}

_VERBS: dict[Action, str] = {
    "create": "create|add|write|new|generate",
    "edit": "edit|modify|update|change",
    "delete": "delete|remove",
    "run": "run|execute",
}
_ACTION = pattern(
    r"[\W_]*(?:" + "|".join(f"(?P<{a}>{verbs})" for a, verbs in _VERBS.items()) + r")(?![^\W_])[*_:]*\s*", re.I
)
_PASSED = pattern(r"[\s*_]*(?:passed\b|✅)", re.I)
_FAILED = pattern(
    r"^[\W_]*fail(?:s|ure|ing)?\b|❌|\b(?:did ?n[o']t|does ?n[o']t) pass\b|\bnot (?:yet )?(?:run|passing)\b"
    r"|(?<!\b0 )(?<!\bno )(?<!none )(?<!\ba )(?<!\bthe )(?<!\bno tests )\b(?:failed|failing|timed out)\b"
    r"|(?<![\w.])[1-9]\d{0,5} (?:errors?|failures?)\b(?! (?:fixed|gone))",
    re.I,
)
_BETWEEN_TARGETS = pattern(r"(?i:the |a |new |files? |and |[\s,&`*])*")


class Verify(NamedTuple):
    text: str
    line: int

    @property
    def command(self) -> str | None:
        """Only a Verify that is exactly one code span can be run."""
        span = CODE_SPAN.match(self.text)
        return span[2].strip() if span and span.end() == len(self.text) else None


class Evidence(NamedTuple):
    text: str
    line: int

    @property
    def failed(self) -> bool:
        words = without_code(self.text)
        return not _PASSED.match(words) and bool(_FAILED.search(words))


class Step(NamedTuple):
    number: str | None
    text: str
    """Its first line, without its box, number and verification."""
    state: StepState
    row: Row
    end: int
    verifies: tuple[Verify, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    details: tuple[str, ...] = ()
    needs_evidence: bool = True
    status: Span | None = None
    """For a todo in front matter, which has a word in place of a box."""

    @property
    def line(self) -> int:
        return self.row.line

    @property
    def title(self) -> str:
        return plain(self.text)

    @property
    def label(self) -> str:
        return f"{self.number}. {self.title}" if self.number and not self.row.is_yaml else self.title

    @property
    def name(self) -> str:
        return f"step {self.number}" if self.number else f"the step on line {self.line + 1}"

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "skipped")

    @property
    def runnable(self) -> list[Verify]:
        return [verify for verify in self.verifies if verify.command]

    @property
    def action(self) -> Action | None:
        verb = _ACTION.match(self.text)
        return next((action for action in _VERBS if verb and verb[action]), None)

    @property
    def targets(self) -> list[str]:
        """The files that directly follow its verb. `Remove the flag from a.py` deletes no file."""
        verb = _ACTION.match(self.text)
        if not verb or verb["run"]:
            return []
        targets, position = [], verb.end()
        for path in paths_in(self.text):
            if not _BETWEEN_TARGETS.fullmatch(self.text, position, path.column):
                break
            targets.append(path.name)
            position = path.end_column
        return targets

    @property
    def failures_in_a_row(self) -> int:
        passes = (count for count, evidence in enumerate(reversed(self.evidence)) if not evidence.failed)
        return next(passes, len(self.evidence))

    @property
    def lacks_evidence(self) -> bool:
        return self.state == "done" and (
            self.failures_in_a_row > 0 or bool(self.needs_evidence and self.verifies and not self.evidence)
        )
