"""A section's lines, read one by one, because a plan pasted from a terminal is not sound Markdown."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from workdoc_grammar.fork import Fork
from workdoc_grammar.headings import Heading
from workdoc_grammar.inline import without_code, without_comments
from workdoc_grammar.sections import Section
from workdoc_grammar.text import BOM, bare
from workdoc_grammar.work.labels import STATE_KEYS, key_named

FRAME = "".join(map(chr, range(0x2500, 0x2580)))
GATE = re.compile(r"approval[ _-]gates?[*_]{0,3} ?(?:[:—–]|- |(?=before|after))[*_]{0,3}\s*(.*)", re.I)
DETAIL = re.compile(r"[*_]{0,3}(verify|verification|evidence|run|expected)[*_]{0,3}:[*_]{0,3}\s*(.*)", re.I)

_ITEM = re.compile(r"(?:[-*+•]|(?P<number>[0-9]{1,9})\\?[.)])(?:[ \t]+|$)")
_BOX = re.compile(r"\[(?P<mark>[^\[\]]?)\]\*?(?:[ \t]+|$)")
_LABEL = re.compile(r"(?P<name>[^:—–]{2,70}?)(?:(?::|(?<=PLAN) [—–-] )(?:[*_]{1,3}(?=\s|$))?\s*(?P<value>.*))?$")
_YAML_FENCE = re.compile(r"\s*[`~]+\s*ya?ml\b", re.I)
_TABLE_RULE = re.compile(r"[\s|:-]+$")


class Row(NamedTuple):
    kind: Literal["heading", "item", "text", "table", "rule"]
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
    """What follows a label on its line."""
    is_framed: bool = False
    follows_blank: bool = False
    is_yaml: bool = False

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.more}" if self.more else self.text

    @property
    def cells(self) -> list[str]:
        return [cell.strip() for cell in re.split(r"(?<!\\)\|", self.text.strip("|"))]

    def moved(self, by: int) -> "Row":
        return Row(self[0], self[1] + by, self[2] + by, *self[3:])


def read_rows(section: Section, fork: Fork | None) -> tuple[Row, ...]:
    """Of a fork, only the notes below it count, and any gate in it, which must never go unseen."""
    if not fork:
        return tuple(_rows(section, 0))
    notes = len(section.lines) if fork.rule is None else fork.rule + 1
    inside = [
        _row(line, text)
        for line, text in section.prose(1, notes)
        if text.lstrip(" *_")[:1] in "Aa" and GATE.match(text.lstrip(" *_"))
    ]
    return (*inside, *_rows(section, notes))


def _rows(section: Section, first: int) -> list[Row]:
    headings = {heading.line: heading for heading in section.headings}
    rules = {block.start for block in section.blocks if block.kind == "rule"}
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
        if line in headings:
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


def _is_continuation(row: Row, above: Row) -> bool:
    if row.kind != "text" or row.key or DETAIL.match(row.text) or row.text.startswith((":::", "[Answer]")):
        return False
    starts_entry = re.match(
        r"\*\*[^*]{1,40}(?::\*\*|\*\*:)|[A-Za-z_ ]{1,24}:(?:\s|$)|Approved|Rejected|Changes req", row.text
    )
    return not starts_entry and not above.text.startswith(":::") and (not above.key or row.level > above.level)


def _readable_lines(section: Section, first: int) -> Iterator[tuple[int, str, bool]]:
    """Prose, and the YAML of front matter or a fence where that holds a work state."""
    yaml: list[tuple[int, str, bool]] = []
    for block in section.blocks:
        if block.kind == "front_matter" or (block.kind == "fence" and _YAML_FENCE.match(section.lines[block.start])):
            is_state = False
            for line in range(max(block.start + 1, first), block.end - block.closed):
                text = bare(section.lines[line])
                if text[:1].isalpha():
                    is_state = key_named(text.partition(":")[0]) in STATE_KEYS
                if is_state:
                    yaml.append((line, text, True))
    prose = ((line, text, False) for line, text in section.prose(first))
    return iter(sorted([*yaml, *prose])) if yaml else prose


def _heading_row(heading: Heading, source: str) -> Row:
    text = source[heading.column :].rstrip(" #\t")
    box = _BOX.match(text)
    name, _, value = heading.text.partition(":")
    key = key_named(name)
    if value and key not in ("goal", "gate", "cost"):
        key = None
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
        return Row("table", line, line + 1, level, text, column=column)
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
    if "ate" in text.casefold() and (gate := GATE.search(without_code(text))):
        return None if is_item and gate.start() > 4 else "gate", text[gate.start(1) :]
    label = None if is_item else _LABEL.match(text[:400])
    key = key_named(label["name"]) if label else None
    if not label or not key:
        return None, ""
    if label["value"] is None:
        stands_out = is_framed or text.isupper() or text.startswith(("**", "__"))
        return key if stands_out else None, ""
    value = text[label.start("value") :]
    return None if key == "steps" and value and label["name"].strip("*_ ") != "PLAN" else key, value
