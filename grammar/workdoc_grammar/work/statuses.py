"""Reads a step's state where it is a word: in a `Status` line, a table's column, or the step's heading."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workdoc_grammar.dialects.dialect import StepState
from workdoc_grammar.languages.language import Language
from workdoc_grammar.languages.words import ANY, LANGUAGES, WORD_END
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row, cell_columns
from workdoc_grammar.markdown.inline import comparable, without_code
from workdoc_grammar.markdown.normal import Loose, Match
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span, bare


def _words(language: Language) -> dict[StepState, str]:
    return {
        "pending": language.not_begun,
        "in_progress": language.under_way,
        "done": language.finished,
        "skipped": language.dropped,
    }


_SIGNS: dict[str, StepState] = {
    **dict.fromkeys(["✅", "✔", "✓", "☑", "[x]", "[X]"], "done"),
    **dict.fromkeys(["🚧", "🔄", "🟡", "[/]", "[~]"], "in_progress"),
    **dict.fromkeys(["⬜", "☐", "🔲", "⏳", "❌", "[ ]"], "pending"),
    "[-]": "skipped",
}
_SIGN = "|".join(map(re.escape, _SIGNS))
_WORD = "|".join(f"(?P<{state}>{words}){WORD_END}" for state, words in _words(ANY).items())
_DATE = r"\d{4}-\d\d-\d\d"
# A word outranks the sign before it, which may be any emoji.
_STATUS = (
    rf"(?P<status>(?:(?:{_SIGN}|[☀-⯿🀀-🫿])\ufe0f? ?)?(?P<mark>[*_`]{{0,2}})(?:{_WORD})(?P=mark)"
    rf"(?:,? {_DATE}| \({_DATE}\))?(?: ?✅)?|(?P<sign>{_SIGN})\ufe0f?)"
)
_LABEL = rf"[*_]{{0,2}}{ANY.status}[*_]{{0,2}} ?:[*_]{{0,2}} ?"
_IN_LINE = Loose(rf"(?:^[\s>]*(?:[-*+] +)?|[|·•] ){_LABEL} *?[*_`]{{0,2}}?{_STATUS}", re.I)
_IN_CELL = Loose(rf"\s*[*_`]{{0,2}}?{_STATUS}", re.I)
_IN_HEADING = (
    Loose(rf" ?[*_]{{0,2}}[(\[](?:{_LABEL})?{_STATUS}[)\]][*_]{{0,2}}", re.I),
    Loose(rf"(?: [—–-] |[—–]| (?=[☀-⯿🀀-🫿]\ufe0f? ?[*_]*\w)){_STATUS}(?=(?: \(.*\))?[\s#]*$)", re.I),
)
_BARE_LABEL = Loose(rf"[\s>]*(?:[-*+] +)?{_LABEL}[\s*_`]*$", re.I)
_COLUMN = pattern(rf"(?:\w+ )?{ANY.status}|{ANY.finished}")
_LONGEST = 400


class Status(NamedTuple):
    """A step's state, and where it is written."""

    state: StepState
    span: Span


def status_of(head: Row, below: Sequence[Row], rows: Passage) -> Status | None:
    """None where the step has a box, which outranks any word, or where the word is none that we know."""
    if head.box:
        return None
    if head.kind == "table":
        return _in_cell(head, rows)
    if head.kind == "heading" and (found := _in_heading(bare(rows.source(head.line)))):
        return _status(found, head.line)
    for above, row in zip([head, *below], below, strict=False):
        if row.kind == "heading":
            break
        # Below "The order gets:", a status is that of something else.
        is_own = row.kind == "text" or (row.kind == "item" and not row.box and not above.leads_in)
        for line in range(row.line, row.end) if is_own else ():
            if found := _IN_LINE.search(rows.source(line)[:_LONGEST]):
                return _status(found, line)
    return None


def _status(found: Match, line: int, margin: int = 0) -> Status:
    state = next((state for state in _words(ANY) if found[state]), None) or _SIGNS.get(found["sign"], "pending")
    start, end = found.span("status")
    return Status(state, Span(line, margin + start, line, margin + end))


def _in_heading(text: str) -> Match | None:
    """In "Step 5 - Done" the word is the title, and "(optional)" or a box is no status."""
    shown = without_code(text[:_LONGEST])
    found = (each for form in _IN_HEADING for each in form.finditer(shown) if not each["sign"])
    return next(
        (each for each in found if len(comparable(text[: each.start()] + text[each.end() :]).split()) > 2), None
    )


def is_status_line(text: str) -> bool:
    return bool(_IN_LINE.search(text[:_LONGEST]))


def status_columns(rows: Passage) -> dict[int, int]:
    """By its line, which cell of a table's row holds a status."""
    columns, column = {}, None
    for row in rows:
        if row.kind != "table" or row.is_header:
            names = enumerate(row.cells) if row.is_header else ()
            column = next((at for at, name in names if name in _SIGNS or _COLUMN.fullmatch(comparable(name))), None)
        elif column is not None and column < len(row.cells):
            columns[row.line] = column
    return columns


def _in_cell(row: Row, rows: Passage) -> Status | None:
    if (column := rows.read(status_columns).get(row.line)) is None:
        return None
    source = bare(rows.source(row.line))
    start, end = cell_columns(source, row, column)
    if found := _IN_CELL.match(source[start:end][:_LONGEST]):
        return _status(found, row.line, start)
    inside = min(start + 1, end)
    return None if comparable(source[start:end]) else Status("pending", Span(row.line, inside, row.line, inside))


def heading_without_status(text: str) -> str:
    found = _in_heading(text)
    return text[: found.start()] + text[found.end() :] if found else text


def without_status(line: str, status: Span) -> str:
    """The line as it would be with no status, which is progress and no part of what is approved."""
    found = _in_heading(line)
    start, end = (
        found.span() if found and found.start("status") == status.column else (status.column, status.end_column)
    )
    rest = line[:start] + line[end:]
    return "" if _BARE_LABEL.match(rest) else rest


def word_for(state: StepState, replaced: str) -> str:
    """In the language and the letter case of the status that it replaces."""
    fitting = (each for each in LANGUAGES if re.search("|".join(_words(each).values()), replaced, re.I))
    word = _words(next(fitting, LANGUAGES[0]))[state].partition("|")[0]
    return word.upper() if replaced.isupper() else word if replaced.islower() else word.capitalize()
