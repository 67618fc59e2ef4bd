"""Code actions: quick fixes, and the actions of a fork."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from workdoc_lsp.editing.actions.requests import offers_at
from workdoc_lsp.gate.turn import Task, whose_turn
from workdoc_lsp.server.features.diagnostics import to_diagnostic
from workdoc_lsp.server.features.user_names import as_users
from workdoc_lsp.server.state.document import Expected
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.server.wire.protocol import Raw, raw

_MOST_EXPECTED = 40
_APPLY = "workdoc.applyAction"
_FIX, _REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[_FIX, _REWRITE]))
    async def code_action(params: types.CodeActionParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        actions: list[Json] = []
        line = params.range.start.line
        _, column = session.positions.from_client(document.plan, params.range.start)
        plan, end = document.plan, params.range.end.line
        if not (offers := await document.analysis.use(lambda found: offers_at(plan, found, line, end, column))):
            return raw([])  # The editor asks again about the newer text.
        edits, requests = offers
        edits = [offer._replace(result=as_users(document, plan, offer.result)) for offer in edits]
        offered = [Expected(document.plan, offer.result, offer.action) for offer in edits]
        document.expected = [*document.expected, *offered][-_MOST_EXPECTED:]
        for offer in edits:
            # As a quick fix, what applies everywhere would light the bulb on every line.
            kind = (_REWRITE if offer.action.scope == "anywhere" else _FIX).value
            if not _is_wanted(kind, params):
                continue
            actions.append({"title": offer.title, "kind": kind, "edit": session.workspace_edit(document, offer.result)})
            if offer.fixes:
                actions[-1]["diagnostics"] = [
                    to_diagnostic(offer.fixes, document.plan, document.uri, session.positions)
                ]
        commands: list[tuple[str, str, Json]] = [
            (title, "workdoc.act", {"action": name} | ({"showTerms": True} if name == "approve" else {}))
            for name, title in requests.items()
        ]
        # The way to jump and to comment in an editor with no plug-in.
        is_plain_lsp = session.client.show_document and not session.client.notifications
        if is_plain_lsp and whose_turn(document.plan).of(Task.ANSWER):
            commands.append(("Go to the next Input", "workdoc.nextInput", {"reveal": True}))
        if is_plain_lsp and params.range.start != params.range.end:
            ends = {
                name: {"line": end.line, "character": end.character}
                for name, end in (("start", params.range.start), ("end", params.range.end))
            }
            commands.append(("Comment on this", "workdoc.comment", {"range": ends, "reveal": True}))
        for title, name, more in commands if _is_wanted(_REWRITE.value, params) else []:
            command = {
                "title": title,
                "command": name,
                "arguments": [{"uri": document.uri, "position": {"line": line}, **more}],
            }
            actions.append({"title": title, "kind": _REWRITE.value, "command": command})
        if session.client.action_literals:
            return raw(actions)
        return raw([_as_command(action) for action in actions] if session.client.applies_edits else [])

    @session.command(_APPLY)
    async def apply(*values: Any) -> bool:
        try:
            return await session.send_edit(values[0]["edit"], values[0]["title"])
        except (LookupError, TypeError) as error:
            raise JsonRpcInvalidParams("The command takes one object, which a code action gives it.") from error


def _as_command(action: Json) -> object:
    """A code action as a `Command`, for a client that does not support `CodeAction` literals."""
    title = action["title"]
    own = {"title": title, "command": _APPLY, "arguments": [{"title": title, "edit": action.get("edit")}]}
    return action.get("command", own)


def _is_wanted(kind: str, params: types.CodeActionParams) -> bool:
    return not params.context.only or any(kind.startswith(wanted) for wanted in params.context.only)
