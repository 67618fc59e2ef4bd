"""Parses a section into rows, line by line, because a plan pasted from a terminal is not valid Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from workdoc_grammar.languages.words import ANY, TRANSLATED
from workdoc_grammar.layout.headings import Heading
from workdoc_grammar.layout.labels import ANSWER_TAG, CHECKLIST, CHOICE_TAG, STATE_LABELS, Label, label_named
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.quotes import CALLOUT, holds_work, unquoted
from workdoc_grammar.layout.rows import FRAME, Row
from workdoc_grammar.layout.sections import Section, read_sections
from workdoc_grammar.markdown.blocks import VERBATIM, Block
from workdoc_grammar.markdown.inline import without_code, without_comments
from workdoc_grammar.markdown.normal import Loose, Match, normal
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import BOM, bare, one_line

_GATE = r"approval[\s_-]gates?[*_`]{0,3}"
GATE = Loose(
    rf"[\W_]{{0,200}}?(?:[0-9]{{1,9}}[.)]\W{{1,9}})?{_GATE}"
    r"(?:\s*[:—–|(]|\s+-\s|\s+(?=before|after|#?(?:\d+|[A-Z])\b|[^:]{1,30}:)|(?=[\W_]*$))[*_]{0,3}",
    re.I,
)
"""Matches a line that starts with a gate, however it is decorated, up to what the gate says."""
ENTRY = Loose(r"\*\*[^*]{1,40}(?::\*\*|\*\*:)|[A-Za-z_ ]{1,24}:(?:\s|$)")
DETAIL = Loose(r"[*_]{0,3}(verify|verification|evidence|run|expected)[*_]{0,3}\s?:[*_]{0,3}\s*(.*)", re.I)

_MOST_GATE_LINES = 20
_GATE_IN_SENTENCE = pattern(
    rf"(?<!\bno )(?<!&#8203;){_GATE}(?: ?[:—–|]| - | (?=(?:before|after) step))[*_]{{0,3}}", re.I
)
# Approval and checklist sections can block the gate, so their headings count whatever else they say.
_HOLDING = Loose(
    rf"[\W\d_]{{0,12}}(?P<name>approvals?(?: status)?(?=[*_]* ?(?:[:—–(]|- ))|(?:(?!no )\w+ )?(?P<list>{CHECKLIST}))"
    r"[*_ :—–(-]*(?P<more>.*?)[)*_]{0,4}$",
    re.I,
)
_VERDICT = pattern(r"[\W_]{0,9}(?:Approved|APPROVED|Rejected|REJECTED|Changes [Rr]eq|CHANGES REQ)")
_BOX = r"\[(?P<inside>\s{0,3}(?:(?P<usual>[xX]?)|[^\[\]\s])\s{0,3})\]"
BOX = Loose(rf"{_BOX}(?P<star>\*(?!\S))?(?:[ \t\xa0]+|$|(?(usual)(?![(\[:])|(?!)))")
TICK_DATE = pattern(r"\s*[✅❌]\s+\d{4}-\d\d-\d\d\s*$|^\s*\(\d{4}-\d\d-\d\d(?:[\sT][\d:]{5,8}\s?[A-Z]{0,4})?\)\s*")
"""The date that Obsidian Tasks puts after a task that is ticked, or an ExecPlan before it."""
_ITEM = Loose(
    r"(?:[-*+•・]|(?P<number>[0-9]{1,9})[.)])(?:[ \t\xa0]+|$|(?<=・)|(?=\[.?\](?![(\[])))"
    r"(?:(?P<inner>T?[0-9]{1,6}(?:\.[0-9]{1,6}){0,9})[.):]? +(?=\[[ xX/~-]\]\*? ))?"
    r"|(?=\[[ xX/-]\] |\**Step [0-9]+\**[:.])"
)
_LAST_BOX = Loose(r"(?<= )\[(?P<inside>[ xX])\]$")
_BEFORE_BOX = Loose(r"(?:-|[^\[`]{0,20}\d[a-z]?[.:)]?(?: [—–-])?) (?=\[[ xX/~-]\] )")
_COLON = Loose(":")
_ANSWER = Loose(rf"{TRANSLATED.answer} ?:|{ANSWER_TAG}|[*_]*{CHOICE_TAG}[*_]*:", re.I)
_BOLD_NAME = Loose(rf"\*\*(?:{ANY.open_questions}|{ANY.considerations}|{ANY.verification}|{ANY.criteria})\*\*$", re.I)
_LABEL = Loose(r"(?P<name>[^:—–]{2,70}?)(?:(?::|(?<=(?i:plan)) [—–-] )(?:[*_]{1,3}(?=\s|$))?\s*(?P<value>.*))?$")
_YAML_FENCE = pattern(r"\s*[`~]+\s*ya?ml\b", re.I)
_YAML_KEY = pattern(r"( *)(\w[\w -]*):")
_BARE_TABLE_RULE = pattern(r" {0,3}:?-{2,}:? ?\|[\s|:-]+$")
_TABLE_RULE = pattern(r"[\s|:-]+$")


def is_evidence(row: Row) -> bool:
    """A step's evidence is written at its end, which may be below a list of its files or its questions."""
    detail = DETAIL.match(row.text) if row.kind == "item" else None
    return bool(detail and detail[1].casefold() == "evidence")


