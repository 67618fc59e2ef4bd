"""The outline. This is the fast path: a fork's JSON is built once, and only its line numbers are filled in."""

import json
from collections.abc import Collection
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.markdown.text import bare, content_end, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_lsp.analysis.views.symbols import Entry, EntryKind, fork_detail, fork_name, work_symbols
from workdoc_lsp.server.state.document import Document, document_key
from workdoc_lsp.server.state.session import Session
from workdoc_lsp.server.wire.positions import Positions
from workdoc_lsp.server.wire.protocol import Raw

_RANGE = '{"start":{"line":%%d,"character":0},"end":{"line":%%d,"character":%d}}'
_LONGEST_NAME = 200
_KINDS: dict[EntryKind, types.SymbolKind] = {
    "item": types.SymbolKind.Constant,
    "step": types.SymbolKind.Method,
    "gate": types.SymbolKind.Key,
    "question": types.SymbolKind.Field,
    "verdict": types.SymbolKind.Event,
    "comment": types.SymbolKind.Property,
    "label": types.SymbolKind.String,
}


class _Symbol(NamedTuple):
    name: str
    detail: str
    kind: types.SymbolKind
    first: int
    last: int
    first_width: int
    last_width: int


class _Template:
    """JSON with a hole for each line number, and its last rendering."""

    __slots__ = ("_at", "_lines", "_rendered", "_text")

    def __init__(self, text: str, lines: list[int]) -> None:
        self._text, self._lines = text, lines
        self._at, self._rendered = -1, ""

    def at(self, start: int) -> str:
        if start != self._at:
            self._at, self._rendered = start, self._text % tuple([start + line for line in self._lines])
        return self._rendered


class Outline:
    def __init__(self, uri: str, positions: Positions, *, nested: bool) -> None:
        self._uri = _quoted(uri)
        self._positions = positions
        self._nested = nested
        self._templates: WeakKeyDictionary[Fork, _Template] = WeakKeyDictionary()

    def render(self, plan: Plan, in_hand: Collection[str] = ()) -> str:
        pieces: list[str] = []
        open_headings: list[tuple[int, int, int]] = []  # level, part, and place in `pieces`
        templates, starts = self._templates, plan.starts
        entries, details = work_symbols(plan)

        def close_down_to(level: int, index: int) -> None:
            while open_headings and open_headings[-1][0] >= level:
                _, first, place = open_headings.pop()
                pieces[place] = self._heading(plan, first, index, details.get(starts[first], ""))
                pieces[-1] = pieces[-1].removesuffix(",")
                pieces.append("]}," if self._nested else ",")

        for index, (section, _, fork, _, _) in enumerate(plan.parts):
            level = section.headings[0].level if section.headings else 0
            if open_headings and open_headings[-1][0] >= level:
                close_down_to(level, index)
            if not fork:
                if level:
                    open_headings.append((level, index, len(pieces)))
                    pieces.append("")
            elif in_hand and fork.ref in in_hand:
                pieces.append(self._fork(fork, in_hand=True).at(starts[index]))
            else:
                template = templates.get(fork) or templates.setdefault(fork, self._fork(fork))
                pieces.append(template.at(starts[index]))
            if index in entries:
                pieces += [self._entry(plan, entry) for entry in entries[index]]
        close_down_to(0, len(plan.parts))
        return f"[{''.join(pieces).removesuffix(',')}]"

    def _heading(self, plan: Plan, index: int, end_index: int, detail: str) -> str:
        """A heading's symbol, left open for its children."""
        section = plan.parts[index].section
        first, last = plan.starts[index], plan.starts[end_index] - 1
        name = shorten(section.headings[0].text, _LONGEST_NAME) or "(untitled)"
        widths = self._width(section.lines[0]), self._width(plan.line(last))
        text, lines = self._symbol(_Symbol(name, detail, types.SymbolKind.String, first, last, *widths))
        return text % tuple(lines) + (',"children":[' if self._nested else "},")

    def _entry(self, plan: Plan, entry: Entry) -> str:
        widths = self._width(plan.line(entry.first)), self._width(plan.line(entry.last))
        text, lines = self._symbol(
            _Symbol(entry.name, entry.detail, _KINDS[entry.kind], entry.first, entry.last, *widths)
        )
        children = "".join([self._entry(plan, child) for child in entry.children])
        return text % tuple(lines) + (
            f',"children":[{children.removesuffix(",")}]}},' if self._nested else f"}},{children}"
        )

    def _fork(self, fork: Fork, *, in_hand: bool = False) -> _Template:
        source = fork.section.lines

        def symbol(name: str, detail: str, kind: types.SymbolKind, first: int, last: int) -> _Symbol:
            return _Symbol(name, detail, kind, first, last, self._width(source[first]), self._width(source[last]))

        name = fork_name(fork, Marker.WORKING if in_hand else None)
        last = content_end(source, 1, len(source)) - 1 if fork.rule is None else fork.rule
        text, lines = self._symbol(
            symbol(name, "working" if in_hand else fork_detail(fork), types.SymbolKind.Enum, 0, last)
        )
        children = []
        for slot in fork.inputs:
            slot_name = f"Input · {shorten(fork.label, 80)}"
            detail = shorten(slot.text, 40) or "empty"
            child = symbol(slot_name, detail, types.SymbolKind.Field, slot.line, min(slot.end - 1, last))
            child_text, child_lines = self._symbol(child, container=name)
            children.append(child_text + "}")
            lines += child_lines
        if self._nested:
            return _Template(f'{text},"children":[{",".join(children)}]}},', lines)
        return _Template(",".join([text + "}", *children, ""]), lines)

    def _symbol(self, symbol: _Symbol, container: str = "") -> tuple[str, list[int]]:
        """A symbol's JSON without its closing brace, and the lines that fill its holes."""
        head = f'{{"name":{_quoted(symbol.name)},"kind":{symbol.kind.value}'
        whole = _RANGE % symbol.last_width
        if not self._nested:
            place = f'"location":{{"uri":{self._uri},"range":{whole}}},"containerName":{_quoted(container)}'
            return f"{head},{place}", [symbol.first, symbol.last]
        text = (
            f'{head},"detail":{_quoted(symbol.detail)},"range":{whole},"selectionRange":{_RANGE % symbol.first_width}'
        )
        return text, [symbol.first, symbol.last, symbol.first, symbol.first]

    def _width(self, line: str) -> int:
        return self._positions.width(bare(line))


def _quoted(text: str) -> str:
    return json.dumps(text).replace("%", "%%")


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
