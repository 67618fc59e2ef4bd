"""Hover, definition and references, for "fork 3" and for option letters."""

from lsprotocol import types

from workdoc_grammar.inline import plain
from workdoc_grammar.mentions import Mention, mention_at, mentions_of
from workdoc_grammar.text import Span, shorten
from workdoc_lsp.rules.card import inert
from workdoc_lsp.server.document import Document
from workdoc_lsp.server.outline import fork_detail, fork_name
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session

_Params = types.HoverParams | types.DefinitionParams | types.ReferenceParams
_LONGEST = 400


def register(session: Session) -> None:
    def find(params: _Params) -> tuple[Document, Mention] | None:
        document = session.plan_document(params.text_document.uri)
        mention = document and mention_at(document.plan, *session.positions.from_client(document.plan, params.position))
        return (document, mention) if document and mention else None

    def location(document: Document, span: Span) -> Json:
        return {"uri": document.uri, "range": session.positions.range(document.plan, span)}

    @session.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> Raw:
        found = find(params)
        if not found or found[1].is_definition:
            return raw(None)
        document, mention = found
        contents = {"kind": "markdown", "value": _describe(mention)}
        return raw({"contents": contents, "range": session.positions.range(document.plan, mention.span)})

    @session.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> Raw:
        if not (found := find(params)):
            return raw(None)
        document, mention = found
        line = document.plan.line_of(mention.fork) + (mention.option.line if mention.option else 0)
        return raw(location(document, document.plan.line_span(line)))

    @session.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> Raw:
        if not (found := find(params)):
            return raw([])
        document, subject = found
        mentions = mentions_of(document.plan, subject)
        return raw(
            [location(document, m.span) for m in mentions if params.context.include_declaration or not m.is_definition]
        )


def _inert(markdown: str) -> str:
    return inert(shorten(plain(markdown), _LONGEST))


def _describe(mention: Mention) -> str:
    fork, option = mention.fork, mention.option
    paragraphs = [f"**{_inert(fork_name(fork))}** ({inert(fork_detail(fork))})"]
    if option:
        is_recommended = fork.advice and fork.advice.option == option
        paragraphs.append(
            f"**{inert(option.label)}.** {_inert(option.text)}" + (" *(recommended)*" if is_recommended else "")
        )
    elif fork.resolution and fork.state == "settled":
        paragraphs.append(_inert(fork.resolution.text))
    else:
        paragraphs.append("\n".join(f"- **{inert(each.label)}.** {_inert(each.text)}" for each in fork.options))
        paragraphs.append(fork.answer.text and f"Answer: {_inert(fork.answer.text)}")
    return "\n\n".join(filter(None, paragraphs))
