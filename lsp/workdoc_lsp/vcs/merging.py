"""Merges versions of a file as git would, without writing to the repository."""

from contextlib import suppress
from pathlib import Path

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.vcs.git import empty_repository, run

State = str | None
"""A file's mode and the id of its content, or None where there is no such file."""
CONFLICT = "conflict"
"""The state of a merge that only a person could make. It equals that of no file."""


class Merger:
    """Makes three-way merges, and keeps their texts so that they can be merged further."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._texts: dict[str, bytes] = {}

    def learn(self, state: str, path: Path) -> None:
        """Takes a text from the disk, which git may not have stored, and may have other line ends for."""
        with suppress(OSError, WorkspaceError):
            text = path.read_bytes() if state.startswith("100") else b""
            for each in {text, text.replace(b"\r\n", b"\n")}:
                self._keep(each)

    def merge(self, base: State, one: State, other: State) -> State:
        if base in (one, other) or one == other:
            return other if base == one else one
        if not (base and one and other) or not all(each.startswith("100") for each in (base, one, other)):
            return CONFLICT
        (old_mode, old), (mode, first), (other_mode, second) = (each.split() for each in (base, one, other))
        try:
            return f"{other_mode if mode == old_mode else mode} {self._merged(first, old, second)}"
        except WorkspaceError:
            return CONFLICT

    def _merged(self, *ids: str) -> str:
        with empty_repository() as scratch:
            paths = [scratch / f"text{index}" for index in range(len(ids))]
            for path, each in zip(paths, ids, strict=True):
                path.write_bytes(
                    self._texts[each] if each in self._texts else run(self._root, "cat-file", "blob", each)
                )
            return self._keep(run(self._root, "merge-file", "--stdout", *map(str, paths)))

    def _keep(self, text: bytes) -> str:
        blob = run(self._root, "hash-object", "--stdin", "--no-filters", stdin=text).decode().strip()
        self._texts[blob] = text
        return blob
