"""A section's lines, read one by one, because a plan pasted from a terminal is not sound Markdown."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from workdoc_grammar.blocks import VERBATIM, Block
from workdoc_grammar.fork import Fork
from workdoc_grammar.headings import Heading
from workdoc_grammar.inline import without_code, without_comments
from workdoc_grammar.patterns import pattern
from workdoc_grammar.sections import Section
from workdoc_grammar.text import BOM, bare, one_line
from workdoc_grammar.work.labels import STATE_KEYS, key_named

FRAME = "".join(map(chr, range(0x2500, 0x2580)))
_GATE = r"approval[\s_-]gates?[*_`]{0,3}"
GATE = pattern(
    rf"[\W_]{{0,200}}?(?:[0-9]{{1,9}}[.)]\W{{1,9}})?{_GATE}"
    r"(?:\s*[:—–|(]|\s+-\s|\s+(?=before|after)|(?=[\W_]*$))[*_]{0,3}",
    re.I,
)
"""Matches a line that starts with a gate, however it is decorated, up to what the gate says."""
ENTRY = pattern(r"\*\*[^*]{1,40}(?::\*\*|\*\*:)|[A-Za-z_ ]{1,24}:(?:\s|$)")
DETAIL = pattern(r"[*_]{0,3}(verify|verification|evidence|run|expected)[*_]{0,3}:[*_]{0,3}\s*(.*)", re.I)

_GATE_IN_SENTENCE = pattern(
    rf"(?<!\bno )(?<!&#8203;){_GATE}(?: ?[:—–|]| - | (?=(?:before|after) step))[*_]{{0,3}}", re.I
)
_VERDICT = pattern(r"[\W_]{0,9}(?:Approved|APPROVED|Rejected|REJECTED|Changes [Rr]eq|CHANGES REQ)")
_ITEM = pattern(r"(?:[-*+•]|(?P<number>[0-9]{1,9})\\?[.)])(?:[ \t\xa0]+|$)|(?=\[[ xX/-]\] |\**Step [0-9]+\**[:.])")
_BOX = pattern(r"\[(?P<mark>[^\[\]]?)\]\*?(?:[ \t\xa0]+|$)")
_LABEL = pattern(r"(?P<name>[^:—–]{2,70}?)(?:(?::|(?<=(?i:plan)) [—–-] )(?:[*_]{1,3}(?=\s|$))?\s*(?P<value>.*))?$")
_YAML_FENCE = pattern(r"\s*[`~]+\s*ya?ml\b", re.I)
_YAML_KEY = pattern(r"( *)(\w[\w -]*):")
_TABLE_RULE = pattern(r"[\s|:-]+$")


class Row(NamedTuple):
    kind: Literal["heading", "item", "text", "table", "rule", "verbatim"]
    line: int
    end: int
    """The line after its own text, with the lines that continue it."""
    level: int
    """A heading's level, or else the column at which the row starts."""
    text: str
    """Its first line, after any bullet, number and box."""
    more: str = ""
    column: int = 0
    """Where its box is, or would go."""
    box: str | None = None
    number: str | None = None
    key: str | None = None
    """What it is the label of."""
    value: str = ""
    """What follows a label on its line, or the code in a verbatim row."""
    is_framed: bool = False
    follows_blank: bool = False
    is_yaml: bool = False

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.more}" if self.more else self.text

    @property
    def is_ticked(self) -> bool:
        return self.box in ("x", "X")

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in re.split(r"(?<!\\)\|", self.text.strip("|"))]

    def moved(self, by: int) -> "Row":
        return Row(self[0], self[1] + by, self[2] + by, *self[3:])


def read_rows(section: Section, fork: Fork | None) -> tuple[Row, ...]:
    """Of a fork, only the notes below it count, and any gate in it, which must never go unseen."""
    rows = _rows(section, fork.notes_start if fork else 0)
    seen = {row.line for row in rows if row.key == "gate" or (row.kind == "table" and row.value)}
    unseen = [row for row in _gate_lines(section) if row.line not in seen]
    return tuple(sorted([*rows, *unseen], key=lambda row: row.line) if unseen else rows)


def _gate_lines(section: Section) -> Iterator[Row]:
    """Only a fence or a comment hides a gate. A quote, an indent, front matter or a fork does not."""
    hiding = (block for block in section.blocks if block.kind in ("fence", "comment"))
    hidden = {line for block in hiding for line in range(block.start, block.end)}
    for line, text in enumerate(section.lines):
        if "gate" in text.lower() and line not in hidden and (gate := GATE.match(text := text.rstrip())):
            yield Row("text", line, line + 1, 0, text, key="gate", value=text[gate.end() :].strip(f" {FRAME}"))


