"""Finds a code fence or HTML comment that was left open and hides part of the plan."""

import re
from typing import NamedTuple

from workdoc_grammar.layout.headings import read_heading
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.blocks import Block, holds_markdown
from workdoc_grammar.markdown.patterns import pattern

_HEADING = pattern(r" {0,3}#{1,6}[ \t]")
_BINDS = (
    r"^[\W_]{0,9}(?:approval gate|approved by|rejected\b|changes requested|comment\W*:|answer\]|unchanged\W*:)"
    r"|^\s*(?:[-*+]|\d+[.)])\s+\[[ xX/-]\]\s|NEEDS CLARIFICATION|^:::question"
)
_BINDING = pattern(_BINDS, re.I)
# A block that nothing closes is a mistake for certain, so there any section or numbered step counts.
_STRUCTURE = pattern(rf"{_BINDS}|^##+ |^\d+[.)] |^[-*+] .*\?\s*$", re.I)


class Unclosed(NamedTuple):
    """A fence or comment that was left open, and the first line of the plan that it hides."""

    block: Block
    first_hidden: int
    """The line of the first fork or slot in it, or else of the first step, gate, question or section."""


def find_unclosed(section: Section) -> Unclosed | None:
    for block in section.blocks:
        if block.kind in ("fence", "comment") and not block.level:
            # A block that runs into the opening of another was closed by that one's end, not by its own.
            end = _runs_on_until(section, block) if block.closed else block.end
            if line := first_hidden(section, block, end):
                return Unclosed(block, line)
    return None


def first_hidden(section: Section, block: Block, end: int) -> int:
    """The line of the first part of a plan in `block`, above `end`; or 0."""
    for line in range(block.start + 1, end):
        if _HEADING.match(section.lines[line]):
            heading = read_heading(section.lines, Block("heading", line, line + 1))
            if heading.marker or heading.slot:
                return line
    hides = _STRUCTURE if not block.closed else _BINDING
    return next((line for line in range(block.start + 1, end) if hides.search(section.lines[line])), 0)


def _runs_on_until(section: Section, block: Block) -> int:
    return 0 if quotes_markdown(section, block) else next_opening(section, block)


def quotes_markdown(section: Section, block: Block) -> bool:
    return block.kind == "fence" and holds_markdown(section.lines[block.start].lstrip(" `~"))


def next_opening(section: Section, block: Block) -> int:
    opener = re.compile(r".*<!--" if block.kind == "comment" else rf" {{0,3}}{block.mark}[ \t]*\w")
    return next((line for line in range(block.start + 1, block.end) if opener.match(section.lines[line])), 0)
