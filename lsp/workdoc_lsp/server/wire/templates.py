"""Speeds up large replies by caching each section's JSON text, with holes for its line numbers."""

import json
from collections.abc import Callable
from typing import Generic, TypeVar

from workdoc_grammar.layout.sections import Section
from workdoc_grammar.plan import Part

Shown = TypeVar("Shown")
Piece = tuple[str, list[int]]
"""JSON with `%d` for each hole, and the lines that fill them, counted from the section's first."""


def quoted(text: str) -> str:
    """As a JSON string that has no hole."""
    return json.dumps(text).replace("%", "%%")


class _Template:
    __slots__ = ("at", "lines", "rendered", "shown", "text")

    def __init__(self, shown: object, piece: Piece) -> None:
        self.shown, (self.text, self.lines) = shown, piece
        self.at, self.rendered = -1, ""


class Templates(Generic[Shown]):
    """A cache of the JSON text of each section, for one kind of reply."""

    def __init__(self, build: Callable[[Part, Shown], Piece]) -> None:
        self._build = build
        self._kept: dict[Section, _Template] = {}
        self._used: dict[Section, _Template] = {}

    def render(self, part: Part, start: int, shown: Shown) -> str:
        """`shown` is all that the JSON depends on, apart from the section."""
        template = self._kept.get(part.section)
        if template is None or template.shown != shown:
            template = _Template(shown, self._build(part, shown))
        self._used[part.section] = template
        if template.at != start:
            template.at, template.rendered = start, template.text % tuple([start + line for line in template.lines])
        return template.rendered

    def finish(self) -> None:
        """Drops the sections that this reply did not use."""
        self._kept, self._used = self._used, {}