def _rows(section: Section, first: int) -> list[Row]:
    # Several lines above dashes are a pasted paragraph and its rule, whatever Markdown makes of them.
    headings = {heading.line: heading for heading in section.headings if heading.end - heading.line < 3}
    rules = {block.start for block in section.blocks if block.kind == "rule"}
    rules |= {heading.end - 1 for heading in section.headings if heading.line not in headings}
    verbatim = {block.start: block for block in section.blocks if _is_attached(block)}
    rows: list[Row] = []
    continuation: list[str] = []

    def close() -> None:
        if continuation:
            rows[-1] = rows[-1]._replace(more=" ".join(continuation), end=rows[-1].end + len(continuation))
            continuation.clear()

    for line, text, is_yaml in _readable_lines(section, first):
        end = rows[-1].end + len(continuation) if rows else first
        if line < end or not text.strip(f" \t│┃║{BOM}"):
            continue
        if line in verbatim and not is_yaml:
            block = verbatim[line]
            code = "".join(section.lines[line + 1 : block.end - 1]) if block.kind == "fence" else ""
            row = Row("verbatim", line, block.end, len(text) - len(text.lstrip()), "", value=one_line(code))
        elif line in headings:
            row = _heading_row(headings[line], text)
        else:
            row = Row("rule", line, line + 1, 0, "") if line in rules else _row(line, text)
        continues = line == end and rows and rows[-1].kind in ("item", "text") and (rows[-1].value or not rows[-1].key)
        if continues and _is_continuation(row, rows[-1]):
            continuation.append(row.text)
        elif row.kind == "table" and _TABLE_RULE.match(row.text) and rows and rows[-1].kind == "table":
            rows[-1] = rows[-1]._replace(key="columns", end=line + 1)
        else:
            close()
            rows.append(row._replace(follows_blank=line > end, is_yaml=is_yaml))
    close()
    return rows


def _is_attached(block: Block) -> bool:
    """Whether it may be a part of the step above it, which must not be cut off from it."""
    return block.kind in ("fence", "comment", "quote") and block.closed


def _is_continuation(row: Row, above: Row) -> bool:
    if row.kind != "text" or row.key or DETAIL.match(row.text) or row.text.startswith((":::", "[Answer]")):
        return False
    starts_entry = ENTRY.match(row.text) or _VERDICT.match(row.text)
    return not starts_entry and not above.text.startswith(":::") and (not above.key or row.level > above.level)


def _readable_lines(section: Section, first: int) -> Iterator[tuple[int, str, bool]]:
    """Prose, the YAML of a work state, and the first line of any other fence, comment or quote."""
    others: list[tuple[int, str, bool]] = []
    for block in section.blocks:
        if block.start >= first and block.kind in VERBATIM:
            opener = bare(section.lines[block.start])
            is_yaml = block.kind == "front_matter" or (block.kind == "fence" and _YAML_FENCE.match(opener))
            state = list(_state_lines(section, block)) if is_yaml else []
            others += state or [(block.start, opener, False)] * _is_attached(block)
    prose = ((line, text, False) for line, text in section.prose(first))
    return iter(sorted([*others, *prose])) if others else prose


def _state_lines(section: Section, block: Block) -> Iterator[tuple[int, str, bool]]:
    indent = None  # of the work state's key that we are under
    for line in range(block.start + 1, block.end - block.closed):
        text = bare(section.lines[line])
        if (key := _YAML_KEY.match(text)) and (indent is None or len(key[1]) <= indent):
            indent = len(key[1]) if key_named(key[2]) in (*STATE_KEYS, "gate") else None
        if indent is not None and not text.lstrip().startswith("#"):
            yield line, text, True


def _heading_row(heading: Heading, source: str) -> Row:
    text = source[heading.column :].rstrip(" #\t")
    box = _BOX.match(text)
    name, _, value = heading.text.partition(":")
    key = key_named(name)
    if gate := GATE.match(heading.text):
        key, value = "gate", heading.text[gate.end() :]
    elif value and key not in ("goal", "cost"):
        key, value = key_named(heading.text), ""
    mark = (box["mark"] or " ") if box else None
    text = text[box.end() :] if box else text
    return Row(
        "heading", heading.line, heading.end, heading.level, text, "", heading.column, mark, None, key, value.strip()
    )


def _row(line: int, source: str) -> Row:
    text = source.lstrip(f" \t\xa0{BOM}{FRAME}")
    column = len(source) - len(text)
    level = len(source[:column].lstrip(BOM).expandtabs(4))
    is_framed = bool(source[:column].strip(f" \t\xa0{BOM}"))
    text = (without_comments(text) if "<!--" in text else text).rstrip(f" \t{FRAME}")
    if not text:
        return Row("rule", line, line + 1, 0, "")
    if text.startswith("|"):
        gate = _GATE_IN_SENTENCE.search(without_code(text))
        return Row("table", line, line + 1, level, text, column=column, value=text[gate.end() :] if gate else "")
    item = _ITEM.match(text)
    box = _BOX.match(text, item.end()) if item else None
    if item:
        column += item.end()
        text = text[(box or item).end() :]
    key, value = _label(text, is_framed=is_framed, is_item=bool(item))
    mark = (box["mark"] or " ") if box else None
    number = item["number"] if item else None
    return Row("item" if item else "text", line, line + 1, level, text, "", column, mark, number, key, value, is_framed)


def _label(text: str, *, is_framed: bool, is_item: bool) -> tuple[str | None, str]:
    if "gate" in text.lower():
        if gate := GATE.match(text):
            return "gate", text[gate.end() :].strip()
        if gate := _GATE_IN_SENTENCE.search(without_code(text)):
            return None if is_item else "gate", text[gate.end() :].strip()
    label = None if is_item else _LABEL.match(text[:400])
    key = key_named(label["name"]) if label else None
    if not label or not key:
        return None, ""
    if label["value"] is None:
        stands_out = is_framed or text.isupper() or text.startswith(("**", "__"))
        return key if stands_out else None, ""
    value = text[label.start("value") :]
    is_title = label["name"].strip("*_ ") == "PLAN" or is_framed or text[label.end("name")] != ":"
    return None if key == "steps" and value and not is_title else key, value
