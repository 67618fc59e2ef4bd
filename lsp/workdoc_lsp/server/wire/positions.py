"""Converts between our code-point columns and the client's UTF-8, UTF-16 or UTF-32 ones."""

import re
from typing import Any, Protocol

from lsprotocol import types

from workdoc_grammar.markdown.text import Span, bare
from workdoc_grammar.plan import Plan

Json = dict[str, Any]

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines(Protocol):
    @property
    def line_count(self) -> int: ...

    def line(self, line: int) -> str: ...


class Positions:
    """Converts positions for the encoding that the client chose."""

    def __init__(self, encoding: str = "utf-16") -> None:
        self._codec, self._unit = _CODECS[encoding]

    def width(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def to_client(self, plan: Plan, line: int, column: int) -> Json:
        return {"line": line, "character": column and self.width(plan.line(line)[:column])}

    def range(self, plan: Plan, span: Span) -> Json:
        start = self.to_client(plan, span.line, span.column)
        return {"start": start, "end": self.to_client(plan, span.end_line, span.end_column)}

    def from_client(self, plan: Lines, position: types.Position) -> tuple[int, int]:
        """Past the end of a line or of the text means that end. Inside a character means before it."""
        if position.line >= plan.line_count:
            last = plan.line(plan.line_count - 1)
            return (plan.line_count - 1, len(last)) if last and last == bare(last) else (plan.line_count, 0)
        text = bare(plan.line(position.line))
        if text.isascii():
            return position.line, min(position.character, len(text))
        # A lone surrogate is as wide as U+FFFD in every encoding, and only the latter survives decoding.
        before = _SURROGATE.sub("\ufffd", text).encode(self._codec)[: position.character * self._unit]
        return position.line, len(before.decode(self._codec, "ignore"))
