"""`workdoc.locate`: says which of a page's links lead to the project's own files."""

import asyncio
from typing import Any

from workdoc_lsp.editing.links import locate
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json

_MOST_TARGETS = 2000


def register(session: Session) -> None:
    @session.command("workdoc.locate")
    async def located(*values: Any) -> Json | None:
        arguments = Arguments(session, values)
        document, targets = arguments.document, arguments.values.get("targets")
        if not document or not isinstance(targets, list):
            return None

        def look() -> Json:
            project, path = document.project, document.path
            places = {each: locate(each, project, path) for each in map(str, targets[:_MOST_TARGETS])}
            return {each: {"uri": place[0].as_uri(), "line": place[1]} for each, place in places.items() if place}

        return await asyncio.to_thread(look)
