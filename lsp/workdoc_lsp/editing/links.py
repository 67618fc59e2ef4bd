"""Finds the project's files that a plan names."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import Span
from workdoc_grammar.plan import Plan
from workdoc_lsp.store.files import real_path
from workdoc_lsp.store.project import Project

_MOST_PATHS = 1000
_TARGET = pattern(
    r"(?P<name>[^#?]*?)(?::(?P<line>\d{1,9})(?:[-:]\d+)?)?(?:\?[^#]*)?(?:#(?:L(?P<fragment_line>\d{1,9}))?.*)?", re.S
)


class Link(NamedTuple):
    """A span of the plan, and the file and line that it links to."""

    span: Span
    path: Path
    line: int | None


def find_links(plan: Plan, project: Project, path: Path | None) -> list[Link]:
    """A name counts from the project's root, or else from the folder of the plan at `path`."""
    folder = path.parent if path else project.root
    named = [
        (start + line, found)
        for part, start in zip(plan.parts, plan.starts, strict=False)
        for line, text in part.section.prose()
        for found in paths_in(text)
    ]
    links = []
    for line, found in named[:_MOST_PATHS]:
        if (file := _existing(project, found.name, project.root, folder)) and file.is_file():
            links.append(Link(Span(line, found.column, line, found.end_column), file, found.line))
    return links


def locate(target: str, project: Project, path: Path | None) -> tuple[Path, int | None] | None:
    """The project's file or folder that a link leads to, and its line.

    The plan's folder is tried first or, after a leading slash, the project's root.
    """
    folder = path.parent if path else project.root
    found = _TARGET.fullmatch(target)
    assert found
    name, line = unquote(found["name"]), found["line"] or found["fragment_line"]
    rooted = _existing(project, name[1:], project.root, folder) if name.startswith("/") else None
    file = name and (rooted or _existing(project, name, folder, project.root))
    return (real_path(file), int(line) if line else None) if file else None


def _existing(project: Project, name: str, *bases: Path) -> Path | None:
    if name.replace("\\", "/").startswith("//"):  # Windows would ask another machine.
        return None
    for base in bases:
        with suppress(OSError, ValueError):
            if project.holds(base / name) and (base / name).exists():
                return base / name
    return None
