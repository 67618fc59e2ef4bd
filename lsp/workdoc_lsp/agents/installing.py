"""Installs and removes the skill and the hooks, for `workdoc init`. `setup.py` works out the files' contents."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_lsp.agents.conversations import forget_old
from workdoc_lsp.agents.setup import SetupFile, setup_files
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import replace_bytes
from workdoc_lsp.store.project import Project


class Installed(NamedTuple):
    """What installing or removing did to one file."""

    piece: SetupFile
    outcome: Literal["there", "left", "added", "upgraded", "replaced", "removed", "absent"]


def install(root: Path | None, *, force: bool) -> Iterator[Installed]:
    """Installs in the project at `root`, or for the user if it is None. Only `force` replaces an edited skill."""
    for piece in _reachable(root):
        if piece.is_current:
            yield Installed(piece, "there")
        elif piece.is_edited and not force:
            yield Installed(piece, "left")
        else:
            _write(piece.path, piece.wanted, root)
            yield Installed(piece, "replaced" if piece.is_edited else "upgraded" if piece.is_installed else "added")


def remove(root: Path | None, *, force: bool) -> Iterator[Installed]:
    with suppress(OSError):  # Normally the hooks do this, and they are about to go.
        forget_old()
    for piece in _reachable(root):
        if not piece.is_installed:
            yield Installed(piece, "absent")
        elif piece.is_edited and not force:
            yield Installed(piece, "left")
        else:
            _write(piece.path, piece.without, root)
            yield Installed(piece, "removed")


def _reachable(root: Path | None) -> list[SetupFile]:
    needed = setup_files(root)
    for piece in needed:
        if root and not Project(root).holds(piece.path):
            raise WorkspaceError(f"{piece.path}: a link leads it out of the project; nothing was written")
    return needed


def _write(path: Path, text: str | None, root: Path | None) -> None:
    if text is not None:
        replace_bytes(path, text.encode(errors="backslashreplace"))
        return
    path.unlink()
    with suppress(OSError):  # It stops at the first folder that holds anything else.
        for folder in path.parents:
            if (root or Path.home()) not in folder.parents:
                break
            folder.rmdir()
