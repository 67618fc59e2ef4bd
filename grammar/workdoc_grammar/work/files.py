"""The files that a plan says will change, and those that it says will not."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from workdoc_grammar.fork import SUPERSEDED
from workdoc_grammar.paths import paths_in
from workdoc_grammar.work.labels import key_named
from workdoc_grammar.work.regions import Region
from workdoc_grammar.work.rows import Row

_STAYS = re.compile(
    r"(?:[(|]|[—–:-] )\s*[*_]*(?:unchanged|untouched|no changes?|do not (?:change|touch|edit))[\W_]*$", re.I
)
_EXPLANATION = re.compile(r"\s[—–-]\s|\s\(|:\s|\|")


class ListedFile(NamedTuple):
    name: str
    """A file, a folder or a glob."""
    changes: bool
    row: Row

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
            label = re.split(r":|\|(?<=.\|)", text, maxsplit=1)[0]
            says_stays = key_named(label) == "unchanged"
            names = _names(text)
            if not names and row is not region.opener and (says_stays or text.rstrip("*_").endswith(":")):
                group = region.key == "files" and not says_stays
                group_level = row.level if row.kind == "item" else -1
            if not SUPERSEDED.search(text):
                files += [ListedFile(name, group and not says_stays and not _STAYS.search(text), row) for name in names]
    return files


def _names(text: str) -> list[str]:
    """The files that an entry lists, without those that its explanation mentions."""
    paths = paths_in(text)
    explanation = _EXPLANATION.search(text, paths[0].end_column) if paths else None
    return [path.name for path in paths if not explanation or path.column < explanation.start()]
