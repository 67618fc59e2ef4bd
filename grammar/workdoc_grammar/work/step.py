"""One step of the work."""

import re
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import CODE_SPAN, plain, without_code
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span

Verb = Literal["create", "edit", "delete", "run"]


_VERBS: dict[Verb, str] = {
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


_plain = lru_cache(maxsize=16384)(plain)  # Every view asks for every title after every key.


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
        return _plain(self.text)

    @property
    def label(self) -> str:
        return self._numbered(self.title)

    @property
    def label_with_code(self) -> str:
        return self._numbered(plain(self.text, keeps_code=True))

    def _numbered(self, title: str) -> str:
        return f"{self.number}. {title}" if self.number and not self.row.is_yaml else title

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
    def action(self) -> Verb | None:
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

    def moved(self, by: int) -> "Step":
        return Step(
            self.number,
            self.text,
            self.state,
            self.row.moved(by),
            self.end + by,
            tuple([Verify(verify.text, verify.line + by) for verify in self.verifies]),
            tuple([Evidence(evidence.text, evidence.line + by) for evidence in self.evidence]),
            self.details,
            self.needs_evidence,
            self.status and self.status.moved(by),
        )

    @property
    def lacks_evidence(self) -> bool:
        return self.state == "done" and (
            self.failures_in_a_row > 0 or bool(self.needs_evidence and self.verifies and not self.evidence)
        )


class Steps(list[Step]):
    """A plan's steps in order, and the names that they go by."""

    @cached_property
    def indexes_by_number(self) -> dict[str, list[int]]:
        """In lower case. Where no step has a number, each goes by its place."""
        numbered = any(step.number for step in self)
        indexes: dict[str, list[int]] = {}
        for index, step in enumerate(self):
            indexes.setdefault((step.number or "").casefold() if numbered else str(index + 1), []).append(index)
        return indexes

    def named(self, name: str) -> list[Step]:
        """Any step also goes by its line, as `L12`."""
        name = name.casefold().removeprefix("step ").strip(" .")
        by_line = [step for step in self if name == f"l{step.line + 1}"] if name.startswith("l") else []
        return by_line or [self[index] for index in self.indexes_by_number.get(name, [])]
