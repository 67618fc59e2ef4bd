"""Walks a project's folders, leaving out what git ignores. It never starts git, whose settings can run programs."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.files import read_text

MARKDOWN_SUFFIXES = (".md", ".markdown")
_NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__", ".trash"})


class Ignores:
    """The `.gitignore` files under one root, each read when it is first needed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._specs: dict[Path, list[tuple[int, GitIgnoreSpec]]] = {}

    def _in_force(self, folder: Path) -> list[tuple[int, GitIgnoreSpec]]:
        """Nearest first, each with the length of its folder's path."""
        if folder not in self._specs:
            is_top = folder == self.root or not folder.is_relative_to(self.root)
            files = [folder / ".gitignore", *([folder / ".git" / "info" / "exclude"] if is_top else [])]
            length = len(folder.as_posix().rstrip("/")) + 1
            own = [(length, spec) for file in files if (spec := _read_spec(file))]
            self._specs[folder] = own + ([] if is_top else self._in_force(folder.parent))
        return self._specs[folder]

    def hides_entry(self, path: Path, *, is_folder: bool) -> bool:
        """Whether `path` is ignored, given that its folder is not."""
        if path.name in _NEVER_ENTERED:
            return True
        for length, spec in self._in_force(path.parent):
            verdict = spec.check_file(path.as_posix()[length:] + ("/" if is_folder else "")).include
            if verdict is not None:
                return verdict
        return False

    def hides(self, path: Path) -> bool:
        """Whether `path`, or a folder above it, is ignored."""
        above = [parent for parent in path.parents if parent != self.root and parent.is_relative_to(self.root)]
        hidden_above = any(self.hides_entry(parent, is_folder=True) for parent in above)
        return hidden_above or (path != self.root and self.hides_entry(path, is_folder=path.is_dir()))

    def walk(self, top: Path) -> Iterator[tuple[Path, list[str]]]:
        """Each folder from `top` down that is not ignored, with the names of all its files."""
        for name, folders, files in os.walk(top):
            folder = Path(name)
            folders[:] = sorted(f for f in folders if not self.hides_entry(folder / f, is_folder=True))
            yield folder, sorted(files)

    def files(self, top: Path, suffixes: tuple[str, ...] = ("",)) -> Iterator[Path]:
        for folder, names in self.walk(top):
            yield from self.files_among(folder, names, suffixes)

    def files_among(self, folder: Path, names: list[str], suffixes: tuple[str, ...]) -> Iterator[Path]:
        """The files that are not ignored, and not links out of the project."""
        for path in (folder / name for name in names if name.lower().endswith(suffixes)):
            leads_outside = path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(self.root)
            if not leads_outside and not self.hides_entry(path, is_folder=False):
                yield path


def _read_spec(path: Path) -> GitIgnoreSpec | None:
    """Like git, passes over a file that is a link, and over a pattern that makes no sense."""
    patterns = []
    with suppress(WorkspaceError, OSError):
        for line in [] if path.is_symlink() else read_text(path).splitlines():
            with suppress(ValueError):
                patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns) if patterns else None
