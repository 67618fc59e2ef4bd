"""Folding of forks and headings. A folding provider replaces the editor's own, so this covers both."""

from lsprotocol import types

from workdoc_grammar.plan import Plan
from workdoc_grammar.text import content_end
from workdoc_lsp.server.positions import Json
from workdoc_lsp.server.protocol import Raw, raw
from workdoc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folding_range(params: types.FoldingRangeParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        return raw(_ranges(document.plan) if document else None)


def _ranges(plan: Plan) -> list[Json]:
    ranges: list[Json] = []
    enclosing: list[tuple[int, Json]] = []
    for (section, size, fork, *_), start in zip(plan.parts, plan.starts, strict=False):
        if not section.headings:
            continue
        level, last = section.headings[0].level, start + content_end(section.lines, 1, size) - 1
        enclosing = [entry for entry in enclosing if entry[0] < level]
        for _, outer in enclosing:
            outer["endLine"] = last
        # The notes below a fork stay in sight when it is folded.
        ranges.append({"startLine": start, "endLine": start + fork.rule if fork and fork.rule else last})
        if not fork:
            enclosing.append((level, ranges[-1]))
    return [fold for fold in ranges if fold["endLine"] > fold["startLine"]]
