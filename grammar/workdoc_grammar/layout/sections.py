"""Cuts a document into sections: a whole fork with the notes after it, or any other heading with its text.

Where a section starts depends only on its heading and on the section before it. That is what lets an edit
re-parse its own neighbourhood and no more.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from workdoc_grammar.layout.headings import SLOT_LABEL, Heading, read_heading
from workdoc_grammar.markdown.blocks import VERBATIM, Block, read_blocks
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern

_IGNORE = pattern(r"<!--\s*workdoc-ignore:([\w\s,-]{1,400}?)-->", re.I)


@dataclass(frozen=True, eq=False)
class Section:
    """Every position in it counts from its own first line."""

    lines: tuple[str, ...]
    headings: tuple[Heading, ...]
    """Its own first. The text before a file's first heading has none."""
    blocks: tuple[Block, ...]

    def line(self, line: int) -> str:
        """Nothing, past its end."""
        return self.lines[line] if line < len(self.lines) else ""

    def prose(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The numbered lines that are not code, comment, quote or front matter."""
        hidden = self._verbatim_lines
        for index in range(start, len(self.lines) if end is None else end):
            if index not in hidden:
                yield index, self.lines[index].rstrip("\r\n")

    @cached_property
    def _verbatim_lines(self) -> frozenset[int] | tuple[()]:
        blocks = [block for block in self.blocks if block.kind in VERBATIM]
        return frozenset(line for block in blocks for line in range(block.start, block.end)) or ()

    @cached_property
    def ignores(self) -> tuple[tuple[int, str], ...]:
        """The line and code of each `workdoc-ignore` comment."""
        code = {line for block in self.blocks if block.kind == "fence" for line in range(block.start, block.end)}
        return tuple(
            (index, name.casefold())
            for index, line in enumerate(self.lines)
            if "<!--" in line and index not in code
            for comment in _IGNORE.finditer(without_code(line))
            for name in comment[1].replace(",", " ").split()
        )


@dataclass
class _Draft:
    """The section being read."""

    start: int
    headings: list[Heading] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    in_slot: bool = False
    ruled_off: bool = False
    last_rule: int = 0
    last_label: int = -1
    searched: int = 0
    """The line up to which `last_label` has been looked for."""

    def takes(self, heading: Heading, lines: Sequence[str]) -> bool:
        """Whether `heading` is a part of this section, and not the start of the next."""
        if not self.headings:
            return False
        own = self.headings[0]
        if heading.slot == "input" and self.ruled_off and any(other.slot for other in reversed(self.headings)):
            # Below a finished fork and some notes, it is more likely the slot of a fork with a broken heading.
            return not any(line.strip() for line in lines[self.last_rule + 1 : heading.line])
        if heading.slot:
            return own.marker is not None or heading.level >= own.level
        if heading.names_part and not self.in_slot and heading.level >= own.level + bool(heading.marker):
            return True
        if self.ruled_off or heading.level <= own.level:
            return False
        if heading.marker:
            return not heading.asks and (self.in_slot or (own.marker is not None and own.asks))
        return self.in_slot or own.marker is not None or (own.number is not None and heading.number is None)

    def is_underlined_text(self, heading: Heading, lines: Sequence[str]) -> bool:
        """In a fork, text above dashes is text above the fork's rule, unless the fork is underlined too."""
        if not self.headings or self.ruled_off:
            return False
        own = self.headings[0]
        if not self.in_slot:
            since = max(self.headings[-1].end, self.blocks[-1].end if self.blocks[-1].kind != "item" else 0)
            unread = range(max(self.searched, self.headings[-1].end), heading.end)
            self.last_label = max((line for line in unread if SLOT_LABEL.match(lines[line])), default=self.last_label)
            self.searched, self.in_slot = heading.end, self.last_label >= since
        if (heading.slot and not self.in_slot) or (heading.marker and heading.asks and heading.level <= own.level):
            return False
        if own.is_setext:
            return self.in_slot and not (heading.slot or heading.marker)
        return self.in_slot or (own.marker is not None and own.asks)

    def finish(self, lines: Sequence[str], end: int) -> Section:
        by = self.start
        return Section(
            tuple(lines[by:end]),
            tuple(heading._replace(line=heading.line - by, end=heading.end - by) for heading in self.headings),
            tuple(
                block._replace(start=block.start - by, end=block.end - by)
                for block in self.blocks
                if block.kind not in ("heading", "setext")
            ),
        )


def read_sections(lines: Sequence[str], *, at_top: bool) -> list[Section]:
    sections: list[Section] = []
    draft = _Draft(0)
    for block in read_blocks(lines, at_top=at_top):
        if block.kind in ("heading", "setext"):
            heading = _read_heading_or_slot(lines, block, draft)
            if block.kind == "setext" and draft.is_underlined_text(heading, lines):
                if "---" not in lines[block.end - 1]:
                    continue
                block = Block("rule", block.end - 1, block.end)
            else:
                if not draft.takes(heading, lines):
                    if heading.line > draft.start:
                        sections.append(draft.finish(lines, heading.line))
                    draft = _Draft(heading.line)
                elif heading.slot:
                    draft.in_slot, draft.ruled_off = True, False
                draft.headings.append(heading)
        if block.kind == "rule":
            draft.in_slot, draft.ruled_off, draft.last_rule = False, True, block.start
        draft.blocks.append(block)
    return [*sections, draft.finish(lines, len(lines))]


def _read_heading_or_slot(lines: Sequence[str], block: Block, draft: _Draft) -> Heading:
    """An underlined slot name is a slot even with no blank line above it."""
    if block.end - block.start > 2:
        last_line = read_heading(lines, block._replace(start=block.end - 2))
        if last_line.slot and draft.takes(last_line, lines):
            return last_line
    return read_heading(lines, block)


def blocks_between(section: Section, start: int, end: int) -> Sequence[Block]:
    """The blocks that begin in lines `start` up to `end`."""
    first, last = (bisect_left(section.blocks, line, key=lambda block: block.start) for line in (start, end))
    return section.blocks[first:last]
