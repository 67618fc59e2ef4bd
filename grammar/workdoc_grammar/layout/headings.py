"""Parses a heading into its marker, number and title, or the slot of a fork that it names."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import Literal, NamedTuple

from workdoc_grammar.layout.comment_marks import without_inline_comments
from workdoc_grammar.markdown.blocks import Block
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.normal import Loose, Match, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import BOM, bare


class Marker(Enum):
    """The emoji in a fork's heading that shows its state."""

    OPEN = "❗"
    WORKING = "⚠️"
    SETTLED = "✅"


SHORTCODES = {Marker.OPEN: ":exclamation:", Marker.WORKING: ":warning:", Marker.SETTLED: ":white_check_mark:"}
_MARKERS = {
    **{marker.value[0]: marker for marker in Marker},
    **{code: marker for marker, code in SHORTCODES.items()},
    ":heavy_exclamation_mark:": Marker.OPEN,
}
# Names that are looked up match in ASCII only. Otherwise `ı` and `İ` would pass for `i`, and then not be found.
_MARKER = pattern(rf"({'|'.join(_MARKERS)})[\ufe0e\ufe0f]?", re.I | re.A)
_ORNAMENTS = pattern(r"(?::[a-z_]{3,40}:|[^\w#`]|_)*+", re.I)
_NUMBER = Loose(
    r"(?:(?:fork|question) ?#?|[qf#])(?P<named>[0-9]{1,6})(?![^\W_]|\.\d)[.):]?"
    r"|(?P<bare>[0-9]{1,6})(?:[.):](?!\d)|(?=[*_]{1,3}[.):]| [—–-] | [❗⚠✅]))",
    re.I,
)
_HEADING_TAIL = pattern(r"(?:[\W_]|<!--.*?-->|\{#[\w-]+\}|\^[\w-]+)*+$")

SlotKind = Literal["input", "reply", "resolution"]
_SLOT_KINDS: dict[str, SlotKind] = {"input": "input", "answer": "input", "reply": "reply", "resolution": "resolution"}
_SLOT_NAME = Loose(
    r"[\W_]{0,8}(?:your )?((?a:input|answer|reply|resolution))[*_ ]*+(?::[*_]*+\s*(.*)|<!--.*-->|\([^()]*\))?$", re.I
)
SLOT_LABEL = Loose(r" {0,3}(\*\*|__)(?ai:(input|answer|reply|resolution))(?::\1|\1:|\1(?=\s*$))[ \t]*")
_PART_NAME = pattern(r"(?:options?|choices|recommendation|recommended)\b|\(?[a-z][.):](?:\s|$)", re.I)


class Heading(NamedTuple):
    """A parsed heading. Columns are on its first line."""

    line: int
    end: int
    level: int
    column: int
    text: str
    """All that it says, without markup."""
    title: str
    """`text` without the marker and number."""
    marker: Marker | None = None
    marker_columns: tuple[int, int] = (0, 0)
    number: int | None = None
    number_columns: tuple[int, int] = (0, 0)
    slot: SlotKind | None = None
    slot_text: str = ""
    """What was typed on a slot's own line, as in `#### Input: B`."""

    @property
    def is_setext(self) -> bool:
        return self.end > self.line + 1

    @property
    def names_part(self) -> bool:
        """Whether it heads the options, one option, or the recommendation."""
        return self.number is None and bool(_PART_NAME.match(self.title))

    @property
    def asks(self) -> bool:
        return self.number is not None or normal(self.title).endswith("?")


def slot_kind(name: str) -> SlotKind:
    return _SLOT_KINDS[normal(name).casefold()]


def read_heading(lines: Sequence[str], block: Block) -> Heading:
    first_line = without_inline_comments(bare(lines[block.start]))
    source = first_line.removeprefix(BOM).lstrip(" ")
    if block.kind == "heading":
        source = source.lstrip("#").lstrip()
    column = len(first_line) - len(source)
    source = source.rstrip()
    if block.kind == "heading" and (opened := source.rstrip("#"))[-1:] in ("", " ", "\t"):
        source = opened.rstrip()
    continued = "".join(" " + line.strip() for line in lines[block.start + 1 : block.end - 1])
    text = plain(source + continued)
    heading = Heading(block.start, block.end, block.level, column, text, text)

    marker, number = _find_marker_and_number(source)
    if not marker and not number and (slot := _SLOT_NAME.match(source + continued)):
        return heading._replace(slot=slot_kind(slot[1]), slot_text=slot[2] or "")
    cuts = []
    if marker:
        cuts.append(marker.span())
        heading = heading._replace(
            marker=_MARKERS[marker[1].casefold()], marker_columns=(column + marker.start(), column + marker.end())
        )
    if number:
        cuts.append(number.span())
        digits = "named" if number["named"] else "bare"
        heading = heading._replace(
            number=int(number[digits]), number_columns=(column + number.start(digits), column + number.end(digits))
        )
    for start, end in sorted(cuts, reverse=True):
        # A stand-in keeps emphasis around the cut well formed.
        source = f"{source[:start]}\ue000{source[end:]}"
    if cuts:
        title = re.sub(r"[(\[]?\ue000[)\].:]?", "", plain(source + continued))
        heading = heading._replace(title=" ".join(title.split()).lstrip("—–-:·| "))
    return heading


def _find_marker_and_number(source: str) -> tuple[re.Match[str] | None, Match | None]:
    """A marker counts before the title or after it. Inside the title it is only an emoji."""
    title_start = _skip_ornaments(source, 0)
    number = _NUMBER.match(source, title_start)
    if number:
        title_start = _skip_ornaments(source, number.end())
    marker = _MARKER.search(source, 0, title_start)
    if not marker:
        last = max(_MARKER.finditer(source, max(title_start, len(source) - 200)), key=re.Match.start, default=None)
        marker = last if last and _HEADING_TAIL.match(source, last.end()) else None
    return marker, number


def _skip_ornaments(source: str, start: int) -> int:
    ornaments = _ORNAMENTS.match(source, start)
    return ornaments.end() if ornaments else start


def without_markers(text: str) -> str:
    return _MARKER.sub("", text)
