"""`workdoc.act`: one named action, for keys and lenses."""

import asyncio
from typing import Any

from lsprotocol import types

from workdoc_grammar.edits.guard import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_lsp.rules.actions import named_actions
from workdoc_lsp.rules.card import as_markdown, build_card
from workdoc_lsp.rules.work_actions import VERDICTS, commands_at
from workdoc_lsp.server.arguments import Arguments
from workdoc_lsp.server.document import Document
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.session import Session
from workdoc_lsp.workspace.errors import WorkspaceError


def register(session: Session) -> None:
    @session.command("workdoc.listActions")
    def list_actions(*values: Any) -> list[Json]:
        arguments = Arguments(session, values)
        if not arguments.document:
            return []
        plan, line = arguments.document.plan, arguments.line or 0
        titles = {name: action.title for name, action in named_actions(plan, line).items()} | commands_at(plan, line)
        return [{"action": name, "title": title} for name, title in titles.items()]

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
            applied = await _act(session, arguments)
        except RefusedError as refusal:
            session.say(f"Not done: {refusal}.", types.MessageType.Warning)
            return {"ok": False}
        return {"ok": applied}


async def _act(session: Session, arguments: Arguments) -> bool:
    document, name = arguments.document, str(arguments.values.get("action"))
    if not document:
        raise RefusedError("this file is not a plan")
    line = _line_meant(document.plan, arguments.line or 0, arguments.values.get("lineText"))
    if name in VERDICTS or name == "verify":
        return await _run_command(session, document, name, line, str(arguments.values.get("why") or ""))
    action = named_actions(document.plan, line).get(name)
    if not action:
        raise RefusedError(_why_not(document.plan, line, name))
    if not await session.apply_edit(document, action.run(), action.title):
        raise RefusedError("the text changed meanwhile; try again")
    return True


async def _run_command(session: Session, document: Document, name: str, line: int, why: str) -> bool:
    from workdoc_lsp.agent.backend import PassError
    from workdoc_lsp.server.work_commands import give_verdict, verify_step

    step = document.plan.work.step_at(line)
    try:
        if name in VERDICTS:
            await give_verdict(session, document, VERDICTS[name][0], why)
        elif step and name in commands_at(document.plan, line):
            return await verify_step(session, document, step)
        else:
            raise RefusedError("the cursor is not in a step whose Verify is a command")
    except (PassError, WorkspaceError) as error:
        raise RefusedError(str(error).rstrip(".")) from error
    except asyncio.CancelledError:
        return False
    return True


def _why_not(plan: Plan, line: int, name: str) -> str:
    if fork := plan.fork_at(line):
        return f"{fork.name} is {fork.state}" + ("" if fork.state == "settled" else f" and has nothing to {name}")
    if name in ("start", "done", "skip", "pending"):
        step = plan.work.step_at(line)
        return f"{step.name} is {step.state.replace('_', ' ')}" if step else "the cursor is not in a step"
    return "the cursor is not in a fork"


def _line_meant(plan: Plan, line: int, text: object) -> int:
    """A lens may be older than the text. It names its line's words, so that it never acts on another fork."""
    if not isinstance(text, str) or plan.line(line).strip() == text:
        return line
    moved = [number for number in range(plan.line_count) if plan.line(number).strip() == text]
    if len(moved) != 1:
        raise RefusedError("that line has changed; try again")
    return moved[0]
