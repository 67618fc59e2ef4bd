"""Finds the plans that a command was pointed at."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from workdoc_grammar.dialects.detection import Place, recognised
from workdoc_grammar.plan import Plan, parse
from workdoc_lsp.cli.terminal import complain
from workdoc_lsp.workspace.errors import WorkspaceError
from workdoc_lsp.workspace.files import MAX_FILE_BYTES, decode, read_plan
from workdoc_lsp.workspace.project import Project, find_root, load_project

STDIN = Path("-")
PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


class Found(NamedTuple):
    path: Path
    plan: Plan
    project: Project


class Finder:
    """Reports each file that it cannot read in a line, and carries on with the rest."""

    def __init__(self) -> None:
        self.had_errors = False
        self.passed_over: list[Path] = []
        """Files named outright that are not plans."""
        self._roots: dict[Path, Path] = {}
        self._projects: dict[Path, Project] = {}

    def plans(self, paths: Sequence[Path]) -> Iterator[Found]:
        for path in dict.fromkeys(self._files(paths or [Path()])):
            try:
                project = self.project_in(path.parent)
                place = Place() if path == STDIN else project.place_of(path)
                plan = None if place.is_excluded else recognised(_read(path), place)
            except WorkspaceError as error:
                self.fail(error)
                continue
            if plan:
                yield Found(path, plan, project)
            elif path in paths:
                self.passed_over.append(path)

    def fail(self, error: WorkspaceError) -> None:
        self.had_errors = True
        complain(str(error))

    def project_in(self, folder: Path) -> Project:
        root = self._roots.get(folder) or self._roots.setdefault(folder, root_of(folder))
        if root not in self._projects:
            try:
                self._projects[root] = announced(load_project(root))
            except WorkspaceError as error:
                self.fail(error)
                self._projects[root] = Project(root)
        return self._projects[root]

    def _files(self, paths: Sequence[Path]) -> Iterator[Path]:
        for path in paths:
            if path == STDIN or not _is_folder(path):
                yield path
                continue
            from workdoc_lsp.workspace.walk import MARKDOWN_SUFFIXES, Ignores

            top = path.resolve()
            files = Ignores(self.project_in(path).root, self.fail).files(top, MARKDOWN_SUFFIXES)
            yield from (path / file.relative_to(top) for file in files)


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _read(path: Path) -> Plan:
    return parse(read_standard_input()) if path == STDIN else read_plan(path).plan


def read_standard_input() -> str:
    return decode(Path("standard input"), sys.stdin.buffer.read(MAX_FILE_BYTES + 1))


def root_of(folder: Path) -> Path:
    """Outside any repository, the working folder is the project, unless that is all of the user's home."""
    here = Path.cwd()
    return find_root(folder, None if Path.home().is_relative_to(here) else here)


def announced(project: Project) -> Project:
    for warning in project.warnings:
        complain(warning)
    return project


def one_plan(path: Path) -> Found:
    """The plan that a command works on. Anything else is an error."""
    text = read_plan(path).plan
    project = announced(load_project(root_of(path.parent)))
    if not (plan := recognised(text, project.place_of(path))):
        raise WorkspaceError(f"{path}: {NOT_A_PLAN}")
    return Found(path, plan, project)


def change_plan(found: Found, change: Callable[[Plan], Plan]) -> Plan:
    from workdoc_lsp.workspace.cache import edit_file

    return edit_file(found.path, found.plan.dialect, change)


NOT_A_PLAN = "not a plan: it has no fork, work state or gate, or it is excluded. To make it one, name it *.workdoc.md"
