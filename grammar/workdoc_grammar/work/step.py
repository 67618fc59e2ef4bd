"""Defines `Step`, and finds the records that bear on each of its checks."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.paths import paths_in, unescaped
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.markdown.text import Span, digest
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.work.checks import Verify
from workdoc_grammar.work.evidence import TREE_DIGITS, Evidence
from workdoc_grammar.work.step_names import name_in

Verb = Literal["create", "edit", "delete", "run"]
Proof = Literal["passed", "failed", "missing", "outdated"]

_VERBS: dict[Verb, str] = {
    "create": "create|add|write|new|generate",
    "edit": "edit|modify|update|change",
    "delete": "delete|remove",
    "run": "run|execute",
}
_ACTION = pattern(
    r"[\W_]*(?:" + "|".join(f"(?P<{a}>{verbs})" for a, verbs in _VERBS.items()) + r")(?![^\W_])[*_:]*\s*", re.I
)
_BETWEEN_TARGETS = pattern(r"(?i:the |a |new |files? |and |[\s,&`*])*")


@lru_cache(maxsize=16384)  # Every view asks for every title after every keystroke.
def _title(text: str, number: str | None, *, keeps_code: bool = False) -> str:
    title = plain(text, keeps_code=keeps_code)
    name = name_in(title)
    is_own = name and name.number == number and not (name.kind == "bare" and number.isdecimal())
    return name.rest if name and is_own and name.rest else title


class Step(NamedTuple):
    """One step of the work, or one of the plan's own checks, with its state, checks and evidence."""

    number: str | None
    text: str
    """Its first line, without its box, number and verification."""
    state: StepState
    row: Row
    end: int
    verifies: tuple[Verify, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    details: tuple[str, ...] = ()
    more: str = ""
    """The rest of its first paragraph."""
    prose: str = ""
    """All its words but those of its checks and its code."""
    status: Span | None = None
    """The word that it has in place of a box."""
    is_optional: bool = False
    is_plan_check: bool = False
    items: tuple[Row, ...] = ()
    """The list items among its details, with lines that count from its own."""

    @property
    def line(self) -> int:
        return self.row.line

    @property
    def words(self) -> str:
        """Its first paragraph, however that is wrapped."""
        return f"{self.text} {self.more}".strip()

    @property
    def title(self) -> str:
        return _title(self.text, self.number)

    @property
    def label(self) -> str:
        return self._numbered(self.title)

    @property
    def label_with_code(self) -> str:
        return self._numbered(_title(self.text, self.number, keeps_code=True))

    def _numbered(self, title: str) -> str:
        return f"{self.number}. {title}" if self.number and not self.row.is_yaml else title

    @property
    def name(self) -> str:
        if self.is_plan_check:
            return f"check {self.number}"
        return f"step {self.number}" if self.number else f"the step on line {self.line + 1}"

    @property
    def is_finished(self) -> bool:
        return self.state in ("done", "skipped")

    @property
    def is_due(self) -> bool:
        """An optional step is due only once it is begun."""
        return not self.is_finished and not (self.is_optional and self.state == "pending")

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
        text = unescaped(self.words)
        verb = _ACTION.match(text)
        if not verb or verb["run"]:
            return []
        targets, position = [], verb.end()
        for path in paths_in(text):
            if not _BETWEEN_TARGETS.fullmatch(text, position, path.column):
                break
            targets.append(path.name)
            position = path.end_column
        return targets

    @property
    def named_files(self) -> list[str]:
        return list(dict.fromkeys(path.name for path in paths_in(unescaped(self.prose or self.text))))

    @property
    def has_room(self) -> bool:
        """Whether evidence can stand below it."""
        return self.is_plan_check or not (self.row.kind == "table" or self.row.is_yaml)

    @property
    def by_hand(self) -> list[Verify]:
        """Its checks that are no command. Where it has none, someone's word is about the step as a whole."""
        return [verify for verify in self.verifies if not verify.command] or [Verify("", self.line)]

    def mark_of(self, verify: Verify) -> str:
        """Names a check by hand as it is now worded, so that no word for it outlasts a rewording."""
        return digest(wording(f"{self.text} {self.more}") + "\n" + wording(verify.text))[:6]

    def runs_of(self, verify: Verify) -> list[Evidence]:
        """Oldest first. A merge may leave several, in any order, and of two in one minute the failure counts."""
        wanted = verify.name, verify.must_fail
        runs = (each for each in self.evidence if (each.record.command, each.record.must_fail) == wanted)
        return sorted(runs, key=lambda each: (each.record.time, each.failed))

    def words_on(self, verify: Verify) -> list[Evidence]:
        said = [each for each in self.evidence if each.record.source == "hand"]
        mark = self.mark_of(verify) if said else ""
        return [each for each in said if mark in (each.record.marks or [self.mark_of(self.check_above(each))])]

    def check_above(self, typed: Evidence) -> Verify:
        """The check by hand that a typed word is about."""
        checks = self.by_hand
        return next((each for each in reversed(checks) if each.line <= typed.line), checks[0])

    def latest(self, verify: Verify) -> Evidence | None:
        """The record that decides a check."""
        records = self.runs_of(verify) if verify.command else self.words_on(verify)
        return records[-1] if records else None

    def state_of(self, verify: Verify, tree: str | None = None) -> Proof:
        """Without the present `tree`, a run is out of date only if no tree could match it."""
        if not (latest := self.latest(verify)):
            return "missing"
        if latest.failed:
            return "failed"
        ran_on = latest.record.tree or ""
        is_current = len(ran_on) == TREE_DIGITS and (verify.must_fail or tree in (None, ran_on))
        return "passed" if is_current or not verify.command else "outdated"

    @property
    def failures(self) -> list[Evidence]:
        """The failed records that no later one has cleared."""
        latest = map(self.latest, [*self.runnable, *self.by_hand]) if self.evidence else ()
        return [each for each in latest if each and each.failed]

    @property
    def failures_in_a_row(self) -> int:
        """Of the check that has failed most often since it last passed."""
        if not self.failures:
            return 0
        runs = [each.record.failures for each in self.failures]
        words = (takewhile(lambda each: each.failed, reversed(self.words_on(verify))) for verify in self.by_hand)
        return max([*runs, *(len(list(each)) for each in words)])

    @property
    def is_disproved(self) -> bool:
        """It is marked done, but a check of it has failed."""
        return self.state == "done" and bool(self.failures)

    def moved(self, by: int) -> "Step":
        return Step(
            self.number,
            self.text,
            self.state,
            self.row.moved(by),
            self.end + by,
            tuple([Verify(text, line + by, command, must_fail) for text, line, command, must_fail in self.verifies]),
            tuple([evidence.moved(by) for evidence in self.evidence]),
            self.details,
            self.more,
            self.prose,
            self.status and self.status.moved(by),
            self.is_optional,
            self.is_plan_check,
            self.items,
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

    def name_of(self, step: Step) -> str:
        """Its number or its place, or else its line."""
        name = step.number or str(self.index(step) + 1)
        return name if self.named(name) == [step] else f"L{step.line + 1}"

    def named(self, name: str) -> list[Step]:
        """Any step also goes by its line, as `L12`."""
        name = name.casefold().removeprefix("step ").strip(" .")
        by_line = [step for step in self if name == f"l{step.line + 1}"] if name.startswith("l") else []
        return by_line or [self[index] for index in self.indexes_by_number.get(name, [])]
