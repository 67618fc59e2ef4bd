"""Tells the editor which coding agent holds each open plan, and offers to open a plan that an agent waits on."""

import asyncio
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from workdoc_lsp.server.features.plan_state import send_plan_state
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session

if TYPE_CHECKING:
    from workdoc_lsp.handover.holder import Holder
    from workdoc_lsp.handover.invitations import Invitation

OPEN = "Open"
_POLL_SECONDS = 0.5


def register(session: Session) -> None:
    session.every(_POLL_SECONDS, partial(_follow, session, set()))


async def _follow(session: Session, offered: set[str]) -> None:
    offers = await asyncio.to_thread(import_module, "workdoc_lsp.handover.invitations")
    plans = {key: each for key, each in session.documents.items() if each.is_plan and each.path}
    folders = [*session.folders, *(each.project.root for each in plans.values())]
    holders = await asyncio.to_thread(offers.holders_of, [each.path for each in plans.values()])
    session.holders = {key: holder for key, holder in session.holders.items() if key in plans}
    waiting = await asyncio.to_thread(offers.offers_for, folders)
    unopened = [path for each in waiting if not session.document((path := Path(each.path)).as_uri())]
    presented = {key for key, holder in zip(plans, holders, strict=True) if holder and holder.presents}
    presented |= {document_key(path.as_uri()) for path in await asyncio.to_thread(offers.presented, unopened)}
    if presented != session.presented:
        session.presented = presented
        session.tell("workdoc/plansChanged", {})
    for (key, document), holder in zip(plans.items(), holders, strict=True):
        if holder != session.holders.get(key) and key in session.documents:
            await _show(session, document, holder)
    for offer in waiting:
        if offer.id not in offered and not session.document(Path(offer.path).as_uri()):
            session.start(_offer(session, offer))
        offered.add(offer.id)


async def _show(session: Session, document: Document, holder: "Holder | None") -> None:
    key, name = document_key(document.uri), document.path and document.path.name
    earlier, session.holders[key] = session.holders.get(key), holder
    send_plan_state(session, document)
    if holder and not earlier:
        session.say(f"{holder.name} has {name}. Save, and it hears what you wrote.")
        # Preloaded, so that the first save wakes the agent as quickly as any other.
        for module in ("passes.open_plans", "server.editor.host", "server.editor.target"):
            await asyncio.to_thread(import_module, f"workdoc_lsp.{module}")
    elif earlier and not holder:
        session.say(f"{earlier.name} has left {name}. Saves work as they do without it.")


async def _offer(session: Session, offer: "Invitation") -> None:
    if not session.client.show_document:
        session.say(f"{offer.question} It is in {offer.path}")
    elif await session.ask(offer.question, [OPEN]):
        session.window_show_document(types.ShowDocumentParams(Path(offer.path).as_uri(), take_focus=True))
