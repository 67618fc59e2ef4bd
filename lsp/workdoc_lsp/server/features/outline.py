"""The outline of a plan, for `textDocument/documentSymbol`."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from workdoc_grammar.markdown.text import bare, shorten
from workdoc_grammar.plan import Part, Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.editing.outline import EntryKind, OutlineEntry, PartSymbols, fork_entry, work_symbols
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Positions
from workdoc_lsp.server.wire.protocol import Raw
from workdoc_lsp.server.wire.templates import Piece, Templates, quoted

_RANGE = '{"start":{"line":%%d,"character":0},"end":{"line":%%d,"character":%d}}'
_LONGEST_NAME = 210
_NONE = PartSymbols((), "")
_KINDS: dict[EntryKind, types.SymbolKind] = {
    "fork": types.SymbolKind.Enum,
    "item": types.SymbolKind.Constant,
    "step": types.SymbolKind.Method,
    "gate": types.SymbolKind.Key,
    "question": types.SymbolKind.Field,
    "verdict": types.SymbolKind.Event,
    "comment": types.SymbolKind.Property,
    "label": types.SymbolKind.String,
}


class Outline:
    """Renders one document's symbols as JSON text, reusing the text of unchanged sections."""

    def __init__(self, uri: str, positions: Positions, *, nested: bool) -> None:
        self._nested = nested
        self._width = lru_cache(maxsize=1024)(lambda line: positions.width(bare(line)))
        self._symbol = partial(_symbol, None if nested else uri)
        self._templates = Templates(self._in_part)

    def render(self, plan: Plan, in_hand: Collection[str] = ()) -> str:
        pieces: list[str] = []
        open_headings: list[tuple[int, int, int]] = []  # level, part, and place in `pieces`
        symbols, render = work_symbols(plan), self._templates.render

        def close_down_to(level: int, index: int) -> None:
            while open_headings and open_headings[-1][0] >= level:
                _, first, place = open_headings.pop()
                pieces[place] = self._heading(plan, first, index, symbols.get(first, _NONE).heading_detail)
                pieces[-1] = pieces[-1].removesuffix(",")
                pieces.append("]}," if self._nested else ",")

        for index, (part, start) in enumerate(zip(plan.parts, plan.starts, strict=False)):
            headings, fork = part.section.headings, part.fork
            level = headings[0].level if headings else 0
            if open_headings and open_headings[-1][0] >= level:
                close_down_to(level, index)
            if level and not fork:
                open_headings.append((level, index, len(pieces)))
                pieces.append("")
            entries = symbols[index].entries if index in symbols else ()
            if fork or entries:
                pieces.append(render(part, start, (fork, bool(in_hand and fork and fork.ref in in_hand), entries)))
        close_down_to(0, len(plan.parts))
        self._templates.finish()
        return f"[{''.join(pieces).removesuffix(',')}]"

    def _heading(self, plan: Plan, index: int, end_index: int, detail: str) -> str:
        """A heading's symbol, left open for its children."""
        section = plan.parts[index].section
        first, last = plan.starts[index], plan.starts[end_index] - 1
        widths = self._width(section.lines[0]), self._width(plan.parts[end_index - 1].section.lines[-1])
        text = self._symbol(section.headings[0].text, detail, types.SymbolKind.String, *widths)
        return text % self._holes(first, last) + (',"children":[' if self._nested else "},")

    def _in_part(self, part: Part, shown: tuple[Fork | None, bool, tuple[OutlineEntry, ...]]) -> Piece:
        fork, is_in_hand, entries = shown
        holes: list[int] = []
        own = [fork_entry(fork, is_in_hand=is_in_hand)] if fork else []
        return "".join([self._entry(part.section.lines, entry, holes) for entry in [*own, *entries]]), holes

    def _entry(self, lines: Sequence[str], entry: OutlineEntry, holes: list[int], container: str = "") -> str:
        widths = self._width(lines[entry.line]), self._width(lines[entry.last])
        text = self._symbol(entry.name, entry.detail, _KINDS[entry.kind], *widths, container)
        holes += self._holes(entry.line, entry.last)
        container = entry.name if entry.kind == "fork" else ""
        children = "".join([self._entry(lines, child, holes, container) for child in entry.children])
        return f'{text},"children":[{children.removesuffix(",")}]}},' if self._nested else f"{text}}},{children}"

    def _holes(self, first: int, last: int) -> tuple[int, ...]:
        return (first, last, first, first) if self._nested else (first, last)


@lru_cache(maxsize=2048)
def _symbol(
    uri: str | None, name: str, detail: str, kind: int, first_width: int, last_width: int, container: str = ""
) -> str:
    """A symbol's JSON without its closing brace. With a `uri` it has the flat form."""
    head = f'{{"name":{quoted(shorten(name, _LONGEST_NAME) or "(untitled)")},"kind":{int(kind)}'
    whole = _RANGE % last_width
    if uri is not None:
        return f'{head},"location":{{"uri":{quoted(uri)},"range":{whole}}},"containerName":{quoted(container)}'
    return f'{head},"detail":{quoted(detail)},"range":{whole},"selectionRange":{_RANGE % first_width}'


def register(session: Session) -> None:
    outlines: WeakKeyDictionary[Document, Outline] = WeakKeyDictionary()

    @session.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="workdoc"))
    def document_symbol(params: types.DocumentSymbolParams) -> Raw:
        document = session.plan_document(params.text_document.uri)
        if not document:
            return Raw("[]")
        if document not in outlines:
            outlines[document] = Outline(document.uri, session.positions, nested=session.client.nested_symbols)
        return Raw(outlines[document].render(document.plan, session.in_hand.get(document_key(document.uri), ())))
