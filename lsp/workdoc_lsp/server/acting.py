"""`workdoc.act`: one named action, for keys and lenses."""

from typing import Any

from lsprotocol import types

from workdoc_grammar.edits.guard import RefusedError
from workdoc_grammar.plan import Plan
from workdoc_lsp.rules.actions import named_actions
from workdoc_lsp.server.arguments import Arguments
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.command("workdoc.listActions")
    def list_actions(*values: Any) -> list[Json]:
        arguments = Arguments(session, values)
        actions = named_actions(arguments.document.plan, arguments.line or 0) if arguments.document else {}
        return [{"action": name, "title": action.title} for name, action in actions.items()]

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
    action = named_actions(document.plan, line).get(name)
    if not action:
        fork = document.plan.fork_at(line)
        if not fork:
            raise RefusedError("the cursor is not in a fork")
        raise RefusedError(
            f"{fork.name} is {fork.state}" + ("" if fork.state == "settled" else f" and has nothing to {name}")
        )
    if not await session.apply_edit(document, action.run(), action.title):
        raise RefusedError("the text changed meanwhile; try again")
    return True


def _line_meant(plan: Plan, line: int, text: object) -> int:
    """A lens may be older than the text. It names its line's words, so that it never acts on another fork."""
    if not isinstance(text, str) or plan.line(line).strip() == text:
        return line
    moved = [number for number in range(plan.line_count) if plan.line(number).strip() == text]
    if len(moved) != 1:
        raise RefusedError("that line has changed; try again")
    return moved[0]
