"""Parses every entry of a plan's file lists, whether or not it looks like a path: only the project can tell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from workdoc_grammar.layout.labels import label_named
from workdoc_grammar.layout.passages import Passage, as_one
from workdoc_grammar.layout.row_reader import is_evidence
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, without_struck
from workdoc_grammar.markdown.normal import normal
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_grammar.work.globs import matches
from workdoc_grammar.work.regions import Region

_CODE = pattern(r"(?<!`)(`+)(?!`)(.{1,500}?)(?<!`)\1(?!`)")
# Stands in for a code span while the punctuation around it is read. It looks like a path.
_MASK = pattern(r"`(\d+)\.x`")
_LINK = pattern(r"\[([^\[\]]{1,300})\]\(([^()\s]{0,500})\)")
_ESCAPE = pattern(r"\\([*_\[\]{}~])")
_NEXT_LABEL = pattern(r"(?<=[;.,`])\s+(?=([*_]{0,3}[A-Za-z' ]{1,30}[*_]{0,3}):)")
_CLAUSE_END = pattern(r"(?:\s[—–-]\s|[—–|]|:[*_]{0,3}(?:\s|$))(?![^()]{0,300}\))")
_PHRASE_END = pattern(r"[|(),;—–]|\s-\s|:\s")
_EXPLANATION = pattern(r"\s[—–-]\s|\s\(|:\s|\|")
_ASIDE = pattern(r"(?:^|\s)[*_]{0,3}\(([^()]*)\)[*_]{0,3}(?!/)")
_SEPARATOR = pattern(r"(?:[,;]|\.\s|\s(?:and|or|&)\s|<br ?/?>)(?![^{}]{0,300}\})")
_WRAPPED = pattern(r"([*_~\"']{1,3})(?!/)(.+?)\1")
_PLACE = pattern(r":\d+(?:[-:]\d+)?$")
_KEPT = r"(?:protected|frozen|locked|off limits|hands off|keep(?: as is)?|preserve|never (?:edit|touch|change|modify))"
_OTHER_LABEL = pattern(rf"(?:files )?{_KEPT}(?: files?| paths?)?")
_OTHER_LIST = pattern(rf"{_KEPT} (?:files?|paths?)|files (?:to )?{_KEPT}|off limits")
# Such words change nothing in a label: "both unchanged", "do not touch these files".
_FILLER = pattern(r"^[\d ]+|\b(?:both|all|these|those|the|following|reference)\b ?")
_VERB = pattern(r"(?:to )?(?:change|modify|edit|update|create|add|new|delete|remove|rename|move|tests?)\w*(?: files?)?")
_OUTRIGHT = pattern(rf"(?:and |{_VERB.pattern}\W* )?[*_]*(?:`|\S*[./])", re.I)
_INSIDE = pattern(r"\S (?:in|inside|within|of) [`*\[]*$")
_CHANGE_TAG = pattern(r"\\?\[(?:modify|new|delete)\\?\] ", re.I)
_LISTS = ("files", "unchanged")
_LONGEST_NAME = 60
_NOTHING = pattern(r"\W*(?:none|nothing|n/a|\d*)\W*", re.I)


class FileEntry(NamedTuple):
    """A name in a list of files to change or to leave unchanged."""

    names: tuple[str, ...]
    """The name as written, then its other possible readings. Each is a file, a folder or a glob."""
    changes: bool = True
    is_aside: bool = False
    """It may be only a remark, so nothing is amiss if no file has that name."""
    line: int = 0
    end: int = 0
    text: str = ""
    """All that its row says."""
    is_outright: bool = True
    """At most a verb comes before it, so it is listed and not just mentioned."""
    is_place: bool = False
    """Its row is about something else, which lies in this file."""

    @property
    def name(self) -> str:
        return self.names[0].removeprefix("./")

    def covers(self, path: str) -> bool:
        return any(matches(name, path) for name in self.names)

    def moved(self, by: int) -> "FileEntry":
        return self._replace(line=self.line + by, end=self.end + by)


def read_file_entries(regions: Sequence[Region]) -> list[FileEntry]:
    entries = [entry for region in regions if region.label in _LISTS for entry in region.found(_read)]
    others = (region for region in regions if region.label not in _LISTS and region.passages)
    return entries + [entry for region in others for entry in as_one(region.passages).found(_under_other_names)]


def without_parts_of_changing_files(entries: Sequence[FileEntry], targets: Iterable[str]) -> list[FileEntry]:
    """Leaves out a file that is to change, where it is named as the place of something that is to stay."""
    if not any(entry.is_place for entry in entries):
        return list(entries)
    changing = {*(entry.name for entry in entries if entry.changes and not entry.is_aside), *targets}
    return [entry for entry in entries if entry.changes or not entry.is_place or entry.name not in changing]


def listed_files(entries: Sequence[FileEntry]) -> list[FileEntry]:
    """The entries that look like a path, and are no mere remark."""
    return [entry for entry in entries if not entry.is_aside and paths_in(f"`{entry.name}`")]


def _under_other_names(rows: Passage) -> list[FileEntry]:
    """Reads lists such as "Protected files", whose names open no region, and headings such as `[MODIFY] a.py`."""
    entries = []
    for index, row in enumerate(rows):
        name, _, rest = row.text.partition(":")
        if row.kind == "heading" and (tag := _CHANGE_TAG.match(row.text)):
            names = _LINK.sub(lambda link: f"`{link[1].strip('`')}`", row.text[tag.end() :])
            found = (each for each in _entries(names, changes=True) if not each.is_aside)
            entries += [each._replace(line=row.line, end=row.end, text=row.text) for each in found]
        elif row.kind in ("heading", "text") and len(name) < _LONGEST_NAME and _names_a_list(name):
            own = takewhile(partial(_is_under, row), rows[index + 1 :])
            entries += _read(Passage(own, rows.source), row._replace(label="unchanged", after_label=rest.lstrip("*_")))
    return entries


def _is_under(opener: Row, row: Row) -> bool:
    if opener.kind == "heading":
        return row.kind != "heading" or 1 < opener.level < row.level  # A title is not above the whole plan.
    return row.kind == "item"


def _names_a_list(name: str) -> bool:
    bare = _without_filler(re.sub(r"\(.*\)", "", name))
    return bool(_OTHER_LIST.fullmatch(bare)) or ("files" in bare and label_named(bare) == "unchanged")


def _without_filler(text: str) -> str:
    return _FILLER.sub("", comparable(text)).strip()


def _read(rows: Passage, opener: Row) -> list[FileEntry]:
    entries: list[FileEntry] = []
    lists_changes = opener.label == "files"
    group_changes, group_indent = lists_changes, -1
    is_flat = False  # The group's names were not nested below its label.
    staying_columns: set[int] = set()
    is_below_protected = False
    entry_indent = None  # What is nested under an entry explains it.
    for index, row in enumerate([opener._replace(text=opener.after_label), *rows]):
        if row.kind == "item" and row.indent <= group_indent and not (is_flat and row.text.startswith("`")):
            group_changes, group_indent = lists_changes, -1
        if row.is_header:
            staying_columns = {column for column, name in enumerate(row.cells) if _says_stays(name)}
        if row.is_header or is_evidence(row) or is_superseded(row.full_text):
            continue
        if row.kind == "table" and (cells := _by_column(row, staying_columns)):
            found = [entry for text, stays in cells for entry in _entries(text, changes=group_changes and not stays)]
        else:
            changes = group_changes and not _is_marked_below(row, rows[index : index + 2])
            places = _places(row) if row.kind == "table" and not changes else []
            found = [entry for text in places or _texts(row, rows) for entry in _entries(text, changes=changes)]
        if (standing := without_struck(row.full_text)) != row.full_text:
            found = [entry for entry in found if not entry.changes or entry.names[-1] in standing]
        says_stays = _says_stays(normal(row.full_text).partition(":")[0]) and not found
        leads_in = normal(row.full_text).rstrip("*_").endswith(":") and not _names_a_file(row.full_text)
        if says_stays or leads_in:
            group_changes = lists_changes and not says_stays
            group_indent = row.indent if row.kind == "item" else -1
            is_flat = leads_in and all(below.indent == row.indent for below in rows[index : index + 1])
        is_nested = entry_indent is not None and row.indent > entry_indent
        is_listed = not leads_in and not is_nested and (index == 0 or row.kind in ("item", "table"))
        if is_nested and is_below_protected and any(entry.changes for entry in found):
            # A bare name is one more of them. With other words, it may be an exception or a reason.
            is_bare = not comparable(_CODE.sub("", row.full_text)) or _is_path(row.full_text)
            found = [entry._replace(changes=False) for entry in found] if is_bare else []
        if is_listed and found:
            entry_indent, is_below_protected = row.indent, not found[-1].changes
            if all(entry.is_aside for entry in found):
                found[0] = found[0]._replace(is_aside=False)
        elif not is_nested:
            entry_indent = None
        if leads_in or (row.kind == "heading" and index and not _names_a_file(row.text)):
            found = [entry._replace(is_aside=True) for entry in found]
        found = [entry._replace(is_place=not entry.changes and _is_place(entry.name, row)) for entry in found]
        entries += [entry._replace(line=row.line, end=row.end, text=row.full_text) for entry in found]
    if entries and all(entry.is_aside for entry in entries):
        entries[0] = entries[0]._replace(is_aside=False)
    return entries


def _is_place(name: str, row: Row) -> bool:
    """Whether words or an earlier column name a thing, and the file is only where that is."""
    if row.kind == "table":
        return any(name in cell for cell in _places(row))
    return bool(_INSIDE.search(row.full_text.partition(name)[0][-_LONGEST_NAME:]))


def _places(row: Row) -> list[str]:
    """The cells that name files, where the first has words and names none."""
    first, *others = row.cells
    return (
        [cell for cell in others if paths_in(cell)]
        if comparable(first).strip("0123456789") and not paths_in(first)
        else []
    )


def _by_column(row: Row, staying: set[int]) -> list[tuple[str, bool]]:
    """Where a column of files is headed "Unchanged": each cell that names any, and whether they stay."""
    cells = [(cell, column in staying) for column, cell in enumerate(row.cells) if _names_a_file(cell)]
    return cells if any(stays for _, stays in cells) else []


def _is_marked_below(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is marked by a nested "Unchanged" that has no list of its own."""
    is_mark = bool(below) and row.kind == "item" and below[0].indent > row.indent and _says_stays(below[0].full_text)
    return is_mark and not below[0].leads_in and all(each.indent <= below[0].indent for each in below[1:])


