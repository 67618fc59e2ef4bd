"""Starts, continues and closes comment threads, without changing what the plan says."""

import re
from collections.abc import Sequence

from workdoc_grammar.edits.writing import (
    as_line,
    below_comments,
    cut_span,
    insert_paragraphs,
    printable,
    put_lines,
    replace_columns,
    replace_span,
)
from workdoc_grammar.errors import require
from workdoc_grammar.layout.comment_marks import COMMENT_LABEL, REPLY_LABEL
from workdoc_grammar.layout.headings import Marker
from workdoc_grammar.layout.pieces import Piece
from workdoc_grammar.markdown.inline import as_code, plain
from workdoc_grammar.markdown.text import BOM, Span, bare, one_line, shorten, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.approval import standing
from workdoc_grammar.queries.search import text_in
from workdoc_grammar.threads.amendments import AMENDMENT_LABEL, Amended
from workdoc_grammar.threads.code_places import CodePlace
from workdoc_grammar.threads.comments import CLOSED_MARK, SENTENCE_END, Comment
from workdoc_grammar.work.globs import is_planned_as

_LONGEST_ON = 80


def add_comment(plan: Plan, line: int, text: str = "", on: str = "") -> tuple[Plan, Comment]:
    """The person's comment, below the block at `line`. With no text it is ready to be typed in."""
    first, *rest = _as_persons(text) or [""]
    return _start(plan, line, on, first, rest)


def add_remark(plan: Plan, line: int, text: str, on: str = "") -> tuple[Plan, Comment]:
    """Adds a comment by the agent, which waits for the person."""
    after, comment = _start(plan, line, on, "", ["", _as_reply(text), "", ""])
    require(comment.state == "open" and not comment.words)
    return after, comment


def add_comment_on_code(plan: Plan, place: CodePlace, text: str, *, by_agent: bool = False) -> tuple[Plan, Comment]:
    """It goes below the last step that names the file, or else below the last step."""
    steps = plan.work.steps
    naming = [step for step in steps if any(is_planned_as(name, place.path) for name in step.named_files)] or steps
    first, *rest = ["", "", _as_reply(text), "", ""] if by_agent else _as_persons(text)
    after, added = _start(plan, naming[-1].end - 1 if naming else 0, "", first, rest, f"**Comment** {place.as_lead}")
    require(added.at == place, "that file's name cannot be written in a comment")
    return after, added


def add_amendment(plan: Plan, line: int, reason: str, changes: Sequence[Amended]) -> tuple[Plan, Comment]:
    """Adds an amendment's thread below the block at `line`. It waits for the person."""
    items = [f"- {change.as_item}" for change in changes]
    after, added = _start(plan, line, "", as_line(reason), ["", *items, "", ""], AMENDMENT_LABEL)
    require(added.changes == tuple(changes) and added.state == "open")
    return after, added


def continue_comment(plan: Plan, comment: Comment, text: str = "") -> tuple[Plan, Comment]:
    """Adds the person's words. With no text, it makes a place to type them."""
    plan, comment = _as_quote(plan, comment)
    cursor = comment.cursor(plan)
    if not text.strip() and cursor.is_in_slot and comment.state != "settled":
        return plan, comment
    if not comment.said:
        margin = _margin(plan, comment)
        first, *rest = _as_persons(text)
        written = "\n".join([f" {first}", *_quoted(margin, rest)])
        start = len(plan.line(cursor.line)[: cursor.column].rstrip())
        return _checked(plan, replace_columns(plan, cursor.line, (start, cursor.column), written), comment)
    return _extend(plan, comment, _as_persons(text) or [""], Marker.OPEN if text.strip() else None)


def close_comment(plan: Plan, comment: Comment, mark: str = CLOSED_MARK) -> Plan:
    """Closes a thread on the person's behalf."""
    require(comment.state != "settled", f"{comment.name} is settled already")
    after, closed = _extend(*_as_quote(plan, comment), [mark], Marker.SETTLED)
    require(closed.state == "settled")
    return after


def remove_empty(plan: Plan, comment: Comment) -> Plan:
    require(not comment.said, "only a comment with no words can be removed")
    last = comment.end - 1
    span = comment.span if comment.is_inline else Span(comment.line, 0, last, len(bare(plan.line(last))))
    return _same_plan(
        plan, replace_span(plan, span, comment.on) if comment.is_inline and comment.on else cut_span(plan, span)
    )


def respond(plan: Plan, comment: Comment, text: str, *, close: bool = False) -> Plan:
    """The agent's Reply. A thread that stays open gets a line for the person to answer on."""
    require_turn(comment, close=close)
    lines = [_as_reply(text)] if close else [_as_reply(text), "", ""]
    after, replied = _extend(*_as_quote(plan, comment), lines, Marker.SETTLED if close else Marker.OPEN)
    require(replied.state == ("settled" if close else "open") and replied.words == comment.words)
    return after


def require_turn(comment: Comment, *, close: bool) -> None:
    """Refuses unless it is the agent's turn in the thread."""
    require(comment.words or not close, "only a thread in which the human has spoken can be closed")
    require(comment.state != "settled", f"{comment.name} is settled")
    require(comment.state != "open", f"{comment.name} waits for the human")


def to_comment(plan: Plan, span: Span) -> tuple[Plan, Comment]:
    """Turns text that the person typed without a label into a comment at the same place."""
    words = re.sub(r"^(?:[-*+]|\d+[.)]|>)\s+(?:\[ \]\s+)?", "", text_in(plan, span))
    had_own_line = (
        not plan.line(span.line)[: span.column].strip() and not plan.line(span.end_line)[span.end_column :].strip()
    )
    text = "\n".join(map(str.strip, words.split("\n")))
    return add_comment(cut_span(plan, span), span.line - had_own_line, text)


