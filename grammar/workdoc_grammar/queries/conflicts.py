"""Finds git's merge conflict markers in a plan, and rebuilds the texts that they stand between."""

from typing import NamedTuple

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import split_lines
from workdoc_grammar.plan import Plan

# `=======` alone may underline a heading. A formatter spaces the last marker out, or escapes the first.
_MARKER = pattern(r"\ufeff?(?:(?:\\?<){7,}|(?:\\?>){7,}|(?:> ){6,}>|(?:\\?\|){7,}(?= [^|\s]))(?:\s|$)")
_AS_GIT_WRITES = pattern(r"(<{7,}|\|{7,}|>{7,})(?:\s|$)|(={7,})\s*$")
_MAY_FOLLOW = {"": "<", "<": "|=", "|": "=", "=": ">"}


class UnmendableError(RefusedError):
    """A conflict that a person must resolve. `line` is in or near it, in the text that has the markers."""

    def __init__(self, why: str, line: int) -> None:
        super().__init__(why)
        self.line = line


class Version(NamedTuple):
    """One side of every conflict, with all the text around them. That includes the other side's clean changes."""

    plan: Plan
    origins: list[int]
    """Where each of its lines is in the text that has the markers."""


class Versions(NamedTuple):
    ours: Version
    theirs: Version
    base: Plan | None
    """From diff3 markers. With zdiff3 it also holds lines that both sides added."""


class Branches(NamedTuple):
    """The plan as git has it from before the merge."""

    base: Plan
    ours: Plan
    theirs: Plan
    merged: Plan | None = None
    """The text with markers that git wrote."""


def conflict_lines(plan: Plan) -> list[int]:
    """The lines with a marker, also in code fences, which git ignores. An example of one must be indented."""
    return [
        start + line
        for part, start in zip(plan.parts, plan.starts, strict=False)
        for line in part.rows.read(_markers, part.section)
    ]


def _markers(rows: Passage, section: Section) -> list[int]:
    return [line for line, text in enumerate(section.lines) if _MARKER.match(text)]


def versions_in(plan: Plan) -> Versions:
    """Refuses markers that are nested, incomplete or reformatted."""
    lines, markers = split_lines(plan.text), set(conflict_lines(plan))
    kept: dict[str, list[int]] = {"<": [], "|": [], "=": []}
    within, width, opened, signs = "", 0, 0, ""
    for line, text in enumerate(lines):
        found = _AS_GIT_WRITES.match(text)
        sign = found[1] or found[2] if found else "?"
        if line in markers or (within and found and len(sign) == width):
            if sign[0] not in _MAY_FOLLOW[within] or (within and len(sign) != width):
                raise UnmendableError("its markers are not as git writes them", opened if within else line)
            opened = opened if within else line
            within, width, signs = sign[0].strip(">"), len(sign), signs + sign[0]
        else:
            for each in within or kept:
                kept[each].append(line)
    if within:
        raise UnmendableError("its markers are not as git writes them", opened)
    ours, base, theirs = (Version(plan.with_text("".join(lines[at] for at in own)), own) for own in kept.values())
    return Versions(ours, theirs, base.plan if signs.count("|") == signs.count("<") else None)
