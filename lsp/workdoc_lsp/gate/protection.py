"""Matches a project's files against those that a plan's terms protect, or let it change."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.queries.terms import Terms
from workdoc_grammar.work.file_entries import FileEntry
from workdoc_grammar.work.globs import is_planned_as, matches, spellings
from workdoc_lsp.store.system import folded_name


class Protection:
    """A plan's scope and protected files, with names that count from the project's `root`."""

    def __init__(self, terms: Terms, root: Path) -> None:
        top = f"{root.as_posix()}/"

        def from_root(name: str) -> str:
            """Agents often write a file's whole path."""
            return name[len(top) - 1 :] if name.startswith(top) else name

        def own(entries: Sequence[FileEntry]) -> list[FileEntry]:
            return [entry._replace(names=tuple(map(from_root, entry.names))) for entry in entries]

        self.entries = own(terms.protected)
        self._folded_entries = [each._replace(names=tuple(map(folded_name, each.names))) for each in self.entries]
        self._terms, self._from_root = terms, from_root
        # A file that is listed to change is an exception to a folder that is listed to stay.
        self._exceptions = _spelled([each for each in own(terms.to_change) if each.is_outright]) - _spelled(
            self.entries
        )

    def outside_scope(self, names: Sequence[str]) -> list[str]:
        scope = list(map(self._from_root, self._terms.scope))
        return [name for name in names if not any(is_planned_as(planned, name) for planned in scope)]

    def forbids(self, name: str) -> bool:
        return name not in self._exceptions and any(entry.covers(folded_name(name)) for entry in self._folded_entries)

    def unmatched(self, known: Collection[str]) -> Iterator[str]:
        """Says which entries protect nothing, since they match none of the `known` files."""
        for entry in self.entries:
            if not entry.is_aside and (name := _unmatched(entry, known)) is not None:
                lead = f"“{shorten(entry.names[0], 80)}” (line {entry.line + 1}) is listed as unchanged, but"
                if below := next((path for path in known if matches(f"*/{name}", path)), None):
                    yield f"{lead} names count from the project's root, and it matches only {below}."
                else:
                    yield f"{lead} no file that git sees matches {shorten(name, 80)}."


def _spelled(entries: Sequence[FileEntry]) -> set[str]:
    return {each for entry in entries for name in entry.names for each in spellings(name)}


def _unmatched(entry: FileEntry, known: Collection[str]) -> str | None:
    """In `{a,b}.py`, each of the two must be there."""
    leads = tuple(re.split(r"[*?[]", each)[0] for name in entry.names for each in spellings(name))
    known = [path for path in known if path.startswith(leads)]
    if not any(map(entry.covers, known)):
        return entry.names[0]
    plain = [each for each in spellings(entry.names[0]) if "{" in entry.names[0] and "*" not in entry.names[0]]
    return next((each for each in plain if not any(matches(each, path) for path in known)), None)
