"""Parses and words the record of where a plan's work began. The project is compared with that."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import listed

GONE = "deleted"
STEP_NAME = pattern(r"T?[0-9][\w.]*")
"""What a record can call a step."""
FILES = r"(?:`[^`\s]+` \(\w+\)(?:, )?)+"
FileStates = tuple[tuple[str, str], ...]
"""Files and folders, each with a digest of what it holds."""
START = pattern(
    r"Base (?:commit: (?P<commit>[0-9a-f]{7,64})|snapshot: (?P<snapshot>[0-9a-f]{40,64}))"
    r"(?:, with steps? (?P<done>(?:T?\d[\w.]*(?:, | and )?)+) done)?"
    rf"(?: Already changed: (?P<changed>{FILES}))?"
)
BEGAN = pattern(rf"Work began on \d{{4}}-\d\d-\d\d\. {START.pattern}")
"""The record by itself, where a step was started before any approval."""


class Start(NamedTuple):
    """Where the work began."""

    commit: str | None
    snapshot: str | None = None
    """In place of a commit where there was none: a tree in local state."""
    done: tuple[str, ...] = ()
    """The steps that were done by then."""
    changed: FileStates = ()
    """What differed from the commit."""

    @property
    def as_record(self) -> str:
        base = f"Base commit: {self.commit}" if self.commit else f"Base snapshot: {self.snapshot}"
        done = f", with {named_steps(self.done)} done" if self.done else ""
        return base + done + (f"\nAlready changed: {as_file_list(self.changed)}" if self.changed else "")


def read_start(found: re.Match[str]) -> Start:
    return Start(found["commit"], found["snapshot"], step_names_in(found["done"]), read_file_list(found["changed"]))


def as_file_list(files: FileStates) -> str:
    return ", ".join(f"`{_quoted(name)}` ({state})" for name, state in files)


def read_file_list(text: str | None) -> FileStates:
    return tuple((_unquoted(name), state) for name, state in re.findall(r"`([^`]+)` \((\w+)\)", text or ""))


def named_steps(names: Sequence[str]) -> str:
    return f"{'steps' if len(names) > 1 else 'step'} {listed(names)}"


def step_names_in(text: str | None) -> tuple[str, ...]:
    return tuple(name.rstrip(".") for name in STEP_NAME.findall(text or ""))


def _quoted(name: str) -> str:
    """As in a URL, for what would end the code span, be wrapped, or be read as a comment."""
    from urllib.parse import quote

    def sign(letter: str) -> str:
        is_safe = letter.isprintable() and not letter.isspace() and letter not in "`%<>{}|"
        return letter if is_safe else quote(letter, errors="surrogateescape")

    return "".join(map(sign, name))


def _unquoted(name: str) -> str:
    from urllib.parse import unquote

    return unquote(name, errors="surrogateescape")
