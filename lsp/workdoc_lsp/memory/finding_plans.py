"""Finds and loads the plans at the paths that a command is given."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from workdoc_grammar.plan import Plan, parse
from workdoc_grammar.queries.asked import unsettled_answers
from workdoc_grammar.queries.detection import Place
from workdoc_grammar.queries.screening import plan_in
from workdoc_grammar.queries.summary import Stage, stage_of
from workdoc_lsp.errors import NotTextError, WorkspaceError
from workdoc_lsp.lint.checking import check_in, settings_warnings
from workdoc_lsp.lint.earlier import unread
from workdoc_lsp.lint.engine import check
from workdoc_lsp.lint.finding import Finding
from workdoc_lsp.memory.history import History
from workdoc_lsp.memory.saved_answers import SavedAnswers
from workdoc_lsp.store.files import decode, read_bytes, read_plan, working_folder
from workdoc_lsp.store.project import Project, Projects, kept_as
from workdoc_lsp.store.state import identity
from workdoc_lsp.store.worktrees import note_workplace, noted_workplace, workplace

if TYPE_CHECKING:
    from workdoc_lsp.store.target import FileTarget

NOT_A_PLAN = "not a plan: it has no fork, work state or gate, or it is excluded. To make it one, name it *.workdoc.md"
STDIN = Path("-")


class Found(NamedTuple):
    """A loaded plan, with its path and its project."""

    path: Path
    plan: Plan
    project: Project
    worktree: Project | None = None
    """The project in the worktree where the command or the agent works."""

    @property
    def stage(self) -> Stage:
        return stage_of(self.plan)

    @property
    def workplace(self) -> Project:
        """Where its code is: what is verified, protected and compared."""
        return self.worktree or self.project

    def worked_on_in(self, folder: Path) -> "Found":
        return self._replace(worktree=workplace(self.project, folder))

    def as_last_worked_on(self) -> "Found":
        """For the person, who looks at the work from the plan's own checkout, wherever it is done."""
        is_elsewhere = self.workplace.root != self.project.root or self.path == STDIN
        return self if is_elsewhere else self._replace(worktree=noted_workplace(identity(self.path), self.project))

    def note_workplace(self) -> None:
        note_workplace(identity(self.path), self.project, self.workplace)

    @property
    def target(self) -> "FileTarget":
        from workdoc_lsp.store.target import FileTarget  # It brings asyncio, which only a writer needs.

        return FileTarget(self.path, self.plan.dialect, self.plan)

    @property
    def earlier(self) -> History | None:
        return None if self.path == STDIN else History(identity(self.path), self.plan, may_use_git=True)

    @property
    def findings(self) -> list[Finding]:
        return check_in(self.workplace, self.plan, self.earlier)

    @property
    def unread_edits(self) -> int:
        return len(unread(self.plan, self.earlier))


def plan_at(path: Path, project: Project) -> Found:
    return _found(path, read_plan(path).plan, project)


def _found(path: Path, text: Plan, project: Project) -> Found:
    if not (plan := project.recogniser(path)(text)):
        raise WorkspaceError(f"{path}: {NOT_A_PLAN}")
    return Found(path, plan, project)


def reread(found: Found) -> Found:
    return plan_at(found.path, found.project)._replace(worktree=found.worktree)


def findings_while_typing(
    plan: Plan, project: Project, path: Path | None, probed: dict[str, bool], checkpoint: Callable[[], None]
) -> list[Finding]:
    """Lints without starting git. `probed` gets each file that a rule looked for, and whether it exists."""

    def has_file(name: str) -> bool:
        return probed.setdefault(name, project.has_file(name))

    return check(plan, project.severities, has_file, History(identity(path), plan) if path else None, checkpoint)


def projects_from_here() -> Projects:
    return projects_from(working_folder())


def projects_from(here: Path) -> Projects:
    """Outside any repository, the working folder is the project, unless that is all of the user's home."""
    return Projects([] if Path.home().is_relative_to(here) else [here], here)


class Finder:
    """Loads plans from files and folders. It reports each file that it cannot read, and carries on with the rest."""

    def __init__(self, projects: Projects, complain: Callable[[str], None], *, spares_plans: bool = False) -> None:
        self._spares_plans = spares_plans
        self.had_errors = False
        self.passed_over: list[Path] = []
        """Files named outright that are not plans."""
        self.projects, self._complain = projects, complain
        self._announced: set[Path] = set()

    def one_plan(self, path: Path) -> Found:
        """The plan that a command works on. Anything else is an error."""
        if kept := kept_as(path):
            self._complain(f"{path} is now {kept}.")
            path = kept
        return self.taken_up(_found(path, read_plan(path).plan, self.project_of(path)))

    def taken_up(self, found: Found) -> Found:
        """With its workplace. Its answers are noted too: if they came from a plain editor, nothing else has."""
        if found.path != STDIN and unsettled_answers(found.plan):
            SavedAnswers.of_file(found.path).note(found.plan)
        return found.worked_on_in(self.projects.working)

    def project_of(self, path: Path) -> Project:
        return self.announced(self.projects.of(path).require_valid())

    def project_in(self, folder: Path) -> Project:
        return self.announced(self.projects.at(folder).require_valid())

    def plans(self, paths: Sequence[Path], read_stdin: Callable[[], str]) -> Iterator[Found]:
        """The plans among the files and under the folders in `paths`. `STDIN` stands for what `read_stdin` gives."""
        for path in dict.fromkeys(self._files(paths or [Path()])):
            project = self.announced(self.projects.of(path))
            try:
                if path == STDIN:
                    plan = project.recogniser(None)(parse(read_stdin()))
                else:
                    plan = self._read(path, project.place_of(path))
            except WorkspaceError as error:
                self.fail(error)
                continue
            if plan:
                yield self.taken_up(Found(path, plan, project))
            elif path in paths:
                self.passed_over.append(path)

    def _read(self, path: Path, place: Place) -> Plan | None:
        if place.is_excluded:
            return None
        raw = read_bytes(path)
        try:
            return plan_in(decode(path, raw), place)
        except NotTextError as error:
            # Other Markdown may be in any encoding. What is legible of it tells whether it is a plan.
            if plan_in(raw.decode(errors="replace"), place):
                raise
            self._complain(f"{error} if it is a plan")
            return None

    def fail(self, error: WorkspaceError | str) -> None:
        self.had_errors = True
        self._complain(str(error))

    def announced(self, project: Project) -> Project:
        """Says once what is wrong with its settings."""
        if project.root not in self._announced:
            self._announced.add(project.root)
            if project.error:
                self.fail(project.error)
            for warning in settings_warnings(project):
                self._complain(warning)
        return project

    def _files(self, paths: Sequence[Path]) -> Iterator[Path]:
        for path in paths:
            if path == STDIN or not is_folder(path):
                yield path
                continue
            from workdoc_lsp.store.walk import MARKDOWN_SUFFIXES, Ignores

            top = path.resolve()
            files = Ignores(
                self.announced(self.projects.at(path)).root, self.fail, spares_plans=self._spares_plans
            ).files(top, MARKDOWN_SUFFIXES)
            yield from (path.joinpath(*file.parts[len(top.parts) :]) for file in files)


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False
