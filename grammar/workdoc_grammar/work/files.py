"""Parses the paths that a plan lists as to change or to leave unchanged. See also `file_entries.py`."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from workdoc_grammar.layout.labels import label_named
from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.threads.supersession import is_superseded
from workdoc_grammar.work.regions import Region

_CLAUSE_END = pattern(r"[|(),;—–]|\s-\s|:\s")
_EXPLANATION = pattern(r"\s[—–-]\s|\s\(|:\s|\|")


class ListedFile(NamedTuple):
    """A path in a plan's list of files."""

    name: str
    """A file, a folder or a glob."""
    changes: bool
    row: Row
    text: str
    """All that its row says, shared by the files in that row."""

    def covers(self, path: str) -> bool:
        return covers(self.name, path)

    def moved(self, by: int) -> "ListedFile":
        return self._replace(row=self.row.moved(by))


def covers(name: str, path: str) -> bool:
    return path == name or path.startswith(name.rstrip("/") + "/") or ("*" in name and fnmatchcase(path, name))


def read_files(regions: Sequence[Region]) -> list[ListedFile]:
    return [file for region in regions if region.label in ("files", "unchanged") for file in region.found(_read)]


def _read(rows: Passage, opener: Row) -> list[ListedFile]:
    files = []
    lists_changes = opener.label == "files"
    # An entry such as "Unchanged:" leads a group of its own, which ends at the next item that is no deeper.
    group_changes, group_indent = lists_changes, -1
    for row in [opener._replace(text=opener.after_label), *rows]:
        if row.kind == "item" and row.indent <= group_indent:
            group_changes, group_indent = lists_changes, -1
        text = row.full_text
        names, says_stays = read_entry(text)
        if not names and (says_stays or text.rstrip("*_").endswith(":")):
            group_changes = lists_changes and not says_stays
            group_indent = row.indent if row.kind == "item" else -1
        if not is_superseded(text):
            files += [ListedFile(name, group_changes and not says_stays, row, text) for name in names]
    return files


def read_entry(text: str) -> tuple[list[str], bool]:
    """The files that an entry lists, without those that its explanation mentions, and whether it says they stay."""
    paths = paths_in(text)
    if not paths:
        return [], label_named(text.partition(":")[0]) == "unchanged"
    explanation = _EXPLANATION.search(text, paths[0].end_column)
    own = [path for path in paths if not explanation or path.column < explanation.start()]
    others = paths[len(own) :]
    after = _CLAUSE_END.split(
        text[own[-1].end_column : others[0].column if others else None].removesuffix("`").rstrip()
    )
    # The words that lead up to another file are about that file.
    clauses = [*_CLAUSE_END.split(text[: own[0].column]), *(after[:-1] if others else after)]
    return [path.name for path in own], any(label_named(clause) == "unchanged" for clause in clauses)
