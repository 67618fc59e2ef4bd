"""Walks a project's folders, leaving out what git ignores. It never starts git, whose settings can run programs."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from workdoc_grammar.dialects.tools import TOOLS
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import read_text, real_path

if TYPE_CHECKING:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

MARKDOWN_SUFFIXES = (".md", ".markdown")
_AGENTS_FOLDERS = [tuple(tool.home_folder.split("/")) for tool in TOOLS if tool.home_folder]
_CLAUDES_WORKTREES = (".claude", "worktrees")
"""Each has a copy of every plan."""
NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__", ".trash", ".workdoc"})


class _Pattern(NamedTuple):
    """One line of a `.gitignore`."""

    glob: "GitIgnoreSpecPattern"
    folders_only: bool

    def names(self, path: str, *, is_folder: bool) -> bool:
        """Whether it matches the entry itself. pathspec also matches all below a folder, and captures that slash."""
        found = self.glob.match_file(path) if is_folder or not self.folders_only else None
        return found is not None and found.match.lastgroup is None


class Ignores:
    """The `.gitignore` files under one root, each read when it is first needed."""

    def __init__(
        self, root: Path, on_error: Callable[[WorkspaceError], None] = lambda _: None, *, spares_plans: bool = False
    ) -> None:
        """With `spares_plans`, the folders in which coding agents keep plans are entered even if git ignores them."""
        self.root, self._spares_plans = root, spares_plans
        self.left_out: list[Path] = []
        """The ignored folders that `walk` has passed over."""
        self._on_error = on_error
        self._patterns: dict[Path, list[tuple[int, _Pattern]]] = {}

    def _in_force(self, folder: Path) -> list[tuple[int, _Pattern]]:
        """The patterns that apply in `folder`, strongest first, each with the length of its own folder's path."""
        if folder not in self._patterns:
            is_top = folder == self.root or not folder.is_relative_to(self.root)
            files = [folder / ".gitignore", *([folder / ".git" / "info" / "exclude"] if is_top else [])]
            length = len(folder.as_posix().rstrip("/")) + 1
            own = [(length, pattern) for file in files for pattern in reversed(_read_patterns(file))]
            self._patterns[folder] = own + ([] if is_top else self._in_force(folder.parent))
        return self._patterns[folder]

    def hides_entry(self, path: Path, *, is_folder: bool) -> bool:
        """Whether `path` is ignored, given that its folder is not."""
        if path.name in NEVER_ENTERED or path.parts[-2:] == _CLAUDES_WORKTREES:
            return True
        if self._spares_plans:
            top = self.root.parts
            parts = path.parts[len(top) :] if path.parts[: len(top)] == top else ()
            if any(parts[:2] == folder[: len(parts)] for folder in _AGENTS_FOLDERS if parts):
                return False
            if any(parts[:1] == folder[:1] for folder in _AGENTS_FOLDERS) and self._is_ignored(
                self.root / parts[0], is_folder=True
            ):
                return True
        return self._is_ignored(path, is_folder=is_folder)

    def _is_ignored(self, path: Path, *, is_folder: bool) -> bool:
        name = path.as_posix()
        for length, pattern in self._in_force(path.parent):
            if pattern.names(name[length:], is_folder=is_folder):
                return bool(pattern.glob.include)
        return False

    def walk(self, top: Path) -> Iterator[tuple[Path, list[str]]]:
        """Each folder from `top` down that is not ignored, with the names of all its files."""
        for name, folders, files in os.walk(top, onerror=self._unreadable):
            folder = Path(name)
            hidden = {f for f in folders if self.hides_entry(folder / f, is_folder=True)}
            self.left_out += [folder / f for f in hidden]
            folders[:] = sorted(set(folders) - hidden)
            yield folder, sorted(files)

    def _unreadable(self, error: OSError) -> None:
        self._on_error(WorkspaceError(f"{error.filename}: {error.strerror}"))

    def files(self, top: Path, suffixes: tuple[str, ...] = ("",)) -> Iterator[Path]:
        for folder, names in self.walk(top):
            yield from self.files_among(folder, names, suffixes)

    def files_among(self, folder: Path, names: list[str], suffixes: tuple[str, ...]) -> Iterator[Path]:
        """The files that are not ignored, and not links out of the project."""
        for path in (folder / name for name in names if name.lower().endswith(suffixes)):
            leads_outside = _is_link(path) and not real_path(path).is_relative_to(self.root)
            if not leads_outside and not self.hides_entry(path, is_folder=False):
                yield path


def _is_link(path: Path) -> bool:
    try:
        return path.is_symlink()
    except OSError:
        return False


def _read_patterns(path: Path) -> list[_Pattern]:
    """Like git, passes over a file that is a link, and over a pattern that makes no sense."""
    patterns = []
    with suppress(WorkspaceError, OSError):
        for line in [] if path.is_symlink() else read_text(path).splitlines():
            from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern  # Slow to load.

            folders_only = line.rstrip(" ").endswith("/")
            with suppress(ValueError, re.error):
                glob = GitIgnoreSpecPattern(line.rstrip(" ")[:-1] if folders_only else line)
                patterns.append(_Pattern(glob, folders_only))
    return patterns
