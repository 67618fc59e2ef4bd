"""Code lenses: counts and Run pass at the top, and the actions of unsettled forks, steps and gates."""

from lsprotocol import types

from workdoc_lsp.analysis.views.lenses import buttons, headline
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.server.wire.protocol import Raw, raw


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        plan = document.plan
        lenses = [_lens(document, 0, headline(plan), "workdoc.nextInput", reveal=True)]
        if document_key(document.uri) in session.in_hand:
            lenses.append(_lens(document, 0, "Cancel pass", "workdoc.cancelPass"))
        elif document_key(document.uri) in session.stalled:
            lenses.append(_lens(document, 0, "Retry pass", "workdoc.agentPass", again=True))
        else:
            lenses.append(_lens(document, 0, "Run pass", "workdoc.agentPass"))
        if session.open_question(document):
            lenses.append(_lens(document, 0, "Send to the model?…", "workdoc.consent"))
        for line, title, action, ref in buttons(plan):
            about = {"ref": ref} if ref else {"lineText": plan.line(line).strip()}
            lenses.append(_lens(document, line, title, "workdoc.act", action=action, **about))
        return raw(lenses)


def _lens(document: Document, line: int, title: str, command: str, **arguments: object) -> Json:
    place = {"line": line, "character": 0}
    # VS Code would draw `$(name)` as an icon.
    shown = {"title": title.replace("$(", "$ ("), "command": command}
    return {
        "range": {"start": place, "end": place},
        "command": {**shown, "arguments": [{"uri": document.uri, "position": place, **arguments}]},
    }