def _texts(row: Row, rows: Passage) -> list[str]:
    """A fence or a quote lists a name on each line."""
    if row.kind != "verbatim":
        return [row.full_text]
    lines = [rows.source(line).strip() for line in range(row.line, row.end)]
    if lines[0].startswith(">"):
        return [line.lstrip("> ").removeprefix("- ") for line in lines]
    return [line.partition("#")[0] for line in lines[1:-1]] if row.code else []


def _entries(text: str, *, changes: bool) -> Iterator[FileEntry]:
    spans: list[str] = []

    def mask(code: re.Match[str]) -> str:
        spans.append(code[2].strip())
        return f"`{len(spans) - 1}.x`"

    text = _LINK.sub(lambda link: link[1] if _names_a_file(link[1]) else link[2], _CODE.sub(mask, text))
    text = normal(_ESCAPE.sub(r"\1", text))
    start = 0
    for label in _NEXT_LABEL.finditer(text):
        says_changes = label_named(f"files to {label[1]}") == "files"
        if says_changes or _says_stays(label[1]):
            yield from _statement(text[start : label.start()], spans, changes=changes)
            start, changes = label.end() + len(label[1]) + 1, says_changes
    yield from _statement(text[start:], spans, changes=changes)


def _statement(text: str, spans: list[str], *, changes: bool) -> Iterator[FileEntry]:
    """The entries in one statement. One clause lists the names; those before it lead in, and those after it explain."""
    if not _names_a_file(_ASIDE.sub("", text)):  # As in "the parser (`a.py`)".
        text = _ASIDE.sub(lambda aside: f": {aside[1]}" if _names_a_file(aside[1]) else aside[0], text)
    every = [clause.strip() for clause in _CLAUSE_END.split(text)]
    clauses = [clause for clause in every if not _is_label(clause) and not _NOTHING.fullmatch(clause)]
    if not clauses:
        return
    named = next((index for index, clause in enumerate(clauses) if _names_a_file(_ASIDE.sub("", clause))), None)
    listing = clauses[named or 0]
    parts = _ASIDE.split(listing)
    is_led_up_to = any(not _VERB.fullmatch(comparable(clause)) for clause in clauses[: named or 0])
    around = every if named is None else every[: every.index(listing)]
    if any(map(_says_stays, around)) or _is_marked_to_stay(text.replace(listing, _ASIDE.sub("", listing), 1)):
        changes = False
    # An aside is about the names since the last one.
    for names, aside in zip(parts[::2], [*parts[1::2], ""], strict=True):
        pieces = [part for piece in _SEPARATOR.split(names) for part in _apart_from_label(piece)]
        stays = any(map(_says_stays, [*pieces, *re.split(r"[,;:—–]|\s-\s", aside)]))
        for piece in pieces:
            is_outright = not is_led_up_to and bool(_OUTRIGHT.match(piece.strip()))
            for entry in _piece(piece, spans):
                yield entry._replace(changes=changes and not stays, is_outright=is_outright)
                is_outright = is_outright and not comparable(_MASK.sub("", piece))
    for clause in clauses[1:] if named is None else clauses[:named]:
        for piece in _SEPARATOR.split(_ASIDE.sub("", clause)):
            yield from (entry._replace(changes=changes, is_aside=True) for entry in _piece(piece, spans))


