"""Code lenses: counts and Run pass at the top, and the actions of unsettled forks, steps and gates."""

import json
from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from workdoc_grammar.plan import Part
from workdoc_grammar.queries.asked import as_asked
from workdoc_lsp.editing.lenses import Button, buttons, headline
from workdoc_lsp.gate.progress import verdict_of
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.protocol import Raw
from workdoc_lsp.server.wire.templates import Piece, Templates, quoted
from workdoc_lsp.store.project import is_in_agents_folder

_PLACE = '{"line":%d,"character":0}'
_HOLES = 3


def register(session: Session) -> None:
    kept: WeakKeyDictionary[Document, Templates[tuple[Button, ...]]] = WeakKeyDictionary()

    @session.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return Raw("[]")
        plan, lens = document.plan, partial(_lens, document.uri)
        gate = session.gates.get(document_key(document.uri))
        top = [lens(headline(plan, gate), "workdoc.nextInput", reveal=True)]
        if document_key(document.uri) in session.in_hand:
            top.append(lens("Cancel pass", "workdoc.cancelPass"))
        elif document_key(document.uri) in session.stalled:
            top.append(lens("Retry pass", "workdoc.agentPass", again=True))
        else:
            top.append(lens("Run pass", "workdoc.agentPass"))
        if session.open_question(document):
            top.append(lens("Send to the model?…", "workdoc.consent"))
        if document.path and verdict_of(plan) == "approved" and is_in_agents_folder(document.path):
            top.append(lens("Keep in the project", "workdoc.act", action="keep"))
        templates = kept.setdefault(document, Templates(partial(_in_part, document.uri)))
        lenses = [each % ((0,) * _HOLES) for each in top]
        lenses += [
            templates.render(plan.parts[at], plan.starts[at], own) for at, own in sorted(buttons(plan, gate).items())
        ]
        templates.finish()
        return Raw(f"[{','.join(lenses)}]")


def _in_part(uri: str, part: Part, own: tuple[Button, ...]) -> Piece:
    lenses = []
    for line, title, action, ref in own:
        text = "".join(part.section.lines[line : line + 1]).strip()
        about: dict[str, object] = {"ref": ref} if ref else {"lineText": text}
        if action == "approve":
            about["showTerms"] = True
        if part.fork and not line:  # Its options may have changed since the editor drew it.
            about["question"] = as_asked(part.fork)
        lenses.append(_lens(uri, title, "workdoc.act", action=action, **about))
    return ",".join(lenses), [button.line for button in own for _ in range(_HOLES)]


def _lens(uri: str, title: str, command: str, **arguments: object) -> str:
    # VS Code would draw `$(name)` as an icon.
    shown = f'"title":{quoted(title.replace("$(", "$ ("))},"command":"{command}"'
    given = json.dumps({"uri": uri, **arguments}).replace("%", "%%").removesuffix("}")
    place = f'"range":{{"start":{_PLACE},"end":{_PLACE}}}'
    return f'{{{place},"command":{{{shown},"arguments":[{given},"position":{_PLACE}}}]}}}}'