def read_rows(section: Section, first: int) -> Passage:
    """The rows from line `first` on, and any gate above that line, which must never go unseen."""
    rows = _rows(section, first)
    seen = {row.line for row in rows if row.label == "gate" or (row.kind == "table" and row.gate_in_text)}
    if unseen := [row for row in _gate_lines(section) if row.line not in seen]:
        rows = sorted([*rows, *unseen], key=lambda row: row.line)
    return Passage(rows, section.line)


def _gate_lines(section: Section) -> Iterator[Row]:
    """Only a fence or a comment, of either kind, hides a gate. A quote, an indent, front matter or a fork does not."""
    if "gate" not in (words := "".join(section.lines).lower()) and "approval" not in words:
        return
    hiding = (block for block in section.blocks if block.kind in ("fence", "comment"))
    hidden = {line for block in hiding for line in range(block.start, block.end)}.union(section.comment_lines)
    for line, text in enumerate(section.lines):
        if "gate" in text.lower() and line not in hidden and (gate := GATE.match(text := text.rstrip())):
            yield Row("text", line, line + 1, text, label="gate", after_label=text[gate.end() :].strip(f" {FRAME}"))
        elif "approval" in text.lower() and line not in hidden and (row := _wrapped_gate(section, line)):
            yield row


def _wrapped_gate(section: Section, line: int) -> Row | None:
    """A gate that has a line break within the words "approval gate", or just after them."""
    first, *below = (text.strip(" \t\r\n>") for text in section.lines[line : line + _MOST_GATE_LINES])
    rest = list(takewhile(lambda text: text and not _ITEM.match(text) and text[0] not in "#|`~", below))
    said = _gate_in(first)
    is_split = rest and _gate_in(rest[0]) is None and _gate_in(f"{first} {rest[0]}") is not None
    if not (is_split if said is None else not said.strip()):
        return None
    words = (_gate_in(" ".join([first, *rest])) or "").strip()
    return Row("text", line, line + 1 + len(rest), section.lines[line].rstrip(), label="gate", after_label=words)


def _rows(section: Section, first: int) -> list[Row]:
    # Several lines above dashes are a pasted paragraph and its rule, whatever Markdown makes of them.
    headings = {heading.line: heading for heading in section.headings if heading.end - heading.line < 3}
    rules = {block.start for block in section.blocks if block.kind == "rule"}
    rules |= {heading.end - 1 for heading in section.headings if heading.line not in headings}
    verbatim = {block.start: block for block in section.blocks if _is_attached(block)}
    tables = set(_bare_tables(section.lines))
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
            if inside := _rows_in_quote(section, verbatim[line]):
                close()
                rows += [inside[0]._replace(follows_blank=_follows_blank(section, end, line)), *inside[1:]]
                continue
            row = _verbatim_row(section, verbatim[line])
        elif line in headings:
            row = _heading_row(headings[line], text)
        else:
            row = Row("rule", line, line + 1) if line in rules else _row(line, text, is_in_table=line in tables)
        if line == end and rows and _is_continuation(row, rows[-1]):
            continuation.append(row.text)
        elif row.kind == "table" and _TABLE_RULE.match(row.text) and rows and rows[-1].kind == "table":
            rows[-1] = rows[-1]._replace(is_header=True, end=line + 1)
        else:
            close()
            is_apart = line > end and _follows_blank(section, end, line)
            rows.append(row._replace(follows_blank=is_apart, is_yaml=is_yaml) if is_apart or is_yaml else row)
    close()
    return rows


