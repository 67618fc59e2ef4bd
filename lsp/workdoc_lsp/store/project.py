"""Finds a project's root, reads its `.workdoc.toml`, and says which of its files are plans."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workdoc_grammar.dialects.tools import CLAUDE_CODE, TOOLS
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.detection import Place, place_of, recognised
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.store.files import is_there, read_text, real_path

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SETTINGS_FILE = ".workdoc.toml"
STATE_FOLDER = ".workdoc"
PLAN_SUFFIXES = (".workdoc.md", ".plan.md")
_PATTERNS = "a list of .gitignore patterns"


def _about(key: str, takes: str, meaning: str) -> dict[str, str]:
    return {"key": key, "takes": takes, "meaning": meaning}


@dataclass(frozen=True)
class Project:
    """A project's root folder and its settings."""

    root: Path
    include: tuple[str, ...] = field(
        default=(), metadata=_about("include", _PATTERNS, "Files that are plans, whatever they hold.")
    )
    exclude: tuple[str, ...] = field(default=(), metadata=_about("exclude", _PATTERNS, "Files that are never plans."))
    severities: Mapping[str, Literal["error", "warning", "information", "hint", "off"]] = field(
        default_factory=dict,
        metadata=_about("rules", "a table", "For a diagnostic's code: error, warning, information, hint or off."),
    )
    instructions: str = field(
        default="", metadata=_about("agent.instructions", "a string", "Text added to a model's prompt.")
    )
    new_name: str = field(
        default="{slug}.workdoc.md",
        metadata=_about("new-name", "a path", "Where a new plan goes. `{slug}` is made from its task."),
    )
    warnings: tuple[str, ...] = ()
    error: str | None = None
    """Why its settings could not be read. The defaults then apply, which is good enough for display."""
    require_approval: bool = field(
        default=False,
        metadata=_about("require-approval", "true or false", "Hold every step of every plan until it is approved."),
    )

    def require_valid(self) -> "Project":
        """Returns the project, or raises if its settings are unreadable. Call it before writing, sending or judging."""
        if self.error:
            raise WorkspaceError(self.error)
        return self

    @cached_property
    def _patterns(self) -> "tuple[GitIgnoreSpec, GitIgnoreSpec]":
        from pathspec import GitIgnoreSpec

        return GitIgnoreSpec.from_lines(self.include), GitIgnoreSpec.from_lines(self.exclude)

    def holds(self, path: Path) -> bool:
        """Whether `path` is inside the project once its symlinks are followed."""
        return real_path(path).is_relative_to(self.root)

    def has_file(self, name: str) -> bool:
        """Whether the file exists. A path outside the project is not looked at, and counts as existing."""
        try:
            return not self.holds(self.root / name) or is_there(self.root / name)
        except ValueError:
            return False

    def name_of(self, path: Path) -> str:
        return (self._lead_of(path.parent) or "") + path.name

    @cached_property
    def _lead_of(self) -> Callable[[Path], str | None]:
        """Maps a folder to its prefix in project paths, or None if outside. Cached, as a search asks for each file."""

        @lru_cache(maxsize=1)
        def lead_of(folder: Path) -> str | None:
            real = real_path(folder)
            return "".join(f"{part}/" for part in real.relative_to(root).parts) if real.is_relative_to(root) else None

        root = self.root
        return lead_of

    def recogniser(self, path: Path | None) -> Callable[..., Plan | None]:
        """`recognised`, bound to the file at `path`, or to no file."""
        return partial(recognised, place=self.place_of(path) if path else Place())

    @property
    def how_it_finds_plans(self) -> str:
        """Differs whenever `place_of` may."""
        return ascii((self.root, self.include, self.exclude, self.require_approval, self._claudes_folder))

    def place_of(self, path: Path) -> Place:
        return self._place_by_name(path)._replace(needs_approval=self.require_approval)

    def _place_by_name(self, path: Path) -> Place:
        lead = self._lead_of(path.parent)
        name = (lead or "") + path.name
        if lead is None and is_in_agents_folder(path):
            place = place_of(name, path.absolute().parent.as_posix())
            return place._replace(tool=place.tool or CLAUDE_CODE)
        if self.exclude and self._patterns[1].match_file(name):
            return Place(is_excluded=True)
        is_included = bool(self.include) and self._patterns[0].match_file(name)
        place = place_of(
            name, self.root.as_posix(), is_included=is_included, has_beside=lambda other: is_there(path.parent / other)
        )
        is_claudes = name.rpartition("/")[0] == self._claudes_folder and not place.is_template
        return place._replace(tool=CLAUDE_CODE) if is_claudes else place

    @cached_property
    def _claudes_folder(self) -> str | None:
        """Where `plansDirectory` has Claude Code keep this project's plans."""
        for path in claude_settings_paths(self.root):
            with suppress(WorkspaceError, ValueError, RecursionError, LookupError, TypeError):
                if is_there(path):
                    folder = real_path(self.root / json.loads(read_text(path))["plansDirectory"])
                    return folder.relative_to(self.root).as_posix()
        return None


def claude_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").absolute()


def claude_settings_paths(root: Path) -> list[Path]:
    """Claude Code's settings files, highest precedence first."""
    return [root / ".claude/settings.local.json", root / ".claude/settings.json", claude_folder() / "settings.json"]


def project_note(plan: Path) -> Path:
    """For a plan in an agent's own folder: the file that names the project of its conversation."""
    return plan.parent / STATE_FOLDER / f"{plan.name}.project"


def kept_note(plan: Path) -> Path:
    """For a plan that has left an agent's own folder: the file that names its place in the project."""
    return plan.parent / STATE_FOLDER / f"{plan.name}.kept"


