"""Hover, definition and references, for "fork 3" and for option letters, and the hover of a superseded decision."""

import asyncio

from lsprotocol import types

from workdoc_grammar.markdown.text import Span
from workdoc_grammar.queries.mentions import Mention, mention_at, mentions_of
from workdoc_lsp.editing.hover import describe_mention, describe_supersession
from workdoc_lsp.server.state.document import Document
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Json
from workdoc_lsp.server.wire.protocol import Raw, raw

_Params = types.HoverParams | types.DefinitionParams | types.ReferenceParams


def register(session: Session) -> None:
    def find(params: _Params) -> tuple[Document, Mention] | None:
        document = session.plan_document(params.text_document.uri)
        mention = document and mention_at(document.plan, *session.positions.from_client(document.plan, params.position))
        return (document, mention) if document and mention else None

    def location(document: Document, span: Span) -> Json:
        return {"uri": document.uri, "range": session.positions.range(document.plan, span)}

    @session.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> Raw:
        found = find(params)
        if not found or found[1].is_definition:
            said = await asyncio.to_thread(
                _superseded, session.plan_document(params.text_document.uri), params.position.line
            )
            return raw({"contents": {"kind": "markdown", "value": said}} if said else None)
        document, mention = found
        contents = {"kind": "markdown", "value": describe_mention(mention)}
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


def _superseded(document: Document | None, line: int) -> str | None:
    if not document or not document.path:
        return None
    from workdoc_lsp.memory.why import superseding  # Slow to load.

    later = superseding(document.project, document.path, document.plan, line)
    return later and describe_supersession(later.plan, document.project.root, later.decided)
