"""Moves the open plan from an agent's own folder into its project, and has the editor follow it."""

import asyncio

from workdoc_grammar.errors import require
from workdoc_lsp.agents.keeping import is_ignored, keep_in_project
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json


async def keep(session: Session, document: Document) -> Json:
    require(await EditorTarget(session, document).save() and document.path, "save the plan first")
    assert document.path
    found, saved = Found(document.path, document.plan, document.project).as_last_worked_on(), session.identify(document)
    new = await asyncio.to_thread(keep_in_project, found)
    warning = " Git ignores it there." if await asyncio.to_thread(is_ignored, new, found.workplace) else ""
    session.say(f"The plan is now {found.workplace.name_of(new)}.{warning}")
    session.tell("workdoc/moved", {**saved, "to": new.as_uri()})
    return {"ok": True, "uri": new.as_uri()}
