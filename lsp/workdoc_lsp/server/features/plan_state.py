"""`workdoc/planState`: what an editor needs for its status bar, highlights and folds."""

import asyncio
from functools import partial
from weakref import WeakKeyDictionary

from workdoc_grammar.plan import Plan, parse
from workdoc_lsp.editing.places import describe_places
from workdoc_lsp.review.overview import editor_state
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json, Positions

_PLACES: WeakKeyDictionary[Plan, list[Json]] = WeakKeyDictionary()


def places_in(plan: Plan, positions: Positions) -> list[Json]:
    """The positions of the plan's threads. Cached, so that it can be computed ahead off the event loop."""
    if (found := _PLACES.get(plan)) is None:
        found = _PLACES[plan] = describe_places(plan, partial(positions.to_client, plan))
    return found


def send_plan_state(session: Session, document: Document) -> None:
    if session.client.notifications:
        holder = session.holders.get(document_key(document.uri))
        state = {
            "uri": document.uri,
            "version": document.version,
            "isPlan": document.is_plan,
            "running": document_key(document.uri) in session.in_hand,
            "asksConsent": session.open_question(document) is not None,
            "agent": holder and holder.as_json,
            "canRedo": bool(document.disk and document.disk.writes.redo_from(document.plan)),
        }
        if session.client.places:
            state["places"] = places_in(document.plan, session.positions) if document.is_plan else []
        plan = document.plan if document.is_plan else parse("")
        is_presented = document_key(document.uri) in session.presented
        session.tell(
            "workdoc/planState",
            state | editor_state(plan, session.gates.get(document_key(document.uri)), is_presented=is_presented),
        )


async def send_state_now(session: Session, document: Document) -> None:
    """Sends the state without waiting for a pause in typing, ahead of a reply that the editor needs it for."""
    await asyncio.to_thread(editor_state, document.plan)  # Fills the cache.
    send_plan_state(session, document)


def refresh_states(session: Session) -> None:
    """Sends the states again, after something other than the text has changed."""
    for document in session.documents.values():
        if document.is_plan:
            send_plan_state(session, document)
    if session.client.lens_refresh:
        session.workspace_code_lens_refresh(None)