def _start(plan: Plan, line: int, on: str, first: str, rest: list[str], name: str = "") -> tuple[Plan, Comment]:
    piece = plan.piece_at(line)
    while piece and piece.kind == "rule":
        piece = plan.piece_at(piece.start - 1) if piece.start else None
    end, margin = (piece.end, piece.indent) if piece else (0, "")
    if piece and ((whole := _whole_end(plan, piece)) > end or piece.kind == "row"):
        on, end = on or plan.own_text(piece).strip("| "), whole
    on = shorten(plain(on).replace("”", '"').replace("“", '"'), _LONGEST_ON)
    label = f"{Marker.OPEN.value} " + (name or (f"**Comment** on “{as_line(on)}”:" if on else "**Comment:**"))
    lines = [f"{margin}> {label}" + (f" {first}" if first or not rest else ""), *_quoted(margin, rest)]
    end = below_comments(plan, end)
    after = _same_plan(plan, insert_paragraphs(plan, end, "\n".join(lines)))
    added = next((comment for comment in after.comments if comment.line >= end and not comment.is_inline), None)
    require(
        added and [each.said for each in after.comments if each is not added] == [each.said for each in plan.comments]
    )
    assert added
    return after, added


def _whole_end(plan: Plan, piece: Piece) -> int:
    """A comment cannot stand inside a table or front matter, so it goes below."""
    front_matter_end, end = plan.parts[0].section.front_matter_end, piece.end
    if piece.start < front_matter_end:
        return front_matter_end
    while piece.kind == "row" and plan.line(end).lstrip().startswith("|"):
        end += 1
    return end


def _as_quote(plan: Plan, comment: Comment) -> tuple[Plan, Comment]:
    """Moves an inline comment, or one between table rows, to a quote below, where there is room for a reply."""
    if not comment.is_inline:
        is_in_table = all(plan.line(line).lstrip().startswith("|") for line in (comment.line - 1, comment.end))
        if is_in_table and len(comment.said) == len(comment.words) == 1:
            return add_comment(plan.spliced(comment.line, comment.end, []), comment.line - 1, comment.text, comment.on)
        return plan, comment
    after = replace_span(plan, comment.span, comment.on) if comment.on else cut_span(plan, comment.span)
    stood_alone = plan.comment_at(comment.line) is not None
    return add_comment(after, comment.line - stood_alone, comment.text, comment.on)


def _extend(plan: Plan, comment: Comment, lines: list[str], marker: Marker | None) -> tuple[Plan, Comment]:
    """Adds a paragraph, in place of any empty lines at the end of the quote."""
    end = comment.end
    while not plan.line(end - 1).strip("> \t\r\n"):
        end -= 1
    written = "\n".join(_quoted(_margin(plan, comment), ["", *lines]))
    is_touched = bool(plan.line(comment.end).strip())
    after = put_lines(plan.spliced(end, comment.end, []), end, written + ("\n" if is_touched else ""))
    if marker:
        label = COMMENT_LABEL.match(after.line(comment.line))
        assert label
        start, text = label.start("before_marker"), after.line(comment.line)
        end = len(text) - len(text[start:].lstrip("❗⚠✅\ufe0e\ufe0f \t"))
        gap = "" if text[start - 1] in " \t" else " "
        after = replace_columns(
            after, comment.line, (start, end), f"{gap}{marker.value}{' ' if text[end:].strip() else ''}"
        )
    return _checked(plan, after, comment)


def _checked(before: Plan, after: Plan, comment: Comment) -> tuple[Plan, Comment]:
    old, new = before.comments, _same_plan(before, after).comments
    require(len(old) == len(new))
    for was, now in zip(old, new, strict=True):
        require("\n".join(now.words).startswith("\n".join(was.words)) if was == comment else was.said == now.said)
    return after, new[old.index(comment)]


def _same_plan(before: Plan, after: Plan) -> Plan:
    def reading(plan: Plan) -> object:
        forks = [(fork.title, fork.state, fork.answer.text, len(fork.options), len(fork.slots)) for fork in plan.forks]
        steps = [(step.text, step.state, len(step.verifies), len(step.evidence)) for step in plan.work.steps]
        return forks, steps, [question.state for question in plan.work.questions], len(plan.work.gates), standing(plan)

    require(
        reading(before) == reading(after), "a comment there would change how the plan is read; put it on a block nearby"
    )
    return after


def _margin(plan: Plan, comment: Comment) -> str:
    return plan.line(comment.line).partition(">")[0].lstrip(BOM)


def _quoted(margin: str, lines: list[str]) -> list[str]:
    """An empty last line keeps its space, since the person types there."""
    return [
        f"{margin}> {line}" if line or index == len(lines) - 1 else f"{margin}>" for index, line in enumerate(lines)
    ]


def _as_persons(text: str) -> list[str]:
    """The person's text as lines of a quote. Only a Reply label is structure there, so only that is escaped."""
    lines = map(bare, split_lines(printable(text).strip()))
    return [f"\\{line.lstrip()}" if REPLY_LABEL.match(line.lstrip()) else line.rstrip() for line in lines]


def _as_reply(text: str) -> str:
    """A Reply on one line. It ends in punctuation, so that a line typed below it is not read as its continuation."""
    require(text.strip(), "the reply is empty")
    words = as_line(re.sub(r"```\w*\n(.*?)\n?```", lambda code: as_code(one_line(code[1])), text, flags=re.S))
    words = re.sub(r"\*\*(reply:?|closed\.?)\*\*", r"\1", words, flags=re.I).removeprefix("Reply: ")
    return f"**Reply:** {words}" + ("" if SENTENCE_END.search(words) else ".")
