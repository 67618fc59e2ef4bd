"""Quick fixes, and the actions of a fork."""

from lsprotocol import types

from workdoc_lsp.rules.actions import offers
from workdoc_lsp.rules.overview import fork_counts
from workdoc_lsp.rules.work_actions import commands_at
from workdoc_lsp.server.diagnostics import to_diagnostic
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session

_FIX, _REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[_FIX, _REWRITE]))
    def code_action(params: types.CodeActionParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        actions: list[Json] = []
        for offer in offers(document.plan, document.findings, params.range.start.line, params.range.end.line):
            # "New fork" applies everywhere. As a quick fix it would light the bulb on every line.
            kind = (_REWRITE if offer.title == "New fork" else _FIX).value
            if not _is_wanted(kind, params):
                continue
            actions.append({"title": offer.title, "kind": kind, "edit": session.workspace_edit(document, offer.result)})
            if offer.fixes:
                actions[-1]["diagnostics"] = [
                    to_diagnostic(offer.fixes, document.plan, document.uri, session.positions)
                ]
        line = params.range.start.line
        commands: list[tuple[str, str, Json]] = [
            (title, "workdoc.act", {"action": name}) for name, title in commands_at(document.plan, line).items()
        ]
        # The way to jump in an editor with no plug-in.
        is_plain_lsp = session.client.show_document and not session.client.notifications
        if is_plain_lsp and fork_counts(document.plan)["open"]:
            commands.append(("Go to the next Input", "workdoc.nextInput", {"reveal": True}))
        for title, name, more in commands if _is_wanted(_REWRITE.value, params) else ():
            command = {
                "title": title,
                "command": name,
                "arguments": [{"uri": document.uri, "position": {"line": line}, **more}],
            }
            actions.append({"title": title, "kind": _REWRITE.value, "command": command})
        return raw(actions)


def _is_wanted(kind: str, params: types.CodeActionParams) -> bool:
    return not params.context.only or any(kind.startswith(wanted) for wanted in params.context.only)
