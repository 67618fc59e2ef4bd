"""`workdoc.act`: one named action, for keys and lenses."""

import asyncio
from typing import Any

from lsprotocol import types

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_lsp.analysis.views.card import as_markdown, build_card
from workdoc_lsp.errors import PassError, WorkspaceError
from workdoc_lsp.server.commands.arguments import Arguments
from workdoc_lsp.server.state.document import document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.service.actions import find_action, list_actions, step_to_verify, verdict_named


def register(session: Session) -> None:
    @session.command("workdoc.listActions")
    def actions(*values: Any) -> list[Json]:
        arguments = Arguments(session, values)
        return list_actions(arguments.document.plan, arguments.line or 0) if arguments.document else []

    @session.command("workdoc.card")
    def card(*values: Any) -> Json | None:
        document = Arguments(session, values).document
        return (
            {"markdown": as_markdown(build_card(document.plan, document.uri.rpartition("/")[2]))} if document else None
        )

    @session.command("workdoc.act")
    async def act(*values: Any) -> Json:
        arguments = Arguments(session, values)
        try:
            return {"ok": await _act(session, arguments)}
        except (RefusedError, PassError, WorkspaceError) as refusal:
            session.say(f"Not done: {str(refusal).rstrip('.')}.", types.MessageType.Warning)
        except asyncio.CancelledError:
            pass
        return {"ok": False}


async def _act(session: Session, arguments: Arguments) -> bool:
    document, name = arguments.document, str(arguments.values.get("action"))
    if not document:
        raise RefusedError("this file is not a plan")
    line = _line_meant(document.plan, arguments.line or 0, arguments.values.get("lineText"))
    if (verdict := verdict_named(name)) or name == "verify":
        from workdoc_lsp.server.commands import work  # Slow to load, and seldom needed.

        if not verdict:
            return await work.verify_step(session, document, step_to_verify(document.plan, line))
        await work.judge(session, document, verdict, str(arguments.values.get("why") or ""))
        return True
    action = find_action(document.plan, line, name, document_key(document.uri))
    after = action.run()
    if after is not document.plan and not await session.apply_edit(document, after, action.title):
        raise RefusedError("the text changed meanwhile; try again")
    if action.cursor:
        session.point_to(document.uri, after, action.cursor(after), reveal=True)
    return True


def _line_meant(plan: Plan, line: int, text: object) -> int:
    """A lens may be older than the text. It names its line's words, so that it never acts on another fork."""
    if not isinstance(text, str) or plan.line(line).strip() == text:
        return line
    moved = [number for number in range(plan.line_count) if plan.line(number).strip() == text]
    if len(moved) != 1:
        raise RefusedError("that line has changed; try again")
    return moved[0]
