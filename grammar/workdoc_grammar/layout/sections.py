"""Cuts a document into sections: a whole fork with the notes after it, or any other heading with its text.

Where a section starts depends only on its heading and on the section before it, so an edit re-parses only the sections
next to it.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workdoc_grammar.layout.comment_marks import CommentMark, find_comments, without_marks
from workdoc_grammar.layout.headings import SLOT_LABEL, Heading, read_heading
from workdoc_grammar.markdown.blocks import VERBATIM, Block, read_blocks
from workdoc_grammar.markdown.inline import without_code
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import cached_property
from workdoc_grammar.markdown.text import content_end, joined

IGNORE = pattern(r"<!--\s*workdoc-ignore:([\w\s,-]{1,400}?)-->", re.I)


@dataclass(frozen=True, eq=False)
class Section:
    """The lines, headings and blocks of one section. Positions count from its first line."""

    lines: tuple[str, ...]
    headings: tuple[Heading, ...]
    """Its own heading comes first. The text before a file's first heading has none."""
    blocks: tuple[Block, ...]

    def line(self, line: int) -> str:
        """A line with inline comments blanked, or "" past the section's end."""
        return self.shown[line] if line < len(self.lines) else ""

    def prose(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The numbered lines that are not code, comment, quote or front matter."""
        hidden, shown = self._verbatim_lines, self.shown
        for index in range(start, len(self.lines) if end is None else end):
            if index not in hidden:
                yield index, shown[index].rstrip("\r\n")

    @property
    def front_matter_end(self) -> int:
        """The first line below its front matter, or 0 if it has none."""
        return self.blocks[0].end if self.blocks and self.blocks[0].kind == "front_matter" else 0

    @cached_property
    def last_written(self) -> int:
        """Its last line that is not blank."""
        return content_end(self.lines, 1, len(self.lines)) - 1

    @cached_property
    def comments(self) -> tuple[CommentMark, ...]:
        """The person's comments. An inline one in an Input is a part of the answer."""
        marks = find_comments(self.lines, self.blocks)
        return tuple(mark for mark in marks if not (mark.is_inline and self._is_in_input(mark.span.line)))

    def _is_in_input(self, line: int) -> bool:
        above = [heading for heading in self.headings if heading.slot and heading.line <= line]
        if not above or above[-1].slot != "input":
            return False
        return not any(block.kind == "rule" for block in blocks_between(self, above[-1].line, line))

    @cached_property
    def comment_lines(self) -> frozenset[int] | tuple[()]:
        """The lines that hold nothing but a comment."""
        lines: set[int] = set()
        for span, is_inline in self.comments:
            covered = range(span.line, span.end_line + is_inline)
            lines.update(line for line in covered if not is_inline or not self.shown[line].strip())
        return frozenset(lines) or ()

    @cached_property
    def shown(self) -> Sequence[str]:
        """Its lines, with inline comments blanked."""
        return without_marks(self.lines, self.comments) if self.comments else self.lines

    def own_text(self, start: int, end: int) -> str:
        """Lines `start` up to `end`, as they would be with no comments."""
        if not self.comments:
            return joined(self.lines[start:end])
        kept: list[str] = []
        for line in range(start, end):
            is_spare = (
                line - 1 in self.comment_lines and not self.lines[line].strip() and not (kept and kept[-1].strip())
            )
            if line not in self.comment_lines and not is_spare:
                kept.append(self.shown[line] if self.shown[line] == self.lines[line] else self.shown[line].rstrip())
        return joined(kept)

    @cached_property
    def _verbatim_lines(self) -> frozenset[int] | tuple[()]:
        blocks = [block for block in self.blocks if block.kind in VERBATIM]
        lines = frozenset(line for block in blocks for line in range(block.start, block.end))
        return lines.union(self.comment_lines) or ()

    @cached_property
    def ignores(self) -> tuple[tuple[int, str], ...]:
        """The line and code of each `workdoc-ignore` comment."""
        code = {line for block in self.blocks if block.kind == "fence" for line in range(block.start, block.end)}
        return tuple(
            (index, name.casefold())
            for index, line in enumerate(self.lines)
            if "<!--" in line and index not in code
            for comment in IGNORE.finditer(without_code(line))
            for name in comment[1].replace(",", " ").split()
        )


@dataclass
class _OpenSection:
    """The section that is being read, which later headings and blocks may still join."""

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
        """Whether a setext heading is just text above a fork's rule. Not so if the fork's heading is setext too."""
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
                block.moved(-by) if by else block for block in self.blocks if block.kind not in ("heading", "setext")
            ),
        )


def read_sections(lines: Sequence[str], *, at_top: bool) -> list[Section]:
    sections: list[Section] = []
    current = _OpenSection(0)
    for block in read_blocks(lines, at_top=at_top):
        if block.kind in ("heading", "setext"):
            heading = _read_heading_or_slot(lines, block, current)
            if block.kind == "setext" and current.is_underlined_text(heading, lines):
                if "---" not in lines[block.end - 1]:
                    continue
                block = Block("rule", block.end - 1, block.end)
            else:
                if not current.takes(heading, lines):
                    if heading.line > current.start:
                        sections.append(current.finish(lines, heading.line))
                    current = _OpenSection(heading.line)
                elif heading.slot:
                    current.in_slot, current.ruled_off = True, False
                current.headings.append(heading)
        if block.kind == "rule":
            current.in_slot, current.ruled_off, current.last_rule = False, True, block.start
        current.blocks.append(block)
    return [*sections, current.finish(lines, len(lines))]


def _read_heading_or_slot(lines: Sequence[str], block: Block, current: _OpenSection) -> Heading:
    """An underlined slot name is a slot even with no blank line above it."""
    if block.end - block.start > 2:
        last_line = read_heading(lines, block._replace(start=block.end - 2))
        if last_line.slot and current.takes(last_line, lines):
            return last_line
    return read_heading(lines, block)


def blocks_between(section: Section, start: int, end: int) -> Sequence[Block]:
    """The blocks that begin in lines `start` up to `end`."""
    first, last = (bisect_left(section.blocks, line, key=lambda block: block.start) for line in (start, end))
    return section.blocks[first:last]
