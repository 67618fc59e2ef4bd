"""`workdoc.act` and related commands: list a plan's actions, and run one by name for a key or a lens."""

import asyncio
from typing import Any

from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.asked import asked_in
from workdoc_grammar.threads.comments import is_proposed
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.editing.actions.requests import (
    ActionRequest,
    find_action,
    list_actions,
    require_read,
    step_to_check,
    verdict_named,
)
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.lint.action import Action
from workdoc_lsp.review.card import as_markdown, build_card
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.features.gate_views import gate_views
from workdoc_lsp.server.features.own_edits import OutdatedEditError, perform
from workdoc_lsp.server.state.document import Document, document_key, file_name
from workdoc_lsp.server.state.session import TYPING_PAUSE_SECONDS, Session
from workdoc_lsp.server.wire.positions import Json


def register(session: Session) -> None:
    @session.command("workdoc.listActions")
    def actions(*values: Any) -> list[Json]:
        arguments = Arguments(session, values)
        document = arguments.document
        return list_actions(document.plan, *arguments.aim(document)[:2]) if document else []

    @session.command("workdoc.card")
    async def card(*values: Any) -> Json | None:
        document = Arguments(session, values).document
        if not document:
            return None
        await gate_views(session).look_afresh()
        key, name = document_key(document.uri), file_name(document.uri)
        built = build_card(document.plan, name, session.gates.get(key), is_presented=key in session.presented)
        return {"markdown": as_markdown(built)}

    @session.command("workdoc.act")
    async def act(*values: Any) -> Json:
        arguments = Arguments(session, values)
        try:
            return await _act(session, arguments)
        except (RefusedError, PassError, WorkspaceError) as refusal:
            return arguments.refuse(refusal) or {"ok": False}
        except asyncio.CancelledError:
            pass
        return {"ok": False}


async def _act(session: Session, arguments: Arguments) -> Json:
    document, name = arguments.document, str(arguments.values.get("action"))
    if not document:
        raise RefusedError("this file is no longer open, or is not a plan")
    aim, may_reveal = arguments.aim(document), arguments.values.get("reveal") is not False
    if name in ("verify", "check"):
        from workdoc_lsp.server.commands import checks  # Slow to load, and seldom needed.

        step = step_to_check(document.plan, aim.line, by_hand=name == "check")
        run = checks.check_by_hand if name == "check" else checks.verify_step
        return {"ok": await run(session, document, step, arguments.values)}
    if name == "keep":
        from workdoc_lsp.server.commands.keep import keep

        return await keep(session, document)
    if name == "close":
        from workdoc_lsp.server.commands.verdicts import accept_work

        why, tree = str(arguments.values.get("why") or ""), arguments.values.get("tree")
        return await accept_work(session, document, why, tree, tell=may_reveal)
    if name == "accept" and is_proposed(amendment := aim.thread_in(document.plan)):
        from workdoc_lsp.server.commands.verdicts import accept_as_seen

        if not aim.text.strip():
            require_read(document.plan, aim, name, _unread(document, arguments.pressed_at))
            return await accept_as_seen(session, document, amendment)
        name, aim = "say", aim._replace(text=f"I would accept it: {aim.text.strip()}")  # A condition signs nothing.
    if verdict := verdict_named(name):
        from workdoc_lsp.server.commands import verdicts

        require(arguments.values.get("version") in (None, document.version), "the plan changed meanwhile; look again")
        if verdict == "approved" and arguments.values.get("showTerms"):
            return await verdicts.approve_on_terms(
                session, document, str(arguments.values.get("why") or ""), tell=may_reveal
            )
        # Whatever shows the terms says which version they were of.
        why, were_shown = str(arguments.values.get("why") or ""), arguments.values.get("version") is not None
        if await verdicts.judge(session, document, verdict, why, were_terms_shown=were_shown):
            return {"ok": True}
        if may_reveal:  # Nobody reads the result of a lens.
            session.tell("workdoc/askWhy", {"uri": document.uri, "action": name})
        return {"ok": False, "needsWhy": True}
    if "question" in arguments.values and isinstance(fork := aim.thread_in(document.plan), Fork):  # A fork's lens.
        aim = aim._replace(asked=asked_in(document.plan)[fork], shown=fork)
    async with document.acting:
        action, after = await _perform(session, document, aim, name, arguments.pressed_at, may_reveal=may_reveal)
    if action.cursor:
        return {"ok": True, "cursor": session.point_to(document.uri, after, action.cursor(after), reveal=False)}
    return {"ok": True}


def _unread(document: Document, pressed_at: float) -> set[str]:
    return document.disk.writes.unread(pressed_at) if document.disk else set()


async def _perform(
    session: Session, document: Document, aim: ActionRequest, name: str, pressed_at: float, *, may_reveal: bool
) -> tuple[Action, Plan]:
    """Performs an action. One on a named question waits for a pause, as the person may be typing in the next fork."""
    while True:
        before, action = document.plan, find_action(document.plan, aim, name, document_key(document.uri))
        require_read(before, aim, name, _unread(document, pressed_at))
        try:
            return action, await perform(session, document, action, may_reveal=may_reveal)
        except OutdatedEditError:
            await asyncio.sleep(TYPING_PAUSE_SECONDS)
            if not aim.asked or document.plan is before or aim.is_typed_in(document.plan):
                raise
