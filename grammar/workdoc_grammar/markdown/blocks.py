"""Parses Markdown's block structure, with mistune subclassed to record line numbers."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple, Self

from mistune import BlockParser, BlockState
from mistune.helpers import BLOCK_TAGS, PRE_TAGS

from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import BOM, bare

BlockKind = Literal["heading", "setext", "rule", "item", "fence", "indented", "comment", "quote", "front_matter"]

# What lies in these is shown or hidden as it is, and is never part of a plan's structure.
VERBATIM = frozenset({"fence", "indented", "comment", "quote", "front_matter"})

MAX_LIST_DEPTH = 10


class Block(NamedTuple):
    """A Markdown block on lines `start` up to `end`. Prose is whatever no block covers, and the text of items."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's level; for the others, how many lists they are inside."""
    mark: str = ""
    """What closes a fence or comment."""
    closed: bool = True

    def moved(self, by: int) -> "Block":
        return Block(self.kind, self.start + by, self.end + by, *self[3:])


class _LineState(BlockState):
    """mistune's parser state, extended to record blocks with their line numbers.

    mistune parses each list item as a text of its own, whose lines match the source's one to one.
    """

    def __init__(self, parent: Self | None = None) -> None:
        super().__init__(parent)
        self.blocks: list[Block] = parent.blocks if parent else []
        self.level: int = parent.level + 1 if parent else 0
        self.busy = False
        self.item_offset = 0
        self.last_item: int | None = None
        self._line = 0
        self._offset = 0

    def line_at(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self.src.count("\n", self._offset, offset)
        else:
            self._line -= self.src.count("\n", offset, self._offset)
        self._offset = offset
        return self._line

    def line_after(self, offset: int) -> int:
        return self.line_at(min(offset, self.cursor_max) - 1) + 1

    def add_paragraph(self, text: str) -> None:
        """Counts a paragraph's lines. mistune would copy all its text again for each one."""
        if not self._in_paragraph():
            self.tokens.append({"type": "paragraph", "lines": 0})
        self.tokens[-1]["lines"] += text.count("\n")

    def append_paragraph(self) -> int | None:
        if not self._in_paragraph():
            return None
        end = self.find_line_end()
        self.add_paragraph(self.get_text(end))
        return end

    def _in_paragraph(self) -> bool:
        return bool(self.tokens) and self.tokens[-1]["type"] == "paragraph"

    def child_state(self, src: str, lazy_line_starts: set[int] | None = None) -> BlockState:
        start = self.line_at(self.item_offset)
        if self.last_item is not None:
            self.blocks[self.last_item] = self.blocks[self.last_item]._replace(end=start)
        self.last_item = len(self.blocks)
        self.blocks.append(Block("item", start, self.line_after(self.cursor), self.level))
        child = type(self)(self)
        child.process(src)
        marker_stands_alone = len(self.get_line(self.item_offset).split(None, 1)) == 1
        child._line = start + marker_stands_alone
        # By now mistune has also consumed the next item's first line, if there is one.
        self.item_offset = self.src.rfind("\n", 0, min(self.cursor, self.cursor_max) - 1) + 1
        return child


_WORDS = r"(?:\*\*|\[.\] |`(?!``))?[^\W\d_]|\[.\] "
_PLAIN_LINE = pattern(rf"(?:{_WORDS}).*\n?")
_WHOLE_ITEM = pattern(
    rf"[-*+] (?:{_WORDS}).*\n(?: {{0,3}}[^\W\d_].*\n)*+(?P<nested>(?:\n*+  .*\n)*+)\n*+"
    rf"(?=[-*+] (?:{_WORDS})|#{{1,6}} |\Z|(?<=\n\n)(?:{_WORDS}))"
)
"""A list item whose end is plain to see. Unless something is nested in it, it holds only words."""
_FENCE_LINE = pattern(r"^ {0,3}(?P<mark>`{3,}+|~{3,}+)[ \t]*+(?P<info>\w[^`\n]*)?(?:\n|\Z)", re.M)
_RAW_OPENER = rf"<!--|<(?i:{'|'.join(PRE_TAGS)})(?=[\s>])"
_TAG_LINE = rf"</?(?i:{'|'.join(BLOCK_TAGS)})(?=[\s>/])"


class _Parser(BlockParser):
    """mistune's block parser, which departs from CommonMark where that would hide a person's text.

    A quote ends where its `>` marks end, a tag such as `<details>` covers its own line only, and link definitions are
    prose, since `[Answer]: C` is one. A fork's heading may lack the space after its `###`.
    """

    SPECIFICATION: ClassVar[dict[str, str]] = {
        **BlockParser.SPECIFICATION,
        "atx_heading": r"^ {0,3}(?P<atx_1>#{1,6})(?:(?:[ \t\xa0❗⚠✅]|(?<=##)[^\W\d_a-z]).*)?$",
        "setex_heading": r"^ {0,3}(?P<setext_1>=++|-++)[ \t]*+$",
        "thematic_break": r"^ {0,3}(?:(?:-[ \t]*+){3,}+|(?:_[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+)$",
        "indent_code": r"^(?: {4}| {0,3}\t).+\n?",
        "block_quote": r"^ {0,3}>.*(?:\n {0,3}>.*)*+",
        "block_html": rf"^ {{0,3}}(?:(?P<raw_opener>{_RAW_OPENER})|{_TAG_LINE})",
    }

    def __init__(self) -> None:
        rules = [rule for rule in self.DEFAULT_RULES if rule not in ("ref_link", "raw_html")] + ["block_html"]
        super().__init__(list_rules=rules, max_nested_level=MAX_LIST_DEPTH)
        self.rules = rules

    def parse(self, state: BlockState, rules: list[str] | None = None) -> None:
        # Most list items are one line of words, which can hold no block.
        if not (state.parent and _PLAIN_LINE.fullmatch(state.src)):
            super().parse(state, rules)

    def parse_method(self, m: re.Match[str], state: BlockState) -> int | None:
        assert isinstance(state, _LineState)
        if state.busy:
            # A list asks us to parse the block that ends it. Stopping there keeps the stack flat.
            return state.cursor
        state.busy = True
        end = super().parse_method(m, state)
        state.busy = False
        return end

    def parse_atx_heading(self, m: re.Match[str], state: BlockState) -> int:
        return _record(state, "heading", m.start(), m.end() + 1, level=len(m["atx_1"]))

    def parse_setex_heading(self, m: re.Match[str], state: BlockState) -> int | None:
        assert isinstance(state, _LineState)
        paragraph = state.last_token()
        if not paragraph or paragraph["type"] != "paragraph":
            other = self.compile_sc(["thematic_break", "list"]).match(state.src, state.cursor)
            return super().parse_method(other, state) if other else None
        paragraph["type"] = "heading"
        if not state.level:
            line = state.line_at(m.start())
            level = 1 if m["setext_1"][0] == "=" else 2
            state.blocks.append(Block("setext", line - paragraph["lines"], line + 1, level))
        return m.end() + 1

    def parse_thematic_break(self, m: re.Match[str], state: BlockState) -> int:
        return _record(state, "rule", m.start(), m.end() + 1)

    def parse_block_quote(self, m: re.Match[str], state: BlockState) -> int:
        return _record(state, "quote", m.start(), m.end() + 1)

    def parse_fenced_code(self, m: re.Match[str], state: BlockState) -> int | None:
        mark, info = m["fenced_2"], m["fenced_3"] or ""
        if mark[0] == "`" and "`" in info:
            return None
        end = _fence_end(state.src, m.end() + 1, mark, nests=holds_markdown(info))
        return _record(state, "fence", m.start(), end or state.cursor_max, mark=mark, closed=end is not None)

    def _parse_indent_code_fast(self, state: BlockState) -> int | None:
        if state.src[state.cursor] not in " \t":
            return None
        start, tokens = state.cursor, len(state.tokens)
        end = super()._parse_indent_code_fast(state)
        if end is not None and len(state.tokens) > tokens:
            _record(state, "indented", start, end)
        return end

    def parse_block_html(self, m: re.Match[str], state: BlockState) -> int:
        opener = m["raw_opener"]
        if not opener:
            state.append_token({"type": "block_html"})
            return state.find_line_end()
        closer = "-->" if opener == "<!--" else f"</{opener[1:]}>"
        found = state.src.find(closer, m.end() - 2)
        end = state.cursor_max if found < 0 else state.find_line_end_at(found)
        return _record(state, "comment", m.start(), end, mark=closer, closed=found >= 0)

    def parse_list(self, m: re.Match[str], state: BlockState) -> int:
        assert isinstance(state, _LineState)
        # mistune is slow on list items and a keystroke changes only one, so simple items are matched and cached here.
        end, line = m.start(), state.line_at(m.start())
        while (item := _WHOLE_ITEM.match(state.src, end)) and not (item["nested"] and state.level):
            end, start, line = item.end(), line, line + item[0].count("\n")
            state.blocks.append(Block("item", start, line, state.level))
            if item["nested"]:
                state.blocks += [block.moved(start) for block in _blocks_inside(item[0])]
        if end > m.start():
            state.append_token({"type": "item"})
            return end
        return self.parse_any_list(m, state)

    def parse_any_list(self, m: re.Match[str], state: _LineState) -> int:
        state.item_offset, state.last_item = m.start(), None
        return super().parse_list(m, state)


@lru_cache(maxsize=4096)
def _blocks_inside(item: str) -> list[Block]:
    state = _LineState()
    state.process(item)
    opener = _PARSER.compile_sc(["list"]).match(item)
    assert opener
    _PARSER.parse_any_list(opener, state)
    return state.blocks[1:]


def _record(
    state: BlockState, kind: BlockKind, start: int, end: int, *, level: int = 0, mark: str = "", closed: bool = True
) -> int:
    assert isinstance(state, _LineState)
    state.append_token({"type": kind})
    if kind in VERBATIM or not state.level:
        state.blocks.append(
            Block(kind, state.line_at(start), state.line_after(end), level or state.level, mark, closed)
        )
    return end


def holds_markdown(info: str) -> bool:
    """Whether a fence in that language may quote Markdown, fences included."""
    return info.strip().casefold() in ("", "markdown", "md", "mdx", "text", "txt")


def _fence_end(source: str, start: int, mark: str, *, nests: bool) -> int | None:
    """Where it `nests`, a fence that names a language opens an inner block, as its author meant."""
    depth = 1
    for fence in _FENCE_LINE.finditer(source, start):
        if not fence["mark"].startswith(mark):
            continue
        if fence["info"]:
            depth += nests
        elif (depth := depth - 1) == 0:
            return fence.end()
    return None


_PARSER = _Parser()
_FRONT_MATTER_KEY = pattern(r"""\s*(?:["']?[\w .-]+["']?:(?:\s|$)|---|# )""")
_LOWER_CASE_KEY = pattern(r"[a-z][\w-]*:(?:\s|$)")


def opens_front_matter(lines: Sequence[str]) -> bool:
    """A first line of dashes may also be a rule; a key below it tells them apart."""
    if len(lines) < 2 or lines[0].lstrip(BOM).rstrip() != "---":
        return False
    if lines[1].strip():
        return bool(_FRONT_MATTER_KEY.match(lines[1]))
    return len(lines) > 2 and bool(_LOWER_CASE_KEY.match(lines[2]))


def front_matter_end(lines: Sequence[str]) -> int:
    """The first line after the front matter, or 0 if there is none."""
    if not opens_front_matter(lines):
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].rstrip() in ("---", "...")), 0)


def read_blocks(lines: Sequence[str], *, at_top: bool = False) -> list[Block]:
    """The blocks of `lines` in order. Only the top of a file can hold a BOM or front matter."""
    state = _LineState()
    first = front_matter_end(lines) if at_top else 0
    if first:
        state.blocks.append(Block("front_matter", 0, first))
    source = "\n" * first + "".join([bare(line) + "\n" for line in lines[first:]])
    state.process(source.removeprefix(BOM) if at_top else source)
    _PARSER.parse(state)
    return state.blocks
