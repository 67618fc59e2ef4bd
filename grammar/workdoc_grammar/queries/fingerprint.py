"""Computes the digest that an approval signs: all text but comments, progress, dismissals and verdicts."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from workdoc_grammar.layout.passages import Passage, reread
from workdoc_grammar.layout.pieces import Piece, pieces_of
from workdoc_grammar.layout.row_reader import BOX, TICK_DATE
from workdoc_grammar.layout.sections import IGNORE, Section
from workdoc_grammar.markdown.blocks import Block, read_blocks
from workdoc_grammar.markdown.meaning import LINK_DEFINITION, code_meaning, prose_meaning
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.remembering import remembered
from workdoc_grammar.markdown.text import Span, bare, digest
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.progress import TODO_STATUS, Extent, extents, progress_lines, spread
from workdoc_grammar.threads.forks.seal import SEAL
from workdoc_grammar.work.decisions import CONFIRMED, Decision
from workdoc_grammar.work.statuses import without_status
from workdoc_grammar.work.step import Step

_BULLET = pattern(r"\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|$)")
_BOX = pattern(r"^\s*(?:\d{1,9}[.)]\s+)?\\?\[[ xX/~]?\\?\](?=[\s*\\])")
_HEADING_MARKS = pattern(r"^\s*#{1,6}|\s#+\s*$|\n\s*(?:=+|-+)\s*$|[❗⚠✅][\ufe0e\ufe0f]?")
_DELIMITERS = pattern(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$")


class _Said(NamedTuple):
    text: str
    links: list[tuple[str, str]]


@remembered
def content_digest(plan: Plan) -> str:
    """Saved plans hold it, so it must not change."""
    sections = list(_sections(plan))
    text = " ".join(filter(None, (section.text for section in sections)))
    # Formatters move, sort and prune the definitions of links.
    defined = {label: target for section in reversed(sections) for label, target in reversed(section.links)}
    folded = text.casefold() if defined else ""
    links = sorted(f"[{label}] {target}" for label, target in defined.items() if f"[{label}]" in folded)
    return digest("\n".join([text, *links]))


def _sections(plan: Plan) -> Iterator[_Said]:
    work = plan.work
    known = (
        progress_lines(plan),
        spread(plan, plan.by_part(reread(work.question_runs, extents))),
        plan.by_part(work.decision_runs),
        plan.by_part(reread(work.step_runs, extents)),
        plan.by_part(reread(work.step_runs, _statuses)),
    )
    marked = {index for each in known for index in each}
    for index, part in enumerate(plan.parts):
        facts = [each.get(index, ()) for each in known] if index in marked else ()
        yield part.rows.read(_read, part.section, *facts)


def _statuses(steps: Sequence[Step]) -> list[Span]:
    return [step.status for step in steps if step.status and not step.row.is_yaml]


def _read(
    rows: Passage,
    section: Section,
    progress: Collection[int] = (),
    questions: Sequence[Extent] = (),
    recorded: Sequence[Decision] = (),
    steps: Sequence[Extent] = (),
    statuses: Sequence[Span] = (),
) -> _Said:
    """The box of a question or a decision is an answer, and no progress."""
    answers = {line for question in questions for line in range(*question)}
    decisions = {decision.line for decision in recorded}
    blocks: dict[int, list[Block]] = {}
    for block in _with_true_depths(section):
        blocks.setdefault(block.start, []).append(block)
    hidden, said, links = {*progress, *section.comment_lines}, [], []
    of_work = {*(step.line for step in steps), *(row.line for row in rows if row.is_quoted)} - answers - decisions
    boxes = {row.line: row.column for row in rows if row.box and row.line in of_work}
    unstated = {status.line: without_status(bare(section.shown[status.line]), status) for status in statuses}
    hidden.update(line for line, text in unstated.items() if not text)

    def own(line: int) -> str:
        text = unstated.get(line) or bare(section.shown[line])
        if line in boxes and (box := BOX.match(text, boxes[line])):
            text = text[: box.start()] + ("* " if box["star"] else "") + TICK_DATE.sub("", text[box.end() :])
        return IGNORE.sub("", text)

    for piece in pieces_of(section):
        lines = [own(line) for line in range(piece.start, piece.end) if line not in hidden]
        may_define = piece.kind == "paragraph" and piece.start not in answers  # An answer's tag looks like a link.
        while may_define and lines and (link := LINK_DEFINITION.match(lines[0])):
            links.append((link[1].casefold(), prose_meaning(f"{link[2]} {link[3] or ''}")))
            del lines[0]
        if lines and piece.kind != "rule":
            # Prose directly below a line of evidence is no part of that item.
            piece = piece._replace(kind="paragraph") if piece.start in hidden else piece
            keeps_box = piece.start in answers or piece.start in decisions
            text = _meaning(section, piece, lines, blocks.get(piece.start, []), keeps_box)
            said.append(_unconfirmed(text) if piece.start in decisions else text)
    return _Said(" ".join(filter(None, said)), links)


def _with_true_depths(section: Section) -> Sequence[Block]:
    """A comment that is typed at the margin ends a list, but the items below it are as deep as they were."""
    if not section.comment_lines:
        return section.blocks
    lines = ["\n" if line in section.comment_lines else text for line, text in enumerate(section.lines)]
    items = [block for block in read_blocks(lines) if block.kind == "item"]
    starts = {item.start for item in items}
    return [*items, *(block for block in section.blocks if block.kind != "item" or block.start not in starts)]


def _unconfirmed(decision: str) -> str:
    """In a table, the confirmation stands before the closing bar."""
    words = decision.removesuffix(" |")
    return words.removesuffix(CONFIRMED).rstrip(".:; ") + decision[len(words) :]


def _meaning(section: Section, piece: Piece, lines: list[str], blocks: list[Block], keeps_box: bool) -> str:
    """Blank lines leave no trace, since formatters add them."""
    kinds, text = {block.kind for block in blocks}, "\n".join(lines)
    if section.blocks and section.blocks[0].kind == "front_matter" and piece.start < section.blocks[0].end:
        return "" if TODO_STATUS.match(text) or text.strip("\ufeff ") == "---" else code_meaning(lines, "yaml")
    if piece.kind == "heading":
        level = next(heading.level for heading in section.headings if heading.line == piece.start)
        title = _BOX.sub("", _HEADING_MARKS.sub("", text.lstrip("\ufeff")))
        return f"\n{'#' * level} {prose_meaning(title).rstrip('.,;:! ')}\n"
    if kinds & {"fence", "indented"}:
        return _code(lines, is_fenced="fence" in kinds)
    if piece.kind == "item":
        depth, own = min(block.level for block in blocks if block.kind == "item"), _BULLET.sub("", text, count=1)
        own = (
            own.replace("[X]", "[x]", 1)
            if keeps_box
            else _BOX.sub(lambda box: box[0].partition("[")[0].rstrip("\\"), own)
        )
        return f"\n{'-' * (depth + 1)} {prose_meaning(TICK_DATE.sub('', own))}"
    if piece.kind == "quote":
        inside = (re.sub(r"^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s)?", "", line) for line in lines)
        return "\n> " + prose_meaning("\n".join(inside))
    if piece.kind == "row" or any(map(_DELIMITERS.match, lines)):
        table = (line.strip().removeprefix("|").removesuffix("|") for line in lines if not _DELIMITERS.match(line))
        return " ".join(f"\n| {prose_meaning(row)} |" for row in table)
    return prose_meaning(SEAL.sub("", text))


def _code(lines: list[str], *, is_fenced: bool) -> str:
    margin = min(len(line) - len(line.lstrip()) for line in (lines[:1] if is_fenced else lines) if line.strip())
    body = [line[margin:] if not line[:margin].strip() else line.lstrip() for line in lines]
    language = ""
    if is_fenced:
        language = body.pop(0).lstrip("\ufeff`~ ").strip()
        body = body[:-1] if body and not body[-1].strip("`~ \t") else body
    return f"\n```{language}\n{code_meaning(body, language.partition(' ')[0])}\n```"
