"""Document links: finds the project's files that a plan names."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.text import Span
from workdoc_grammar.plan import Plan
from workdoc_lsp.store.project import Project

_MOST_PATHS = 1000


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
        if file := _existing(project, project.root / found.name) or _existing(project, folder / found.name):
            links.append(Link(Span(line, found.column, line, found.end_column), file, found.line))
    return links


def _existing(project: Project, path: Path) -> Path | None:
    with suppress(OSError, ValueError):
        if project.holds(path) and path.is_file():
            return path
    return None
