"""Completion of answers in an Input, of fork references, and of a new fork."""

import re

from lsprotocol import types

from workdoc_grammar.markdown.text import Span, shorten
from workdoc_lsp.editing.completions import Suggestion, suggestions
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.server.wire.protocol import Raw, raw


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["#"]))
    def completion(params: types.CompletionParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        plan = document.plan
        line, column = session.positions.from_client(plan, params.position)
        typed = plan.line(line)[:column]
        start, found = suggestions(plan, line, typed)
        replaced = session.positions.range(plan, Span(line, start, line, column))
        items = [_item(each, replaced, typed, snippets=session.client.snippets) for each in found]
        items = [{**item, "sortText": f"{index:04}"} for index, item in enumerate(items)]
        # Told that a list is incomplete, an editor asks again at each key, and so learns when a reference is whole.
        return raw({"isIncomplete": True, "items": items} if items and start and typed[start - 1] == "#" else items)


def _item(suggestion: Suggestion, replaced: Json, typed: str, *, snippets: bool) -> Json:
    text = suggestion.text
    item: Json = {"label": shorten(suggestion.label, 80), "detail": suggestion.detail}
    if suggestion.has_blanks:
        text = text if snippets else re.sub(r"\$\{\d:(.*?)\}", r"\1", text)
        item.update(kind=types.CompletionItemKind.Snippet.value, filterText=typed or "fork")
        item.update(insertTextFormat=2 if snippets else 1)
    else:
        item.update(kind=types.CompletionItemKind.Value.value, filterText=text)
    return {**item, "textEdit": {"range": replaced, "newText": text}}
