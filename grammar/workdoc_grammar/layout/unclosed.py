"""Finds a fence or comment that was left open and now hides forks or slots."""

import re
from typing import NamedTuple

from workdoc_grammar.layout.headings import read_heading
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.blocks import Block
from workdoc_grammar.markdown.patterns import pattern

_HEADING = pattern(r" {0,3}#{1,6}[ \t]")


class Unclosed(NamedTuple):
    block: Block
    first_hidden: int
    """The line of the first fork or slot heading in it."""


def find_unclosed(section: Section) -> Unclosed | None:
    for block in section.blocks:
        if block.kind in ("fence", "comment") and not block.level:
            # A block that runs into the opening of another was closed by that one's end, not by its own.
            end = _next_opening(section, block) if block.closed else block.end
            for line in range(block.start + 1, end):
                if _HEADING.match(section.lines[line]):
                    heading = read_heading(section.lines, Block("heading", line, line + 1))
                    if heading.marker or heading.slot:
                        return Unclosed(block, line)
    return None


def _next_opening(section: Section, block: Block) -> int:
    opener = re.compile(r".*<!--" if block.kind == "comment" else rf" {{0,3}}{block.mark}[ \t]*\w")
    return next((line for line in range(block.start + 1, block.end) if opener.match(section.lines[line])), 0)
