"""Divides a quote into the blocks that it holds, and says how each has changed."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from workdoc_grammar.layout.pieces import PieceKind, pieces_of
from workdoc_grammar.layout.sections import read_sections
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import joined, split_lines

_MARK = pattern(r"(?m)^[ \t\ufeff]*>[ \t]?")
_TOO_DEEP = pattern(r"(?m)^(?:[^>\w\n]*>){12}")


class Quoted(NamedTuple):
    """A block inside a quote."""

    kind: PieceKind
    text: str
    change: str | None = None
    was: str | None = None


def quoted_blocks(quote: str, was: str | None) -> Iterator[Quoted]:
    new = list(_blocks(quote))
    old = new if was is None else list(_blocks(was))
    for _, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        for before, now in zip_longest(old[a:b], new[c:d]):
            if before and now and before.kind == now.kind:
                yield now if before == now else now._replace(was=before.text)
            else:
                yield from [before._replace(change="removed")] if before else []
                yield from [now._replace(change="added")] if now else []


def _blocks(quote: str) -> Iterator[Quoted]:
    text = _MARK.sub("", quote)
    if _TOO_DEEP.search(text):
        yield Quoted("other", text)
        return
    for section in read_sections(split_lines(text), at_top=False):
        pieces = {piece.start: (piece.kind, piece.end) for piece in pieces_of(section)}
        # What looks like a comment is no thread here, and must not be lost.
        pieces |= {line: ("paragraph", line + 1) for line in section.comment_lines}
        yield from (Quoted(kind, joined(section.lines[start:end])) for start, (kind, end) in sorted(pieces.items()))
