"""Lists the files of a project that git does not ignore, by asking git."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.processes import find_program
from workdoc_lsp.store.walk import NEVER_ENTERED, Ignores
from workdoc_lsp.vcs.git import list_files

_OPTIONS = ("--cached", "--others", *(f"--exclude={name}" for name in sorted(NEVER_ENTERED)))


def unignored_files(root: Path) -> set[Path]:
    """Some may have been deleted. Raises WorkspaceError where there is a repository and git cannot say."""
    if top := next(filter(_is_checkout, (root, *root.parents)), None):
        return set(_listed(root, top, top / ".git"))
    if not find_program("git"):
        return set(Ignores(root).files(root))
    # With an empty repository, git applies the user's own ignore file to any folder.
    with tempfile.TemporaryDirectory(prefix="workdoc-") as scratch:
        repository = Path(scratch)
        (repository / "HEAD").write_bytes(b"ref: refs/heads/main\n")
        for name in ("objects", "refs"):
            (repository / name).mkdir()
        return set(_listed(root, root, repository))


def _is_checkout(folder: Path) -> bool:
    return is_there(folder / ".git" / "HEAD") or (is_there(folder / ".git") and (folder / ".git").is_file())


def _listed(folder: Path, top: Path, repository: Path) -> Iterator[Path]:
    for name in list_files(folder, top, repository, *_OPTIONS):
        path = folder / name
        if path == folder or ".." in path.parts:
            continue
        # Git gives only the name of a submodule, or of any other repository inside this one.
        if _is_checkout(path) and not path.is_symlink():
            yield from _listed(path, path, path / ".git")
        else:
            yield path
