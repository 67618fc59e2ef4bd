"""Completion of answers in an Input, of fork references, and of a new fork."""

import re

from lsprotocol import types

from workdoc_grammar.edits.new_forks import Draft, fork_paragraphs
from workdoc_grammar.inline import plain
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import Span, shorten
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session

_FORK_REFERENCE = re.compile(r"(?:\bfork |(?<=\S )#)(\d*)$", re.I)
_SNIPPET = Draft("${1:What needs deciding?}", "", ["${2:One option.}", "${3:Another option.}"], "${4:A}", "${5:Why.}")
_MOST_FORKS = 200


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["#"]))
    def completion(params: types.CompletionParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw([])
        plan = document.plan
        line, column = session.positions.from_client(plan, params.position)
        start, items = _items(plan, line, plan.line(line)[:column], snippets=session.client.snippets)
        replaced = session.positions.range(plan, Span(line, start, line, column))
        for index, item in enumerate(items):
            item.update(textEdit={"range": replaced, "newText": item.pop("text")}, sortText=f"{index:04}")
        return raw(items)


def _items(plan: Plan, line: int, typed: str, *, snippets: bool) -> tuple[int, list[Json]]:
    """What could go at the end of `typed`, and the column from which it replaces that."""
    fork = plan.fork_at(line)
    if reference := _FORK_REFERENCE.search(typed[-40:]):
        others = [other for other in plan.forks if other is not fork and str(other.number).startswith(reference[1])]
        items = [_item(other.label, str(other.number), other.state) for other in others if other.number is not None]
        return len(typed) - len(reference[1]), items[:_MOST_FORKS]
    start = len(typed) - len(typed.lstrip())
    slot = fork.live_input if fork and fork.state != "settled" else None
    if fork and slot and slot.body <= line - plan.line_of(fork) <= slot.end - (fork.rule is not None):
        items = [_item("I agree.", "I agree.", shorten(plain(fork.advice.text)))] if fork.advice else []
        items += [_item(f"{o.label}: {shorten(plain(o.text))}", o.label, "") for o in fork.options]
        # Once the answer is turning into a sentence, a suggestion would only get in the way.
        return start, [item for item in items if item["text"].casefold().startswith(typed[start:].casefold())]
    if (not fork or fork.rule is None) and re.fullmatch(r"#{0,6}|f(?:o(?:rk?)?)?", typed, re.I):
        text = "\n\n".join(fork_paragraphs(plan, _SNIPPET))
        item = _item("New fork", text if snippets else re.sub(r"\$\{\d:(.*?)\}", r"\1", text), "")
        kind = types.CompletionItemKind.Snippet.value
        return 0, [{**item, "kind": kind, "filterText": typed or "fork", "insertTextFormat": 2 if snippets else 1}]
    return start, []


def _item(label: str, text: str, detail: str) -> Json:
    kind = types.CompletionItemKind.Value.value
    return {"label": shorten(label, 80), "text": text, "filterText": text, "detail": detail, "kind": kind}
