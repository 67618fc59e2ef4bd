"""Gives a plan's blocks names that stay the same when other text changes."""

from collections import Counter
from collections.abc import Iterator

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.layout.pieces import Piece, pieces_of
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest
from workdoc_grammar.plan import Plan


def named_blocks(plan: Plan) -> Iterator[tuple[str, Piece, str]]:
    """Each name, with the block in the document's positions, and its text."""
    seen: Counter[str] = Counter()
    for part, start in zip(plan.parts, plan.starts, strict=False):
        for name, (kind, first, end, indent), text in _blocks_of(part.section):
            seen[text] += 1
            yield f"{name}-{seen[text]}", Piece(kind, start + first, start + end, indent), text


@remembered
def _blocks_of(section: Section) -> list[tuple[str, Piece, str]]:
    texts = [(piece, section.own_text(piece.start, piece.end)) for piece in pieces_of(section)]
    return [(digest(text), piece, text) for piece, text in texts]


def find_block(plan: Plan, name: str) -> int:
    for each, piece, _ in named_blocks(plan):
        if each == name:
            return piece.start
    raise RefusedError("that text has changed; try again")
