"""Folding of forks and headings. A folding provider replaces the editor's own, so this covers both."""

from lsprotocol import types

from workdoc_lsp.editing.folding import folds
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.protocol import Raw, raw


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folding_range(params: types.FoldingRangeParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return raw(None)
        ranges = [f'{{"startLine":{first},"endLine":{last}}}' for first, last in folds(document.plan)]
        return Raw(f"[{','.join(ranges)}]")
