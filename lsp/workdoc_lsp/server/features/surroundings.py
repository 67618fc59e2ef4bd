"""Polls the project's settings and the files that findings name, and refreshes open documents when they change."""

import asyncio
from functools import partial
from pathlib import Path

from workdoc_lsp.server.features.lifecycle import announce
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.store.files import is_there
from workdoc_lsp.store.project import SETTINGS_FILE

_POLL_SECONDS = 0.5

_Surroundings = tuple[tuple[int, int] | None, bool]


def register(session: Session) -> None:
    session.every(_POLL_SECONDS, partial(_follow, session, {}))


async def _follow(session: Session, known: dict[Document, _Surroundings]) -> None:
    documents = [each for each in session.documents.values() if each.path]
    earlier = known.copy()
    known.clear()
    known.update(await asyncio.to_thread(_look, documents))
    probed = {each: each.analysis.probed.copy() for each in documents}
    outdated = await asyncio.to_thread(_with_outdated_findings, probed)
    for document in documents:
        has_changed = earlier.get(document) != known[document]
        project = session.project_of(document.path) if has_changed else document.project
        is_news = has_changed and (document in earlier or not known[document][1])  # At first sight, only if gone.
        is_affected = project != document.project or document in outdated or is_news
        if is_affected and session.document(document.uri) is document:
            document.join(project)
            announce(session, document)


def _look(documents: list[Document]) -> dict[Document, _Surroundings]:
    return {
        each: (_stamp(each.project.root / SETTINGS_FILE), bool(each.path and is_there(each.path))) for each in documents
    }


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _with_outdated_findings(probed: dict[Document, dict[str, bool]]) -> set[Document]:
    return {each for each, files in probed.items() if any(each.project.has_file(name) != files[name] for name in files)}
