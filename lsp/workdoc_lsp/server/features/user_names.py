"""Looks up the user's name when a plan opens, so that Accept and Choose can record it without waiting for git."""

import asyncio
from pathlib import Path

from workdoc_grammar.plan import Plan
from workdoc_lsp.memory.deciders import pressed_by, user_name
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session


def register(session: Session) -> None:
    async def look_up(document: Document, path: Path) -> None:
        document.user_name = await asyncio.to_thread(user_name, path)

    def on_change(document: Document) -> None:
        if document.user_name is None and document.is_plan and document.path and session.client.allows_git:
            document.user_name = ""
            session.start(look_up(document, document.path))

    session.on_change.append(on_change)


def as_users(document: Document, before: Plan, after: Plan) -> Plan:
    return pressed_by(document.user_name or "", before, after)
