"""Sets up coding agents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.workspace.files import replace_bytes
from workdoc_lsp.workspace.project import Project
from workdoc_lsp.workspace.setup import Piece, pieces


class Installed(NamedTuple):
    piece: Piece
    outcome: Literal["there", "left", "added", "replaced"]


def install(base: Path, *, is_project: bool, force: bool) -> Iterator[Installed]:
    """Under a project's root or the user's home. A skill that differs is replaced only by `force`."""
    needed = pieces(base)
    for piece in needed:
        if is_project and not Project(base).holds(piece.path):
            raise WorkspaceError(f"{piece.path}: a link leads it out of the project; nothing was written")
    for piece in needed:
        if piece.content is None:
            yield Installed(piece, "there")
        elif piece.replaces_edits and not force:
            yield Installed(piece, "left")
        else:
            replace_bytes(piece.path, piece.content.encode(errors="backslashreplace"))
            yield Installed(piece, "replaced" if piece.replaces_edits else "added")
