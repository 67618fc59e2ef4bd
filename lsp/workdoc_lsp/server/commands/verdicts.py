"""Shows a plan's terms in the editor, and records the person's verdict on the plan or its work."""

import asyncio
from contextlib import suppress

from lsprotocol import types

from workdoc_grammar.errors import require
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.threads.comments import Comment
from workdoc_grammar.threads.thread import Cursor
from workdoc_grammar.work.approvals import Verdict
from workdoc_lsp.agents.setup import only_installed
from workdoc_lsp.editing.actions.requests import reason_in_comments
from workdoc_lsp.errors import WorkspaceError
from workdoc_lsp.gate.closing import close
from workdoc_lsp.gate.progress import what_is_wrong
from workdoc_lsp.gate.verdicts import accept_amendment, give_verdict, terms_to_show
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.work_views import tree_shown
from workdoc_lsp.server.editor.target import EditorTarget
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json

_APPROVE = "Approve"


async def approve_on_terms(session: Session, document: Document, note: str, *, tell: bool) -> Json:
    """An editor that shows terms by itself gets them in the result, or with `tell` in a notification."""
    plan, version = document.plan, document.version
    terms = await asyncio.to_thread(terms_to_show, EditorTarget(session, document).key, plan, document.workplace)
    document.start_shown = plan, terms.start
    if session.client.shows_terms:
        shown = {"uri": document.uri, "version": version, "text": terms.text, "why": note}
        if tell:
            session.tell("workdoc/showTerms", shown)
        return {"ok": False, "terms": shown}
    if not session.client.asks:
        session.say(terms.text)
    elif await session.ask(terms.text, [_APPROVE, "Cancel"]) != _APPROVE:
        return {"ok": False}
    require(document.plan.text == plan.text, "the plan changed meanwhile; look again")
    return {"ok": await judge(session, document, "approved", note, were_terms_shown=True)}


async def accept_as_seen(session: Session, document: Document, amendment: Comment) -> Json:
    asked, target = asked_in(document.plan)[amendment], EditorTarget(session, document)
    _require_current(document)
    if document.disk and session.client.notifications:
        require(await target.save(), "the plan could not be saved, and a signature is on what the file says")
    if not await accept_amendment(target, document.workplace, asked, was_shown=True):
        session.say("The change is made. The plan still needs your approval.")
    session.has_code_changed = True
    return {"ok": True}


def _require_current(document: Document) -> None:
    is_behind = document.disk and document.disk.is_ahead_of(document.plan)
    require(not is_behind, "the plan has changed on disk; read it and try again")


async def accept_work(session: Session, document: Document, anyway: str, tree: object, *, tell: bool) -> Json:
    """Where the gate would not continue, the person is told why, and may give a reason to accept it all the same.

    Only what they saw is accepted: the `tree` that their view showed, and the reasons that they were last told.
    """
    require(document.path, "save the plan first")
    assert document.path
    target = EditorTarget(session, document)
    if session.client.notifications:
        require(await target.save(), "the plan could not be saved")
    found, now = Found(document.path, document.plan, document.project).as_last_worked_on(), None
    with suppress(WorkspaceError):  # The gate says so.
        now = await asyncio.to_thread(tree_shown, found)
    require(tree in (None, now), "the work has just changed; look at it again")
    told, document.waivers_shown = document.waivers_shown if anyway.strip() else None, None
    shown = told and (told[1] if told[0] == now else [])
    objections = await close(found, target, only_installed, anyway, shown)
    if not objections or (anyway.strip() and shown in (None, objections)):
        session.say(f"{target.name} is closed.")
        return {"ok": True}
    document.waivers_shown, waives = (now, objections), list(map(what_is_wrong, objections))
    news = "The work has changed meanwhile. " if told else ""
    session.say(f"{target.name} is not closed. {news}{'; '.join(waives)}.", types.MessageType.Warning)
    if tell and session.client.prompts:
        session.tell("workdoc/askWhy", {"uri": document.uri, "action": "close", "waives": waives, "why": anyway})
    return {"ok": False, "needsWhy": True}


async def judge(session: Session, document: Document, verdict: Verdict, why: str, *, were_terms_shown: bool) -> bool:
    """Records a verdict. Returns False if it needs a reason that the editor can prompt for."""
    seen = document.plan
    _require_current(document)
    is_unread = verdict == "approved" and document.disk and document.disk.writes.has_unread_content()
    require(not is_unread, "the plan has just changed; read it again")
    why = why or (reason_in_comments(seen) if verdict == "changes" else "")
    lacks_reason = verdict != "approved" and not why
    if lacks_reason and session.client.prompts:
        return False
    target = EditorTarget(session, document, may_save=not lacks_reason)
    if document.disk and session.client.notifications and not lacks_reason:
        require(await target.save(), "the plan could not be saved, and a verdict is on what the file says")
    start = document.start_shown[1] if document.start_shown and document.start_shown[0] is seen else None
    plan = await give_verdict(
        target, document.workplace, verdict, why, seen=seen, start=start, were_terms_shown=were_terms_shown
    )
    session.has_code_changed = True
    if lacks_reason:
        # LSP cannot prompt for text, so the cursor goes where the reason belongs, and the person saves it.
        line = plan.work.approvals[-1].line
        session.point_to(document.uri, plan, Cursor(line, plan.line_span(line).end_column), reveal=True)
    elif verdict == "changes":
        # The save that we ask for starts no pass, but a request for changes must.
        for listener in session.on_request:
            listener(document)
    return True
