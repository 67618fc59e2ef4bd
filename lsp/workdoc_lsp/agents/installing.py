"""Installs and removes the skill and the hooks, for `workdoc init`. `setup.py` works out the files' contents."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_lsp.agents.conversations import forget_old
from workdoc_lsp.agents.program_link import has_link, leads_here, link_path, make_link, remove_link
from workdoc_lsp.agents.setup import SetupFile, setup_files
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import replace_bytes
from workdoc_lsp.store.project import Project

_LINK = "the link by which agents find workdoc"


class Installed(NamedTuple):
    """What installing or removing did to one file."""

    what: str
    path: Path
    outcome: Literal["there", "left", "added", "upgraded", "replaced", "removed", "absent"]


def install(root: Path | None, *, force: bool, only_upgrade: bool = False) -> Iterator[Installed]:
    """Installs in the project at `root`, or for the user if it is None. Only `force` replaces an edited skill."""
    pieces = _reachable(root)
    if not root:
        yield _install_link(only_upgrade=only_upgrade)
    for piece in pieces:
        if piece.is_current:
            yield Installed(piece.what, piece.path, "there")
        elif only_upgrade and not piece.is_installed:
            yield Installed(piece.what, piece.path, "absent")
        elif piece.is_edited and not force:
            yield Installed(piece.what, piece.path, "left")
        else:
            _write(piece.path, piece.wanted, root)
            yield Installed(
                piece.what, piece.path, "replaced" if piece.is_edited else "upgraded" if piece.is_installed else "added"
            )


def remove(root: Path | None, *, force: bool) -> Iterator[Installed]:
    with suppress(OSError):  # Normally the hooks do this, and they are about to go.
        forget_old()
    for piece in _reachable(root):
        if not piece.is_installed:
            yield Installed(piece.what, piece.path, "absent")
        elif piece.is_edited and not force:
            yield Installed(piece.what, piece.path, "left")
        else:
            _write(piece.path, piece.without, root)
            yield Installed(piece.what, piece.path, "removed")
    if not root:
        was_there = has_link()
        remove_link()
        yield Installed(_LINK, link_path(), "removed" if was_there else "absent")


def _install_link(*, only_upgrade: bool) -> Installed:
    was_there = has_link()
    if only_upgrade and not was_there:
        return Installed(_LINK, link_path(), "absent")
    if leads_here():
        return Installed(_LINK, link_path(), "there")
    make_link()
    return Installed(_LINK, link_path(), "replaced" if was_there else "added")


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
