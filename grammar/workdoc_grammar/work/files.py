"""The files that a plan says will change, and those that it says will not."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from workdoc_grammar.fork import SUPERSEDED
from workdoc_grammar.paths import paths_in
from workdoc_grammar.patterns import pattern
from workdoc_grammar.work.labels import key_named
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.rows import Row

_CLAUSE_END = pattern(r"[|(),;—–]|\s-\s|:\s")
_EXPLANATION = pattern(r"\s[—–-]\s|\s\(|:\s|\|")


class ListedFile(NamedTuple):
    name: str
    """A file, a folder or a glob."""
    changes: bool
    row: Row
    text: str
    """All that its row says, shared by the files in that row."""

    def covers(self, path: str) -> bool:
        return covers(self.name, path)


def covers(name: str, path: str) -> bool:
    return path == name or path.startswith(name.rstrip("/") + "/") or ("*" in name and fnmatchcase(path, name))


def read_files(regions: Sequence[Region]) -> list[ListedFile]:
    files = []
    for region in regions:
        if region.key not in ("files", "unchanged") or not region.opener:
            continue
        group, group_level = region.key == "files", -1
        for row in [region.opener._replace(text=region.opener.value), *region.rows]:
            if row.level <= group_level and row.kind == "item":
                group, group_level = region.key == "files", -1
            text = row.full_text
            names, says_stays = _entry(text)
            if not names and row is not region.opener and (says_stays or text.rstrip("*_").endswith(":")):
                group = region.key == "files" and not says_stays
                group_level = row.level if row.kind == "item" else -1
            if not SUPERSEDED.search(text):
                files += [ListedFile(name, group and not says_stays, row, text) for name in names]
    return files


def _entry(text: str) -> tuple[list[str], bool]:
    """The files that an entry lists, without those that its explanation mentions, and whether it says they stay."""
    paths = paths_in(text)
    if not paths:
        return [], key_named(text.partition(":")[0]) == "unchanged"
    explanation = _EXPLANATION.search(text, paths[0].end_column)
    own = [path for path in paths if not explanation or path.column < explanation.start()]
    others = paths[len(own) :]
    after = _CLAUSE_END.split(
        text[own[-1].end_column : others[0].column if others else None].removesuffix("`").rstrip()
    )
    # The words that lead up to another file are about that file.
    clauses = [*_CLAUSE_END.split(text[: own[0].column]), *(after[:-1] if others else after)]
    return [path.name for path in own], any(key_named(clause) == "unchanged" for clause in clauses)