def kept_as(plan: Path) -> Path | None:
    """Where `workdoc keep` has put the plan that was at this path."""
    if is_there(plan) or not is_in_agents_folder(plan):
        return None
    with suppress(WorkspaceError, OSError, ValueError):
        if (path := Path(os.fsdecode(kept_note(plan).read_bytes()))).is_absolute() and path.is_file():
            return path
    return None


def is_in_agents_folder(path: Path) -> bool:
    """Whether a coding agent keeps it among the plans of all projects, as in `~/.claude/plans`."""
    folders = [Path.home() / tool.home_folder for tool in TOOLS if tool.home_folder]
    folders.append(claude_folder() / "plans")
    # Such a folder may itself be a link into a project, whose plans stay that project's when named there.
    named = real_path(path.absolute().parent.parent) / path.absolute().parent.name
    return any(named == real_path(folder.parent) / folder.name for folder in folders)


def find_root(folder: Path, fallback: Path | None = None) -> Path:
    """The nearest folder with settings or a repository; else `fallback` if it holds `folder`; else `folder`."""
    named, folder = Path(os.path.abspath(folder)), real_path(folder)  # noqa: PTH100
    # Unresolved paths first: a link in a repository must not make its destination the project.
    for above in (named, *named.parents, folder, *folder.parents):
        if _is_root(above):
            return real_path(above)
    return real_path(fallback) if fallback and folder.is_relative_to(real_path(fallback)) else folder


def name_in_repository(path: Path) -> str:
    """From the repository's root, which may lie above the project's. Outside any, the path as it is given."""
    located = real_path(path.parent) / path.name
    root = next((folder for folder in located.parents if os.path.exists(folder / ".git")), None)  # noqa: PTH110
    return (located.relative_to(root) if root else path).as_posix()


def _is_root(folder: Path) -> bool:
    try:
        return (folder / SETTINGS_FILE).exists() or (folder / ".git").exists()
    except OSError:
        return False


def load_project(root: Path) -> Project:
    """`require-approval` also holds where the settings of a folder above ask for it, within the repository."""
    project = _own_settings(root)
    if not project.require_approval and _is_root(root) and not is_there(root / ".git"):
        above = next(filter(_is_root, root.parents), None)
        if above and load_project(above).require_approval:
            return replace(project, require_approval=True)
    return project


def _own_settings(root: Path) -> Project:
    path = root / SETTINGS_FILE
    if not _is_root(root) or not is_there(path):
        return Project(root)
    if not Project(root).holds(path):
        raise WorkspaceError(f"{path}: a link to a file outside the project; replace it with a file")
    from workdoc_lsp.store.settings import TEXT, TEXTS, ValueType, checked, one_of, read_toml, table, toml_key

    values = {toml_key(key): value for key, value in read_toml(path).items()}
    rules, agent = table(values, "rules", path), table(values, "agent", path)
    inside = ValueType(
        "a path inside the project", lambda name: isinstance(name, str) and Project(root).holds(root / name)
    )
    switch = ValueType("true or false", lambda value: isinstance(value, bool))
    levels = one_of("error", "warning", "information", "hint", "off")
    for name, keys in values.items():
        if isinstance(keys, dict) and "require-approval" in map(toml_key, keys):  # Ignoring it would let work go ahead.
            raise WorkspaceError(f"{path}: require-approval is under [{name}]; move it to the top of the file")
    top_keys = ("include", "exclude", "rules", "agent", "new-name", "require-approval")
    unknown = [key for key in values if key not in top_keys]
    project = Project(
        root,
        include=checked(values.get("include", []), TEXTS, "include", path),
        exclude=checked(values.get("exclude", []), TEXTS, "exclude", path),
        severities={code: checked(level, levels, f"rules.{code}", path) for code, level in rules.items()},
        instructions=checked(agent.pop("instructions", ""), TEXT, "agent.instructions", path),
        new_name=checked(values.get("new-name", Project.new_name), inside, "new-name", path),
        require_approval=checked(values.get("require-approval", False), switch, "require-approval", path),
        warnings=(
            *(f"{path}: unknown setting {key}; ignored" for key in unknown),
            *(f"{path}: agent.{key} is a user setting, which a project cannot set; ignored" for key in agent),
        ),
    )
    try:
        project.place_of(path)
    except (ValueError, re.error) as error:
        raise WorkspaceError(f"{path}: include or exclude: {error}") from error
    return project


class Projects:
    """Says which project a file belongs to, and reads each one's settings once."""

    def __init__(self, folders: Sequence[Path], working: Path | None = None) -> None:
        """Outside any repository, the one of `folders` that holds a file is its project."""
        self._folders, self._working = folders, working
        self._by_folder: dict[Path, Project] = {}
        self._is_agents: dict[Path, bool] = {}
        self._by_root: dict[Path, Project] = {}

    @property
    def current(self) -> Project:
        """The project of the working folder."""
        return self.at(self.working)

    @property
    def working(self) -> Path:
        return self._working or Path.cwd()

    def of(self, plan: Path) -> Project:
        if (folder := plan.parent) not in self._is_agents:
            self._is_agents[folder] = is_in_agents_folder(plan)
        if not self._is_agents[folder]:
            return self.at(folder)
        with suppress(WorkspaceError, OSError):
            if (root := Path(read_text(project_note(plan)))).is_absolute() and root.is_dir():
                return self.at(root)
        return self.current

    def at(self, folder: Path) -> Project:
        if folder not in self._by_folder:
            real = real_path(folder)
            root = find_root(folder, next((top for top in self._folders if real.is_relative_to(real_path(top))), None))
            if root not in self._by_root:
                try:
                    self._by_root[root] = load_project(root)
                except WorkspaceError as error:
                    self._by_root[root] = Project(root, error=str(error))
            self._by_folder[folder] = self._by_root[root]
        return self._by_folder[folder]