def _is_marked_to_stay(text: str) -> bool:
    """Whether a word such as "unchanged" stands beside the names, and is not about a file in their explanation."""
    if not (paths := paths_in(text)):
        return label_named(text.partition(":")[0]) == "unchanged"
    explanation = _EXPLANATION.search(text, paths[0].end_column)
    own = [path for path in paths if not explanation or path.column < explanation.start()]
    other = paths[len(own)].column if len(paths) > len(own) else None
    after = _PHRASE_END.split(text[own[-1].end_column : other].removesuffix("`").rstrip())
    phrases = [*_PHRASE_END.split(text[: own[0].column]), *(after[:-1] if other else after)]
    return any(label_named(phrase) == "unchanged" for phrase in phrases)


def _apart_from_label(text: str) -> list[str]:
    """For "vendor unchanged" and "do not touch vendor", which have no punctuation to go by."""
    words = text.split()
    if len(words) > 1 and not _says_stays(text):
        for name, label in ((words[0], words[1:]), (words[-1], words[:-1])):
            if _says_stays(" ".join(label)):
                return [name, " ".join(label)]
    return [text]


def _piece(text: str, spans: list[str]) -> Iterator[FileEntry]:
    """The entries in the text between two commas."""
    text = text.strip().removeprefix("and ").rstrip(".")
    if _is_label(text) or _NOTHING.fullmatch(text):
        return
    quoted = [spans[int(index)] for index in _MASK.findall(text) if int(index) < len(spans)]
    words = [word for word in _MASK.sub(" ", text).split() if word.strip("*_~.,+")]
    paths = [word for word in words if _is_path(word)]
    for name in quoted:
        yield FileEntry((_PLACE.sub("", name),), is_aside=len(paths) < len(words) and not _is_path(f"`{name}`"))
    if quoted or paths == words:
        yield from (FileEntry(_meanings(path)) for path in paths)
    else:
        inner = [name for word in words if "/" in word or word in paths for name in _meanings(word)]
        yield FileEntry((*_meanings(text), *inner), is_aside=len(words) > 1 and not paths)


def _meanings(text: str) -> tuple[str, ...]:
    """Outside a code span, `__x__` may be a name or emphasis."""
    text = _PLACE.sub("", text.rstrip("."))
    wrapped = _WRAPPED.fullmatch(text)
    return (text, wrapped[2]) if wrapped else (text,)


def _is_path(word: str) -> bool:
    word = _meanings(word)[-1]
    return bool(paths_in(word.lstrip("/"))) or word.startswith(".") or "*." in word or "{" in word


def _names_a_file(text: str) -> bool:
    return "`" in text or any(map(_is_path, text.split()))


def _says_stays(text: str) -> bool:
    if "`" in text or len(text) > 2 * _LONGEST_NAME:
        return False
    bare = _without_filler(text)
    return "unchanged" in (label_named(text), label_named(bare)) or bool(_OTHER_LABEL.fullmatch(bare))


def _is_label(text: str) -> bool:
    return (label_named(text) == "files" or _says_stays(text)) and not _names_a_file(text)
