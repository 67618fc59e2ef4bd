"""Lists the files of a project that git does not ignore, by asking git."""

from collections.abc import Iterator
from pathlib import Path

from workdoc_lsp.store.programs import find_program
from workdoc_lsp.store.walk import NEVER_ENTERED, Ignores
from workdoc_lsp.vcs.git import empty_repository, is_checkout, run, split

_OPTIONS = ("--cached", "--others", "--exclude-standard", *(f"--exclude={name}" for name in sorted(NEVER_ENTERED)))


def unignored_files(root: Path) -> set[Path]:
    """Some may have been deleted. Raises WorkspaceError where there is a repository and git cannot say."""
    if top := next(filter(is_checkout, (root, *root.parents)), None):
        return set(_listed(root, top, top / ".git"))
    if not find_program("git"):
        return set(Ignores(root).files(root))
    with empty_repository() as repository:  # So git applies the user's own ignore file.
        return set(_listed(root, root, repository))


def _listed(folder: Path, top: Path, repository: Path) -> Iterator[Path]:
    """Nothing but these arguments chooses the repository."""
    for name in split(run(folder, f"--git-dir={repository}", f"--work-tree={top}", "ls-files", "-z", *_OPTIONS)):
        path = folder / name
        if path == folder or ".." in path.parts:
            continue
        # Git gives only the name of a submodule, or of any other repository inside this one.
        if is_checkout(path) and not path.is_symlink():
            yield from _listed(path, path, path / ".git")
        else:
            yield path
