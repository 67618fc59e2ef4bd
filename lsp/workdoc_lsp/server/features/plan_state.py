"""`workdoc/planState`: what an editor needs for its status bar, highlights and folds."""

import asyncio

from workdoc_grammar.plan import parse
from workdoc_lsp.analysis.views.overview import editor_state
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session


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
        }
        plan = document.plan if document.is_plan else parse("")
        is_presented = document_key(document.uri) in session.presented
        session.tell("workdoc/planState", state | editor_state(plan, is_presented=is_presented))


async def send_state_now(session: Session, document: Document) -> None:
    """Ahead of an answer that the editor will explain by the state, which otherwise waits for a pause in typing."""
    await asyncio.to_thread(editor_state, document.plan)  # It is remembered.
    send_plan_state(session, document)


def refresh_states(session: Session) -> None:
    """For what changes while the text does not."""
    for document in session.documents.values():
        if document.is_plan:
            send_plan_state(session, document)
    if session.client.lens_refresh:
        session.workspace_code_lens_refresh(None)