def _bare_tables(lines: Sequence[str]) -> Iterator[int]:
    """The lines of tables that have no bar at their left edge."""
    for index, text in enumerate(lines):
        if index and "|" in text and _BARE_TABLE_RULE.match(text) and "|" in lines[index - 1]:
            yield from takewhile(lambda line: "|" in lines[line], range(index - 1, len(lines)))


def _verbatim_row(section: Section, block: Block) -> Row:
    lines = section.lines[block.start : block.end]
    row = Row("verbatim", block.start, block.end, indent=len(lines[0]) - len(lines[0].lstrip()))
    if block.kind == "quote":
        return row._replace(quote=one_line(" ".join(unquoted(lines))))
    return row._replace(code=one_line("".join(lines[1:-1]))) if block.kind == "fence" else row


def _rows_in_quote(section: Section, block: Block) -> list[Row]:
    """Parses the inside of a quote as a text of its own, in which a callout's title is a label."""
    lines = range(block.start, block.end) if block.kind == "quote" else ()
    own = [section.shown[line] for line in takewhile(lambda line: line not in section.comment_lines, lines)]
    inside = unquoted(own)
    if (
        not inside
        or not holds_work(inside, section.headings[0].text if section.headings else "")
        or any(text.lstrip().startswith(">") for text in inside)
    ):
        return []
    margins = [len(whole) - len(text) for whole, text in zip(own, inside, strict=True)]
    if callout := CALLOUT.match(inside[0]):
        title = inside[0][callout.end() :].strip("*_ \r\n")
        inside[0] = f"**{title}**\n" if title else "\n"
    rows, start, indent = [], 0, len(own[0]) - len(own[0].lstrip())
    for part in read_sections([f"{bare(text)}\n" for text in inside], at_top=False):
        for row in _rows(part, 0):
            kind = "text" if row.kind == "heading" else row.kind
            column = row.column + margins[start + row.line]
            placed = row._replace(kind=kind, level=0, column=column, indent=row.indent + indent, is_quoted=True)
            rows.append(placed.moved(block.start + start))
        start += len(part.lines)
    return rows


def _follows_blank(section: Section, end: int, line: int) -> bool:
    """Whether anything but a comment lies between a row and the `end` of the one above."""
    return any(between not in section.comment_lines for between in range(end, line))


def _is_attached(block: Block) -> bool:
    """Whether the block may belong to the step above it, and so must not end that step."""
    return block.kind in ("fence", "comment", "quote") and block.closed


def _is_continuation(row: Row, above: Row) -> bool:
    if row.kind != "text" or row.label or above.kind not in ("item", "text") or above.is_quoted:
        return False
    if above.text.startswith(":::") or _starts_entry(row.text):
        return False
    return not above.label or (bool(above.after_label) and row.indent > above.indent)


@lru_cache(maxsize=512)
def _starts_entry(text: str) -> bool:
    starts = (DETAIL, ENTRY, _VERDICT, _ANSWER)
    is_name = text.startswith("**") and text.endswith("**") and _BOLD_NAME.match(text)
    return normal(text).startswith(":::") or bool(is_name) or any(start.match(text) for start in starts)


def _readable_lines(section: Section, first: int) -> Iterator[tuple[int, str, bool]]:
    """Prose, the YAML of a work state, and the first line of any other fence, comment or quote."""
    others: list[tuple[int, str, bool]] = []
    for block in section.blocks:
        if block.start >= first and block.kind in VERBATIM and block.start not in section.comment_lines:
            opener = bare(section.lines[block.start])
            is_yaml = block.kind == "front_matter" or (block.kind == "fence" and _YAML_FENCE.match(opener))
            state = list(_state_lines(section, block)) if is_yaml else []
            if state:
                others += state
            elif _is_attached(block):
                others.append((block.start, opener, False))
    prose = ((line, text, False) for line, text in section.prose(first))
    return iter(sorted([*others, *prose])) if others else prose


def _state_lines(section: Section, block: Block) -> Iterator[tuple[int, str, bool]]:
    indent = None  # of the work state's key that we are under
    for line in range(block.start + 1, block.end - block.closed):
        text = bare(section.lines[line])
        if (key := _YAML_KEY.match(text)) and (indent is None or len(key[1]) <= indent):
            indent = len(key[1]) if label_named(key[2]) in (*STATE_LABELS, "gate") else None
        if indent is not None and not text.lstrip().startswith("#"):
            yield line, text, True


