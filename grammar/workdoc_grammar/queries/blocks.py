"""Gives a plan's blocks names that stay the same when other text changes."""

from collections import Counter
from collections.abc import Iterator

from workdoc_grammar.errors import RefusedError
from workdoc_grammar.layout.headings import without_markers
from workdoc_grammar.layout.pieces import Piece, pieces_of
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import digest
from workdoc_grammar.plan import Plan

_BOX = pattern(r"\[[ xX/~-]\]")


def named_blocks(plan: Plan) -> Iterator[tuple[str, Piece, str]]:
    """Each name, with the block in the document's positions, and its text."""
    seen: Counter[str] = Counter()
    for part, start in zip(plan.parts, plan.starts, strict=False):
        for name, (kind, first, end, indent), text in _blocks_of(part.section):
            seen[name] += 1
            yield f"{name}-{seen[name]}", Piece(kind, start + first, start + end, indent), text


@remembered
def _blocks_of(section: Section) -> list[tuple[str, Piece, str]]:
    texts = [(piece, section.own_text(piece.start, piece.end)) for piece in pieces_of(section)]
    return [(digest(without_state(text)), piece, text) for piece, text in texts]


def without_state(text: str) -> str:
    """A fork or a step is still the same once it is settled or ticked."""
    text = text.strip()
    return _BOX.sub("", without_markers(text) if text.startswith("#") else text, count=1)


def find_block(plan: Plan, name: str) -> int:
    for each, piece, _ in named_blocks(plan):
        if each == name:
            return piece.start
    raise RefusedError("that text has changed; try again")
