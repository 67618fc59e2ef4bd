"""Links to the files that a plan names."""

import asyncio
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from workdoc_grammar.paths import paths_in
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import Span
from workdoc_lsp.server.positions import Json, Positions
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session
from workdoc_lsp.workspace.project import Project

_MOST_PATHS = 1000


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_link(params: types.DocumentLinkParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        folder = document.path.parent if document.path else document.project.root
        return raw(await asyncio.to_thread(_links, document.plan, document.project, folder, session.positions))


def _links(plan: Plan, project: Project, folder: Path, positions: Positions) -> list[Json]:
    named = [
        (start + line, path)
        for part, start in zip(plan.parts, plan.starts, strict=False)
        for line, text in part.section.prose()
        for path in paths_in(text)
    ]
    links = []
    for line, path in named[:_MOST_PATHS]:
        if target := _existing(project, project.root / path.name) or _existing(project, folder / path.name):
            place = positions.range(plan, Span(line, path.column, line, path.end_column))
            links.append({"range": place, "target": target.as_uri() + (f"#L{path.line}" if path.line else "")})
    return links


def _existing(project: Project, path: Path) -> Path | None:
    with suppress(OSError, ValueError):
        if project.holds(path) and path.is_file():
            return path
    return None