def _heading_row(heading: Heading, source: str) -> Row:
    text = source[heading.column :].rstrip(" #\t")
    box = BOX.match(text) or _LAST_BOX.search(text) or _inner_box(text)
    name, after_label = _at_colon(heading.text)
    label = label_named(name)
    if gate := GATE.match(heading.text):
        label, after_label = "gate", heading.text[gate.end() :]
    elif parts := _HOLDING.match(heading.text):
        label, after_label = label_named(parts["list"] or parts["name"]), parts["more"]
    elif after_label and label not in ("goal", "cost"):
        label, after_label = label_named(heading.text), ""
    return Row(
        "heading",
        heading.line,
        heading.end,
        (text[: box.start()].removeprefix("- ") + text[box.end() :]).rstrip() if box else text,
        level=heading.level,
        column=heading.column + (box.start() if box else 0),
        box=_mark(box),
        label=label,
        after_label=after_label.strip(),
    )


def _inner_box(text: str) -> Match | None:
    """A heading's box may also follow a bullet or its number."""
    lead = _BEFORE_BOX.match(text)
    return BOX.match(text, lead.end()) if lead else None


def _at_colon(text: str) -> tuple[str, str]:
    colon = _COLON.search(text)
    return (text[: colon.start()], text[colon.end() :]) if colon else (text, "")


def _mark(box: Match | None) -> str | None:
    return (normal(box["inside"]).strip() or " ") if box else None


@lru_cache(maxsize=1024)  # Most keystrokes move no line.
def _row(line: int, source: str, *, is_in_table: bool) -> Row:
    return _read_line(source, is_in_table).moved(line)


@lru_cache(maxsize=8192)  # A keystroke changes one line of its section.
def _read_line(source: str, is_in_table: bool) -> Row:
    text = source.lstrip(f" \t\xa0{BOM}{FRAME}")
    column = len(source) - len(text)
    indent = len(source[:column].lstrip(BOM).expandtabs(4))
    is_framed = bool(source[:column].strip(f" \t\xa0{BOM}"))
    text = (without_comments(text) if "<!--" in text else text).rstrip(f" \t{FRAME}")
    if not text:
        return Row("rule", 0, 1)
    if is_in_table or text.startswith("|"):
        return Row("table", 0, 1, text, indent=indent, column=column, gate_in_text=_gate_in(text) or "")
    item = _ITEM.match(text)
    box = BOX.match(text, item.end()) if item else None
    if item:
        column += item.end()
        text = text[(box or item).end() :]
        text = TICK_DATE.sub("", text) if box else text
    label, after_label = _label(text, is_framed=is_framed, is_item=bool(item))
    return Row(
        "item" if item else "text",
        0,
        1,
        text,
        indent=indent,
        column=column,
        box=_mark(box),
        is_starred=bool(box and box["star"]),
        number=normal(item["inner"] or item["number"] or "") or None if item else None,
        label=label,
        after_label=after_label,
        gate_in_text=(_gate_in(text) or "").strip() if item and not label else "",
        is_framed=is_framed,
    )


def _gate_in(text: str) -> str | None:
    """What follows the words "approval gate", where they stand inside a sentence."""
    gate = _GATE_IN_SENTENCE.search(without_code(text)) if "gate" in text.lower() else None
    return text[gate.end() :] if gate else None


def _label(text: str, *, is_framed: bool, is_item: bool) -> tuple[Label | None, str]:
    """The part of the plan that the text opens, and what follows that name. A list item can only be a gate."""
    if "gate" in text.lower() and (gate := GATE.match(text)):
        return "gate", text[gate.end() :].strip()
    if is_item:
        return None, ""
    if (said := _gate_in(text)) is not None:
        return "gate", said.strip()
    found = _LABEL.match(text[:400])
    label = label_named(found["name"]) if found else None
    if not found or not label:
        return None, ""
    if found["value"] is None:
        stands_out = is_framed or text.isupper() or text.startswith(("**", "__"))
        return label if stands_out else None, ""
    rest = text[found.start("value") :]
    is_title = found["name"].strip("*_ ") == "PLAN" or is_framed or not _COLON.match(text, found.end("name"))
    # "Plan: cache it first" is a sentence, and opens no list of steps.
    return (None, "") if label == "steps" and rest and not is_title else (label, rest)
