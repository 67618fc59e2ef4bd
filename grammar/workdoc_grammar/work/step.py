"""Defines `Step`, and works out from a step's evidence whether its checks have passed."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import CODE_SPAN, plain
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.markdown.text import Span
from workdoc_grammar.work.evidence import Evidence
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


class Verify(NamedTuple):
    """One check of a step: a command, or a description in prose."""

    text: str
    line: int
    more: str = ""
    """The continuation of one that starts on its step's first line. Saved approvals count it as a detail too."""

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.more}".strip()

    @property
    def command(self) -> str | None:
        """Only a Verify that is one code span, and at most a full stop, can be run."""
        span = CODE_SPAN.match(text := self.full_text.removesuffix("."))
        return span[2].strip() if span and span.end() == len(text) else None


class Step(NamedTuple):
    """One step of the work, with its state, checks and evidence."""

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
    is_optional: bool = False

    @property
    def line(self) -> int:
        return self.row.line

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
    def _newest_first(self) -> list[Evidence]:
        """Its evidence. Runs are ordered by their times, since a merge may leave them in any order."""
        runs = sorted((each for each in self.evidence if each.reading.time), key=lambda each: each.reading.time)
        return [runs.pop() if each.reading.time else each for each in reversed(self.evidence)]

    def last_run(self, verify: Verify) -> Evidence | None:
        runs = (each for each in self._newest_first if each.reading.source == "run")
        return next((run for run in runs if run.reading.command == verify.command), None)

    @property
    def failures(self) -> list[Evidence]:
        """The failed evidence that nothing later has cleared, newest first."""
        if not self.evidence:
            return []
        standing = []
        passes: set[str | None] = set()
        for each in self._newest_first:
            if each.reading.outcome == "passed":
                passes.add(each.reading.command)
            elif each.failed and not self._cleared_by(each) <= passes:
                standing.append(each)
        return standing

    def _cleared_by(self, failure: Evidence) -> set[str | None]:
        """The commands that must pass to clear `failure`. None stands for someone's report that the check passed."""
        source, command = failure.reading.source, failure.reading.command
        checks = {verify.command or None for verify in self.verifies}
        if command and command in checks:
            return {command}
        # A command that has since been changed, or loose words where there is nothing else that they could be about.
        is_of_commands = source == "run" or (source == "typed" and None not in checks)
        return (checks - {None} if is_of_commands else set()) or {None}

    @property
    def commands_due(self) -> list[Verify]:
        """The commands that failed, or have yet to be run as they now read."""
        failed = {command for failure in self.failures for command in self._cleared_by(failure)}
        sources = {each.reading.source for each in self.evidence if not each.failed}
        # In format 1, words could stand in for a run.
        is_excused = not self.needs_evidence or ("typed" in sources and "run" not in sources)
        return [each for each in self.runnable if each.command in failed or not (is_excused or self.last_run(each))]

    @property
    def is_word_due(self) -> bool:
        """Whether someone has yet to say that a check in prose passed."""
        if any(None in self._cleared_by(failure) for failure in self.failures):
            return True
        # In format 1, one run counted for every check of the step.
        is_vouched_for = any(not each.failed and not each.reading.tree for each in self.evidence)
        return self.needs_evidence and not is_vouched_for and len(self.runnable) < len(self.verifies)

    def outdated(self, tree: str) -> list[Verify]:
        """The commands that last passed on other code than `tree`."""
        runs = ((verify, self.last_run(verify)) for verify in self.runnable)
        return [verify for verify, run in runs if run and not run.failed and run.reading.tree not in (None, tree)]

    def moved(self, by: int) -> "Step":
        return Step(
            self.number,
            self.text,
            self.state,
            self.row.moved(by),
            self.end + by,
            tuple([Verify(verify.text, verify.line + by, verify.more) for verify in self.verifies]),
            tuple([Evidence(evidence.text, evidence.line + by) for evidence in self.evidence]),
            self.details,
            self.needs_evidence,
            self.status and self.status.moved(by),
            self.is_optional,
        )

    @property
    def lacks_evidence(self) -> bool:
        return self.state == "done" and (self.is_word_due or bool(self.commands_due))

    def proof(self, tree: str | None = None) -> Proof | None:
        """The state of its checks. It can be "outdated" only if the current `tree` is given."""
        if self.state == "skipped":
            return None
        if self.failures or self.lacks_evidence:
            return "failed" if self.failures else "missing"
        if tree and self.outdated(tree):
            return "outdated"
        return "passed" if self.evidence and not self.commands_due and not self.is_word_due else None

    @property
    def is_disproved(self) -> bool:
        """It is marked done, but a check of it has failed."""
        return self.state == "done" and bool(self.failures)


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
