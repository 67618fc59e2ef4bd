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
from workdoc_lsp.store.project import SETTINGS_FILE

if TYPE_CHECKING:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

MARKDOWN_SUFFIXES = (".md", ".markdown")
_AGENTS_FOLDERS = [tuple(tool.home_folder.split("/")) for tool in TOOLS if tool.home_folder]
_CLAUDES_WORKTREES = "/.claude/worktrees"
"""Each has a copy of every plan."""
NEVER_ENTERED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__", ".trash", ".workdoc"})


class Folder(NamedTuple):
    """A folder that a walk has entered."""

    lead: str
    files: list[str]
    """Also those that are ignored, but no link that leads out of the project."""
    is_root: bool
    """Whether a project begins here."""


class _IgnoreFile(NamedTuple):
    """The patterns of one `.gitignore`."""

    length: int
    """Of its folder's path, which its patterns leave out."""
    patterns: list[tuple["GitIgnoreSpecPattern", bool]]
    """The strongest first, each with whether it is for folders only."""
    any_of_them: re.Pattern[str]
    """Turns most paths away in one step."""

    def ignores(self, path: str, *, is_folder: bool) -> bool | None:
        """None if no pattern names the entry itself. pathspec also matches what is below it, and captures the slash."""
        name = path[self.length :]
        for glob, folders_only in self.patterns if self.any_of_them.search(name) else ():
            found = glob.match_file(name) if is_folder or not folders_only else None
            if found and found.match.lastgroup is None:
                return bool(glob.include)
        return None


class Ignores:
    """The `.gitignore` files under one root, each read when it is first needed.

    Inside it paths are strings with forward slashes, since a `Path` for each file would cost more than the walk.
    """

    def __init__(
        self, root: Path, on_error: Callable[[WorkspaceError], None] = lambda _: None, *, spares_plans: bool = False
    ) -> None:
        """With `spares_plans`, the folders in which coding agents keep plans are entered even if git ignores them."""
        self.root, self._spares_plans, self._top = root, spares_plans, lead_of(root)
        self.left_out: list[Path] = []
        """The ignored folders that `walk` has passed over."""
        self._on_error = on_error
        self._files: dict[str, list[_IgnoreFile]] = {}

    def _in_force(self, lead: str, *, may_have_own: bool = True) -> list[_IgnoreFile]:
        """The files that apply in a folder, strongest first."""
        if lead not in self._files:
            is_top = lead == self._top or not lead.startswith(self._top)
            names = [*([".gitignore"] if may_have_own else []), *([".git/info/exclude"] if is_top else [])]
            own = [file for name in names if (file := _read_ignore_file(Path(lead, name), len(lead)))]
            self._files[lead] = own + ([] if is_top else self._in_force(lead[: lead.rindex("/", 0, -1) + 1]))
        return self._files[lead]

    def _hides(self, lead: str, name: str, *, is_folder: bool) -> bool:
        """Whether an entry is ignored, given that its folder is not."""
        if name in NEVER_ENTERED or (lead + name).endswith(_CLAUDES_WORKTREES):
            return True
        if self._spares_plans and (lead + name).startswith(f"{self._top}."):
            parts = tuple((lead + name)[len(self._top) :].split("/"))
            if any(parts[:2] == folder[: len(parts)] for folder in _AGENTS_FOLDERS):
                return False
            is_in_agents = any(parts[:1] == folder[:1] for folder in _AGENTS_FOLDERS)
            if is_in_agents and self._is_ignored(self._top, parts[0], is_folder=True):
                return True
        return self._is_ignored(lead, name, is_folder=is_folder)

    def _is_ignored(self, lead: str, name: str, *, is_folder: bool) -> bool:
        for file in self._in_force(lead):
            if (verdict := file.ignores(lead + name, is_folder=is_folder)) is not None:
                return verdict
        return False

    def walk(self, top: Path, *, enters_projects: bool = True) -> Iterator[Folder]:
        """Each folder from `top` down that is not ignored. Unless it `enters_projects`, it stops at another's root."""
        waiting = [lead_of(top)]
        while waiting:
            try:
                with os.scandir(lead := waiting.pop()) as listing:
                    entries = list(listing)
            except OSError as error:
                self._on_error(WorkspaceError(f"{Path(lead)}: {error.strerror}"))
                continue
            files = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
            others = [] if len(files) == len(entries) else [e for e in entries if not e.is_file(follow_symlinks=False)]
            folders = [entry.name for entry in others if entry.is_dir(follow_symlinks=False)]
            links = [entry.name for entry in others if not os.path.isdir(entry.path)]  # noqa: PTH112 - It never raises.
            files += [name for name in links if real_path(Path(lead, name)).is_relative_to(self.root)]
            self._in_force(lead, may_have_own=".gitignore" in files)
            hidden = {name for name in folders if self._hides(lead, name, is_folder=True)}
            self.left_out += [Path(lead, name) for name in hidden]
            is_root = ".git" in folders or ".git" in files or SETTINGS_FILE in files
            if enters_projects or not is_root or lead == lead_of(top):
                waiting += [f"{lead}{name}/" for name in sorted(folders, reverse=True) if name not in hidden]
            yield Folder(lead, files, is_root)

    def files(self, top: Path, suffixes: tuple[str, ...] = ("",)) -> Iterator[Path]:
        for folder in self.walk(top):
            yield from (Path(folder.lead, name) for name in self.names_in(folder, suffixes))

    def names_in(self, folder: Folder, suffixes: tuple[str, ...]) -> list[str]:
        """Its files that are not ignored."""
        named = sorted([name for name in folder.files if name.lower().endswith(suffixes)])
        return [name for name in named if not self._hides(folder.lead, name, is_folder=False)]

    def shows(self, path: Path) -> bool:
        """Whether a walk would give that file, given that it enters its folder."""
        leads_outside = _is_link(path) and not real_path(path).is_relative_to(self.root)
        return not leads_outside and not self._hides(lead_of(path.parent), path.name, is_folder=False)


def lead_of(folder: Path) -> str:
    """What stands before the name of a file in it."""
    return folder.as_posix().rstrip("/") + "/"


def _is_link(path: Path) -> bool:
    try:
        return path.is_symlink()
    except OSError:
        return False


def _read_ignore_file(path: Path, length: int) -> _IgnoreFile | None:
    """Like git, passes over a file that is a link, and over a pattern that makes no sense."""
    patterns, sources = [], []
    with suppress(WorkspaceError, OSError):
        lines = [] if path.is_symlink() else read_text(path).splitlines()
        for line in (line for line in reversed(lines) if line.strip() and not line.startswith("#")):
            from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern  # Slow to load.

            folders_only = line.rstrip(" ").endswith("/")
            with suppress(ValueError, re.error):
                if (glob := GitIgnoreSpecPattern(line.rstrip(" ")[:-1] if folders_only else line)).regex:
                    patterns.append((glob, folders_only))
                    sources.append(re.sub(r"\(\?P<\w+>", "(?:", glob.regex.pattern))
    return _IgnoreFile(length, patterns, re.compile("|".join(sources))) if patterns else None
