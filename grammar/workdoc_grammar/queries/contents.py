"""Lists a plan's blocks for comparing versions, leaving out comments, progress and verdicts."""

import re
from collections.abc import Collection
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage
from workdoc_grammar.layout.pieces import Piece, pieces_of
from workdoc_grammar.layout.sections import Section
from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.wording import wording
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.progress import TODO_STATUS, progress_lines
from workdoc_grammar.threads.forks.seal import SEAL

_SLOT_NAMES = ("input", "reply", "resolution")
_BOX = pattern(r"^(\s*(?:[-*+]|\d{1,9}[.)]|#{1,6})?\s*)\[[ xX/~-]?\][ \t]+")
_ANSWERS = pattern(r"[\W_]*(?:\[[xX]\]|(?:answer|reply)[\W_]*:)", re.I)
_MARKER = pattern(r"\s*[❗⚠✅][\ufe0e\ufe0f]?")


class Content(NamedTuple):
    """One block of a plan, with the key by which it is compared."""

    line: int
    end: int
    text: str
    key: str
    """Equal for two blocks that a formatter could turn into each other."""
    heading: str
    """The title of its section."""
    is_in_thread: bool
    """It is an Input, a Reply, a Resolution or the answer to a question. Changes to those are tracked separately."""

    @property
    def gist(self) -> str:
        """Its words, without a bullet or markup."""
        return plain(self.text.lstrip("#-*+>| ")) or " ".join(self.text.split())


class _Read(NamedTuple):
    piece: Piece
    text: str
    key: str


def contents(plan: Plan, skipping: Collection[int] = ()) -> list[Content]:
    """`skipping` are the indexes of parts to leave out."""
    progress, answers = progress_lines(plan), _answer_lines(plan)
    verdicts = {line for approval in plan.work.approvals for line in approval.lines}
    blocks = []
    for index, (part, start) in enumerate(zip(plan.parts, plan.starts, strict=False)):
        if index in skipping:
            continue
        heading, fork = part.section.headings[0].title if part.section.headings else "", part.fork
        slots = range(fork.slots[0].line, fork.end) if fork and fork.slots else range(0)
        for piece, text, key in part.rows.read(_read, part.section):
            line = start + piece.start
            is_slot_name = piece.kind == "heading" and piece.start in slots and key.lower() in _SLOT_NAMES
            if piece.start not in progress.get(index, ()) and line not in verdicts and not is_slot_name:
                blocks.append(
                    Content(line, start + piece.end, text, key, heading, piece.start in slots or line in answers)
                )
    return blocks


def _read(rows: Passage, section: Section) -> list[_Read]:
    found = []
    for piece in pieces_of(section):
        text = _BOX.sub(r"\1", section.own_text(piece.start, piece.end))
        if piece.kind == "heading":
            text = _MARKER.sub("", text)
        elif piece.kind == "paragraph":
            text = SEAL.sub("", text)
        if piece.kind != "rule" and not (piece.kind == "other" and TODO_STATUS.match(text)) and (key := wording(text)):
            found.append(_Read(piece, text.strip(), key))
    return found


def _answer_lines(plan: Plan) -> set[int]:
    lines: set[int] = set()
    for question in plan.work.questions:
        below = range(question.row.end, question.end)
        lines.update(line for line in below if _ANSWERS.match(plan.line(line)))
        if question.slot is not None or (question.kind == "marker" and not question.marker):
            lines.add(question.line if question.slot is None else question.slot)
    return lines
